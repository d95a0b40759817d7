"""Make a table fit across the page: by smaller type, then by wrapping, then by continuing its columns below.

Widths here are in ems, multiples of the type size, until a `Panel` turns them into points.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tdapp.reports.figures.marks import wrapped
from tdapp.reports.model import Table, printable, text_of
from tdapp.reports.typeface import bold, regular

USUAL, COMFORTABLE, _SMALLEST, _LARGEST = 10.0, 8.0, 7.0, 28.0  # type sizes
PADDING = 0.5  # on each side of a cell
HEADING_SCALE = 0.85
ROW = 1.55  # the height of a row of one line
_UNWRAPPED = 17  # text up to this wide, as nearly every name is, stays on one line
_WRITTEN_NAME, _WRITTEN_FIGURE = 11, 3  # room for a pen


class Needs(NamedTuple):
    """The width that each column must have, and would like for its cells and for its heading on one line."""

    least: list[float]
    cells: list[float]
    headings: list[float]


class Panel(NamedTuple):
    """The columns that stand side by side."""

    columns: list[int]  # among those that people see
    widths: list[float]  # in points
    size: float


def texts_of(table: Table) -> list[list[str]]:
    columns = [(n, table.columns[n]) for n in table.readable()]
    return [[printable(text_of(row[n], column)) for n, column in columns] for row in table.rows]


def needs_of(table: Table, rows: Sequence[Sequence[str]]) -> Needs:
    needs = Needs([], [], [])
    for at, n in enumerate(table.readable()):
        heading = printable(table.columns[n].heading)
        lines = {line for text in {row[at] for row in rows} for line in text.split("\n")}
        word = max(map(bold, heading.split()), default=0) * HEADING_SCALE
        to_write_in = table.look == "form" and "" in lines
        floor = 1 if not to_write_in else _WRITTEN_NAME if at == table.naming() - 1 else _WRITTEN_FIGURE
        cells = max(floor, word, bold(heading) * HEADING_SCALE / 2.5, *map(regular, lines))
        for widths, width in zip(needs, (min(cells, _UNWRAPPED), cells, bold(heading) * HEADING_SCALE), strict=True):
            widths.append(width + 2 * PADDING)
    return needs


def panels(table: Table, needs: Needs, room: float, size: float = USUAL) -> list[Panel]:
    """The table in type of at most `size`, on a page `room` points wide."""
    everything = list(range(len(needs.least)))
    unwrapped, tightest = room / sum(needs.cells), room / sum(needs.least)
    if tightest >= _SMALLEST:
        size = min(size, unwrapped if unwrapped >= 0.85 * size else min(tightest, 0.9 * size))
        return [_panel(table, needs, everything, room, size)]
    naming, rest = everything[: table.naming()], everything[table.naming() :]
    if sum(needs.least[n] for n in naming) > room / COMFORTABLE / 2:
        naming, rest = naming[-1:], naming[:-1] + rest
    free = room / COMFORTABLE - sum(needs.least[n] for n in naming)
    groups: list[list[int]] = [[]]
    for n in rest:
        if sum(needs.least[each] for each in (*groups[-1], n)) > free:
            groups.append([])
        groups[-1].append(n)
    return [_panel(table, needs, sorted(naming + group), room, COMFORTABLE) for group in groups]


def _panel(table: Table, needs: Needs, columns: list[int], room: float, size: float) -> Panel:
    """Spare room goes first to wrapped cells, then to wrapped headings, then between the columns.

    On a form the headings come first, since the room under them is for writing in.
    """
    widths = [needs.least[n] for n in columns]
    air = room if table.look else 2.5
    wants = [needs.cells, needs.headings]
    for wanted in (*(reversed(wants) if table.look == "form" else wants), None):
        short = [air if wanted is None else max(wanted[n] - w, 0) for n, w in zip(columns, widths, strict=True)]
        share = min(1, max(room / size - sum(widths), 0) / (sum(short) or 1))
        widths = [width + share * more for width, more in zip(widths, short, strict=True)]
    return Panel(columns, [width * size for width in widths], size)


def wall_size(rows: Sequence[Sequence[str]], height: float) -> float:
    """The largest type in which the rows and their headings fit this height, unless that is too small for a wall."""
    lines = sum(max(len(wrapped(text, _UNWRAPPED, regular)) for text in row) for row in rows)
    size = height / (lines + 2) / ROW
    return min(size, _LARGEST) if size >= 9 else 14


def heading_lines(table: Table, panel: Panel) -> list[list[str]]:
    headings = [printable(table.columns[n].heading) for n in table.readable()]
    return [
        wrapped(headings[n], (width / panel.size - 2 * PADDING) / HEADING_SCALE, bold)
        for n, width in zip(panel.columns, panel.widths, strict=True)
    ]


def row_lines(rows: Sequence[Sequence[str]], panel: Panel, most: int) -> list[list[list[str]]]:
    """The lines of each cell of each row. A row of more than `most` lines becomes several, to go over the page."""
    rooms = [(n, width / panel.size - 2 * PADDING) for n, width in zip(panel.columns, panel.widths, strict=True)]
    lines = []
    for row in rows:
        cells = [wrapped(row[n], room, regular) for n, room in rooms]
        tallest = max(map(len, cells))
        if tallest <= most:
            lines.append(cells)
        else:
            lines += [[cell[at : at + most] for cell in cells] for at in range(0, tallest, most)]
    return lines
