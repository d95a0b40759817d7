"""Work that takes longer than a blink, done off the main thread, with progress and Cancel."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QProgressDialog, QWidget

from tdapp.errors import Cancelled, Progress, Refusal
from tdapp.gui.session import Session
from tdapp.gui.widgets import Notice, button, column, label, panel, row
from tdapp.store.database import Database

Result = TypeVar("Result")
Work = Callable[[Database, Progress], Result]
"""Runs on its own thread, with its own connection. It must not touch a widget."""


class _Task:
    """The thread's side of a job. It holds nothing of Qt's, so a window can close while it winds down."""

    def __init__(self, session: Session, work: Work[Any]) -> None:
        self.share = 0.0
        self.cancelled = False
        self.result: Any = None
        self.error: Exception | None = None
        path = session.db.path
        assert path is not None

        def run() -> None:
            try:
                with Database.open(path) as db:
                    self.result = work(db, self._progress)
            except Exception as error:
                self.error = error

        self.thread = threading.Thread(target=run, name="tdapp job", daemon=True)
        self.thread.start()

    def _progress(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share


class Job(QObject):
    """Calls `done` on the main thread, unless the work was cancelled or refused."""

    progressed = Signal(int)  # per cent
    refused = Signal(str)
    ended = Signal()

    def __init__(self, owner: QObject, session: Session, work: Work[Result], done: Callable[[Result], object]) -> None:
        super().__init__(owner)
        self._session, self._done = session, done
        self._task = task = _Task(session, work)
        self.destroyed.connect(lambda: setattr(task, "cancelled", True))
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._on_tick)
        self._timer.start()

    @property
    def running(self) -> bool:
        return self._timer.isActive()

    def cancel(self) -> None:
        """Stop the work at its next report of progress. If it finishes first, it counts."""
        self._task.cancelled = True

    def abandon(self) -> None:
        """Cancel, and hear no more of it."""
        self.cancel()
        self._timer.stop()
        self.deleteLater()

    def _on_tick(self) -> None:
        task = self._task
        if task.thread.is_alive():
            self.progressed.emit(int(task.share * 100))
            return
        self.abandon()
        self.ended.emit()
        self._session.look_for_changes()
        if task.error is None:
            self._done(task.result)
        elif isinstance(task.error, Refusal):
            self.refused.emit(str(task.error))
        elif not isinstance(task.error, Cancelled):
            raise task.error


class JobBar(QWidget):
    """Progress, Cancel and any refusal, inside a screen. Starting a job drops the one before, which is stale."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._job: Job | None = None
        self._caption = label(role="quiet", wrap=False)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._busy = panel(row(self._caption, self._bar, button("Cancel", self.cancel)))
        self._busy.hide()
        self.notice = Notice()
        self.setLayout(column(self._busy, self.notice))

    @property
    def running(self) -> bool:
        return self._job is not None

    def start(self, caption: str, work: Work[Result], done: Callable[[Result], object]) -> None:
        self.cancel()
        self.notice.say("")
        self._caption.setText(caption)
        self._job = job = Job(self, self._session, work, done)
        job.progressed.connect(self._on_progress)
        job.refused.connect(lambda message: self.notice.say(message, "refusal"))
        job.ended.connect(self.cancel)
        QTimer.singleShot(200, job, lambda: self._busy.setVisible(self._job is job))

    def cancel(self) -> None:
        if self._job is not None:
            self._job.abandon()
        self._job = None
        self._busy.hide()

    def _on_progress(self, percent: int) -> None:
        self._bar.setMaximum(100 if percent else 0)
        self._bar.setValue(percent)


def run_blocking(
    parent: QWidget,
    session: Session,
    caption: str,
    work: Work[Result],
    done: Callable[[Result], object],
    refused: Callable[[str], object],
) -> Job:
    """For a long change, such as an import: the window waits behind a progress dialog, but stays alive."""
    dialog = QProgressDialog("", "Cancel", 0, 0, parent)
    dialog.setLabel(label(caption))
    dialog.setWindowTitle("tdapp")
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.setAutoReset(False)
    job = Job(parent, session, work, done)

    def on_progress(percent: int) -> None:
        if bar := dialog.findChild(QProgressBar):  # the dialog's own setValue would re-enter the event loop
            bar.setMaximum(100 if percent else 0)
            bar.setValue(percent)

    job.progressed.connect(on_progress)
    job.refused.connect(refused)
    job.ended.connect(dialog.hide)
    job.ended.connect(dialog.deleteLater)
    dialog.canceled.connect(job.cancel)
    dialog.show()
    return job
