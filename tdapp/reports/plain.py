"""Reports as CSV for programs, and as text for a terminal."""

import csv
import textwrap
from collections.abc import Iterator
from pathlib import Path

from tdapp.reports.figures.data import chart_table
from tdapp.reports.model import Cell, Chart, Report, Table, Value, printable, text_of, value_of


def write_csv(report: Report, path: Path) -> None:
    tables = [report.data] if report.data else report.tables
    tables = tables or [chart_table(section) for section in report.sections if isinstance(section, Chart)]
    columns = tables[0].columns if tables else ()
    kept = [n for n, column in enumerate(columns) if column.only != "people"]
    rows = [[_plain(columns[n].heading) for n in kept]] + [
        [_plain(row[n]) for n in kept] for table in tables if table.columns == columns for row in table.rows
    ]
    # Excel reads a CSV as UTF-8 only if it has a byte-order mark, which other readers dislike; ASCII needs none.
    ascii_only = all(cell.isascii() for row in rows for cell in row if isinstance(cell, str))
    with path.open("w", encoding="utf-8" if ascii_only else "utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)


def _plain(cell: Cell) -> Value:
    value = value_of(cell)
    if isinstance(value, float):
        return int(value) if value.is_integer() else float(value)
    if isinstance(value, str):  # a spreadsheet would run text that begins like a formula
        return "'" * value.startswith(("=", "+", "-", "@", "\t", "\r")) + printable(value)
    return value


def as_text(report: Report) -> str:
    lines = [report.title, *filter(None, [report.subtitle]), *_wrapped(*report.notes)]
    for table in report.tables:
        lines += ["", *_wrapped(table.heading, table.lead), *_grid(table), *_wrapped(*table.notes)]
    return printable("\n".join(lines))


def _wrapped(*paragraphs: str) -> Iterator[str]:
    for paragraph in paragraphs:
        yield from textwrap.wrap(paragraph, 110, break_on_hyphens=False)


def _grid(table: Table) -> Iterator[str]:
    columns = []
    for n in table.readable() if table.rows else ():
        column = table.columns[n]
        texts = [column.heading, *(text_of(row[n], column).replace("\n", " ") for row in table.rows)]
        width = max(map(len, texts))
        texts.insert(1, "-" * width)
        columns.append([text.ljust(width) if column.style == "text" else text.rjust(width) for text in texts])
    return ("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))
