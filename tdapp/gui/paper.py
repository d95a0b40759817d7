"""The Paper tab: every sheet that a tournament has, as it will be printed."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QListWidget

from tdapp.actions.catalogue import Request, build_report, kinds
from tdapp.domain.names import plain
from tdapp.errors import Progress, Refusal
from tdapp.gui.jobs import JobBar
from tdapp.gui.output import Proof, chosen_paper
from tdapp.gui.pages import TournamentTab
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, column, panel, row
from tdapp.reports.model import Report
from tdapp.reports.pdf.document import Pdf, as_pdf
from tdapp.reports.sheets import grade_title
from tdapp.store.database import Database

# The order in which a day needs them. Any other kind follows.
_DAY = [
    *("draw", "draw-by-name", "schedule", "expectancies", "scorecards", "slips", "results", "standings"),
    *("wall-standings", "cross-table", "player-records", "prizes", "statistics", "rating-changes", "explanation"),
]


class PaperTab(TournamentTab):
    def __init__(self, session: Session, tournament: int) -> None:
        super().__init__(session, tournament)
        offered = [kind for kind in kinds().values() if kind.of_tournament]
        self._kinds = sorted(offered, key=lambda kind: [*_DAY, kind.name].index(kind.name))
        self._list = QListWidget()
        self._list.setWordWrap(True)
        self._list.setSpacing(2)
        self._list.setAccessibleName("Sheets")
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self._list.addItems([kind.title for kind in self._kinds])
        self._list.setCurrentRow(0)
        self._list.currentRowChanged.connect(self._on_choice)
        self._grade, self._round, self._player = (
            Choice(name, on_change=self._on_choice) for name in ("Grade", "Round", "Player")
        )
        self._jobs = JobBar(session)
        self.proof = Proof(self.invalidate)
        choices = [self._list, self._grade, self._round, self._player]
        self._side = panel(column(*choices))
        sheet = column(self._jobs, self.proof)
        sheet.setSpacing(0)
        sheet.setStretch(1, 1)
        self.setLayout(row(self._side, sheet))
        self.setFocusProxy(self._list)
        self._fit_side()

    def refresh(self) -> None:
        event = self.current
        self._grade.offer([("All grades", None), *((grade_title(grade), grade.id) for grade in event.grades)])
        grade = self._grade.value()
        rounds = sorted({game.round for game in event.games if game.round and grade in (None, game.grade)})
        self._round.offer([("As things stand", None), *((f"Round {n}", n) for n in rounds)])
        players = [(event.names[entry.player], entry.player) for entry in event.entries if grade in (None, entry.grade)]
        self._player.offer([("All players", None), *sorted(players, key=lambda player: plain(player[0]))])
        (kind, request), paper = self._wanted(), chosen_paper()

        def lay_out(db: Database, progress: Progress) -> tuple[Report, Pdf] | Refusal:
            try:
                report = build_report(db, kind, request)
            except Refusal as refusal:
                return refusal
            return report, as_pdf(report, paper, progress)

        self.proof.clear(keep_pages=True)
        self._jobs.start("Laying out the pages…", lay_out, self._on_laid_out)

    def report(self) -> Report | None:
        return self.proof.report or build_report(self.session.db, *self._wanted())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit_side()

    def _fit_side(self) -> None:
        self._side.setFixedWidth(min(self.fontMetrics().averageCharWidth() * 28, 330))

    def _wanted(self) -> tuple[str, Request]:
        request = Request(self.tournament, self._grade.value(), self._round.value(), self._player.value())
        return self._kinds[self._list.currentRow()].name, request

    def _on_choice(self) -> None:
        self.proof.pages.verticalScrollBar().setValue(0)
        self.invalidate()

    def _on_laid_out(self, result: tuple[Report, Pdf] | Refusal) -> None:
        if isinstance(result, Refusal):
            self.proof.clear()
            self.proof.notice.say(str(result))
        else:
            self.proof.take(*result)
