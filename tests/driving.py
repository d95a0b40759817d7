"""Working the window's real widgets, found by their accessible names."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QLabel, QTabWidget, QWidget

from tdapp.gui.tables import TableView
from tdapp.gui.workspace import SECTIONS
from tdapp.store.events import tournaments


def find(parent, name, kind=QWidget):
    QApplication.processEvents()
    shown = [widget for widget in parent.findChildren(kind) if widget.isVisible()]
    found = [widget for widget in shown if widget.accessibleName().rstrip("…") == name]
    assert found, f"no {name!r} among {sorted({widget.accessibleName() for widget in shown})}"
    return found[-1]


def click(parent, name):
    widget = find(parent, name, QAbstractButton)
    assert widget.isEnabled(), f"{name} is disabled"
    widget.click()
    QApplication.processEvents()


def pick(parent, button, item):
    """Choose from a button's menu."""
    next(a for a in find(parent, button, QAbstractButton).menu().actions() if a.text().rstrip("…") == item).trigger()
    QApplication.processEvents()


def fill(parent, name, text):
    widget = find(parent, name)
    widget.setFocus()
    widget.clear()
    widget.insert(text)  # keyClicks aborts the process on letters beyond ASCII
    return widget


def pick_player(parent, name, text):
    """Offscreen, a list of matches takes the focus with it when it closes, so Enter goes straight to the field."""
    QTest.keyClick(fill(parent, name, text), Qt.Key.Key_Return)


def choose(parent, name, text):
    box = find(parent, name, QComboBox)
    assert box.findText(text) >= 0, [box.itemText(n) for n in range(box.count())]
    box.setCurrentIndex(box.findText(text))


def press(keys):
    """Type into whatever has the focus. A new line is the number pad's Enter."""
    for key in keys:
        if key == "\n":
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Enter, Qt.KeyboardModifier.KeypadModifier)
        else:
            QTest.keyClicks(QApplication.focusWidget(), key)


def dialog(window):
    """The dialog that is open on top, or None."""
    QApplication.processEvents()
    return next((each for each in reversed(window.findChildren(QDialog)) if each.isVisible()), None)


def words(parent):
    """All the labels that can be seen."""
    QApplication.processEvents()
    return "\n".join(label.text() for label in parent.findChildren(QLabel) if label.isVisible())


def cells(view: TableView):
    """A table's rows as it shows them, each by heading."""
    headings = [column.heading for _, column in view.rows.columns]
    return [{h: view.rows.text(row, n) for n, h in enumerate(headings)} for row in range(view.rows.rowCount())]


def screens(window):
    """Turns to each screen, and gives its name."""

    def with_tabs(name):
        QApplication.processEvents()
        tabs = next((tabs for tabs in window.findChildren(QTabWidget) if tabs.isVisible()), None)
        for n in range(tabs.count() if tabs else 1):
            if tabs:
                tabs.setCurrentIndex(n)
            QApplication.processEvents()
            QApplication.processEvents()
            yield f"{name}, {tabs.tabText(n)}" if tabs else name

    for title in SECTIONS:
        window.workspace.section(title)
        yield from with_tabs(title)
    for title, tournament in zip(["Latest", "Earlier"], tournaments(window.session.db), strict=False):
        window.session.tournament_wanted.emit(tournament.id)
        yield from with_tabs(f"{title} tournament")
