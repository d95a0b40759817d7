"""The list of tournaments, or one of them."""

from PySide6.QtWidgets import QStackedLayout

from tdapp.domain.players import Player
from tdapp.gui.pages import Page
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.tournaments.page import TournamentPage
from tdapp.gui.tournaments.settings import ask_new_tournament
from tdapp.gui.widgets import Notice, Toolbar, button, column, label, search_box
from tdapp.reports.model import Report
from tdapp.reports.tournaments import tournaments_report


class TournamentList(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._search = search_box("Find a tournament", "Find by name or year", self.invalidate)
        self._notice = Notice()
        self.table = TableView("Tournaments")
        self.table.opened.connect(session.tournament_wanted)
        tools = Toolbar(
            button("New tournament…", lambda: ask_new_tournament(self, session), primary=True),
            button("New club event…", lambda: ask_new_tournament(self, session, club_event=True)),
            button("Import…", self._on_import),
            self._search,
        )
        self.setLayout(column(label("Tournaments", "title"), tools, self._notice, self.table))
        self.setFocusProxy(self.table)

    def refresh(self) -> None:
        table = tournaments_report(self.session.db, self._search.text(), lazily=True).tables[0]
        self.table.show_table(table)
        if table.rows or self._search.text():
            self._notice.say("Double-click a tournament, or press Enter on it, to open it.")
        elif self.session.db.count(Player):
            self._notice.say("Start with New tournament.")
        else:
            self._notice.say(
                "Start with New tournament. If you have a rating list, import it first, or drop it on this window."
            )

    def report(self) -> Report:
        return tournaments_report(self.session.db, self._search.text())

    def _on_import(self) -> None:
        from tdapp.gui.importing.dialog import choose_files

        choose_files(self, self.session)


class TournamentsSection(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list = TournamentList(session)
        self.open: TournamentPage | None = None
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.list)
        self.setFocusProxy(self.list)

    def refresh(self) -> None:
        if self.open and not self.open.ready:
            self.show_list()

    def show_list(self) -> None:
        self._stack.setCurrentWidget(self.list)
        self.setFocusProxy(self.list)
        self.list.setFocus()
        if self.open:
            self._stack.removeWidget(self.open)
            self.open.deleteLater()
            self.open = None

    def show_tournament(self, tournament: int) -> TournamentPage:
        if self.open and self.open.tournament != tournament:
            self.show_list()
        if self.open is None:
            self.open = TournamentPage(self.session, tournament, self.show_list)
            self._stack.addWidget(self.open)
        self._stack.setCurrentWidget(self.open)
        self.setFocusProxy(self.open)
        self.open.setFocus()
        return self.open
