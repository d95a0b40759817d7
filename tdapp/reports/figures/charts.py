"""Lay out a chart. Series differ in dashes, shapes or hatching as well as in colour."""

import datetime as dt
import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise
from typing import Any

from tdapp.reports.figures.axes import Axis, date_axis, known, name_axis, number_axis
from tdapp.reports.figures.marks import Area, Line, Mark, Measure, Point, Scene, Spot, Text, box, wrapped
from tdapp.reports.model import Chart, Column, Series, printable, text_of

_DASHES = [(), (4, 2), (1, 1.5), (6, 1.5, 1, 1.5), (9, 3), (2.5, 3.5), (5, 1.5, 1, 1.5, 1, 1.5)]
_SHAPES = [(16, 0), (4, 45), (3, -90), (4, 0), (3, 90), (5, -90)]  # corners, and the angle of the first
_LEADING = 1.2


def chart_scene(chart: Chart, width: float, height: float, size: float, measure: Measure) -> Scene:
    if not any(known(y) for series in chart.series for y in series.y):
        return Scene(width, 3 * size, [Text(size, 2 * size, "There is nothing to plot yet.", size, "quiet")])
    return _Plot(chart, width, height, size, measure).scene()


def _bounds(series: Series, n: int) -> tuple[float, float] | None:
    low, high = (series.low[n], series.high[n]) if n < min(len(series.low), len(series.high)) else (None, None)
    return (low, high) if low is not None and high is not None and known(low + high) else None


def _reading(value: Any, column: Column) -> str:
    """A value as its column shows it, unless that would round a small one away."""
    if isinstance(value, float) and column.style != "percent" and not column.places and abs(value) < 10:
        return f"{value:.3g}"
    return text_of(value, column)


def _words(chart: Chart, series: Series, n: int) -> str:
    value = _reading(series.y[n], Column("", "number") if series is chart.strip else chart.y)
    if bounds := _bounds(series, n):
        value += f" ({_reading(bounds[0], chart.y)} to {_reading(bounds[1], chart.y)})"
    where = ": ".join(filter(None, [chart.x.heading, _reading(series.x[n], chart.x)]))
    return f"{where}\n{series.name or chart.y.heading}: {value}"


def _runs(points: Sequence[Any]) -> Iterator[list[Any]]:
    """The stretches between Nones."""
    return (list(run) for missing, run in groupby(points, lambda point: point is None) if not missing)


def _thinned(points: Sequence[Point], unseen: float) -> Sequence[Point]:
    """Leave out the inner points of level stretches, such as a density's tails, which only slow the drawing."""
    kept = [points[0]]
    for point, following in pairwise(points[1:]):
        if abs(point[1] - kept[-1][1]) > unseen or abs(following[1] - kept[-1][1]) > unseen:
            kept.append(point)
    return [*kept, points[-1]]


class _Plot:
    """Names that would not fit side by side are listed down the left instead, and the bars lie flat."""

    def __init__(self, chart: Chart, width: float, height: float, size: float, measure: Measure) -> None:
        self.chart, self.width, self.size, self.measure = chart, width, size, measure
        self.marks: list[Mark] = []
        self.bars = [n for n, series in enumerate(chart.series) if series.style == "bars"]
        xs: list[Any] = [x for series in (*chart.series, chart.strip) if series for x in series.x]
        self.names = {x: n for n, x in enumerate(dict.fromkeys(xs))} if isinstance(xs[0], str) else {}
        self.dated = isinstance(xs[0], dt.date)
        words = [measure(word) for name in self.names for word in name.split()]
        self.flat = bool(words) and (max(words) + 0.6) * len(self.names) > width / size - 5
        at = sorted({self._number(x) for n in self.bars for x in chart.series[n].x})
        self.slot = 1.0 if self.names else min((b - a for a, b in pairwise(at)), default=1.0)

        self.top = self._legend() + 0.9 * size
        self.y = self._y_axis(int(width / size / 9 if self.flat else (height - self.top) / size / 3))
        side = name_axis(list(self.names)) if self.flat else self.y
        self.side_labels = [wrapped(printable(text), width / size / 3, measure) for _, text in side.ticks]
        self.left = (max(measure(line) for lines in self.side_labels for line in lines) + 0.9) * size
        self.right = width - 1.5 * size
        self.x = self._x_axis(xs)
        foot = self.y if self.flat else self.x
        room = (self.right - self.left) / size / len(self.names) - 0.4 if self.names and not self.flat else 99
        self.foot_labels = [wrapped(printable(text), room, measure) for _, text in foot.ticks]
        self.foot_title = self._lines((chart.y if self.flat else chart.x).heading)
        below = (max(map(len, self.foot_labels), default=1) + len(self.foot_title)) * _LEADING * size + 1.1 * size
        self.strip = 3.6 * size if chart.strip and not self.flat else 0
        row = max(max(map(len, self.side_labels)) * _LEADING + 0.3, 0.8 * len(self.bars))
        least = (len(self.names) * row if self.flat else 7) * size
        self.least_height = self.top + least + self.strip + below
        self.height = max(height, self.least_height)
        self.bottom = self.height - below - self.strip

    def scene(self) -> Scene:
        self._frame()
        for n, series in enumerate(self.chart.series):
            if series.style == "line":
                self._band(n, series)
        order = sorted(enumerate(self.chart.series), key=lambda each: each[1].style != "bars")
        spots = {n: self._series(n, series) for n, series in order}
        groups = [spots[n] for n in sorted(spots)]
        if self.chart.strip and self.strip:
            groups.append(self._strip(self.chart.strip))
        return Scene(self.width, self.height, self.marks, [group for group in groups if group], self.least_height)

    def _number(self, x: Any) -> float:
        return float(self.names[x] if self.names else x.toordinal() if self.dated else x)

    def _point(self, x: float, y: float) -> Point:
        along, up = self.x.share(x), self.y.share(y)
        across, down = (up, along) if self.flat else (along, 1 - up)
        return self.left + across * (self.right - self.left), self.top + down * (self.bottom - self.top)

    def _lines(self, text: str) -> list[str]:
        return wrapped(printable(text), self.width / self.size - 4, self.measure) if text else []

    def _y_axis(self, most: int) -> Axis:
        values = [y for s in self.chart.series for y in (*s.y, *s.low, *s.high) if y is not None and known(y)]
        values += [0] if self.bars else []
        return number_axis(min(values), max(values), self.chart.y, most, all(y % 1 == 0 for y in values))

    def _x_axis(self, xs: list[Any]) -> Axis:
        if self.names:
            return name_axis(list(self.names))
        numbers = [self._number(x) for x in xs]
        low, high, room = min(numbers), max(numbers), (self.right - self.left) / self.size
        edge = self.slot * 0.6 if self.bars else (high - low) * 0.015
        if self.dated:
            return date_axis(low - edge, high + edge, int(room / 7.5))
        whole = self.chart.x.style != "percent" and all(x % 1 == 0 for x in numbers)
        return number_axis(low - edge, high + edge, self.chart.x, int(room / 4.5), whole, snug=True)

    def _legend(self) -> float:
        """Write the upright axis's title and the key above the plot. Gives their height."""
        chart, size = self.chart, self.size
        x, y = 0.0, 0.0
        for line in self._lines((chart.x if self.flat else chart.y).heading):
            x, y = (self.measure(line) + 2.5) * size, y + _LEADING * size
            self.marks.append(Text(0, y, line, size, "quiet"))
        y = y or _LEADING * size
        for n, series in enumerate(chart.series):
            if not series.name or (len(chart.series) == 1 and series.name == chart.y.heading):
                continue
            lines = self._lines(series.name)
            wide = (max(map(self.measure, lines)) + 3.1) * size
            if x and x + wide > self.width:
                x, y = 0, y + 1.4 * size
            middle = y - 0.35 * size
            if series.style == "line":
                self._stroke(n, [(x, middle), (x + 2.6 * size, middle)])
            elif series.style == "points":
                self._dot(n, (x + 1.9 * size, middle))
            else:
                self._bar(n, (x + 1.2 * size, middle - 0.45 * size), (x + 2.6 * size, middle + 0.45 * size))
            self.marks += [Text(x + 3.1 * size, y + k * _LEADING * size, line, size) for k, line in enumerate(lines)]
            x, y = x + wide + 1.4 * size, y + (len(lines) - 1) * _LEADING * size
        return y + 0.4 * size

    def _frame(self) -> None:
        size, thin, floor = self.size, self.size / 14, self.bottom + self.strip
        for span in self.chart.shaded if self.dated else ():
            start, end = (self._point(min(max(day.toordinal(), self.x.low), self.x.high), 0)[0] for day in span)
            if start < end:
                self.marks.append(Area(box(start, self.top, end, floor), "quiet", 0.09))
        for y, _ in self.y.ticks:
            ends = [self._point(self.x.low, y), self._point(self.x.high, y)]
            self.marks.append(Line(ends, "line" if y else "quiet", thin))
        self.marks.append(Line([(self.left, floor), (self.right, floor)], "quiet", thin))
        along = [self._point(x, self.y.low) for x, _ in self.x.ticks]
        up = [self._point(self.x.low, y) for y, _ in self.y.ticks]
        for (_, y), lines in zip(along if self.flat else up, self.side_labels, strict=True):
            y += (0.35 - (len(lines) - 1) * _LEADING / 2) * size
            self._label(self.left - 0.5 * size, y, lines, "end")
        for (x, _), lines in zip(up if self.flat else along, self.foot_labels, strict=True):
            self.marks.append(Line([(x, floor), (x, floor + 0.3 * size)], "quiet", thin))
            half = max(map(self.measure, lines)) * size / 2
            self._label(min(max(x, half), self.width - half), floor + 1.4 * size, lines, "middle")
        y = self.height - (0.5 + (len(self.foot_title) - 1) * _LEADING) * size
        self._label(self.width / 2, y, self.foot_title, "middle")

    def _label(self, x: float, y: float, lines: Sequence[str], anchor: Any) -> None:
        size = self.size
        self.marks += [Text(x, y + n * _LEADING * size, line, size, "quiet", anchor) for n, line in enumerate(lines)]

    def _band(self, n: int, series: Series) -> None:
        edges = [
            [self._point(self._number(series.x[k]), y) for y in bounds] if (bounds := _bounds(series, k)) else None
            for k in range(len(series.low))
        ]
        for run in _runs(edges):
            if len(run) == 1:
                self.marks.append(Line(run[0], str(n % 8), self.size / 14))
            else:
                outline = [low for low, _ in run] + [high for _, high in reversed(run)]
                self.marks.append(Area(outline, str(n % 8), 0.17))

    def _series(self, n: int, series: Series) -> list[Spot]:
        wide = min(self.slot, (self.x.high - self.x.low) / 4) * 0.8 / max(len(self.bars), 1)
        shift = (self.bars.index(n) + 0.5 - len(self.bars) / 2) * wide if series.style == "bars" else 0
        points: list[Point | None] = []
        for k, (at, y) in enumerate(zip(series.x, series.y, strict=True)):
            if y is None or not known(y):
                points.append(None)
                continue
            x = self._number(at) + shift
            points.append(point := self._point(x, y))
            if series.style == "bars":
                self._bar(n, self._point(x - wide / 2, 0), self._point(x + wide / 2, y))
            elif series.style == "points":
                self._dot(n, point)
            if series.style != "line" and (bounds := _bounds(series, k)):
                self._whisker("text" if series.style == "bars" else str(n % 8), [self._point(x, y) for y in bounds])
        for run in _runs(points) if series.style == "line" else ():
            if len(run) == 1:
                self._dot(n, run[0])
            else:
                self._stroke(n, run)
        return [Spot(*point, partial(_words, self.chart, series, k)) for k, point in enumerate(points) if point]

    def _strip(self, strip: Series) -> list[Spot]:
        size, floor = self.size, self.bottom + self.strip
        most = max((y for y in strip.y if y is not None and known(y)), default=0)
        half = min(0.2 * size, max((self.right - self.left) / max(len(strip.x), 1) / 3, 0.04 * size))
        spots = []
        for k, (at, y) in enumerate(zip(strip.x, strip.y, strict=True)):
            if y is not None and known(y) and y > 0:
                x, top = self._point(self._number(at), 0)[0], floor - y / most * 2 * size
                self.marks.append(Area(box(x - half, top, x + half, floor), "quiet", 0.75))
                spots.append(Spot(x, top, partial(_words, self.chart, strip, k)))
        caption = f"{printable(strip.name)} (tallest: {most:g})"
        self.marks.append(Text(self.left + 0.3 * size, self.bottom + 1.15 * size, caption, 0.85 * size, "quiet"))
        return spots

    def _rank(self, n: int) -> int:
        """How many series of the same style come before this one."""
        return sum(series.style == self.chart.series[n].style for series in self.chart.series[:n])

    def _stroke(self, n: int, points: Sequence[Point]) -> None:
        self.marks.append(
            Line(_thinned(points, self.size / 100), str(n % 8), self.size / 7, _DASHES[self._rank(n) % len(_DASHES)])
        )

    def _dot(self, n: int, centre: Point) -> None:
        corners, first = _SHAPES[self._rank(n) % len(_SHAPES)]
        reach = self.size * (0.24 + 0.45 / corners) * (0.6 if len(self.chart.series[n].x) > 100 else 1)
        angles = [math.radians(first + 360 * k / corners) for k in range(corners)]
        outline = [(centre[0] + reach * math.cos(a), centre[1] + reach * math.sin(a)) for a in angles]
        self.marks.append(Area(outline, str(n % 8)))

    def _whisker(self, ink: str, ends: Sequence[Point]) -> None:
        dx, dy = (0, self.size / 4) if self.flat else (self.size / 4, 0)
        caps = [[(x - dx, y - dy), (x + dx, y + dy)] for x, y in ends]
        self.marks += [Line(points, ink, self.size / 12) for points in (ends, *caps)]

    def _bar(self, n: int, corner: Point, opposite: Point) -> None:
        """Solid, then pale, then ruled across, then ruled down."""
        (left, right), (top, bottom) = (sorted(pair) for pair in zip(corner, opposite, strict=True))
        outline, ink, pattern, gap = box(left, top, right, bottom), str(n % 8), self._rank(n) % 4, self.size / 3
        self.marks.append(Area(outline, ink, 0.25 if pattern else 0.85))
        rules = [outline] if pattern else []
        if pattern == 2:
            rules += [[(left, top + k * gap), (right, top + k * gap)] for k in range(int((bottom - top) / gap) + 1)]
        elif pattern == 3:
            rules += [[(left + k * gap, top), (left + k * gap, bottom)] for k in range(int((right - left) / gap) + 1)]
        self.marks += [Line(rule, ink, self.size / 12) for rule in rules]
