"""What the forecast screens share: a report that is worked out in the background."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from tdapp.domain.models import MODEL_TITLES
from tdapp.errors import Progress, Refusal
from tdapp.gui.jobs import JobBar, Work
from tdapp.gui.report_view import ReportView
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, Handler, column
from tdapp.store.database import Database

Result = TypeVar("Result")


class ForecastView(QWidget):
    """A refusal clears the report, so that figures never stand under inputs that they do not belong to."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.jobs, self.view = JobBar(session), ReportView(session)
        self.setLayout(layout := column(self.jobs, self.view))
        layout.setStretch(1, 1)

    def start(self, caption: str, work: Work[Result], done: Callable[[Result], object]) -> None:
        def attempt(db: Database, progress: Progress) -> Result | Refusal:
            try:
                return work(db, progress)
            except Refusal as refusal:
                return refusal

        self.jobs.start(caption, attempt, lambda got: self.refuse(got) if isinstance(got, Refusal) else done(got))

    def refuse(self, refusal: Refusal) -> None:
        self.jobs.cancel()
        self.view.show_report(None)
        self.jobs.notice.say(str(refusal), "refusal")


def model_choice(on_change: Handler) -> Choice:
    models = [("Official rating", "official"), *((title, name) for name, title in MODEL_TITLES.items())]
    return Choice("Chances from", models, on_change)
