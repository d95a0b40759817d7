"""One season at a time: what to do next, and its standings, members, meetings and report."""

import datetime as dt

from tdapp.actions.seasons import delete_season
from tdapp.actions.tournaments import finish_tournament
from tdapp.domain.names import counted
from tdapp.domain.seasons import ClubSeason
from tdapp.gui.pages import Page, Tabs
from tdapp.gui.seasons.attendance import ask_attendance
from tdapp.gui.seasons.settings import ask_promotion, ask_season
from tdapp.gui.session import Session
from tdapp.gui.widgets import STRETCH, Choice, Handler, Notice, Toolbar, button, column, label, menu_button, row
from tdapp.reports.model import long_date
from tdapp.reports.seasons import progress
from tdapp.store.seasons import load_season, seasons

TABS = {
    "Standings": "tdapp.gui.seasons.tabs:StandingsTab",
    "Members": "tdapp.gui.seasons.tabs:MembersTab",
    "Meetings": "tdapp.gui.seasons.tabs:MeetingsTab",
    "Season report": "tdapp.gui.seasons.tabs:ReportTab",
}


class SeasonsSection(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.notice = Notice()
        self._seasons = Choice("Season", on_change=self._on_season)
        self.tabs = Tabs("Season", TABS, session, self.chosen)
        commands = {
            "Settings…": lambda: ask_season(self, session, self._show, self._state()),
            "Promote and demote…": self._guarded(lambda: ask_promotion(self, session, self._state())),
            "Delete this season": lambda: delete_season(session.db, self._seasons.value()),
        }
        self._for_a_season = [
            self._seasons,
            button("Start a meeting…", self._guarded(self._start_meeting), primary=True),
            menu_button("This season", commands),
        ]
        self._new = button("New season…", lambda: ask_season(self, session, self._show))
        tools = Toolbar(*self._for_a_season, self._new)
        self.setLayout(
            layout := column(row(label("Club seasons", "title"), STRETCH), tools, self.notice, self.tabs, STRETCH)
        )
        layout.setStretch(3, 1)

    def chosen(self) -> ClubSeason | None:
        """The season on show, as it now stands."""
        self._seasons.offer([(season.name, season.id) for season in seasons(self.session.db)])
        return self._state() if self._seasons.value() else None

    def refresh(self) -> None:
        state = self.chosen()
        for widget in (*self._for_a_season, self.tabs):
            widget.setVisible(state is not None)
        self.setFocusProxy(self._for_a_season[1] if state else self._new)
        if state:
            self._say_what_is_next(state)
        else:
            self.notice.say(
                "A season is a club's run of meetings. Tick whoever turns up, and they are paired within their "
                "grades. Standings, promotion and demotion follow from the results. Start with New season."
            )

    def _say_what_is_next(self, state: ClubSeason) -> None:
        db, due = self.session.db, state.next_promotion
        night = next((night for night in reversed(state.nights) if not night.tournament.finished), None)
        if night:
            meeting, offers = night.tournament, dict[str, Handler]()
            if any(game.kind is None for game in night.games):
                offers["Draw and results"] = lambda: self.session.tournament_wanted.emit(meeting.id)
                offers["Change who is here…"] = lambda: ask_attendance(self, self.session, state, night)
            if all(game.kind for game in night.games) or meeting.date < dt.date.today():
                offers["Finish it"] = self._guarded(lambda: finish_tournament(db, meeting.id, drop_unplayed=True))
            self.notice.say(f"The meeting of {long_date(meeting.date)}: {progress(night)}.", offers=offers)
        elif due and (due.date < dt.date.today() or any(each.tournament.date == due.date for each in state.nights)):
            offer = {"Promote and demote…": self._guarded(lambda: ask_promotion(self, self.session, state))}
            self.notice.say(f"Promotion and demotion fell due on {long_date(due.date)}.", offers=offer)
        elif not state.members():
            self.notice.say("Add the members, or start a meeting and add people as they arrive.")
        elif not state.nights:
            self.notice.say(
                f"{counted(len(state.members()), 'member')} so far. Check their grades, then start a meeting."
            )
        else:
            self.notice.say(f"The next promotion and demotion are on {long_date(due.date)}." if due else "")

    def _state(self) -> ClubSeason:
        return load_season(self.session.db, self._seasons.value())

    def _guarded(self, action: Handler) -> Handler:
        return lambda: self.notice.attempt(action)

    def _start_meeting(self) -> None:
        ask_attendance(self, self.session, self._state())

    def _show(self, season: int) -> None:
        self._seasons.choose(season)
        self._on_season()
        if not self._state().nights:
            self.tabs.page("Members")

    def _on_season(self) -> None:
        for page in (self, *self.findChildren(Page)):
            page.invalidate()
