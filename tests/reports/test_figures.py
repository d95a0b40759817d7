import datetime as dt
import re
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from tdapp.reports.figures.axes import date_axis, number_axis
from tdapp.reports.figures.layout import scene_of
from tdapp.reports.figures.marks import Area, Line, Text, left_edge
from tdapp.reports.figures.svg import as_svg
from tdapp.reports.model import Chart, Column, Report, Series
from tdapp.reports.pdf.document import as_pdf
from tdapp.reports.typeface import regular
from tdapp.reports.writing import FORMATS, write_report
from tests.reports.reading import pdf_lines
from tests.reports.samples import CALIBRATION, CHANCE, DENSITIES, FIGURES, GALLERY, HISTORY, ODDS, RATING, bracket
from tests.support import read_csv


def marks(figure, kind, width=500):
    return [mark for mark in scene_of(figure, width, 10, regular).marks if isinstance(mark, kind)]


def labels(axis):
    return [label for _, label in axis.ticks]


def test_axes_are_marked_in_round_figures():
    assert labels(number_axis(1412, 1688, RATING, 4)) == ["1400", "1500", "1600", "1700"]
    assert labels(number_axis(0.481, 0.5, CHANCE, 4)) == ["48.0%", "48.5%", "49.0%", "49.5%", "50.0%"]
    assert labels(number_axis(0, 2, RATING, 10, whole=True)) == ["0", "1", "2"]
    start = dt.date(2019, 2, 1).toordinal()
    assert labels(date_axis(start, start + 1200, 4)) == ["2020", "2021", "2022"]
    assert labels(date_axis(start, start + 250, 3)) == ["Apr 2019", "Jul 2019", "Oct 2019"]


@given(st.floats(-1e6, 1e6), st.floats(0, 1e6), st.integers(0, 12))
def test_an_axis_covers_its_values_with_labels_that_differ(low, span, most):
    axis = number_axis(low, low + span, RATING, most)
    assert axis.share(low) >= -1e-6 and axis.share(low + span) <= 1 + 1e-6
    assert 2 <= len(set(labels(axis))) == len(axis.ticks) <= max(most, 2) + 3


@pytest.mark.parametrize("width", [320, 520, 1100])
@pytest.mark.parametrize("figure", FIGURES, ids=lambda figure: figure.heading)
def test_text_stays_inside_a_figure_and_apart(figure, width):
    scene, boxes = scene_of(figure, width, 10, regular), []
    for text in marks(figure, Text, width):
        left = left_edge(text, regular)
        boxes.append((left, left + regular(text.text) * text.size, text.y - 0.75 * text.size, text.y))
    assert all(a >= -0.01 and b <= scene.width + 0.01 and c >= 0 and d <= scene.height for a, b, c, d in boxes)
    assert not [
        (a, b) for a, b in combinations(boxes, 2) if a[0] < b[1] and b[0] < a[1] and a[2] < b[3] and b[2] < a[3]
    ]


def test_a_point_stands_level_with_its_label_and_reads_out_its_value():
    chart = Chart("", Column("Round", "number"), RATING, [Series("Kiri", [1, 2, 3], [1400, 1600, 1500])])
    spot = scene_of(chart, 500, 10, regular).spots[0][2]
    written = {text.text: text for text in marks(chart, Text)}
    assert (spot.x, spot.y) == pytest.approx((written["3"].x, written["1500"].y - 3.5))
    assert spot.words() == "Round: 3\nKiri: 1500"


def test_a_gap_breaks_the_line_and_its_band():
    lines = [len(line.points) for line in marks(HISTORY, Line) if line.ink == "0" and len(line.points) > 2]
    bands = [len(area.points) for area in marks(HISTORY, Area) if area.ink == "0" and area.opacity < 1]
    assert (lines, bands) == ([20, 17], [40, 34])


def test_series_differ_in_more_than_colour():
    assert len({line.dashes for line in marks(DENSITIES, Line) if len(line.points) > 2}) == 6
    assert len({len(area.points) for area in marks(CALIBRATION, Area)}) == 2


def test_bars_lie_flat_when_their_names_would_not_fit():
    [spots] = scene_of(ODDS, 500, 10, regular).spots
    assert all(a.y < b.y and a.x > b.x for a, b in pairwise(spots))


@pytest.mark.parametrize("suffix", FORMATS)
def test_awkward_charts_are_written(tmp_path, suffix):
    day, nan = dt.date(2026, 3, 7), float("nan")
    awkward = [[], [Series("", [], [])], [Series("", [day], [0])], [Series("", [1, 2], [None, nan], "bars")]]
    awkward += [[Series("", [], []), Series("", [3, 3], [5, 5], "points", [None, 4], [None, nan])]]
    report = Report("Odd", "", [Chart("Odd", Column("x"), RATING, series) for series in awkward])
    write_report(report, path := tmp_path / f"odd{suffix}")
    assert path.stat().st_size and (suffix != ".html" or "nan" not in path.read_text(encoding="utf-8"))


def test_a_tall_bracket_goes_over_pages_and_loses_nobody():
    text = " ".join(pdf_lines(as_pdf(Report("Odds", "", [bracket(7)])).content))
    assert set(map(int, re.findall(r"Player (\d+)", text))) == set(range(128))


def test_svg_is_well_formed_and_has_the_values():
    drawing = ElementTree.fromstring(f"<div>{as_svg(CALIBRATION)}</div>")
    assert "Predicted: 95%\nElo: 95% (94% to 95%)" in [title.text for title in drawing.iter("title")]


def test_excel_charts_are_drawn_from_their_cells(tmp_path):
    write_report(GALLERY, tmp_path / "figures.xlsx")
    book = load_workbook(tmp_path / "figures.xlsx")
    assert [len(sheet._charts) for sheet in book] == [1, 1, 1, 1, 1, 0, 0]
    sheet = book["Rating history"]
    official = sheet._charts[0].series[-1]
    xs, ys = ([cell.value for (cell,) in sheet[s.numRef.f.split("!")[1]]] for s in (official.xVal, official.yVal))
    assert ([x.date() for x in xs], ys) == (HISTORY.series[1].x, HISTORY.series[1].y)
    assert sum("Player" in str(value) for row in book["Bracket"].values for value in row) == 8


def test_a_lone_chart_gives_its_data_as_csv(tmp_path):
    write_report(Report("Odds", "", [ODDS]), tmp_path / "odds.csv")
    assert read_csv(tmp_path / "odds.csv")[0] == {"Player": "Māia Thistlewood 0", "Chance": "0.25"}
