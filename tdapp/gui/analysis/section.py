"""The section's title and tabs."""

from tdapp.gui.pages import Page, Tabs
from tdapp.gui.session import Session
from tdapp.gui.widgets import column, label

TABS = {
    "Ratings": "tdapp.gui.analysis.lists:RatingsTab",
    "Live table": "tdapp.gui.analysis.lists:LiveTab",
    "Head to head": "tdapp.gui.analysis.players:HeadToHeadTab",
    "History": "tdapp.gui.analysis.players:HistoryTab",
    "Ranks": "tdapp.gui.analysis.evidence:RanksTab",
    "Back-test": "tdapp.gui.analysis.evidence:BacktestTab",
    "Health": "tdapp.gui.analysis.evidence:HealthTab",
}


class AnalysisSection(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tabs = Tabs("Analysis", TABS, session)
        self.setLayout(column(label("Analysis", "title"), self.tabs))
        self.setFocusProxy(self.tabs)
