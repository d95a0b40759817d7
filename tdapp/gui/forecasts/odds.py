"""The Odds tab. It works only while it can be seen, and then off the main thread."""

from tdapp.errors import Progress
from tdapp.gui.forecasts.forecast import ForecastView, model_choice
from tdapp.gui.pages import TournamentTab
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, Toolbar, column, labelled
from tdapp.reports.model import Report
from tdapp.reports.sheets import grade_title
from tdapp.store.database import Database


class OddsTab(TournamentTab):
    def __init__(self, session: Session, tournament: int) -> None:
        super().__init__(session, tournament)
        self._grade = Choice("Grade", on_change=self.invalidate)
        places = [("Top 3 places", 3), ("Top 8 places", 8), ("Top 30 places", 30)]
        self._places = Choice("Places", places, self.invalidate)
        self._places.choose(8)
        self._model = model_choice(self.invalidate)
        self._runs = Choice("Precision", [("Quick", None), ("Precise: 200,000 runs", 200_000)], self.invalidate)
        self.forecast = ForecastView(session)
        controls = Toolbar(self._grade, self._places, labelled("Chances from", self._model), self._runs)
        self.setLayout(column(controls, self.forecast))

    def refresh(self) -> None:
        event = self.current
        self._grade.offer([("All grades", None), *((grade_title(grade), grade.id) for grade in event.grades)])
        grade, model, runs, places = (each.value() for each in (self._grade, self._model, self._runs, self._places))

        def work(db: Database, progress: Progress) -> Report:
            from tdapp.actions.forecasts.odds import live_odds

            return live_odds(db, event, grade, model, runs, places=places, progress=progress)

        self.forecast.start("Working out the odds…", work, self.forecast.view.show_report)

    def hideEvent(self, event: object) -> None:
        """Leave the processor to whoever is entering results."""
        if self.forecast.jobs.running:
            self.forecast.jobs.cancel()
            self.invalidate()

    def report(self) -> Report | None:
        return self.forecast.view.report
