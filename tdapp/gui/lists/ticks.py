"""A list to tick."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyledItemDelegate


class _WholeRow(QStyledItemDelegate):
    """A click anywhere on a row ticks it: the box alone is a small target."""

    def editorEvent(self, event: QEvent, *rest: object) -> bool:
        return event.type() == QEvent.Type.KeyPress and super().editorEvent(event, *rest)  # type: ignore[arg-type]


class TickList(QListWidget):
    """Click a row or press Space to tick it. Typing a name's first letters goes to it."""

    ticks_moved = Signal()

    def __init__(self, name: str, lines: int = 12) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setItemDelegate(_WholeRow(self))
        self.setSpacing(2)
        self.setMinimumHeight(min(lines * (self.fontMetrics().height() + 8), 320))
        self._rows: dict[int, QListWidgetItem] = {}
        self.itemClicked.connect(lambda item: _tick(item, item.checkState() != Qt.CheckState.Checked))
        self.itemChanged.connect(self.ticks_moved)

    def put(self, key: int, text: str, ticked: bool) -> None:
        """Add a row, or change the one that has this key."""
        if key not in self._rows:
            self._rows[key] = QListWidgetItem(self)
        self._rows[key].setText(text)
        _tick(self._rows[key], ticked)

    def go_to(self, key: int) -> None:
        self.setCurrentItem(self._rows[key])

    def tick_all(self, ticked: bool = True) -> None:
        for item in self._rows.values():
            _tick(item, ticked)

    def ticked(self) -> list[int]:
        return [key for key, item in self._rows.items() if item.checkState() == Qt.CheckState.Checked]


def _tick(item: QListWidgetItem, ticked: bool) -> None:
    item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
