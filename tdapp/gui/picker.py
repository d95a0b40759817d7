"""Pick a player by typing a few letters."""

from collections.abc import Collection

from PySide6.QtCore import QModelIndex, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter

from tdapp.domain.players import Player
from tdapp.gui.session import Session
from tdapp.gui.widgets import TextField
from tdapp.store.people import Directory

_MOST_OFFERED = 12


class PlayerPicker(TextField):
    """Enter takes the best match. Accents, case and the order of the words do not matter, and aliases count."""

    picked = Signal(int)
    unknown = Signal(str)  # Enter on a name that matches nobody

    def __init__(self, session: Session, name: str, hint: str = "Type a few letters of a name") -> None:
        super().__init__(name, hint=hint)
        self.left_out: Collection[int] = ()
        self._session = session
        self._directory: Directory | None = None
        self._offered: list[Player] = []
        self._value: int | None = None
        self._names = QStringListModel(self)
        self._completer = QCompleter(self._names, self)
        self._completer.setWidget(self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setMaxVisibleItems(_MOST_OFFERED)
        self._completer.activated[QModelIndex].connect(self._on_activated)  # type: ignore[index]
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance(hint) + 40)
        self.textEdited.connect(self._on_typed)
        session.changed.connect(self._on_change)

    def value(self) -> int | None:
        """The player picked, or the only one that the typing can mean."""
        return self._value or (self._offered[0].id if len(self._offered) == 1 else None)

    def set_value(self, player: int | None) -> None:
        self._value, self._offered = player, []
        self.setText(self._session.db.get(Player, player).name if player else "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or self._value or not self.text().strip():
            super().keyPressEvent(event)
            return
        popup = self._completer.popup()
        row = max(popup.currentIndex().row(), 0) if popup else 0
        if popup:
            popup.hide()
        if self._offered:
            self._pick(row)
        else:
            self.unknown.emit(self.text())

    def _on_change(self) -> None:
        self._directory = None

    def _on_typed(self, text: str) -> None:
        self._directory = self._directory or Directory(self._session.db)
        self._value = None
        found = self._directory.search(text, _MOST_OFFERED + len(self.left_out))
        self._offered = [player for player in found if player.id not in self.left_out][:_MOST_OFFERED]
        self._names.setStringList([f"{p.name}, {p.club}" if p.club else p.name for p in self._offered])
        if popup := self._completer.popup():
            popup.setAccessibleName("Matching players")
            if self._offered and self.isVisible():
                self._completer.complete()
                popup.setCurrentIndex(self._completer.completionModel().index(0, 0))
            else:
                popup.hide()

    def _on_activated(self, index: QModelIndex) -> None:
        if self._offered:
            self._pick(index.row())

    def _pick(self, row: int) -> None:
        self.set_value(player := self._offered[row].id)
        self.picked.emit(player)
