"""The tab for choosing a format."""

from tdapp.actions.forecasts.entrants import Source
from tdapp.actions.forecasts.formats import compare_formats
from tdapp.actions.plans import set_plan
from tdapp.analysis.forecasts.formats import MOST_GAMES
from tdapp.domain.plans import Plan
from tdapp.domain.tournaments import Tournament
from tdapp.gui.forecasts.entrants import EntrantsTab
from tdapp.gui.session import Session
from tdapp.gui.widgets import Notice, Toolbar, column, counter, labelled
from tdapp.reports.model import Report


class FormatsTab(EntrantsTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session, top=12)
        self._tournament: int | None = None
        self._games = counter("Games", 7, 1, MOST_GAMES)
        self._games.setKeyboardTracking(False)
        self._games.valueChanged.connect(self.invalidate)
        self._plans: list[Plan] = []
        self._notice = Notice()
        self.setLayout(column(Toolbar(*self.controls, labelled("Games", self._games)), self.forecast, self._notice))

    def start(self, source: Source) -> None:
        if source.tournament not in (None, self._tournament):
            self._games.blockSignals(True)
            self._games.setValue(self.session.db.get(Tournament, source.tournament).rounds)
            self._games.blockSignals(False)
        self._tournament, games = source.tournament, self._games.value()
        self._notice.say("")
        self.forecast.view.show_report(None)
        self.forecast.start(
            "Playing each plan…",
            lambda db, progress: compare_formats(db, source, games, progress=progress),
            self._on_compared,
        )

    def _on_compared(self, found: tuple[Report, list[Plan]]) -> None:
        report, self._plans = found
        self.forecast.view.show_report(report)
        if self._tournament is None or self.grade.value() is None:
            return
        event = self.session.load(self._tournament)
        if not event.games_in(self.grade.value()) and event.tournament.rounds == self._games.value():
            self.forecast.view.tables[0].select_keys([0])
            self._notice.say("This grade has no draw yet.", offers={"Use the selected plan": self._on_use})

    def _on_use(self) -> None:
        if (chosen := self.forecast.view.tables[0].selected_key()) is not None:
            plan = self._plans[chosen]
            if self._notice.attempt(lambda: set_plan(self.session.db, self.grade.value(), plan.phases)):
                self.session.said.emit(f"The plan is now: {plan.describe()}.")
