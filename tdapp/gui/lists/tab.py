"""What the section's tabs share: controls above one report."""

from collections.abc import Iterable

from PySide6.QtWidgets import QWidget

from tdapp.domain.lists import LISTS
from tdapp.gui.dates import DateField
from tdapp.gui.pages import Page
from tdapp.gui.report_view import ReportView
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, Notice, Toolbar, column
from tdapp.reports.model import Report


class ListTab(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.notice, self.view = Notice(), ReportView(session)
        self.club = Choice("Club", on_change=self.invalidate)

    def build(self) -> Report | None:
        """The report that the controls ask for."""
        raise NotImplementedError

    def lay_out(self, *controls: QWidget) -> None:
        self.setLayout(layout := column(Toolbar(*controls), self.notice, self.view))
        layout.setStretch(2, 1)

    def date_field(self, name: str) -> DateField:
        field = DateField(name)
        field.dateChanged.connect(self.invalidate)
        return field

    def list_choices(self) -> tuple[Choice, Choice]:
        kind = Choice("List", [(title, kind) for kind, title in LISTS.items()], self.invalidate)
        kind.choose("ratings")
        return kind, Choice("Order", [("By rating", False), ("By name", True)], self.invalidate)

    def offer_clubs(self, clubs: Iterable[str]) -> str:
        """Gives the one that is chosen."""
        self.club.offer([("All clubs", ""), *((club, club) for club in clubs)])
        return str(self.club.value())

    def refresh(self) -> None:
        self.notice.say("")
        if not self.notice.attempt(lambda: self.view.show_report(self.build())):
            self.view.show_report(None)

    def report(self) -> Report | None:
        return self.view.report
