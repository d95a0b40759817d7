"""The Swiss field tab. The field is worked out once; the tree then follows the slider."""

import datetime as dt

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QSpinBox

from tdapp.actions.forecasts.entrants import Source, find_entrants, scale_of
from tdapp.actions.forecasts.fields import Studied, entrants_field, stated_field
from tdapp.analysis.forecasts.field import MOST_ROUNDS, Cut
from tdapp.errors import Progress
from tdapp.gui.forecasts.entrants import STATED, EntrantsTab
from tdapp.gui.session import Session
from tdapp.gui.widgets import Toolbar, column, counter, labelled, row
from tdapp.store.careers import load_rulebook
from tdapp.store.database import Database

_BEYOND = 300  # how far the slider reaches past the field's ratings


class FieldTab(EntrantsTab):
    other_choices = (("A large field", STATED),)

    def __init__(self, session: Session) -> None:
        super().__init__(session, top=40)
        self._studied: Studied | None = None
        scale = round(scale_of(load_rulebook(session.db).in_force(dt.date.today())))
        self._mean, self._sd = counter("Mean rating", 1500, 0, 5000), counter("Deviation", 200, 0, 1000)
        self._rounds, self._scale = counter("Rounds", 7, 1, MOST_ROUNDS), counter("Scale", scale, 10, 10_000)
        self._scale.setToolTip("The lead in rating at which a player wins ten games for each one lost.")
        self._cut_round, self._cut_wins = (
            counter(name, 0, 0, MOST_ROUNDS) for name in ("Cut after round", "Wins needed")
        )
        self._cut_round.setSpecialValueText("none")
        boxes = {}
        for box in (self._mean, self._sd, self._rounds, self._scale, self._cut_round, self._cut_wins):
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self.invalidate)
            boxes[box] = labelled(box.accessibleName(), box)
        self._boxes = boxes
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setSingleStep(10)
        self.slider.setPageStep(100)
        self.slider.setAccessibleName("Player's rating, as a slider")
        self._rating, self._rate = counter("Player's rating", 0, 0, 0), counter("Win rate", 50, 1, 99)
        self._rate.setSuffix("%")
        for box in (self._rating, self._rate):
            box.setKeyboardTracking(False)
        self.slider.valueChanged.connect(self._show)
        self._rating.valueChanged.connect(self._show)
        self._rate.valueChanged.connect(self._on_rate)
        player = row(labelled("Player's rating", self._rating), self.slider, labelled("or win rate", self._rate))
        self.setLayout(column(Toolbar(*self.controls, *boxes.values()), player, self.forecast))

    def start(self, source: Source) -> None:
        stated, self._studied = self.who.value() == STATED, None
        self.model_box.hide()  # the tree is by rating, so the scale is the model
        for box, shown in [(self._mean, stated), (self._sd, stated), (self._cut_wins, self._cut_round.value() > 0)]:
            self._boxes[box].setVisible(shown)
        cut = Cut(self._cut_round.value(), self._cut_wins.value()) if self._cut_round.value() else None
        mean, sd, rounds, scale = (box.value() for box in (self._mean, self._sd, self._rounds, self._scale))

        def work(db: Database, progress: Progress) -> Studied:
            if stated:
                return stated_field(mean, sd, rounds, scale, cut)
            return entrants_field(find_entrants(db, source), rounds, scale, cut, progress=progress)

        self.forecast.start("Simulating the field…", work, self._on_studied)

    def _on_studied(self, studied: Studied) -> None:
        """The player's rating stays, if it is still near the field's."""
        reach = round(3 * studied.field.groups[2][0, 0]) + _BEYOND
        mean, rating = round(studied.mean), self._rating.value()
        for control in (self.slider, self._rating):
            control.setRange(mean - reach, mean + reach)
        self._studied = studied
        self._show(rating if rating and abs(rating - mean) <= reach else mean)

    def _on_rate(self, percent: int) -> None:
        if self._studied:
            self._show(round(self._studied.field.rating_for(percent / 100)))

    def _show(self, rating: int) -> None:
        if self._studied is None:
            return
        rate = round(100 * self._studied.field.win_chances(rating)[0, 0])
        values: dict[QSlider | QSpinBox, int] = {self.slider: rating, self._rating: rating, self._rate: rate}
        for control, value in values.items():
            control.blockSignals(True)
            control.setRange(min(control.minimum(), value), max(control.maximum(), value))
            control.setValue(value)
            control.blockSignals(False)
        self.forecast.view.show_report(self._studied.report(rating))
