"""A sheet for each table or figure: a title, one row of frozen headings, the rows, then the notes."""

import io
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, groupby
from typing import Any

from openpyxl import Workbook
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.pagebreak import Break
from openpyxl.worksheet.properties import PageSetupProperties

from tdapp.errors import Progress, unwatched
from tdapp.reports.figures.data import chart_table
from tdapp.reports.model import Chart, Diagram, Paper, Report, Section, Table, printable, text_of
from tdapp.reports.xlsx.cells import WIDEST, Cells, number_format
from tdapp.reports.xlsx.figures import diagram_rows, native_chart

_PAPER_CODES = {"Letter": 1, "A4": 9}
_MOST_SHEETS = 26  # beyond this many sections, tables share a sheet
_MOST_BREAKS = 1_000  # Excel allows 1,026 page breaks on a sheet
_PORTRAIT, _LANDSCAPE = 130, 170  # letters that a page holds across, when shrunk no further than can be read
_SAMPLE = 200  # rows whose figures are formatted to find a column's width


def as_xlsx(report: Report, paper: Paper = "A4", progress: Progress = unwatched) -> bytes:
    book = Workbook(write_only=True)
    book.properties.title, book.properties.creator = printable(report.title), "tdapp"
    formats: set[str] = set()
    total, done = sum(len(table.rows) for table in report.tables) + 1, count()

    def tick() -> None:
        if (rows := next(done)) % 200 == 0:
            progress(min(rows / total, 1))

    try:
        for sections in _grouped(report.sections or [Table([], [])]):
            name = report.title if len(sections) > 1 else sections[0].heading or report.title
            sheet = book.create_sheet(_sheet_name(name, book.sheetnames))
            for row in _Sheet(sheet, report, Cells(sheet, formats), paper).rows(sections):
                sheet.append(row)
                tick()
        book.save(file := io.BytesIO())
    finally:
        for sheet in book.worksheets:  # each holds a temporary file open until then
            with suppress(Exception):
                sheet.close()
    return file.getvalue()


def _grouped(sections: Sequence[Section]) -> list[list[Section]]:
    def key(numbered: tuple[int, Section]) -> object:
        n, section = numbered
        return (
            "shared" if isinstance(section, Table) and (section.look == "form" or len(sections) > _MOST_SHEETS) else n
        )

    return [[section for _, section in group] for _, group in groupby(enumerate(sections), key)]


def _sheet_name(heading: str, taken: Sequence[str]) -> str:
    """Excel allows 31 characters, some signs excepted, and keeps the name History for itself."""
    words = re.sub(r"[][\\/*?:\s\U00010000-\U0010ffff]+", " ", printable(heading))
    words = (words if len(words) <= 27 else words.split(",")[0])[:27].strip("' ") or "Report"
    used = {name.lower() for name in (*taken, "History")}
    return next(name for n in count(1) if (name := f"{words} {n}" if n > 1 else words).lower() not in used)


def _widths(table: Table) -> list[float]:
    """In letters. Every text is measured; of a long column of figures, a sample and room for two digits more."""
    widths, rows = [], table.rows[:]
    for n in table.readable():
        column = table.columns[n]
        sample = rows if column.style == "text" else rows[:: len(rows) // _SAMPLE + 1]
        longest = max([len(text_of(row[n], column)) for row in sample], default=0) + 2 * (len(sample) < len(rows))
        heading = max([len(column.heading) / 2, *map(len, column.heading.split())])
        least = 6 if table.look == "form" else 4
        widths.append(min(max(longest * (1.7 if table.look == "wall" else 1.05), heading * 1.1, least), WIDEST) + 3.5)
    return widths


class _Sheet:
    def __init__(self, sheet: Any, report: Report, cells: Cells, paper: Paper) -> None:
        self._sheet, self._report, self._cells, self._paper = sheet, report, cells, paper
        self._row = 0
        self._span, self._letters = 1, 0.0  # the columns that a line of words runs across, and their width

    def rows(self, sections: Sequence[Section]) -> Iterator[list[Any]]:
        """Whatever openpyxl must know of a sheet or a row is set before that row is given."""
        first, report = sections[0], self._report
        tables = [s if isinstance(s, Table) else chart_table(s) for s in sections if not isinstance(s, Diagram)]
        each = [_widths(table) for table in tables]
        widths = [max(w[n] for w in each if n < len(w)) for n in range(max(map(len, each), default=0))]
        if isinstance(first, Diagram):
            widths, boxes = diagram_rows(self._sheet, first)
        self._set_up(widths, isinstance(first, Chart), tables[0].naming() if tables else 0)
        alone = len(sections) == 1
        titles = [(report.title, "title"), (report.subtitle, "")]
        if alone:
            titles += [(first.heading, "heading"), (first.lead, "")]
        head = sum(bool(text) for text, _ in titles) + alone
        held = tables[0].naming() if isinstance(first, Table) and sum(widths) > _PORTRAIT else 0
        self._sheet.freeze_panes = f"{get_column_letter(held + 1)}{head + 1}"
        self._sheet.print_title_rows = f"1:{head}" if head else None
        self._sheet.sheet_view.showGridLines = False
        for text, look in titles:
            yield from self._words(text, look)
        if isinstance(first, Diagram):
            yield self._headings(first.columns, ["center"] * len(first.columns), widths)
            for row in boxes(self._row + 1):
                self._row += 1
                yield row
        elif isinstance(first, Chart) and tables[0].rows:
            self._sheet.add_chart(
                native_chart(self._sheet, first, head), f"{get_column_letter(len(widths) + 2)}{head + 1}"
            )
        printed = 0
        for table in tables:
            if not alone:
                tall = (len(table.rows) * (1.8 if table.look == "form" else 1)) + 5
                full = table.new_page or printed + tall > (46 if sum(widths) <= _PORTRAIT else 29)
                if printed and full and len(self._sheet.row_breaks) < _MOST_BREAKS:
                    self._sheet.row_breaks.append(Break(self._row))
                    printed = 0
                printed += round(tall)
                yield self._blank()
                yield from self._words(table.heading, "heading")
                yield from self._words(table.lead, "")
            yield from self._table(table, widths)
            for note in () if alone else table.notes:
                yield from self._words(note, "note")
        yield self._blank()
        for note in [*(first.notes if alone else ()), *report.notes]:
            yield from self._words(note, "note")

    def _set_up(self, widths: Sequence[float], chart: bool, naming: int) -> None:
        sheet, wide = self._sheet, sum(widths)
        for n, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(n)].width = width
        self._span = 0
        while self._letters < 60 or (self._span < len(widths) and self._letters < 90):
            self._letters += widths[self._span] if self._span < len(widths) else 9
            self._span += 1
        sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
        sheet.page_setup.paperSize = _PAPER_CODES[self._paper]
        sheet.page_setup.orientation = "landscape" if chart or wide > _PORTRAIT else "portrait"
        sheet.page_setup.fitToWidth, sheet.page_setup.fitToHeight = math.ceil(wide / _LANDSCAPE) or 1, 0
        if wide > _LANDSCAPE and naming:
            sheet.print_title_cols = f"A:{get_column_letter(naming)}"
        sheet.page_margins.left = sheet.page_margins.right = 0.5
        sheet.page_margins.top = 0.6
        sheet.oddFooter.left.text, sheet.oddFooter.right.text = "Printed &D &T", "Page &P of &N"

    def _blank(self) -> list[Any]:
        self._row += 1
        return []

    def _words(self, text: str, look: str) -> Iterator[list[Any]]:
        """Excel does not heighten a merged cell to fit its text, so the height is reckoned here."""
        if text:
            self._row += 1
            points = {"title": 15, "heading": 12}.get(look, 11)
            lines = math.ceil(len(text) * points / (11 if points == 11 else 10) / self._letters)
            if lines > 1:
                self._sheet.merged_cells.ranges.add(CellRange(None, 1, self._row, self._span, self._row))
            self._sheet.row_dimensions[self._row].height = min(lines * points * 1.3 + 3, 409)
            yield [self._cells.styled(0, text, look, align="wrap" if lines > 1 else "left")]

    def _headings(self, headings: Sequence[str], aligns: Sequence[str], widths: Sequence[float]) -> list[Any]:
        self._row += 1
        lines = max((math.ceil(len(h) * 1.15 / w) for h, w in zip(headings, widths, strict=False)), default=1)
        self._sheet.row_dimensions[self._row].height = 15 * lines + 4
        return [self._cells.styled(n, heading, "column", align=aligns[n]) for n, heading in enumerate(headings)]

    def _table(self, table: Table, widths: Sequence[float]) -> Iterator[list[Any]]:
        columns = [(n, table.columns[n], number_format(table.columns[n])) for n in table.readable()]
        aligns = ["left" if column.style == "text" else "right" for _, column, _ in columns]
        yield self._headings([column.heading for _, column, _ in columns], aligns, widths)
        for row in table.rows:
            self._row += 1
            if table.look:
                self._sheet.row_dimensions[self._row].height = 27
            yield self._cells.row(row, columns, table.look)
