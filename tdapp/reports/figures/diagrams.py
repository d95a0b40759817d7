"""Lay out a bracket or a tree."""

from functools import partial

from tdapp.reports.figures.marks import Area, Line, Mark, Measure, Scene, Spot, Text, box, wrapped
from tdapp.reports.model import Diagram, Node, printable

_WIDEST = 18  # a box's text, in type sizes
_LEADING = 1.25


def diagram_scene(diagram: Diagram, width: float, size: float, measure: Measure) -> Scene:
    nodes = diagram.nodes
    columns = max([len(diagram.columns), 1, *(node.column + 1 for node in nodes)])
    titles = [printable(title) for title in diagram.columns]
    texts = [printable(node.text) for node in nodes]
    pieces = [line for text in texts for line in text.split("\n")] + [w for title in titles for w in title.split()]
    room = min(max(map(measure, pieces), default=1), _WIDEST)
    pitch = min(max(width / size / columns, room + 2), room + 8)
    room += (pitch - room - 2) / 2
    lines = [wrapped(text, room, measure) for text in texts]
    headings = [wrapped(title, pitch - 0.6, measure) for title in titles]
    wide, tall = (room + 0.8) * size, (max(map(len, lines), default=1) * _LEADING + 0.5) * size
    top = (max(map(len, headings), default=0) * _LEADING + 0.6) * size
    first_row = min((node.row for node in nodes), default=0)

    def across(column: int) -> float:
        return (column + 0.5) * pitch * size

    centres = [(across(node.column), top + tall / 2 + (node.row - first_row) * (tall + 0.5 * size)) for node in nodes]
    marks: list[Mark] = [
        Text(across(column), (1 + n * _LEADING) * size, line, size, "quiet", "middle")
        for column, heading in enumerate(headings)
        for n, line in enumerate(heading)
    ]
    # A bracket's lines turn square corners. In a tree whose branches rejoin they would overlap, so they go straight.
    parents = [parent for node in nodes for parent in node.parents]
    rejoins = len(set(parents)) < len(parents) and any(len(node.parents) > 1 for node in nodes)
    for node, centre in zip(nodes, centres, strict=True):
        for parent in node.parents:
            (x0, y0), (x1, y1) = sorted([centres[parent], centre])
            corners = [] if rejoins else [(x1 - pitch * size / 2, y0), (x1 - pitch * size / 2, y1)]
            marks.append(Line([(x0 + wide / 2, y0), *corners, (x1 - wide / 2, y1)], "quiet", size / 12))
    spots: list[list[Spot]] = [[] for _ in range(columns)]
    for node, (x, y), text in zip(nodes, centres, lines, strict=True):
        outline = box(x - wide / 2, y - tall / 2, x + wide / 2, y + tall / 2)
        tint = 0.4 * min(max(node.weight, 0), 1)
        marks += [Area(outline, "paper"), Area(outline, "0", tint), Line(outline, "quiet", size / 14)]
        baseline = y + (0.35 - (len(text) - 1) * _LEADING / 2) * size
        marks += [Text(x, baseline + n * _LEADING * size, line, size, anchor="middle") for n, line in enumerate(text)]
        spots[node.column].append(Spot(x, y, partial(_words, diagram, node)))
    height = max((y + tall / 2 for _, y in centres), default=top) + 0.4 * size
    return Scene(columns * pitch * size, height, marks, [sorted(each, key=lambda s: s.y) for each in spots if each])


def _words(diagram: Diagram, node: Node) -> str:
    return "\n".join([*diagram.columns[node.column : node.column + 1], node.text])
