"""A report, before it is written in any format or shown in the window."""

import datetime as dt
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple

Paper = Literal["A4", "Letter"]
Value = str | int | float | dt.date | None


class Shown(NamedTuple):
    """A cell that people read one way and programs another: place 2 as '2=', or a name with its award."""

    value: Value
    text: str


Cell = Value | Shown
Style = Literal["text", "number", "signed", "wins", "percent", "date"]


class Column(NamedTuple):
    heading: str
    style: Style = "text"  # a percent's value runs from 0 to 1
    places: int = 0  # decimals shown; values stay unrounded
    only: Literal["", "people", "csv"] = ""  # a column that just one kind of reader gets


class LazyRows(Sequence[Sequence[Cell]]):
    """Rows that are made only when looked at, so that a long list is on the screen as soon as a short one."""

    def __init__(self, items: Sequence[Any], row: Callable[[Any], Sequence[Cell]]) -> None:
        self._items, self._row = items, cache(lambda n: row(items[n]))

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, at: Any) -> Any:
        return [self._row(n) for n in range(len(self))[at]] if isinstance(at, slice) else self._row(at)


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    heading: str = ""
    notes: Sequence[str] = ()  # under the table
    lead: str = ""  # a sentence above the table, such as a verdict
    keys: Sequence[int] = ()  # the id behind each row, for the window
    opens: Literal["", "player", "tournament"] = ""  # what the keys are, if a row can be opened
    new_page: bool = False
    look: Literal["", "wall", "form"] = ""  # on paper: in type as large as fits, or ruled to write on and cut out

    def readable(self) -> list[int]:
        """The indexes of the columns that people see."""
        return [n for n, column in enumerate(self.columns) if column.only != "csv"]

    def naming(self) -> int:
        """How many of those columns it takes to say whose a row is. They stay in sight when the table is too wide."""
        columns = [self.columns[n] for n in self.readable()][:4]
        named = [n for n, column in enumerate(columns, 1) if column.heading in ("Name", "Player")]
        return next(iter(named or [n for n, column in enumerate(columns, 1) if column.style == "text"]), 1)


@dataclass(frozen=True)
class Series:
    name: str
    x: Sequence[float] | Sequence[dt.date] | Sequence[str]
    y: Sequence[float | None]  # None breaks a line
    style: Literal["line", "points", "bars"] = "line"
    low: Sequence[float | None] = ()  # a band round a line, or error bars on points and bars
    high: Sequence[float | None] = ()


@dataclass(frozen=True)
class Chart:
    heading: str
    x: Column  # an axis takes its label and its number format from a column
    y: Column
    series: Sequence[Series]
    lead: str = ""
    notes: Sequence[str] = ()
    strip: Series | None = None  # small bars along the foot on a scale of their own, such as games played
    shaded: Sequence[tuple[dt.date, dt.date]] = ()  # spans of the x axis, such as every second season


class Node(NamedTuple):
    column: int
    row: float  # in box heights from the top
    text: str  # up to three lines
    parents: Sequence[int] = ()  # indexes of the nodes that lines join it to
    weight: float = 0.0  # from 0 to 1: how strongly it is tinted


@dataclass(frozen=True)
class Diagram:
    """Boxes in columns, joined by lines: a bracket or a tree."""

    heading: str
    columns: Sequence[str]
    nodes: Sequence[Node]
    lead: str = ""
    notes: Sequence[str] = ()


Section = Table | Chart | Diagram


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str = ""
    sections: Sequence[Section] = ()
    notes: Sequence[str] = ()  # under the title
    data: Table | None = None  # what a CSV holds; by default, every table with the first one's columns

    @property
    def tables(self) -> list[Table]:
        return [section for section in self.sections if isinstance(section, Table)]


def value_of(cell: Cell) -> Value:
    return cell.value if isinstance(cell, Shown) else cell


def printable(text: str) -> str:
    """The text with each accent joined to its letter, and spaces for the control codes that documents cannot hold."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", re.sub(r"[\0-\t\v-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text))


def long_date(date: dt.date) -> str:
    return f"{date.day} {date:%B %Y}"


def halves(wins: float) -> str:
    """3.5 as 3½."""
    whole, part = divmod(wins, 1)
    return f"{whole:.0f}" if not part else f"{wins:g}" if part != 0.5 or wins < 0 else f"{int(whole) or ''}½"


def text_of(cell: Cell, column: Column) -> str:
    """The cell as people read it."""
    if isinstance(cell, str):
        return cell
    if cell is None:
        return ""
    if isinstance(cell, Shown):
        return cell.text
    if isinstance(cell, dt.date):
        return f"{cell.day} {cell:%b %Y}"
    if column.style == "wins":
        return halves(cell)
    if column.style == "percent":
        return f"{cell:z.{column.places}%}"
    sign = "+" if column.style == "signed" and round(cell, column.places) else ""
    return f"{cell:{sign}z.{column.places}f}"
