import pytest
from PySide6.QtCore import QPoint, Qt

from tdapp.gui.figures import FigureView
from tdapp.gui.theme import DARK, LIGHT, apply_theme, preferences
from tests.reports.samples import BARS, FIGURES, HISTORY, bracket


@pytest.fixture
def view(qtbot):
    apply_theme()
    qtbot.addWidget(view := FigureView())
    view.resize(700, 400)
    view.show()
    return view


def test_the_keys_walk_along_and_between_series(view, qtbot):
    view.show_figure(HISTORY)
    readings = []
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_End):
        qtbot.keyClick(view, key)
        readings.append(view.reading())
    assert readings == [
        "Date: 1 Feb 2019\nEstimate: 1400 (1350 to 1450)",
        "Date: 1 Feb 2019\nOfficial: 1380",
        "Date: 1 Feb 2019\nGames: 7",
        "Date: 7 Aug 2025\nGames: 7",
    ]
    assert view.accessibleDescription() == readings[-1]


def test_the_pointer_reads_the_nearest_value(view, qtbot):
    view.show_figure(BARS)
    spot = view.scene.spots[1][4]
    qtbot.mouseMove(view.viewport(), QPoint(round(spot.x) + 10, round(spot.y) + 10))
    qtbot.waitUntil(lambda: view.reading() == "Seed: 5\nB: +11")


def test_a_large_diagram_scrolls_to_follow_the_keys(view, qtbot):
    view.show_figure(bracket(5))
    qtbot.keyClick(view, Qt.Key.Key_End)
    assert view.reading() == "Round 1\nPlayer 31\n1869"
    assert view.verticalScrollBar().value() == view.verticalScrollBar().maximum() > 0


@pytest.mark.parametrize(("theme", "colours"), [("dark", DARK), ("light", LIGHT)])
def test_every_figure_is_painted_in_the_theme(view, theme, colours):
    preferences().setValue("theme", theme)
    apply_theme()
    for figure in FIGURES:
        view.show_figure(figure)
        picture = view.viewport().grab().toImage()
        assert picture.pixelColor(4, 4).name() == colours.base
        assert len({picture.pixel(x, y) for x in range(0, 600, 7) for y in range(0, 300, 7)}) > 5
