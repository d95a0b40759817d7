"""Small controls and layouts that every screen uses. Each control gets an accessible name, and text stays plain."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from PySide6.QtCore import QEvent, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLayoutItem,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from tdapp.errors import Refusal

STRETCH = None
_UNDO_KEYS = ("Ctrl+Z", "Ctrl+Y", "Ctrl+Shift+Z")
Item = QWidget | QLayout | None
Handler = Callable[[], object]


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    """Roles: title, heading, quiet, problem."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    return widget


class _Button(QPushButton):
    """Enter presses the button that has the focus. Qt's own way would also make a dialog's first button its default."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.click()


def button(text: str, on_click: Handler | None = None, primary: bool = False) -> QPushButton:
    widget = _Button(text)
    widget.setAccessibleName(text.replace("&", "").rstrip("…"))
    widget.setProperty("role", "primary" if primary else "")
    widget.setAutoDefault(False)
    if on_click:
        widget.clicked.connect(lambda: on_click())
    return widget


def menu_button(text: str, items: Mapping[str, Handler]) -> QPushButton:
    widget = button(text)
    widget.setProperty("role", "menu")
    menu = QMenu(widget)
    for name, handler in items.items():
        menu.addAction(name, handler)
    widget.setMenu(menu)
    return widget


def literal(text: str) -> str:
    """Users' text for a button, tab or menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def _filled(layout: QBoxLayout, items: Iterable[Item], margin: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(8)
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)


def row(*items: Item, margin: int = 0) -> QHBoxLayout:
    _filled(layout := QHBoxLayout(), items, margin)
    return layout


def column(*items: Item, margin: int = 0) -> QVBoxLayout:
    _filled(layout := QVBoxLayout(), items, margin)
    return layout


def panel(layout: QLayout, role: str = "") -> QFrame:
    """A layout as a widget. The role `card` gives it a border."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def scrolling(widget: QWidget) -> QScrollArea:
    """For when large text leaves too little room. It shows no bars until then."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    return area


def labelled(text: str, widget: QWidget) -> QWidget:
    """A control with its label in front, for a `Toolbar`."""
    caption = label(text, wrap=False)
    caption.setBuddy(widget)
    return panel(row(caption, widget))


class Toolbar(QLayout):
    """A row of controls that wraps, so that large text still fits the window."""

    GAP = 8

    def __init__(self, *widgets: QWidget) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _, place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def minimumSize(self) -> QSize:
        size = QSize(0, 0)
        for item in self._items:
            size = size.expandedTo(item.minimumSize())
        return size

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for item, place in self._places(rect.width()):
            item.setGeometry(place.translated(rect.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        shown = [(item, item.sizeHint()) for item in self._items if not item.isEmpty()]
        height = max((size.height() for _, size in shown), default=0)
        places, x, y = [], 0, 0
        for item, size in shown:
            if x and x + size.width() > width:
                x, y = 0, y + height + self.GAP
            places.append((item, QRect(x, y, min(size.width(), width), height)))
            x += size.width() + self.GAP
        return places


class Notice(QFrame):
    """A strip that says what to do next, asks a question or gives a refusal, with buttons if there is a choice."""

    def __init__(self) -> None:
        super().__init__()
        self._label = label()
        self._buttons: list[QPushButton] = []
        self._handlers: list[Handler] = []
        self._row = row(self._label, margin=8)
        self._row.setStretch(0, 1)
        self.setLayout(self._row)
        self.hide()

    def text(self) -> str:
        return self._label.text()

    def say(
        self, text: str, role: Literal["info", "query", "refusal"] = "info", offers: Mapping[str, Handler] | None = None
    ) -> None:
        """Empty text hides the strip. The first offer is the main one."""
        offers, focus = offers or {}, QApplication.focusWidget()
        self._label.setText(("⚠ " if text and role != "info" else "") + text)
        set_role(self, role)
        self._handlers = list(offers.values())
        while len(self._buttons) < len(offers):
            self._add_button()
        for widget, name in zip(self._buttons, [*offers, *[""] * len(self._buttons)], strict=False):
            widget.setText(literal(name))
            widget.setAccessibleName(name or "Unused")
            widget.setVisible(bool(name))
        self.setVisible(bool(text))
        if focus in self._buttons and (stray := QApplication.focusWidget()) is not focus:
            QTimer.singleShot(0, self, lambda: self._regain_focus(stray))

    def _regain_focus(self, stray: QWidget | None) -> None:
        """Qt passes a hidden button's focus to whatever is next. It belongs with the next step on this screen."""
        if (owner := self.parentWidget()) and owner.isVisible() and QApplication.focusWidget() is stray:
            offers = (each for notice in owner.findChildren(Notice) for each in notice._buttons if each.isVisible())
            next(offers, owner).setFocus()

    def attempt(self, action: Handler) -> bool:
        """Do something, and show here why it was refused, if it was."""
        try:
            action()
        except Refusal as refusal:
            self.say(str(refusal), "refusal")
            return False
        return True

    def _add_button(self) -> None:
        n = len(self._buttons)
        self._buttons.append(button("", lambda: self._handlers[n](), primary=n == 0))
        self._row.addWidget(self._buttons[n])


class Choice(QComboBox):
    """A drop-down list of (text, value). `on_change` is not called by `offer` or `choose`."""

    def __init__(self, name: str, options: Iterable[tuple[str, Any]] = (), on_change: Handler | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._options: list[tuple[str, Any]] = []
        self.offer(options)
        if on_change:
            self.currentIndexChanged.connect(lambda: on_change())

    def value(self) -> Any:
        return self._options[self.currentIndex()][1] if self._options else None

    def offer(self, options: Iterable[tuple[str, Any]]) -> None:
        """Replace the options, and keep the choice if it is still among them."""
        options, value = list(options), self.value()
        if options != self._options:
            self.blockSignals(True)
            self.clear()
            self._options = options
            self.addItems([text for text, _ in options])
            self.blockSignals(False)
            self.choose(value)

    def choose(self, value: Any) -> None:
        self.blockSignals(True)
        self.setCurrentIndex(next((n for n, option in enumerate(self._options) if option[1] == value), 0))
        self.blockSignals(False)


class TextField(QLineEdit):
    def __init__(self, name: str, text: str = "", hint: str = "") -> None:
        super().__init__(text)
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)

    def event(self, event: QEvent) -> bool:
        """Qt keeps Undo, Redo and (on Linux) Ctrl+E for the text. They are the window's, unless there is typing."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence(event.keyCombination()).toString()
            if keys == "Ctrl+E" or (keys in _UNDO_KEYS and not (self.text() and self.isModified())):
                return False
        return super().event(event)


def search_box(name: str, hint: str, on_change: Handler) -> TextField:
    box = TextField(name, hint=hint)
    box.setMinimumWidth(box.fontMetrics().horizontalAdvance(f"{hint} and more"))
    box.textChanged.connect(lambda: on_change())
    return box


class NumberField(TextField):
    """A number that may be left blank. `field` names it in refusals."""

    def __init__(self, name: str, field: str, value: float | None = None, hint: str = "") -> None:
        super().__init__(name, "" if value is None else f"{value:.10g}", hint)
        self.field = field

    def number(self) -> float | None:
        text = self.text().strip().lstrip("$£€").replace("−", "-").replace("½", ".5")
        try:
            if text and not abs(float(text)) < 1e9:
                raise ValueError(text)
        except ValueError:
            raise Refusal(f"“{self.text()}” is not a number.", self.field) from None
        return float(text) if text else None

    def whole(self) -> int | None:
        number = self.number()
        if number is not None and number != math.floor(number):
            raise Refusal(f"“{self.text()}” is not a whole number.", self.field)
        return None if number is None else int(number)


def tick_box(text: str, ticked: bool = False) -> QCheckBox:
    widget = QCheckBox(text)
    widget.setAccessibleName(text)
    widget.setChecked(ticked)
    return widget


def counter(name: str, value: int, least: int, most: int) -> QSpinBox:
    widget = QSpinBox(minimum=least, maximum=most)
    widget.setValue(value)
    widget.setAccessibleName(name)
    return widget


def whole_numbers(text: str, field: str) -> list[int]:
    """Numbers typed with spaces, commas or plus signs between them."""
    words = text.replace(",", " ").replace("+", " ").split()
    if wrong := [word for word in words if not (word.isdecimal() and len(word) < 9)]:
        raise Refusal(f"“{wrong[0]}” is not a whole number.", field)
    return [int(word) for word in words]
