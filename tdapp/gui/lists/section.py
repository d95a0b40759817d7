"""The section's title, commands and tabs."""

from tdapp.gui.pages import Page, Tabs
from tdapp.gui.session import Session
from tdapp.gui.widgets import STRETCH, button, column, label, row

TABS = {
    "Rating lists": "tdapp.gui.lists.ratings:RatingsTab",
    "Published": "tdapp.gui.lists.ratings:PublishedTab",
    "Gains and games": "tdapp.gui.lists.periods:PeriodTab",
    "Qualification": "tdapp.gui.lists.periods:QualificationTab",
    "Awards": "tdapp.gui.lists.awards:AwardsTab",
}


class ListsSection(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tabs = Tabs("Lists", TABS, session)
        weeks = button("Suspended weeks…", self._on_weeks)
        site = button("Write the web site…", self._on_site)
        self.setLayout(column(row(label("Lists", "title"), STRETCH, weeks, site), self.tabs))
        self.setFocusProxy(self.tabs)

    def _on_weeks(self) -> None:
        from tdapp.gui.officer.rules import RulesEditor

        RulesEditor(self, self.session).tabs.setCurrentIndex(1)

    def _on_site(self) -> None:
        from tdapp.gui.lists.site import write_site

        write_site(self, self.session)
