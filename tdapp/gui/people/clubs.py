"""The list of clubs, and one club's page."""

from collections.abc import Callable

from tdapp.actions.catalogue import Request, build_report
from tdapp.actions.players import clubs, delete_club
from tdapp.domain.names import counted
from tdapp.domain.players import Player
from tdapp.gui.pages import Page
from tdapp.gui.people.forms import ask_club_name, ask_new_club, ask_new_player
from tdapp.gui.people.tabs import ReportTab, page_top, tabbed
from tdapp.gui.report_view import ReportView
from tdapp.gui.session import Session
from tdapp.gui.widgets import Handler, Notice, Toolbar, button, column, label, menu_button
from tdapp.reports.model import Report
from tdapp.reports.people import clubs_report, players_report


class ClubList(Page):
    def __init__(self, session: Session, on_open: Callable[[str], object]) -> None:
        super().__init__(session)
        self._notice, self.view = Notice(), ReportView()
        self.view.opened.connect(lambda key: on_open(str(self.view.tables[0].table.rows[key][0])))
        add = button("Add club…", lambda: ask_new_club(self, session), primary=True)
        self.setLayout(column(Toolbar(add), self._notice, self.view))
        self.setFocusProxy(add)

    def refresh(self) -> None:
        self.view.show_report(report := clubs_report(self.session.db))
        self._notice.say("" if report.tables[0].rows else "There are no clubs yet. Players do not need one.")

    def report(self) -> Report | None:
        return self.view.report


class ClubPage(Page):
    def __init__(self, session: Session, club: str, on_back: Handler, on_renamed: Callable[[str], object]) -> None:
        super().__init__(session)
        self.club, db = club, session.db
        self._about, self._notice = label(role="quiet"), Notice()
        commands = {
            "Add a member…": lambda: ask_new_player(self, session, club),
            "Rename…": lambda: ask_club_name(self.window(), session, club, on_renamed),
            "Delete this club": lambda: self._notice.attempt(lambda: delete_club(db, club)),
        }
        reports = {
            "Members": (lambda: players_report(db, club=club), "This club has no members yet."),
            "Club list": (lambda: build_report(db, "ratings", Request(club=club)), "No member has played recently."),
        }
        tabs = {
            title: ReportTab(session, build, lambda: self.ready, empty) for title, (build, empty) in reports.items()
        }
        self.tabs = tabbed("Club", tabs)
        top = page_top(label(club, "title"), self._about, button("All clubs", on_back), menu_button("Club", commands))
        self.setLayout(column(top, self._notice, self.tabs))
        self.setFocusProxy(self.tabs)

    @property
    def ready(self) -> bool:
        return self.club in clubs(self.session.db)

    def refresh(self) -> None:
        self._notice.say("")
        self._about.setText(counted(self.session.db.count(Player, club=self.club, removed_from=None), "member"))
