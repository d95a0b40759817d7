"""The section's title and tabs."""

from tdapp.gui.pages import Page, Tabs
from tdapp.gui.session import Session
from tdapp.gui.widgets import column, label

TABS = {
    "Knock-out": "tdapp.gui.forecasts.bracket:BracketTab",
    "Swiss field": "tdapp.gui.forecasts.field:FieldTab",
    "Choose a format": "tdapp.gui.forecasts.formats:FormatsTab",
}


class ForecastsSection(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tabs = Tabs("Forecasts", TABS, session)
        self.setLayout(column(label("Forecasts", "title"), self.tabs))
        self.setFocusProxy(self.tabs)
