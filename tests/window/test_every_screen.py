"""Every section and tab opens on an empty and a full database, fits the screen, and can be used without sight."""

import datetime as dt

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from tdapp.actions.tournaments import create_tournament
from tdapp.gui.theme import apply_theme, preferences
from tdapp.store.events import tournaments
from tests.driving import screens

CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
)


def faults(window):
    for widget in (widget for widget in window.findChildren(QWidget) if widget.isVisible()):
        inner = isinstance(widget, QHeaderView) or isinstance(widget.parent(), CONTROLS)
        reachable = isinstance(widget, CONTROLS) and not inner and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        if reachable and not widget.accessibleName():
            yield f"{type(widget).__name__} has no accessible name"
        if isinstance(widget, QLabel) and widget.text() and widget.textFormat() != Qt.TextFormat.PlainText:
            yield f"“{widget.text()}” would be read as markup"
    if window.workspace.area.horizontalScrollBar().isVisible():
        yield f"is {window.workspace.area.horizontalScrollBar().maximum()} pixels too wide"


@pytest.mark.parametrize(("database", "theme", "text_size"), [("file_db", "light", 100), ("demo", "dark", 200)])
def test_every_screen(database, theme, text_size, request, open_window):
    db = request.getfixturevalue(database)
    if not tournaments(db):
        create_tournament(db, "<b>Empty</b> & new", dt.date.today())
    preferences().setValue("theme", theme)
    preferences().setValue("text_size", text_size)
    window = open_window(db)
    window.resize(1366, 700)
    found = {name: list(faults(window)) for name in screens(window)}
    size = window.width(), window.height()
    window.close()
    preferences().clear()
    apply_theme()
    assert len(found) > 20
    assert {name: each for name, each in found.items() if each} == {}
    assert size == (1366, 700)
