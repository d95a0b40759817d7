"""What the pages of a player and of a club are both made of."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QHBoxLayout, QLabel, QTabWidget, QWidget

from tdapp.gui.pages import Page
from tdapp.gui.report_view import ReportView
from tdapp.gui.session import Session
from tdapp.gui.widgets import Notice, column, row
from tdapp.reports.model import Report


class ReportTab(Page):
    """A report, without the notes that the page's heading already gives; or else a word on why it is empty."""

    def __init__(self, session: Session, build: Callable[[], Report], ready: Callable[[], bool], empty: str) -> None:
        super().__init__(session)
        self._build, self._ready, self._empty = build, ready, empty
        self.notice, self.view = Notice(), ReportView(session)
        self.body = column(self.notice, self.view)
        self.setLayout(self.body)

    @property
    def ready(self) -> bool:
        return self._ready()

    def refresh(self) -> None:
        report = self._build()
        self.view.show_report(Report(report.title, sections=report.sections))
        filled = len(report.sections) > len(report.tables) or any(table.rows for table in report.tables)
        self.notice.say("" if filled else self._empty)

    def report(self) -> Report:
        return self._build()


def tabbed(name: str, pages: Mapping[str, Page]) -> QTabWidget:
    tabs = QTabWidget()
    tabs.setAccessibleName(name)
    tabs.tabBar().setAccessibleName(name)
    for title, page in pages.items():
        page.setContentsMargins(0, 10, 0, 0)
        tabs.addTab(page, title)
    return tabs


def page_top(title: QLabel, about: QLabel, *buttons: QWidget) -> QHBoxLayout:
    names = column(title, about)
    names.setSpacing(0)
    top = row(names, *buttons)
    top.setStretch(0, 1)
    return top
