"""Save the rating list or a tournament as a file for someone else."""

import datetime as dt
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from tdapp.actions.exporting import LIST_FORMATS, TOURNAMENT_FORMATS, export_list, export_tournament
from tdapp.gui.dates import DateField
from tdapp.gui.forms import Form
from tdapp.gui.jobs import run_blocking
from tdapp.gui.messages import tell
from tdapp.gui.session import Session
from tdapp.gui.theme import preferences
from tdapp.gui.welcome import documents_folder
from tdapp.gui.widgets import Choice
from tdapp.store.database import Database

Write = Callable[[Database, Path], list[str]]


def send_list(parent: QWidget, session: Session, date: dt.date | None = None) -> None:
    intro = "Save the list as a file to e-mail. A tdapp file also carries the rules, and who each player is."
    form, kind = _form(parent, "Send the list", intro, LIST_FORMATS)
    as_at = form.add("date", "As at", DateField("As at", date))

    def save() -> None:
        day = as_at.value()
        _save(parent, session, f"Ratings {day}", kind.value(), lambda db, path: export_list(db, path, day))

    form.accepted.connect(save)
    form.ask(lambda: None)


def send_tournament(parent: QWidget, session: Session, tournament: int) -> None:
    intro = (
        "Save the results as a file to e-mail. If you correct something later, send a new file: it replaces this one."
    )
    form, kind = _form(parent, "Send the results", intro, TOURNAMENT_FORMATS)
    about = session.load(tournament).tournament

    def save() -> None:
        name = f"{about.name} {about.date}"
        _save(parent, session, name, kind.value(), lambda db, path: export_tournament(db, tournament, path))

    form.accepted.connect(save)
    form.ask(lambda: None)


def _form(parent: QWidget, title: str, intro: str, formats: Mapping[str, str]) -> tuple[Form, Choice]:
    form = Form(parent, title, intro, "Save…")
    options = [(f"{name} ({suffix})", suffix) for suffix, name in formats.items()]
    return form, form.add("format", "Kind of file", Choice("Kind of file", options))


def _save(parent: QWidget, session: Session, name: str, suffix: str, write: Write) -> None:
    folder = Path(str(preferences().value("sent", str(documents_folder()))))
    path = folder / (" ".join(re.findall(r"[\w'-]+", name))[:80] + suffix)
    while True:
        if not (typed := QFileDialog.getSaveFileName(parent, "Save", str(path), f"*{suffix}")[0]):
            return
        path = Path(typed if typed.lower().endswith(suffix) else typed + suffix)
        if path == Path(typed) or not path.exists():  # otherwise the dialog has not asked about replacing this file
            break

    def done(warnings: list[str]) -> None:
        preferences().setValue("sent", str(path.parent))
        session.said.emit(f"Saved {path.name} in {path.parent}.")
        if warnings:
            tell(parent, "\n\n".join([f"{path.name} is saved. Before you send it:", *warnings]))

    run_blocking(
        parent, session, f"Writing {path.name}…", lambda db, _: write(db, path), done, lambda why: tell(parent, why)
    )
