"""A season's tabs."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from tdapp.actions.seasons import move_members
from tdapp.domain.seasons import ClubSeason
from tdapp.errors import Refusal
from tdapp.gui.pages import Page
from tdapp.gui.report_view import ReportView
from tdapp.gui.seasons.members import MemberAdder
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.widgets import Choice, Notice, Toolbar, button, column, label
from tdapp.reports.model import Report
from tdapp.reports.seasons import meetings_report, members_report, season_report, season_standings, stage_title

Chosen = Callable[[], ClubSeason | None]


class _SeasonTab(Page):
    def __init__(self, session: Session, chosen: Chosen, *controls: QWidget) -> None:
        super().__init__(session)
        self._chosen, self.view = chosen, ReportView(session)
        self.setLayout(column(Toolbar(*controls), self.view))

    def build(self, state: ClubSeason) -> Report:
        raise NotImplementedError

    def refresh(self) -> None:
        state = self._chosen()
        self.view.show_report(self.build(state) if state else None)

    def report(self) -> Report | None:
        return self.view.report


class StandingsTab(_SeasonTab):
    def __init__(self, session: Session, chosen: Chosen) -> None:
        self._stage = Choice("Stage", on_change=self.invalidate)
        super().__init__(session, chosen, self._stage)

    def build(self, state: ClubSeason) -> Report:
        self._stage.offer([("This stage", None), *((stage_title(state, n), n) for n in reversed(range(state.stage)))])
        self._stage.setVisible(state.stage > 0)
        return season_standings(state, state.stage if self._stage.value() is None else self._stage.value())


class MeetingsTab(_SeasonTab):
    def build(self, state: ClubSeason) -> Report:
        return meetings_report(state)


class ReportTab(_SeasonTab):
    def build(self, state: ClubSeason) -> Report:
        return season_report(self.session.db, state)


class MembersTab(Page):
    def __init__(self, session: Session, chosen: Chosen) -> None:
        super().__init__(session)
        self._chosen, self._notice, self._notes = chosen, Notice(), label(role="quiet")
        self.table = TableView("Members", several=True)
        self.table.opened.connect(session.player_wanted)
        self._adder = MemberAdder(session, self._notice, lambda player: self.table.select_keys([player]))
        tools = Toolbar(
            self._adder,
            button("Move up", lambda: self._notice.attempt(lambda: self._move(-1))),
            button("Move down", lambda: self._notice.attempt(lambda: self._move(1))),
            button("Take out", lambda: self._notice.attempt(lambda: self._move(None))),
        )
        self.setLayout(column(tools, self._notice, self.table, self._notes))

    def refresh(self) -> None:
        self._notice.say("")
        if state := self._chosen():
            self._adder.offer(state.season)
            self.table.show_table(table := members_report(self.session.db, state).tables[0])
            self._notes.setText(" ".join(table.notes))

    def report(self) -> Report | None:
        state = self._chosen()
        return members_report(self.session.db, state) if state else None

    def _move(self, step: int | None) -> None:
        state, players = self._chosen(), self.table.selected_keys()
        if not (state and players):
            raise Refusal("First select one or more members.")
        move_members(self.session.db, state.season.id, players, step)
