"""The tab for choosing a format."""

from tdapp.actions.forecasts.entrants import Source
from tdapp.actions.forecasts.formats import compare_formats
from tdapp.analysis.forecasts.formats import MOST_GAMES
from tdapp.domain.plans import Plan
from tdapp.domain.tournaments import Tournament
from tdapp.gui.forecasts.entrants import EntrantsTab
from tdapp.gui.session import Session
from tdapp.gui.widgets import Toolbar, column, counter, labelled
from tdapp.reports.model import Report


class FormatsTab(EntrantsTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session, top=12)
        self._tournament: int | None = None
        self._games = counter("Games", 7, 1, MOST_GAMES)
        self._games.setKeyboardTracking(False)
        self._games.valueChanged.connect(self.invalidate)
        self.setLayout(column(Toolbar(*self.controls, labelled("Games", self._games)), self.forecast))

    def start(self, source: Source) -> None:
        if source.tournament not in (None, self._tournament):
            self._games.blockSignals(True)
            self._games.setValue(self.session.db.get(Tournament, source.tournament).rounds)
            self._games.blockSignals(False)
        self._tournament, games = source.tournament, self._games.value()
        self.forecast.view.show_report(None)
        self.forecast.start(
            "Playing each plan…",
            lambda db, progress: compare_formats(db, source, games, progress=progress),
            self._on_compared,
        )

    def _on_compared(self, found: tuple[Report, list[Plan]]) -> None:
        self.forecast.view.show_report(found[0])
