"""What the officer's tools share: a large dialog, and work that is usually quick but may be long."""

import time
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from tdapp.errors import Cancelled, Refusal
from tdapp.gui.jobs import Work, run_blocking
from tdapp.gui.messages import tell
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.widgets import STRETCH, Item, button, column, label, row
from tdapp.reports.model import Report

BLINK = 0.08  # seconds
Result = TypeVar("Result")
Use = Callable[[Report], object]


class Sheet(QDialog):
    """A heading, a body, and Print and Export for what it shows."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def present(self, *body: Item, report: Callable[[Use], object], confirm: QPushButton | None = None) -> None:
        """Show it, without blocking. `report` hands a report to the function that it is given, when it has one."""
        from tdapp.gui.output import export, preview

        foot = row(
            button("Print…", lambda: report(lambda made: preview(self, made))),
            button("Export…", lambda: report(lambda made: export(self, made))),
            STRETCH,
            *([confirm, button("Cancel", self.reject)] if confirm else [button("Close", self.accept)]),
        )
        self.setLayout(column(label(self.windowTitle(), "heading"), *body, foot, margin=16))
        letters = self.fontMetrics()
        size = QSize(letters.averageCharWidth() * 145, letters.height() * 38)
        self.resize(size.boundedTo(self.screen().availableSize() - QSize(40, 80)))
        self.open()


def chosen(view: TableView, what: str) -> int:
    """The key of the selected row."""
    if (key := view.selected_key()) is None:
        raise Refusal(f"Choose {what} first.")
    return key


def run_promptly(
    parent: QWidget, session: Session, caption: str, work: Work[Result], done: Callable[[Result], object]
) -> None:
    """Work here and now; or, if it turns out to be long, start it again off the main thread."""
    deadline = time.thread_time() + BLINK

    def hurry(share: float) -> None:
        if time.thread_time() > deadline and share < 0.5 and session.db.path:
            raise Cancelled

    try:
        result = work(session.db, hurry)
    except Cancelled:
        run_blocking(parent, session, caption, work, done, lambda message: tell(parent, message))
    else:
        done(result)
