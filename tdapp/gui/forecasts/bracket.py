"""The Knock-out tab."""

from tdapp.actions.forecasts.brackets import bracket_odds
from tdapp.actions.forecasts.entrants import Source
from tdapp.gui.forecasts.entrants import EntrantsTab
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, TextField, Toolbar, column, labelled, whole_numbers


class BracketTab(EntrantsTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session, top=8)
        self._order = Choice("Seeding", [("Seeded by rating", False), ("Seeded by standings", True)], self.invalidate)
        self._best_of = TextField("Best of", "3", "such as 3, 3, 5")
        self._best_of.setToolTip("Games in a match: one number for every round, or one for each.")
        self._draw = TextField("Draw", hint="usual, or as 1 4 3 2")
        self._draw.setToolTip(
            "The seeds from the top of the bracket, with 0 for a bye. Leave it empty for the usual draw."
        )
        for field, letters in [(self._best_of, 14), (self._draw, 24)]:
            field.setFixedWidth(self.fontMetrics().averageCharWidth() * letters)
            field.editingFinished.connect(self.invalidate)
        self._draw_box = labelled("Draw", self._draw)
        controls = Toolbar(*self.controls, self._order, labelled("Best of", self._best_of), self._draw_box)
        self.setLayout(column(controls, self.forecast))

    def start(self, source: Source) -> None:
        self.top_box.setVisible(source.file is None)
        self._draw_box.setVisible(source.file is None)
        self._order.setVisible(source.grade is not None)
        source = source._replace(most=self.top.value(), by_standings=self._order.value())
        best_of, draw = whole_numbers(self._best_of.text(), "best_of"), whole_numbers(self._draw.text(), "draw")
        self.forecast.start(
            "Working out the odds…",
            lambda db, _: bracket_odds(db, source, best_of, draw),
            self.forecast.view.show_report,
        )
