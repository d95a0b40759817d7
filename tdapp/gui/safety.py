"""Save a copy, Restore, the check of the file, and the watch that keeps backups coming."""

import datetime as dt
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QFileDialog

from tdapp.actions import safety
from tdapp.domain.names import required
from tdapp.errors import Progress, Refusal
from tdapp.gui.forms import Form
from tdapp.gui.jobs import Job, Result, Work, run_blocking
from tdapp.gui.messages import tell
from tdapp.gui.report_view import ReportView
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.welcome import documents_folder
from tdapp.gui.widgets import TextField, button, label, panel, row, tick_box
from tdapp.reports.checking import check_report
from tdapp.reports.model import Column, Shown, Table
from tdapp.store import backups
from tdapp.store.checking import Findings, check
from tdapp.store.connection import Damaged
from tdapp.store.database import SUFFIX, Database
from tdapp.store.replay import watching

if TYPE_CHECKING:
    from tdapp.gui.window import MainWindow

QUIET_MS = 15_000  # from a change to the copies that follow it


class Guard(QObject):
    """Backs up on opening and as work goes on, and keeps the spare copy up to date. Tells of each trouble once."""

    def __init__(self, window: "MainWindow", session: Session) -> None:
        super().__init__(session)
        self._window, self._session = window, session
        self._told: set[str] = set()
        self._job: Job | None = None
        self._timer = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._timer.timeout.connect(self._on_time)
        session.changed.connect(self._on_change)
        self._start(lambda db: db.back_up("on opening"))

    def finish(self) -> None:
        """Call before the database is closed, so that the spare copy has the last change."""
        self._timer.stop()
        with suppress(Refusal):
            safety.update_spare(self._session.db)

    def _on_change(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _on_time(self) -> None:
        if self._job:
            self._timer.start()
        else:
            self._start(lambda db: safety.back_up_if_due(db, dt.datetime.now()))

    def _start(self, back_up: Callable[[Database], Refusal | None]) -> None:
        work = _unless_damaged(lambda db, _: (back_up(db), safety.update_spare(db)))
        self._job = Job(self, self._session, work, self._on_done)
        self._job.refused.connect(lambda message: self._on_done((Refusal(f"No backup could be made. {message}"), None)))

    def _on_done(self, outcome: tuple[Refusal | None, Refusal | None] | Damaged) -> None:
        self._job = None
        trouble, spare = (outcome, None) if isinstance(outcome, Damaged) else outcome
        if spare:  # a stick is often out, which is no reason to interrupt
            self._session.said.emit(f"⚠ {spare}")
        if isinstance(trouble, Damaged) and "damage" not in self._told:
            self._told.add("damage")
            _on_damage(self._window, self._session, trouble)
        elif trouble and not self._told:
            self._told.add("trouble")
            tell(self._window, f"{trouble}\n\nUse Save a copy, in the File menu, to keep a copy on another disk.")


def save_copy(window: "MainWindow", session: Session) -> None:
    db = session.db
    assert db.path is not None
    spare = safety.spare_of(db)
    path = spare or documents_folder() / f"{db.path.stem} (copy){SUFFIX}"
    intro = "A copy on a USB stick is safe if this computer fails, and opens on any other that has tdapp."
    form = Form(window, "Save a copy", intro, "Save the copy")
    name = form.add("path", "Name", TextField("Name", path.stem))
    folder = TextField("Folder", str(path.parent))

    def browse() -> None:
        folder.setText(QFileDialog.getExistingDirectory(form, "Choose a folder", folder.text()) or folder.text())

    form.add("folder", "Folder", panel(row(folder, button("Choose…", browse))))
    follow = tick_box("Keep it up to date as I work", spare is not None)
    form.add("follow", "Spare copy", follow)

    def save() -> None:
        copy = Path(folder.text(), required(name.text(), "copy", "path").removesuffix(SUFFIX) + SUFFIX)
        safety.check_copy(db, copy)
        if not db.is_writable():
            # Not a job, which would open the file afresh: a removed file lives on only in this connection.
            safety.save_copy(db, copy)
            QTimer.singleShot(0, window, lambda: move_to(copy))
            return
        followed = follow.isChecked()

        def saved(_: None) -> None:
            if followed or copy == spare:
                safety.set_spare(db, copy if followed else None)
            session.said.emit(f"Saved a copy as {copy}.")

        _run(window, session, "Saving a copy…", lambda db, _: safety.save_copy(db, copy), saved)

    def move_to(copy: Path) -> None:
        window.open_file(copy)
        tell(window, f"You are now working in the copy, {copy}.", warning=False)

    form.ask(save)


def restore(window: "MainWindow", session: Session) -> None:
    assert session.db.path is not None
    found, own = backups.of_database(session.db.uuid), backups.folder_for(session.db.path, session.db.uuid)
    if not found:
        raise Refusal(f"There is no backup of {session.db.name} on this computer yet.")
    intro = "The whole database goes back to how it was then. Nothing is lost: Undo, in the Edit menu, reverses it."
    form = Form(window, "Restore from a backup", intro, "Restore")
    table = form.add("backup", "", TableView("Backups"))
    rows = [
        (
            Shown(backup.at, safety.when(backup)),
            backup.why.capitalize() + ("" if backup.path.parent == own else " (another copy)"),
            safety.last_change(backup),
        )
        for backup in found
    ]
    table.show_table(Table([Column("Made"), Column("Why"), Column("Last change in it")], rows, keys=range(len(rows))))
    table.select_keys([n for n, backup in enumerate(found) if backup.path.parent == own][:1])
    table.setMinimumHeight(8 * table.verticalHeader().defaultSectionSize())
    table.opened.connect(form.confirm.click)

    def go_back() -> None:
        if (n := table.selected_key()) is None:
            raise Refusal("Choose a backup.", "backup")

        backup = found[n]
        _run(window, session, "Restoring…", lambda db, progress: safety.restore(db, backup, progress),
             lambda _: session.said.emit(f"Restored the backup of {safety.when(backup)}."))  # fmt: skip

    form.ask(go_back, letters_wide=100)


def check_file(window: "MainWindow", session: Session) -> None:
    def rebuild(db: Database, progress: Progress) -> Findings:
        with watching(progress):
            db.rerate()
        return check(db, progress)

    def show(findings: Findings) -> None:
        report, well = check_report(session.db, findings), findings.ratings_agree
        form = Form(window, report.title, confirm="Close" if well else "Rebuild the ratings")
        form.add("verdict", "", label(report.notes[0], "" if well else "problem"))
        view = form.add("findings", "", ReportView())
        view.show_report(replace(report, notes=()))
        view.setMinimumHeight((7 if well else 15) * view.fontMetrics().height() + 40)
        for other in form.buttons.buttons():
            other.setVisible(not well or other is form.confirm)
        form.ask(lambda: well or _run(window, session, "Rebuilding the ratings…", rebuild, show), letters_wide=90)
        form.confirm.setFocus()

    _run(window, session, "Checking the file…", check, show)


def offer_backup(window: "MainWindow", path: Path, message: str, then_open: Callable[[Path], object]) -> None:
    """A damaged file that is open stays so on Cancel, and whatever can still be read can be printed or exported."""
    if not (backup := safety.newest_good_backup(path)):
        tell(window, f"{message} There is no backup of it on this computer.")
        return
    form = Form(window, "This file is damaged", confirm="Use the backup")
    form.add("damage", "", label(message))
    last = safety.last_change(backup)
    held = f" The last change in it is “{last}”. Anything after that must be entered again." if last else ""
    form.add("backup", "", label(f"Its newest good backup was made on {safety.when(backup)}.{held}"))
    form.add("kept", "", label("The damaged file is kept, in the same folder, under another name.", "quiet"))

    def use() -> None:
        if window.session and window.session.db.path == path:
            window.close_database()
        try:
            safety.replace_damaged(path, backup)
        except Refusal as refusal:
            tell(window, str(refusal))
        else:
            then_open(path)

    form.ask(lambda: QTimer.singleShot(0, window, use))
    form.confirm.setFocus()


def _run(
    window: "MainWindow", session: Session, caption: str, work: Work[Result], done: Callable[[Result], object]
) -> Job:
    def ended(outcome: Result | Damaged) -> None:
        if isinstance(outcome, Damaged):
            _on_damage(window, session, outcome)
        else:
            done(outcome)

    return run_blocking(window, session, caption, _unless_damaged(work), ended, lambda message: tell(window, message))


def _unless_damaged(work: Work[Result]) -> Work[Result | Damaged]:
    """Damage as a result, so that it can be told from other refusals."""

    def attempt(db: Database, progress: Progress) -> Result | Damaged:
        try:
            return work(db, progress)
        except Damaged as damage:
            return damage

    return attempt


def _on_damage(window: "MainWindow", session: Session, damage: Damaged) -> None:
    assert session.db.path is not None
    offer_backup(window, session.db.path, str(damage), window.open_file)
