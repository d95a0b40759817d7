"""One open database, as the window's screens share it."""

from PySide6.QtCore import QObject, QTimer, Signal

from tdapp.domain.events import Event
from tdapp.domain.tournaments import Tournament
from tdapp.store.database import Database
from tdapp.store.events import load_event, reload_event


class Session(QObject):
    changed = Signal()  # once after each change, whoever made it
    said = Signal(str)  # for the status bar
    player_wanted = Signal(int)  # emit these to go to a player's or a tournament's page
    tournament_wanted = Signal(int)

    def __init__(self, db: Database, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.db = db
        self._events: dict[int, Event] = {}
        self._last: tuple[Event, int] | None = None  # with the revision that it was read at
        self._data_version = db.data_version()
        db.listeners.append(self._on_change)
        self._watch = QTimer(self, interval=1000)
        self._watch.timeout.connect(self.look_for_changes)
        self._watch.start()

    def load(self, tournament: int) -> Event:
        """A tournament as it stands, read once after each change."""
        if tournament not in self._events:
            with self.db.reading():
                last = self._last if self._last and self._last[0].tournament.id == tournament else None
                event = reload_event(self.db, *last) if last else load_event(self.db, tournament)
                self._events[tournament], self._last = event, (event, self.db.revision)
        return self._events[tournament]

    def has_tournament(self, tournament: int) -> bool:
        return tournament in self._events or self.db.count(Tournament, id=tournament) > 0

    def look_for_changes(self) -> None:
        """Notice what a background job or a second program has written."""
        version = self.db.data_version()
        if version is not None and version != self._data_version:
            self._data_version = version
            self._on_change()

    def close(self) -> None:
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.db.close()

    def _on_change(self) -> None:
        self._events.clear()
        self.changed.emit()
