"""One tournament: its name, its commands, and the tabs that follow the day."""

from pkgutil import resolve_name

from tdapp.actions.tournaments import delete_tournament
from tdapp.domain.events import Event
from tdapp.domain.names import counted
from tdapp.gui.pages import Tabs, TournamentTab
from tdapp.gui.session import Session
from tdapp.gui.theme import preferences
from tdapp.gui.tournaments.settings import ask_settings
from tdapp.gui.widgets import Handler, button, column, label, menu_button, row
from tdapp.reports.model import long_date

TABS = {
    "Entries": "tdapp.gui.tournaments.entries:EntriesTab",
    "Grades": "tdapp.gui.tournaments.grades:GradesTab",
    "Draw": "tdapp.gui.draws.tab:DrawTab",
    "Results": "tdapp.gui.tournaments.results:ResultsTab",
    "Standings": "tdapp.gui.tournaments.standings:StandingsTab",
    "Ratings": "tdapp.gui.tournaments.ratings:RatingsTab",
    "Prizes": "tdapp.gui.prizes.tab:PrizesTab",
    "Odds": "tdapp.gui.forecasts.odds:OddsTab",
    "Paper": "tdapp.gui.paper:PaperTab",
    "Room": "tdapp.gui.room.tab:RoomTab",
}


def _tab_for_now(event: Event) -> str:
    if event.tournament.finished:
        return "Ratings"
    if event.games:
        return "Results" if event.outstanding() else "Draw"
    return "Draw" if event.grades else "Entries"


class TournamentPage(TournamentTab):
    def __init__(self, session: Session, tournament: int, on_back: Handler) -> None:
        super().__init__(session, tournament)
        self._title, self._about = label(role="title"), label(role="quiet")
        self.tabs = Tabs("Tournament", TABS, session, tournament)
        commands = {
            "Settings…": lambda: ask_settings(self, session, self.current.tournament),
            "Send or export the results…": self._on_send,
            "Delete this tournament": self._on_delete,
        }
        names = column(self._title, self._about)
        names.setSpacing(0)
        top = row(names, button("All tournaments", on_back), menu_button("Tournament", commands))
        top.setStretch(0, 1)
        self.setLayout(column(top, self.tabs))
        self.setFocusProxy(self.tabs.page(_tab_for_now(self.current)))
        if preferences().contains(f"room/{self.current.tournament.uuid}"):
            resolve_name("tdapp.gui.room.keeper:Keeper").of(session, tournament)  # its pages go on being rewritten

    def refresh(self) -> None:
        event, tournament = self.current, self.current.tournament
        self._title.setText(tournament.name)
        about = [
            long_date(tournament.date),
            tournament.club,
            counted(len(event.entries), "player") if event.entries else "",
            f"rated by {event.rules.name}" if tournament.rated else "not rated",
            "finished" if tournament.finished else "",
        ]
        self._about.setText(" · ".join(filter(None, about)))

    def _on_send(self) -> None:
        resolve_name("tdapp.gui.importing.sending:send_tournament")(self, self.session, self.tournament)

    def _on_delete(self) -> None:
        from tdapp.gui.officer.previews import apply_correction

        tournament = self.current.tournament
        apply_correction(
            self.window(), self.session, f"Delete {tournament.name}", lambda db: delete_tournament(db, tournament.id)
        )
