"""Lay a report out as pages of marks. Lengths are in points."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from tdapp.reports.figures.layout import Figure, scene_of
from tdapp.reports.figures.marks import Area, Line, Mark, Scene, Text, box, wrapped
from tdapp.reports.model import Diagram, Paper, Report, Section, Table, printable
from tdapp.reports.pdf import fitting
from tdapp.reports.pdf.fitting import COMFORTABLE, HEADING_SCALE, PADDING, USUAL, Needs, Panel
from tdapp.reports.typeface import bold, regular

SIZES = {"A4": (595.28, 841.89), "Letter": (612.0, 792.0)}
MARGIN = 36.0
_FOOT = 24.0
_GAP = 18.0  # between sections
_LEADING = 1.25
_WRITTEN_ROW = 24.0
_FIGURE_TYPE = 8.5


class Inset(NamedTuple):
    """A figure, or the part of it from `start` to `end`, on the page."""

    scene: Scene
    top: float
    scale: float
    start: float
    end: float


class Words(NamedTuple):
    """A line of a title, a heading or a note."""

    text: str
    size: float
    ink: str
    bold: bool


def _height(lines: Sequence[Words]) -> float:
    return sum(line.size * 1.4 for line in lines)


class Pages:
    def __init__(self, report: Report, paper: Paper, on_page: Callable[[], object]) -> None:
        """`on_page` is called for each new page, and may raise to call the work off."""
        self._report, self._on_page = report, on_page
        self._texts = {id(table): fitting.texts_of(table) for table in report.tables}
        self._needs = self._shared_needs()
        self.width, self.height = SIZES[paper]
        if self._too_wide():
            self.width, self.height = self.height, self.width
        self._bottom = self.height - MARGIN - _FOOT
        self.pages: list[list[Mark | Inset]] = []
        self._y = self._fresh = MARGIN

        # Forms start at the same height on every page, so that a stack can be cut in one go.
        forms = bool(report.sections) and all(isinstance(s, Table) and s.look == "form" for s in report.sections)
        title = [] if forms else self._words(report.title, 18, heavy=True) + self._words(report.subtitle, 11.5)
        self._turn(title + self._words("" if forms else " ".join(report.notes), 8.5, "quiet"))
        for section in report.sections:
            if not isinstance(section, Table):
                self._figure(section)
                continue
            if section.new_page and self._y > self._fresh:
                self._turn(title)
            self._table(section)

    @property
    def room(self) -> float:
        return self.width - 2 * MARGIN

    def _shared_needs(self) -> dict[int, Needs]:
        """Tables with the same columns get the same widths, so that one grade lines up with the next.

        Those for the wall stand alone, so that a long name in one grade does not shrink the others.
        """
        alike = defaultdict(list)
        for table in self._report.tables:
            if table.rows and table.readable():
                alike[id(table) if table.look == "wall" else (*table.columns, table.look)].append(table)
        needs: dict[int, Needs] = {}
        for tables in alike.values():
            shared = fitting.needs_of(tables[0], [row for table in tables for row in self._texts[id(table)]])
            needs |= {id(table): shared for table in tables}
        return needs

    def _too_wide(self) -> bool:
        diagrams = [section for section in self._report.sections if isinstance(section, Diagram)]
        return any(sum(needs.least) * COMFORTABLE > self.room for needs in self._needs.values()) or any(
            scene_of(diagram, self.room, _FIGURE_TYPE, regular).width * 0.75 > self.room for diagram in diagrams
        )

    def _words(self, text: str, size: float, ink: str = "text", heavy: bool = False) -> list[Words]:
        lines = wrapped(printable(text), self.room / size, bold if heavy else regular) if text else []
        return [Words(line, size, ink, heavy) for line in lines]

    def _round_about(self, section: Section, size: float = 12.5) -> tuple[list[Words], list[Words]]:
        """What stands above a section, and below it."""
        above = self._words(section.heading, size, heavy=True) + self._words(section.lead, 9.5)
        return above, self._words("\n".join(section.notes), 8.5, "quiet")

    def _write(self, lines: Sequence[Words]) -> None:
        for line in lines:
            if self._y + _height([line]) > self._bottom + 0.01:
                self._turn()
            self.pages[-1].append(Text(MARGIN, self._y + line.size, line.text, line.size, line.ink, bold=line.bold))
            self._y += _height([line])

    def _turn(self, title: Sequence[Words] = ()) -> None:
        self._on_page()
        self.pages.append([])
        self._y = MARGIN
        self._write(title)
        self._y = self._fresh = self._y + (10 if title else 0)

    def _make_room(self, whole: float, start: float, cut: bool = False) -> None:
        """Turn the page, unless the whole section fits here, or it is a long one and its `start` does."""
        if self._y == self._fresh and (self._y == MARGIN or self._y + start <= self._bottom):
            return
        gap = 0 if self._y == self._fresh else _GAP * (1.4 if cut else 1)
        if cut and self._y + gap / 2 <= self._bottom:
            y = self._y + gap / 2
            self.pages[-1].append(Line([(MARGIN / 2, y), (self.width - MARGIN / 2, y)], "quiet", 0.5, (8, 8)))
        short = whole <= (self._bottom - MARGIN) * (1 if cut else 0.7)
        self._y += gap
        if self._y + (whole if short else start) > self._bottom:
            self._turn()

    def _table(self, table: Table) -> None:
        above, below = self._round_about(table, 17 if table.look == "wall" else 12.5)
        if id(table) not in self._needs:
            self._make_room(_height(above + below), _height(above))
            self._write(above + below)
            return
        size = USUAL
        if table.look == "wall":
            size = fitting.wall_size(self._texts[id(table)], self._bottom - self._y - _height(above + below) - 10)
        continued = self._words(f"{table.heading or self._report.title} (continued)", 10, heavy=True)
        panels = fitting.panels(table, self._needs[id(table)], self.room, size)
        for panel in panels:
            first, last = panel is panels[0], panel is panels[-1]
            self._panel(table, panel, above if first else continued, continued, below if last else [])

    def _panel(self, table: Table, panel: Panel, above: list[Words], again: list[Words], below: list[Words]) -> None:
        size, leading, form = panel.size, panel.size * _LEADING, table.look == "form"
        headings = fitting.heading_lines(table, panel)
        head = (max(map(len, headings)) * _LEADING * HEADING_SCALE + 0.6) * size
        rows = fitting.row_lines(self._texts[id(table)], panel, int(self._bottom / 3 / leading))
        heights = [
            max(_WRITTEN_ROW if form else fitting.ROW * size, max(map(len, row)) * leading + 0.3 * size) for row in rows
        ]
        top, foot = _height(above) + 3 + head, _height(below) + 4 if below else 0
        self._make_room(top + sum(heights) + foot, top + sum(heights[:4]), cut=form)

        edges = list(accumulate(panel.widths, initial=MARGIN))
        shown = table.readable()
        flush_left = [table.columns[shown[n]].style == "text" for n in panel.columns]
        # A column's spare room is kept clear of its text, so that figures do not run into the words beside them.
        spare = [max(w - self._needs[id(table)].cells[n] * size, 0) for n, w in zip(*panel[:2], strict=True)]
        spare = [
            0 if form else max(0, min(room / 2, width - (max(map(bold, lines)) * HEADING_SCALE + 2 * PADDING) * size))
            for room, width, lines in zip(spare, panel.widths, headings, strict=True)
        ]
        starts = [
            edges[n] + PADDING * size + spare[n] / 2 if left else edges[n + 1] - PADDING * size - spare[n]
            for n, left in enumerate(flush_left)
        ]

        def place(cells: list[list[str]], height: float, size: float, bold: bool) -> None:
            tallest = max(map(len, cells))
            baseline = self._y + height / 2 + (0.36 - (tallest - 1) * _LEADING / 2) * size
            for line in range(tallest):
                y = baseline + line * _LEADING * size
                self.pages[-1] += [
                    Text(x, y, cell[line], size, "text", "start" if left else "end", bold)
                    for cell, x, left in zip(cells, starts, flush_left, strict=True)
                    if line < len(cell) and cell[line]
                ]
            self._y += height

        def rule(ink: str, width: float) -> None:
            self.pages[-1].append(Line([(MARGIN, self._y), (edges[-1], self._y)], ink, width))

        def begin(words: list[Words]) -> float:
            self._write(words)
            self._y = top = self._y + 3
            if form:
                rule("quiet", 0.5)
            place(headings, head, size * HEADING_SCALE, True)
            rule("text", 0.9)
            return top

        def end(top: float) -> None:
            self.pages[-1] += [Line([(x, top), (x, self._y)], "quiet", 0.5) for x in edges if form]

        begun = begin(above)
        for n, (cells, height) in enumerate(zip(rows, heights, strict=True)):
            if self._y + height > self._bottom + 0.01:
                end(begun)
                self._turn()
                begun = begin(again)
            if n % 2 and not form:
                self.pages[-1].append(Area(box(MARGIN, self._y, edges[-1], self._y + height), "stripe"))
            place(cells, height, size, False)
            if form or n == len(rows) - 1:
                rule("quiet", 0.5)
        end(begun)
        self._y += 4 if below else 0
        self._write(below)

    def _figure(self, figure: Figure) -> None:
        above, below = self._round_about(figure)
        scene = scene_of(figure, self.room, _FIGURE_TYPE, regular)
        words = _height(above + below) + 8
        scale = min(1, self.room / scene.width)
        to_fit = (self._bottom - (self._y if self._y == self._fresh else MARGIN) - words - 1) / scene.height
        scale = min(scale, to_fit) if to_fit >= 0.6 else min(scale, 0.85)
        whole = words + scene.height * scale
        self._make_room(whole, whole if to_fit >= 0.6 else 200)
        self._write(above)
        self._y += 4
        start = 0.0
        while (end := start + (self._bottom - self._y) / scale) < scene.height:
            self.pages[-1].append(Inset(scene, self._y, scale, start, end))
            self._turn()
            start = max(0, end - 6 * _FIGURE_TYPE)  # the overlap shows whole whatever the page's edge cut through
        self.pages[-1].append(Inset(scene, self._y, scale, start, scene.height))
        self._y += (scene.height - start) * scale + 4
        self._write(below)
