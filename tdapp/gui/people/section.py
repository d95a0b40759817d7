"""The lists of players and clubs, or the page of one of them."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStackedLayout

from tdapp.domain.names import counted
from tdapp.gui.pages import Page
from tdapp.gui.people.clubs import ClubList, ClubPage
from tdapp.gui.people.duplicates import Duplicates
from tdapp.gui.people.forms import ask_new_club, ask_new_player
from tdapp.gui.people.page import PlayerPage
from tdapp.gui.people.tabs import tabbed
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.widgets import Notice, Toolbar, button, column, label, panel, search_box
from tdapp.reports.model import Report
from tdapp.reports.people import players_table
from tdapp.store.people import Directory


class PlayerList(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._directory: Directory | None = None
        self.search = search_box("Find a player", "Find by name or alias", self._on_search)
        self.search.installEventFilter(self)
        self._count, self._notice = label(role="quiet", wrap=False), Notice()
        self.table = TableView("Players")
        self.table.opened.connect(session.player_wanted)
        tools = Toolbar(
            button("Add player…", lambda: ask_new_player(self, session, done=self._on_added), primary=True),
            button("Add club…", lambda: ask_new_club(self, session)),
            self.search,
            self._count,
        )
        self.setLayout(column(tools, self._notice, self.table))
        self.setFocusProxy(self.search)

    def refresh(self) -> None:
        self._directory = None
        self._on_search()

    def report(self) -> Report:
        return Report("Players", sections=[players_table(self.session.db, self._found())])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """From the search box, Down goes to the first player found, and Enter opens them."""
        keys = (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in keys):
            return False
        self.table.setFocus()
        self.table.selectRow(0)
        if event.key() != Qt.Key.Key_Down:
            self.table.keyPressEvent(event)
        return True

    def _names(self) -> Directory:
        self._directory = self._directory or Directory(self.session.db)
        return self._directory

    def _found(self) -> list[int]:
        text = self.search.text().strip()
        return self._names().ids(text) if text else self._names().everyone

    def _on_search(self) -> None:
        found, everyone = self._found(), len(self._names().everyone)
        self.table.show_table(players_table(self.session.db, found, lazily=True))
        self._count.setText(f"{len(found):,} of " * (len(found) < everyone) + counted(everyone, "player"))
        self._notice.say("" if everyone else "Add the first player, or import a rating list from the File menu.")

    def _on_added(self, player: int) -> None:
        self.search.clear()
        self.table.select_keys([player])
        self.table.scrollTo(self.table.currentIndex())


class PlayersSection(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list = PlayerList(session)
        self.open: PlayerPage | ClubPage | None = None
        pages = {"Players": self.list, "Clubs": ClubList(session, self.show_club), "Duplicates": Duplicates(session)}
        self.tabs = tabbed("Players and clubs", pages)
        self._home = panel(column(label("Players", "title"), self.tabs))
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._home)
        self.setFocusProxy(self.list)
        self.tabs.currentChanged.connect(lambda: self.setFocusProxy(self.open or self.tabs.currentWidget()))

    def refresh(self) -> None:
        if self.open and not self.open.ready:
            self.show_list()

    def show_list(self) -> None:
        self._show(None)

    def show_player(self, player: int) -> PlayerPage:
        self._show(page := PlayerPage(self.session, player, self.show_list))
        return page

    def show_club(self, club: str) -> ClubPage:
        self._show(page := ClubPage(self.session, club, self.show_list, self.show_club))
        return page

    def _show(self, page: PlayerPage | ClubPage | None) -> None:
        old, self.open = self.open, page
        if page:
            self._stack.addWidget(page)
        self._stack.setCurrentWidget(page or self._home)
        self.setFocusProxy(page or self.tabs.currentWidget())
        self.setFocus()
        if old:
            self._stack.removeWidget(old)
            old.deleteLater()
