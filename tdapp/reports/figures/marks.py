"""The three marks that every figure and printed page is made of. The origin is at the top left."""

import re
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

Point = tuple[float, float]
Measure = Callable[[str], float]
"""The width of some text in type of size 1."""

# Series take the inks "0" to "7", which stay apart for colour-blind readers (after Okabe and Ito).
LIGHT_INKS = {"text": "#1d2422", "quiet": "#525b58", "line": "#cfcdc5", "paper": "#ffffff"} | dict(
    zip(
        "01234567",
        ["#14665a", "#c8540a", "#1f6fb5", "#a8447f", "#8f7400", "#333333", "#3794b8", "#6f4bb8"],
        strict=True,
    )
)
DARK_INKS = {"text": "#e7eae8", "quiet": "#a3ada9", "line": "#434b49", "paper": "#161a19"} | dict(
    zip(
        "01234567",
        ["#5cc7b3", "#f59a56", "#76b4f0", "#e691c3", "#dcc651", "#dddddd", "#9adcf2", "#b69cf2"],
        strict=True,
    )
)


class Text(NamedTuple):
    x: float
    y: float  # the baseline
    text: str
    size: float
    ink: str = "text"
    anchor: Literal["start", "middle", "end"] = "start"
    bold: bool = False


class Line(NamedTuple):
    points: Sequence[Point]
    ink: str = "line"
    width: float = 0.6
    dashes: Sequence[float] = ()  # lengths on and off, in widths of the line


class Area(NamedTuple):
    points: Sequence[Point]
    ink: str
    opacity: float = 1.0


Mark = Text | Line | Area


class Spot(NamedTuple):
    """A place that has something to say when it is pointed at."""

    x: float
    y: float
    words: Callable[[], str]


class Scene(NamedTuple):
    width: float
    height: float
    marks: Sequence[Mark]
    spots: Sequence[Sequence[Spot]] = ()  # for each series of a chart, or column of a diagram
    least_height: float = 0  # that a chart needs, however little it is given


def box(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def left_edge(text: Text, measure: Measure) -> float:
    if text.anchor == "start":
        return text.x
    return text.x - measure(text.text) * text.size * (1 if text.anchor == "end" else 0.5)


def wrapped(text: str, room: float, measure: Measure) -> list[str]:
    """Lines no wider than `room`, which is in type sizes. A word too long for one breaks, at a hyphen if it can."""
    room += 1e-6
    if "\n" not in text and measure(text) <= room:
        return [text]
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        for word in paragraph.split(" "):
            if measure(longer := f"{line} {word}" if line else word) <= room:
                line = longer
                continue
            lines += [line] if line else []
            line = ""
            for part in re.split(r"(?<=-)", word):
                for piece in [part] if measure(part) <= room else part:
                    if line and measure(line + piece) > room:
                        lines.append(line)
                        line = ""
                    line += piece
        lines.append(line)
    return lines
