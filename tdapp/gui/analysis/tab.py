"""What the section's tabs share: controls above a report that is worked out in the background."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from tdapp.domain.models import MODEL_TITLES
from tdapp.gui.jobs import JobBar, Result, Work
from tdapp.gui.pages import Page
from tdapp.gui.report_view import ReportView
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, Notice, Toolbar, column
from tdapp.reports.model import Report


class AnalysisTab(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.notice, self.jobs, self.view = Notice(), JobBar(session), ReportView(session)

    def arrange(self, *controls: QWidget) -> None:
        self.setLayout(layout := column(Toolbar(*controls), self.notice, self.jobs, self.view))
        layout.setStretch(3, 1)

    def model_choice(self) -> Choice:
        return Choice("Model", [(title, name) for name, title in MODEL_TITLES.items()], self.invalidate)

    def work_out(self, caption: str, work: Work[Result], done: Callable[[Result], object]) -> None:
        self.prompt("")
        self.jobs.start(caption, work, done)

    def prompt(self, text: str) -> None:
        """Show this instead of a report, so that a stale one is never read or printed."""
        self.jobs.cancel()
        self.jobs.notice.say("")
        self.view.show_report(None)
        self.notice.say(text)

    def report(self) -> Report | None:
        return self.view.report

    def showEvent(self, event: QShowEvent) -> None:
        if self.view.report is None and not self.jobs.running:
            self.invalidate()  # the work may have been cancelled
        super().showEvent(event)
