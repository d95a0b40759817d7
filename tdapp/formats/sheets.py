"""Spreadsheets of any kind, as rows of text under recognised headings."""

import csv
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path

from tdapp.errors import Refusal
from tdapp.formats.headings import Columns, recognise, title_of
from tdapp.formats.text import lines_of, opening, read_text

_TITLE_ROWS = 40  # how far down the headings can be


def is_total(cell: str) -> bool:
    return cell.strip(" :").lower() in ("total", "totals", "grand total", "subtotal", "average")


class NeedsHeadings(Refusal):
    """Ask which of the sheet's columns holds what."""

    def __init__(self, message: str, sheet: "Sheet") -> None:
        super().__init__(message)
        self.sheet = sheet


@dataclass(eq=False)
class Sheet:
    source: str  # names it in messages
    read: Callable[[], Iterable[list[str]]]  # every row, afresh at each call
    title: str = ""  # of its tab, in a workbook with several
    chosen: Columns | None = None  # the user's own mapping
    mends: Mapping[int, list[str]] = field(default_factory=dict)  # retyped rows, by number
    given_headings: list[str] | None = None  # for a sheet that has none of its own

    @cached_property
    def top(self) -> list[list[str]]:
        return list(islice(self.read(), _TITLE_ROWS))

    @cached_property
    def heading_row(self) -> int:
        """Its number, from 1: the first row with the most known headings or, failing that, the most cells."""
        if self.given_headings:
            return 0
        merits = [(known := len(recognise(row)), 0 if known > 1 else sum(map(bool, row))) for row in self.top]
        return merits.index(max(merits)) + 1 if merits else 0

    @property
    def headings(self) -> list[str]:
        return self.given_headings or (self.top[self.heading_row - 1] if self.top else [])

    @property
    def columns(self) -> Columns:
        return recognise(self.headings) if self.chosen is None else self.chosen

    def where(self, row: int) -> str:
        return f"{self.source}, row {row}"

    def require(self, *fields: str) -> None:
        if not any(map(any, self.top)):
            raise Refusal(f"{self.source} is empty.")
        if missing := [title_of(each) for each in fields if each not in self.columns]:
            missing = ["Name"] if fields == ("player",) else missing
            found = ", ".join(heading.strip()[:30] for heading in self.headings[:12] if heading.strip())
            cause = f"there is no column headed {' or '.join(missing)}. The headings are: {found}."
            raise NeedsHeadings(f"{self.where(self.heading_row)}: {cause}", self)

    def row(self, number: int) -> list[str]:
        return self.mends.get(number) or next(islice(self.read(), number - 1, None), [])

    def records(self, *fields: str) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Each row's number, and its cells for two or more fields: unstripped, and empty where there is no column.

        Rows with none of those cells, and repeats of the headings and totals, are passed over.
        """
        columns, mends = self.columns, self.mends
        pick = itemgetter(*(columns.get(each, -1) for each in fields))
        padding = [""] * (max(columns.values(), default=0) + 1)
        headings = pick(self.headings + padding)
        for number, row in enumerate(islice(self.read(), self.heading_row, None), self.heading_row + 1):
            cells = pick((mends.get(number, row) if mends else row) + padding)
            if cells != headings and any(cells) and not is_total("".join(row[:1])):
                yield number, cells


def text_sheet(source: str, text: str) -> Sheet:
    """CSV, TSV or pasted cells. The separator is whichever brings out the most headings, then the most cells."""

    def rows(separator: str) -> Iterator[list[str]]:
        # An open quotation swallows the rest of the text, and with it this last row.
        reader = csv.reader(chain(lines_of(text), ["\0"]), delimiter=separator, skipinitialspace=True)
        number = 0
        with suppress(csv.Error):
            for row in reader:
                if row and row[-1].endswith("\0"):
                    if row == ["\0"]:
                        return
                    break
                number += 1
                yield row
        raise Refusal(f"{source}, row {number + 1}: a quotation mark is not closed, or a cell is far too long.")

    def merit(separator: str) -> tuple[int, int]:
        top: list[list[str]] = []
        with suppress(Refusal):
            top += islice(rows(separator), _TITLE_ROWS)
        known, width = max(((len(recognise(row[:200])), len(row)) for row in top), default=(0, 0))
        # Under a lone heading, the comma of "Able, Ann" separates nothing.
        return known, width if known else sum(len(row) > 1 for row in top)

    best = max("\t;,|", key=merit)
    return Sheet(source, lambda: rows(best))


def read_sheets(path: Path) -> Sequence[Sheet]:
    """A text file's one sheet, or those of a workbook that have known headings (failing that, its first)."""
    with opening(path), path.open("rb") as file:
        start = file.read(4)
    if start == b"\xd0\xcf\x11\xe0":
        raise Refusal(f"{path.name} is an old or password-protected workbook. Save it as a plain .xlsx or .csv file.")
    if start != b"PK\x03\x04" and path.suffix.lower() != ".xlsx":
        return [text_sheet(path.name, read_text(path))]

    from tdapp.formats.workbooks import read_workbook

    tabs = read_workbook(path)
    sheets = [Sheet(f"{path.name}, sheet {title}", rows.__iter__, title) for title, rows in tabs.items()]
    known = [sheet for sheet in sheets if len(sheet.columns) > 1] or sheets[:1]
    return known if len(known) > 1 else [Sheet(path.name, known[0].read if known else list)]
