"""A 5,000-row list as PDF and as xlsx, against the plain use of reportlab and openpyxl, and ten times that."""

import datetime as dt
import random
import tempfile
import time
from pathlib import Path

from openpyxl import Workbook
from reportlab.platypus import LongTable, SimpleDocTemplate

from tdapp.reports.model import Column, Report, Shown, Table, text_of, value_of
from tdapp.reports.typeface import font
from tdapp.reports.writing import write_report
from tests.benchmarks.timing import show, side_by_side

COLUMNS = [
    *(Column("Rank", "number"), Column("Name"), Column("Club"), Column("Rating", "number"), Column("Change", "signed")),
    *(Column("Wins", "wins"), Column("Games", "number"), Column("Won", "percent", 1), Column("Last played", "date")),
]


def rating_list(length):
    dice = random.Random(length)

    def word():
        return "".join(dice.choices("aāeioōuhkmnprtw", k=dice.randint(4, 9))).title()

    clubs = [word() for _ in range(30)]
    rows = []
    for n in range(1, length + 1):
        games, won = dice.randint(1, 3000), dice.random()
        about = [
            n if n % 20 else Shown(n, f"{n}="),
            f"{word()} {word()}",
            dice.choice(clubs),
            2200 - 1500 * n // length,
        ]
        played = dt.date(2026, 1, 1) - dt.timedelta(days=dice.randrange(3000))
        rows.append([*about, dice.randint(-90, 90), round(2 * games * won) / 2, games, won, played])
    return Report("Ratings", "As at 1 January 2026", [Table(COLUMNS, rows)])


def long_table(report, path):
    rows = [[text_of(cell, column) for cell, column in zip(row, COLUMNS, strict=True)] for row in report.tables[0].rows]
    style = [("FONT", (0, 0), (-1, -1), font(False).fontName, 8)]
    table = LongTable([[column.heading for column in COLUMNS], *rows], repeatRows=1, style=style)
    SimpleDocTemplate(str(path)).build([table])


def bare_workbook(rows, path):
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(path)


def main(folder, clock=time.process_time):
    report, larger = rating_list(5_000), rating_list(50_000)
    pdf, xlsx = folder / "list.pdf", folder / "list.xlsx"
    values = [[value_of(cell) for cell in row] for row in report.tables[0].rows]

    ours, peer = side_by_side(lambda: write_report(report, pdf), lambda: long_table(report, pdf), runs=3, clock=clock)
    figure = f"{ours:.2f} s against {peer:.2f} s: {peer / ours:.1f}× as fast"
    show("5,000-row PDF, against reportlab's LongTable", figure, "2× as fast", peer / ours >= 2)
    usual = {pdf: ours}

    ours, peer = side_by_side(lambda: write_report(report, xlsx), lambda: bare_workbook(values, xlsx), clock=clock)
    figure = f"{ours:.2f} s against {peer:.2f} s: {ours / peer:.2f}×"
    show("5,000-row xlsx, against bare write-only openpyxl", figure, "within 1.5×", ours / peer <= 1.5)
    usual[xlsx] = ours

    for path, before in usual.items():
        [taken] = side_by_side(lambda path=path: write_report(larger, path), runs=1, clock=clock)
        figure = f"{taken:.2f} s: {taken / before:.1f}×"
        show(f"50,000-row {path.suffix[1:]}, against 5,000 rows", figure, "within 15×", taken / before <= 15)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
