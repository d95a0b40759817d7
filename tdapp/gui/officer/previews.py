"""The one way that the window changes the past: rehearse, show who changes, take a reason, apply."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QTabWidget, QWidget

from tdapp.actions.previews import Action, apply, rating_effects
from tdapp.errors import Progress
from tdapp.gui.forms import Form
from tdapp.gui.officer.dialogs import Sheet, run_promptly
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.widgets import Handler, Notice, TextField, button, label, row
from tdapp.reports.model import Report
from tdapp.store.database import Database


def apply_correction(
    parent: QWidget, session: Session, title: str, action: Action, done: Handler | None = None
) -> None:
    """Apply at once if no rating would change, and otherwise ask first. `done` is called once it is applied.

    The action runs more than once, and perhaps on another thread: it must use only the database that it is given.
    Its refusal is raised from here, so that a form can show it beside the field.
    """
    window = parent.window()
    while isinstance(window, Form) and (owner := window.parentWidget()):  # a form closes as soon as this returns
        window = owner.window()

    def rehearse(db: Database, progress: Progress) -> tuple[int, Report]:
        return db.revision, rating_effects(db, action, progress)

    def rehearsed(outcome: tuple[int, Report]) -> None:
        revision, effects = outcome

        def confirm(reason: str) -> None:
            def keep(db: Database, progress: Progress) -> None:
                apply(db, action, reason, revision if effects.sections else None, progress)

            run_promptly(window, session, "Re-rating…", keep, lambda _: done and done())

        if effects.sections:
            _ask(window, title, replace(effects, subtitle=title), confirm)
        else:
            confirm("")

    run_promptly(window, session, "Working out who would change…", rehearse, rehearsed)


def _ask(parent: QWidget, title: str, effects: Report, confirm: Callable[[str], None]) -> None:
    sheet, tabs, summary = Sheet(parent, title), QTabWidget(), Notice()
    tabs.setAccessibleName("Effect on ratings")
    tabs.tabBar().setAccessibleName("Effect on ratings")
    for table in effects.tables:
        tabs.addTab(view := TableView(table.heading), table.heading)
        view.show_table(table)
    tabs.setCurrentIndex(0 if effects.tables[0].rows else 1)
    reason = TextField("Reason", hint="For the audit trail; it may be left empty")

    def on_apply() -> None:
        if summary.attempt(lambda: confirm(reason.text())):
            sheet.accept()

    (go := button("Apply", on_apply, primary=True)).setDefault(True)
    sheet.present(summary, tabs, row(label("Reason", wrap=False), reason), report=lambda use: use(effects), confirm=go)
    summary.say(" ".join(["Nothing has been changed yet.", *effects.notes]))
    reason.setFocus()
