"""The Head to head and History tabs."""

import datetime as dt

from PySide6.QtWidgets import QCheckBox

from tdapp.actions.analysis import head_to_head, strength_history
from tdapp.gui.analysis.tab import AnalysisTab
from tdapp.gui.picker import PlayerPicker
from tdapp.gui.session import Session
from tdapp.gui.widgets import counter, labelled
from tdapp.reports.models.players import Trim


def _picker(tab: AnalysisTab, name: str) -> PlayerPicker:
    picker = PlayerPicker(tab.session, name)
    picker.picked.connect(tab.invalidate)
    picker.unknown.connect(lambda typed: tab.prompt(f"There is no player called “{typed}”."))
    return picker


class HeadToHeadTab(AnalysisTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._one, self._other = _picker(self, "Player"), _picker(self, "Opponent")
        self._sampled = QCheckBox("Check by sampling (slower)")
        self._sampled.setAccessibleName("Check by sampling")
        self._sampled.toggled.connect(self.invalidate)
        self.arrange(labelled("Player", self._one), labelled("Opponent", self._other), self._sampled)

    def refresh(self) -> None:
        one, other, sampled = self._one.value(), self._other.value(), self._sampled.isChecked()
        if one is None or other is None:
            self.prompt("Choose two players, to see who is really the stronger and their chances in a game.")
            return
        self.work_out(
            "Comparing them…",
            lambda db, progress: head_to_head(db, [one, other], dt.date.today(), sampled, progress),
            self.view.show_report,
        )


class HistoryTab(AnalysisTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._player, self._model = _picker(self, "Player"), self.model_choice()
        self._first = counter("First games hidden", Trim().first_games, 0, 999)
        self._absence = counter("Days away that break the line", Trim().absence, 1, 9999)
        for box, unit in ((self._first, " games"), (self._absence, " days away")):
            box.setSuffix(unit)
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self.invalidate)
        trims = labelled("Hide the first", self._first), labelled("Break after", self._absence)
        self.arrange(labelled("Player", self._player), self._model, *trims)

    def refresh(self) -> None:
        player, name, trim = self._player.value(), self._model.value(), Trim(self._first.value(), self._absence.value())
        if player is None:
            self.prompt("Choose a player, to see how their strength has changed and how sure that is.")
            return
        self.work_out(
            "Tracing their history…",
            lambda db, progress: strength_history(db, name, player, trim, progress),
            self.view.show_report,
        )
