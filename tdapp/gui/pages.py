"""Screens. Only one that can be seen is refreshed after a change; the others catch up when they are shown."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from tdapp.domain.events import Event
from tdapp.gui.session import Session
from tdapp.gui.widgets import Handler, column
from tdapp.reports.model import Report


@contextmanager
def _reported() -> Iterator[None]:
    """An exception that escapes from one of Qt's event handlers can crash PySide itself."""
    try:
        yield
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)


class Page(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._stale = True
        session.changed.connect(self.invalidate)

    @property
    def ready(self) -> bool:
        """Whether there is anything to refresh from."""
        return True

    def refresh(self) -> None:
        """Show the database as it now is."""

    def report(self) -> Report | None:
        """What Print and Export give for this screen. A screen made of others asks the one that is showing."""
        return next((page.report() for page in self.findChildren(Page) if page.isVisible()), None)

    def invalidate(self) -> None:
        self._stale = True
        if self.isVisible():
            self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        with _reported():
            self._catch_up()

    def _catch_up(self) -> None:
        if self._stale and self.ready:
            self._stale = False
            self.refresh()


class TournamentTab(Page):
    """A screen about one tournament."""

    def __init__(self, session: Session, tournament: int) -> None:
        super().__init__(session)
        self.tournament = tournament

    @property
    def current(self) -> Event:
        return self.session.load(self.tournament)

    @property
    def ready(self) -> bool:
        return self.session.has_tournament(self.tournament)

    def offer(self, tab: str) -> dict[str, Handler]:
        """A `Notice`'s button to another tab."""
        return {f"Go to {tab}": lambda: self.go_to(tab)}

    def go_to(self, tab: str) -> None:
        """Show another of this tournament's tabs."""
        parent = self.parentWidget()
        while parent is not None and not isinstance(parent, Tabs):
            parent = parent.parentWidget()
        if parent is not None:
            parent.page(tab).setFocus()


class Tabs(QTabWidget):
    """Pages named as "module:Class", each loaded and built from `arguments` when first shown."""

    def __init__(self, name: str, pages: dict[str, str], *arguments: Any) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.tabBar().setAccessibleName(name)
        self.titles = list(pages)
        self._classes, self._arguments = pages, arguments
        self._pages: dict[str, Page] = {}
        for title in pages:
            holder = QWidget()
            holder.setLayout(layout := column())
            layout.setContentsMargins(0, 10, 0, 0)
            self.addTab(holder, title)
        self.currentChanged.connect(self._on_turn)
        self.tabBarClicked.connect(self._on_click)

    def page(self, title: str) -> Any:
        """Turn to a page, and give it."""
        self.setCurrentIndex(self.titles.index(title))
        self._on_turn()
        return self._pages[title]

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        with _reported():
            self._on_turn()

    def _on_click(self, index: int) -> None:
        """Once the click has been dealt with, so that typing goes to the page and not to the bar."""
        if index >= 0:
            QTimer.singleShot(0, self, lambda: self.page(self.titles[self.currentIndex()]).setFocus())

    def _on_turn(self) -> None:
        title, layout = self.titles[self.currentIndex()], self.currentWidget().layout()
        if title not in self._pages and layout is not None:
            self._pages[title] = page = resolve_name(self._classes[title])(*self._arguments)
            layout.addWidget(page)
            page.show()
