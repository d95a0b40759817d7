"""Keys that Qt's own controls would lose or misread."""

import datetime as dt

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCalendarWidget

from tdapp.domain.tournaments import Game, Tournament
from tdapp.gui.dates import DateField
from tdapp.store.events import tournaments
from tests.driving import click, dialog, fill, find, press, words


@pytest.fixture
def new_tournament(file_db, open_window):
    window = open_window(file_db)
    click(window, "New tournament")
    fill(dialog(window), "Name", "Open")
    return dialog(window)


@pytest.mark.parametrize("typed", ["15 Feb 2026", "15/2/2026", "2026-02-15", "February 15, 26"])
def test_a_date_is_taken_as_typed(new_tournament, file_db, typed):
    QTest.keyClick(fill(new_tournament, "Last day", typed), Qt.Key.Key_Return)
    assert [each.date for each in file_db.select(Tournament)] == [dt.date(2026, 2, 15)]


@pytest.mark.parametrize(
    ("typed", "cause"), [("7/3/2026", "could be 7 Mar 2026 or 3 Jul 2026"), ("30 Feb 2026", "is not a date")]
)
def test_a_doubtful_date_stops_the_form(new_tournament, file_db, typed, cause):
    fill(new_tournament, "Last day", typed)
    click(new_tournament, "Create")
    assert cause in words(new_tournament)
    assert not file_db.count(Tournament)


def test_a_date_from_the_calendar(qtbot):
    qtbot.addWidget(field := DateField("Date", dt.date(2026, 2, 28)))
    QTest.keyClick(field, Qt.Key.Key_Up)
    QTest.keyClick(field, Qt.Key.Key_Down, Qt.KeyboardModifier.AltModifier)
    calendar = field.findChild(QCalendarWidget)
    calendar.clicked.emit(calendar.selectedDate().addDays(7))
    assert (field.value(), field.text()) == (dt.date(2026, 3, 8), "8 Mar 2026")


def test_enter_presses_the_button_that_has_the_focus(new_tournament, file_db):
    window = new_tournament.parent().window()
    QTest.keyClick(find(new_tournament, "Cancel"), Qt.Key.Key_Return)
    assert (dialog(window), file_db.count(Tournament)) == (None, 0)


def test_ctrl_z_undoes_the_last_slip(demo, open_window):
    window, out = open_window(demo), demo.count(Game, kind=None)
    window.workspace.section("Tournaments").show_tournament(tournaments(demo)[0].id).tabs.page("Results").setFocus()
    QApplication.processEvents()
    press("1\n400\n300\n")
    assert demo.count(Game, kind=None) == out - 1
    QTest.keyClick(window.windowHandle(), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert demo.count(Game, kind=None) == out
