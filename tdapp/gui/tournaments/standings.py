"""The Standings tab."""

from tdapp.gui.pages import TournamentTab
from tdapp.gui.report_view import ReportView
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, Notice, Toolbar, column
from tdapp.reports.model import Report
from tdapp.reports.prizes import teams_report
from tdapp.reports.sheets import Part, grade_title
from tdapp.reports.standings import cross_table, standings_report


class StandingsTab(TournamentTab):
    def __init__(self, session: Session, tournament: int) -> None:
        super().__init__(session, tournament)
        kinds = [("Standings", standings_report), ("Cross-table", cross_table), ("Team totals", teams_report)]
        self._kind = Choice("Show", kinds, self.invalidate)
        self._grade = Choice("Grade", on_change=self.invalidate)
        self._round = Choice("After round", on_change=self.invalidate)
        self._notice = Notice()
        self.view = ReportView(session)
        self.setLayout(column(Toolbar(self._kind, self._grade, self._round), self._notice, self.view))

    def refresh(self) -> None:
        event = self.current
        self._grade.offer([("All grades", None), *((grade_title(grade), grade.id) for grade in event.grades)])
        begun = sorted({n for grade in event.grades for n in event.rounds_begun(grade.id) if n})
        self._round.offer([("Latest", None), *((f"After round {n}", n) for n in begun)])
        self._notice.say("" if event.grades else "Standings appear here once there are grades.")
        self.view.show_report(self._kind.value()(event, Part(self._grade.value(), self._round.value())))

    def report(self) -> Report | None:
        return self.view.report
