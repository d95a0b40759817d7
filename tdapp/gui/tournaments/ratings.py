"""The Ratings tab: changes so far, finishing the tournament, and each player's explanation."""

from collections.abc import Callable

from tdapp.actions.draws import rounds_planned
from tdapp.actions.entries import ratings_too_late
from tdapp.actions.tournaments import finish_tournament, is_latest, reopen_tournament
from tdapp.domain.names import counted
from tdapp.errors import Refusal
from tdapp.gui.pages import TournamentTab
from tdapp.gui.report_dialog import ReportDialog
from tdapp.gui.report_view import ReportView
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, Notice, Toolbar, button, column
from tdapp.reports.explanation import explanation
from tdapp.reports.model import Report
from tdapp.reports.rating_changes import expectancies_report, rating_changes
from tdapp.reports.sheets import Part, grade_title
from tdapp.store.database import Database


class RatingsTab(TournamentTab):
    def __init__(self, session: Session, tournament: int) -> None:
        super().__init__(session, tournament)
        kinds = [("Rating changes", rating_changes), ("Expected wins", expectancies_report)]
        self._kind = Choice("Show", kinds, self.invalidate)
        self._grade = Choice("Grade", on_change=self.invalidate)
        self.notice = Notice()
        self.view = ReportView()
        self.view.opened.connect(self._explain)
        explain = button("Explain a player's change…", lambda: self._explain(self.view.selected_key()))
        self._early = button("Finish early…", self._ask_early)
        self._reopen = button("Reopen", lambda: self._apply("Reopen", lambda db: reopen_tournament(db, tournament)))
        tools = Toolbar(self._kind, self._grade, explain, self._early, self._reopen)
        self.setLayout(column(self.notice, tools, self.view))
        self.setFocusProxy(self._kind)

    def refresh(self) -> None:
        event, db = self.current, self.session.db
        self._grade.offer([("All grades", None), *((grade_title(grade), grade.id) for grade in event.grades)])
        self.view.show_report(self._kind.value()(event, Part(self._grade.value())))
        finish = {"Finish the tournament": self._finish}
        idle = [] if event.outstanding() else event.grades
        undrawn = max((rounds_planned(db, g.id, event) - event.rounds_drawn(g.id) for g in idle), default=0)
        unfinished = bool(event.outstanding()) or undrawn > 0
        self._early.setVisible(unfinished and event.play_has_begun() and not event.tournament.finished)
        self._reopen.setVisible(event.tournament.finished and not event.published_results)
        if event.published_results:
            self.notice.say("These are published figures. They are never worked out again.")
        elif event.tournament.finished:
            counts = event.tournament.rated and not event.published
            self.notice.say("Finished." + " The next tournament starts from these ratings." * counts)
        elif late := ratings_too_late(db, event):
            self.notice.say(late, "query", finish if event.play_has_begun() else None)
        elif not event.play_has_begun():
            self.notice.say("Ratings move here as the results come in.")
        elif unfinished:
            left = counted(len(event.outstanding()), "result") if event.outstanding() else counted(undrawn, "round")
            self.notice.say(f"{left} still to come.")
        else:
            self.notice.say("Every result is in.", offers=finish)

    def report(self) -> Report | None:
        return self.view.report

    def _ask_early(self) -> None:
        offers = {"Finish without them": lambda: self._finish(drop_unplayed=True), "Carry on": self.invalidate}
        self.notice.say(
            "Games with no result will not count, and later rounds will go. Undo reverses it.", "query", offers
        )

    def _finish(self, drop_unplayed: bool = False) -> None:
        self._apply("Finish", lambda db: finish_tournament(db, self.tournament, drop_unplayed))

    def _apply(self, verb: str, action: Callable[[Database], object]) -> None:
        """Where later ratings rest on this tournament, show what becomes of them first."""
        tournament = self.current.tournament
        if is_latest(self.session.db, tournament):
            self.notice.attempt(lambda: action(self.session.db))
        else:
            from tdapp.gui.officer.previews import apply_correction

            self.notice.attempt(lambda: apply_correction(self, self.session, f"{verb} {tournament.name}", action))

    def _explain(self, player: int | None) -> None:
        def show() -> None:
            if player is None:
                raise Refusal("Choose a player in the list first.")
            ReportDialog(self, explanation(self.current, Part(player=player)))

        self.notice.attempt(show)
