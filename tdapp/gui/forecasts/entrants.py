"""Choosing who a forecast is about."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from tdapp.actions.forecasts.entrants import Source
from tdapp.domain.tournaments import Entry, Grade
from tdapp.errors import Refusal
from tdapp.gui.forecasts.forecast import ForecastView, model_choice
from tdapp.gui.pages import Page
from tdapp.gui.session import Session
from tdapp.gui.welcome import documents_folder
from tdapp.gui.widgets import Choice, button, counter, labelled
from tdapp.reports.model import Report
from tdapp.reports.sheets import grade_title
from tdapp.store.events import tournaments

TOP, STATED = "top", "stated"
_RECENT = 25  # tournaments offered


class EntrantsTab(Page):
    """A forecast about the top of the ratings, a tournament's entrants, or a list in a file."""

    other_choices: tuple[tuple[str, str], ...] = ()

    def __init__(self, session: Session, top: int) -> None:
        super().__init__(session)
        self.forecast = ForecastView(session)
        self._file: Path | None = None
        self.who = Choice("Entrants", on_change=self.invalidate)
        self.who.setMaximumWidth(self.fontMetrics().averageCharWidth() * 36)
        self.grade = Choice("Grade", on_change=self.invalidate)
        self.top = counter("Players", top, 2, 1000)
        self.top.setKeyboardTracking(False)
        self.top.valueChanged.connect(self.invalidate)
        self.model = model_choice(self.invalidate)
        self.top_box, self.model_box = labelled("Players", self.top), labelled("Chances from", self.model)
        self.controls: list[QWidget] = [
            labelled("Entrants", self.who),
            self.grade,
            self.top_box,
            button("From a file…", self._on_choose_file),
            self.model_box,
        ]

    def start(self, source: Source) -> None:
        """Read the controls and begin the work. May raise a `Refusal`."""

    def refresh(self) -> None:
        db = self.session.db
        recent = [t for t in tournaments(db)[:_RECENT] if db.count(Entry, tournament=t.id)]
        self.who.offer(
            [*self.other_choices, ("The highest rated", TOP)]
            + [(path.name, path) for path in [self._file] if path]
            + [(f"{t.name}, {t.date:%b %Y}", t.id) for t in recent]
        )
        who = self.who.value()
        tournament = who if isinstance(who, int) else None
        grades = sorted(db.select(Grade, tournament=tournament), key=lambda grade: grade.position) if tournament else []
        self.grade.offer(
            [(grade_title(grade), grade.id) for grade in grades] + [("Everyone", None)] * (len(grades) != 1)
        )
        self.grade.setVisible(len(grades) > 1)
        self.top_box.setVisible(who == TOP)
        self.model_box.setVisible(who == TOP or tournament is not None)
        file, most = who if isinstance(who, Path) else None, self.top.value() if who == TOP else None
        try:
            self.start(Source(file, tournament, self.grade.value(), most, model=self.model.value()))
        except Refusal as refusal:
            self.forecast.refuse(refusal)

    def use_file(self, path: Path) -> None:
        self._file = path
        self.who.offer([(path.name, path)])
        self.invalidate()

    def report(self) -> Report | None:
        return self.forecast.view.report

    def _on_choose_file(self) -> None:
        kinds = "Names and ratings (*.xlsx *.csv *.tsv *.txt)"
        name, _ = QFileDialog.getOpenFileName(self, "Choose a list of players", str(documents_folder()), kinds)
        if name:
            self.use_file(Path(name))
