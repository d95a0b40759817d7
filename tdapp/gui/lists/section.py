"""The section's title, commands and tabs."""

from pkgutil import resolve_name

from tdapp.gui.pages import Page, Tabs
from tdapp.gui.session import Session
from tdapp.gui.widgets import STRETCH, Handler, button, column, label, row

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
        weeks = button("Suspended weeks…", self._command("officer.rules:edit_rules"))
        site = button("Write the web site…", self._command("lists.site:write_site"))
        self.setLayout(column(row(label("Lists", "title"), STRETCH, weeks, site), self.tabs))
        self.setFocusProxy(self.tabs)

    def _command(self, name: str) -> Handler:
        return lambda: resolve_name(f"tdapp.gui.{name}")(self, self.session)
