"""Keep a tournament's display and web pages up to date, whichever screen the director is on."""

import json
from pathlib import Path
from typing import NamedTuple, Self

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QWidget

from tdapp.actions.room import USUAL_SHEETS, room_reports, write_room_pages
from tdapp.errors import Progress, Refusal
from tdapp.gui.jobs import Job
from tdapp.gui.room.display import Display
from tdapp.gui.session import Session
from tdapp.gui.theme import preferences
from tdapp.reports.model import Report
from tdapp.store.database import Database

_PAUSE_MS = 400  # after a result, so that the director's own screen comes first


class RoomSettings(NamedTuple):
    """Kept with the computer, not the database, because a folder belongs to it."""

    kinds: tuple[str, ...] = USUAL_SHEETS
    seconds: int = 12
    folder: str = ""
    follow: bool = False  # rewrite the pages after each result


class Keeper(QObject):
    said = Signal(str, bool)  # and whether it is a refusal

    def __init__(self, session: Session, tournament: int) -> None:
        super().__init__(session)
        self.tournament = tournament
        self.display: Display | None = None
        self._session = session
        self._key = f"room/{session.load(tournament).tournament.uuid}"
        self.settings = RoomSettings(*json.loads(str(preferences().value(self._key, "[]"))))
        self._job: Job | None = None
        self._write_once = False
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self._update)
        session.changed.connect(self._timer.start)

    @classmethod
    def of(cls, session: Session, tournament: int) -> Self:
        kept = (keeper for keeper in session.findChildren(cls) if keeper.tournament == tournament)
        return next(kept, None) or cls(session, tournament)

    def change(self, settings: RoomSettings) -> None:
        self.settings = settings
        preferences().setValue(self._key, json.dumps(settings))
        if self.display:
            self.display.timer.start(1000 * settings.seconds)
        self._timer.start()

    def open_display(self, screen: QScreen) -> None:
        owner = self._session.parent()
        assert isinstance(owner, QWidget)
        self.display = self.display or Display(owner)
        self.display.setScreen(screen)
        self.display.setGeometry(screen.geometry())
        self.display.showFullScreen()
        self.display.timer.start(1000 * self.settings.seconds)
        self._update()

    def write_pages(self) -> None:
        self._write_once = True
        self._update()

    def _update(self) -> None:
        if self._job:  # one at a time, so that older pages never land on newer ones
            self._timer.start()
            return
        tournament, settings = self.tournament, self.settings
        showing = self.display is not None and self.display.isVisible()
        writing, self._write_once = bool(settings.folder) and (settings.follow or self._write_once), False
        if not (showing or writing) or not self._session.has_tournament(tournament):
            return

        def work(db: Database, progress: Progress) -> tuple[list[Report], Refusal | None]:
            reports = room_reports(db, tournament, settings.kinds, progress)
            try:
                if writing:
                    write_room_pages(reports, Path(settings.folder))
            except Refusal as refusal:
                return list(reports.values()), refusal
            return list(reports.values()), None

        def done(outcome: tuple[list[Report], Refusal | None]) -> None:
            reports, refusal = outcome
            if self.display:
                self.display.show_reports(reports)
            if refusal:
                self._session.said.emit(f"⚠ {refusal}")
            if writing:
                self.said.emit(str(refusal or f"The pages are up to date in {settings.folder}."), bool(refusal))

        self._job = Job(self, self._session, work, done)
        self._job.ended.connect(self._on_end)

    def _on_end(self) -> None:
        self._job = None
