"""A date that is typed in any usual way, or picked from a calendar."""

import datetime as dt
from functools import cached_property

from PySide6.QtCore import QDate, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QCalendarWidget, QSizePolicy, QToolTip

from tdapp.errors import Refusal
from tdapp.files import RESOURCES
from tdapp.gui.widgets import TextField, set_role

_STEPS = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}


class DateField(TextField):
    """Qt's own date editor drops keys that it does not expect, and so can keep another date than the one typed."""

    dateChanged = Signal()

    def __init__(self, name: str, date: dt.date | None = None) -> None:
        super().__init__(name)
        self._date = date or dt.date.today()
        self.set_value(self._date)
        calendar = self.addAction(QIcon(str(RESOURCES / "calendar.png")), self.ActionPosition.TrailingPosition)
        calendar.setText("Calendar")
        calendar.triggered.connect(self._show_calendar)
        self.setToolTip("Type a date, or press Alt+Down for a calendar.")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.editingFinished.connect(self._take_typing)

    def value(self) -> dt.date:
        """The last date that could be read. `check` first, before storing it."""
        return self._date

    def set_value(self, date: dt.date) -> None:
        old, self._date = self._date, date
        self.setText(f"{date.day} {date:%b %Y}")
        set_role(self, "")
        if date != old:
            self.dateChanged.emit()

    def check(self, field: str = "") -> None:
        """Take what was typed, or refuse it."""
        from tdapp.formats.cells import quote, readings

        QToolTip.hideText()
        dates = sorted(set(readings(self.text()).values()))
        if len(dates) == 1:
            return self.set_value(dates[0])
        set_role(self, "problem")
        meanings = " or ".join(f"{date.day} {date:%b %Y}" for date in dates)
        cause = f"could be {meanings}" if dates else "is not a date"
        raise Refusal(f"{quote(self.text())} {cause}. Type it as in 7 Mar 2026.", field)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("30 May 2000") + 48, super().sizeHint().height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _STEPS.get(Qt.Key(event.key()))
        if step and event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self._show_calendar()
        elif step:
            self._take_typing()
            self.set_value(self._date + dt.timedelta(days=step))
        else:
            super().keyPressEvent(event)

    def _take_typing(self) -> None:
        try:
            self.check()
        except Refusal as refusal:
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), str(refusal).replace("<", "‹"), self)

    def _show_calendar(self) -> None:
        calendar = self._calendar
        calendar.setSelectedDate(QDate(self._date.year, self._date.month, self._date.day))
        place, room = self.mapToGlobal(self.rect().bottomLeft()), self.screen().availableGeometry()
        calendar.resize(size := QSize(19, 14) * self.fontMetrics().height())
        calendar.move(min(place.x(), room.right() - size.width()), min(place.y(), room.bottom() - size.height()))
        calendar.show()
        calendar.setFocus()

    @cached_property
    def _calendar(self) -> QCalendarWidget:
        calendar = QCalendarWidget(self)
        calendar.setWindowFlags(Qt.WindowType.Popup)
        calendar.setAccessibleName("Calendar")
        calendar.setVerticalHeaderFormat(QCalendarWidget.VerticalHeaderFormat.NoVerticalHeader)
        for day in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):  # Qt's red cannot be read in the dark
            calendar.setWeekdayTextFormat(day, calendar.weekdayTextFormat(Qt.DayOfWeek.Monday))
        calendar.clicked.connect(self._on_pick)
        calendar.activated.connect(self._on_pick)
        return calendar

    def _on_pick(self, day: QDate) -> None:
        self._calendar.hide()
        self.set_value(dt.date(day.year(), day.month(), day.day()))
