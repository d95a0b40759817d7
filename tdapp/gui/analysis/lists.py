"""The Ratings and Live table tabs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from tdapp.actions.analysis import CURRENT_YEARS, LiveTable
from tdapp.actions.models import estimate, source_of
from tdapp.errors import Progress
from tdapp.gui.analysis.settings import ask_settings
from tdapp.gui.analysis.tab import AnalysisTab
from tdapp.gui.dates import DateField
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, button, column, counter, label, labelled
from tdapp.reports.model import Report
from tdapp.reports.models.lists import Scope
from tdapp.store.database import Database


class RatingsTab(AnalysisTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._model, self._date = self.model_choice(), DateField("As at")
        self._years = Choice("Players", [("Current players", CURRENT_YEARS), ("Everyone", 0)], self.invalidate)
        self._core = counter("Core", 0, 0, 999)
        self._core.setSpecialValueText("Whole pool")
        self._core.setToolTip("Use only games among players who have each met this many of the others.")
        self._core.setKeyboardTracking(False)
        self._core.valueChanged.connect(self.invalidate)
        self._date.dateChanged.connect(self.invalidate)
        settings = button("Settings…", lambda: ask_settings(self, session, self._model.value()))
        self.arrange(self._model, settings, self._years, labelled("As at", self._date), labelled("Core", self._core))

    def refresh(self) -> None:
        name, scope = self._model.value(), Scope(self._date.value(), self._years.value(), self._core.value())

        def work(db: Database, progress: Progress) -> Report:
            source = source_of(db, scope.as_at)
            return estimate(source, source.model(name), scope, progress)

        self.work_out("Rating everyone…", work, self.view.show_report)


class LiveTab(AnalysisTab):
    def __init__(self, session: Session, apart: bool = False) -> None:
        super().__init__(session)
        self._live: LiveTable | None = None
        settings = button("Settings…", lambda: ask_settings(self, session, "glicko2"))
        self.arrange(*([] if apart else [settings, button("Show in its own window", self._on_apart)]))

    def refresh(self) -> None:
        if self._live and self._live.follow(self.session.db):
            self._show(self._live)
        else:
            self._live = None
            self.work_out("Rating everyone…", lambda db, _: LiveTable(db), self._show)

    def _show(self, live: LiveTable) -> None:
        self._live = live
        self.notice.say("")
        if not self.notice.attempt(lambda: self.view.show_report(live.report())):
            self.view.show_report(None)

    def _on_apart(self) -> None:
        """So that it can be watched while results are entered."""
        window = QDialog(self)
        window.setWindowTitle("Live table")
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        window.setLayout(column(label("Live table", "title"), LiveTab(self.session, apart=True), margin=16))
        window.resize(self.size())
        window.show()
