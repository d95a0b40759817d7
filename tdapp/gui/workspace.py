"""The sidebar and the working area, for one open database."""

import datetime as dt
import html
from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QListWidget, QStackedWidget, QWidget

from tdapp.gui.pages import Page
from tdapp.gui.session import Session
from tdapp.gui.widgets import Handler, button, column, label, panel, row, scrolling
from tdapp.store.careers import load_rulebook

SECTIONS = {
    "Tournaments": "tdapp.gui.tournaments.section:TournamentsSection",
    "Club seasons": "tdapp.gui.seasons.section:SeasonsSection",
    "Players": "tdapp.gui.people.section:PlayersSection",
    "Lists": "tdapp.gui.lists.section:ListsSection",
    "Analysis": "tdapp.gui.analysis.section:AnalysisSection",
    "Forecasts": "tdapp.gui.forecasts.section:ForecastsSection",
}


class Workspace(Page):
    """Each section is loaded when it is first chosen."""

    def __init__(self, session: Session, on_print: Handler, on_export: Handler) -> None:
        super().__init__(session)
        self._sections: dict[str, QWidget] = {}
        self._stack = QStackedWidget()
        self._list = QListWidget()
        self._list.setAccessibleName("Sections")
        self._list.addItems(list(SECTIONS))
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._rules = label(role="quiet")
        heading = column(label("tdapp", "title"), label(session.db.name, "quiet"), margin=12)
        foot = column(button("Print…", on_print), button("Export…", on_export), self._rules, margin=12)
        self._sidebar = panel(column(heading, self._list, foot))
        self._sidebar.setObjectName("sections")
        self.area = scrolling(panel(column(self._stack, margin=14)))
        self.setLayout(layout := row(self._sidebar, self.area))
        layout.setSpacing(0)
        self._fit_sidebar()
        self._list.currentTextChanged.connect(self.section)
        session.player_wanted.connect(self._on_player_wanted)
        session.tournament_wanted.connect(self._on_tournament_wanted)
        self.section("Tournaments")

    def section(self, title: str) -> Any:
        """Turn to a section, and give it."""
        if title not in self._sections:
            self._sections[title] = resolve_name(SECTIONS[title])(self.session)
            self._stack.addWidget(self._sections[title])
        self._list.setCurrentRow(list(SECTIONS).index(title))
        self._stack.setCurrentWidget(self._sections[title])
        return self._sections[title]

    def refresh(self) -> None:
        rulebook = load_rulebook(self.session.db)
        rules = rulebook.in_force(dt.date.today())
        self._rules.setText(f"Rules: {rules.name}\nProvisional until {rules.provisional_games} games")
        self._rules.setToolTip(html.escape(rulebook.describe()))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange):
            self._fit_sidebar()

    def _fit_sidebar(self) -> None:
        self._sidebar.setFixedWidth(self.fontMetrics().horizontalAdvance("Club seasons") + 56)
        for n in range(self._list.count()):
            self._list.item(n).setSizeHint(QSize(1, max(self.fontMetrics().height() + 6, 34)))

    def _on_player_wanted(self, player: int) -> None:
        self.section("Players").show_player(player)

    def _on_tournament_wanted(self, tournament: int) -> None:
        self.section("Tournaments").show_tournament(tournament)
