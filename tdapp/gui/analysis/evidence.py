"""The Ranks, Back-test and Health tabs."""

from tdapp.actions.analysis import CURRENT_YEARS, how_sure, pool_health, usual_test_start
from tdapp.actions.models import backtest, save_models, source_of
from tdapp.domain.models import MODEL_TITLES
from tdapp.errors import Progress
from tdapp.gui.analysis.tab import AnalysisTab
from tdapp.gui.dates import DateField
from tdapp.gui.output import export
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, button, labelled, tick_box
from tdapp.reports.model import Report
from tdapp.reports.models.backtest import Backtest, backtest_report, predictions_report
from tdapp.reports.models.lists import Scope
from tdapp.store.database import Database


class _OnRequest(AnalysisTab):
    """Long work, which starts only when asked for and is not thrown away by a change to the file."""

    INVITATION = ""
    revision: int | None = None  # of the file that the report is about

    def refresh(self) -> None:
        if self.view.report is None and not self.jobs.running:
            self.notice.say(self.INVITATION)
        elif self.revision != self.session.db.revision:
            self.notice.say("The file has changed since this was worked out. Run it again to bring it up to date.")


class RanksTab(_OnRequest):
    INVITATION = "A list looks more exact than it is. This finds how high and how low each player could really rank."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._date = DateField("As at")
        self.arrange(labelled("As at", self._date), button("Work out the ranks", self._on_run, primary=True))

    def _on_run(self) -> None:
        scope, self.revision = Scope(self._date.value(), CURRENT_YEARS), self.session.db.revision
        self.work_out("Sampling…", lambda db, progress: how_sure(db, scope, progress), self.view.show_report)


class BacktestTab(_OnRequest):
    INVITATION = (
        "Which way of rating predicts best? A back-test hides each tournament from the date that you choose, "
        "has every model predict it from earlier games, and scores the predictions."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._test: Backtest | None = None
        self._start = DateField("From", usual_test_start(session.db))
        self._all = Choice("Models", [("The main models and rules", False), ("Every model and rule set", True)])
        self._tune = tick_box("Tune on earlier games")
        self._predictions = button("Export the predictions…", self._on_export)
        self._predictions.setEnabled(False)
        run = button("Run the back-test", self._on_run, primary=True)
        self.arrange(labelled("From", self._start), self._all, self._tune, run, self._predictions)

    def _on_run(self) -> None:
        start, everything, tune = self._start.value(), self._all.value(), self._tune.isChecked()

        def work(db: Database, progress: Progress) -> tuple[Backtest, Report]:
            source = source_of(db)
            names = [*MODEL_TITLES, *(source.rule_sets or ())] if everything else []
            test = backtest(source, start, names, tune, progress)
            return test, backtest_report(test)

        self.revision = self.session.db.revision
        self._predictions.setEnabled(False)
        self.work_out("Tuning and testing…" if tune else "Testing…", work, lambda found: self._show(*found))

    def _show(self, test: Backtest, report: Report) -> None:
        self._test = test
        self._predictions.setEnabled(True)
        self.view.show_report(report)
        if test.tuned:
            offer = {"Keep the tuned settings": lambda: self.notice.attempt(lambda: self._keep(test))}
            self.notice.say("The tuned settings are at the foot of the report. They are not yet saved.", offers=offer)

    def _keep(self, test: Backtest) -> None:
        save_models(self.session.db, *test.chances)
        self.revision = self.session.db.revision
        self.notice.say("The tuned settings are saved in this file, and the other tabs now use them.")

    def _on_export(self) -> None:
        if self._test:
            export(self, predictions_report(self._test))


class HealthTab(AnalysisTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.arrange()

    def refresh(self) -> None:
        self.work_out("Examining the pool…", pool_health, self.view.show_report)
