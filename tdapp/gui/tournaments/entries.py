"""The Entries tab: who is playing, who has arrived, and changes to the field."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut

from tdapp.actions.entries import check_in, enter_players, ratings_too_late
from tdapp.actions.field import remove_entries
from tdapp.domain.names import counted, listed
from tdapp.domain.tournaments import Entry
from tdapp.errors import Refusal
from tdapp.gui.pages import TournamentTab
from tdapp.gui.picker import PlayerPicker
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.tournaments import field_forms
from tdapp.gui.widgets import Handler, Notice, Toolbar, button, column, menu_button
from tdapp.reports.field import entries_report
from tdapp.reports.model import Report


class EntriesTab(TournamentTab):
    def __init__(self, session: Session, tournament: int) -> None:
        super().__init__(session, tournament)
        self.picker = PlayerPicker(session, "Enter a player", "To enter someone, type a few letters")
        self.picker.picked.connect(self._on_picked)
        self.picker.unknown.connect(self._ask_newcomer)
        self.notice = Notice()
        self.table = TableView("Entries", several=True)
        details = self._for_one(field_forms.ask_details)
        self.table.opened.connect(lambda _: details())
        changes = {
            "Late entry…": self._for_one(field_forms.ask_late_entry),
            "Withdraw…": self._for_one(field_forms.ask_withdrawal),
            "Return…": self._for_one(field_forms.ask_return),
            "Substitute…": self._for_one(field_forms.ask_substitute),
            "Played the wrong opponent…": self._for_one(field_forms.ask_wrong_opponent),
            "Remove all who have not arrived": lambda: self.notice.attempt(self._remove_absent),
        }
        tick, remove = (lambda: self.notice.attempt(self._tick)), (lambda: self.notice.attempt(self._remove))
        for key, handler in (("Space", tick), ("Del", remove)):
            QShortcut(QKeySequence(key), self.table, context=Qt.ShortcutContext.WidgetShortcut).activated.connect(
                handler
            )
        tools = Toolbar(
            self.picker,
            button("Newcomer…", self._ask_newcomer),
            button("Paste a list…", self._on_paste),
            button("Tick as here", tick),
            button("Details…", details),
            button("Remove", remove),
            menu_button("Changes", changes),
        )
        self.setLayout(column(tools, self.notice, self.table))
        self.setFocusProxy(self.picker)

    def refresh(self) -> None:
        event = self.current
        self.picker.left_out = event.entry_of
        self.table.show_table(self.report().tables[0])
        here, waiting = sum(entry.arrived for entry in event.entries), event.field(None)
        count = counted(len(event.entries), "player") + (f", {here} here." if here else ".")
        if late := ratings_too_late(self.session.db, event):
            self.notice.say(late, "query")
        elif event.published_results:
            self.notice.say("This tournament is known only by its published figures, on the Ratings tab.")
        elif len(event.entries) < 2:
            self.notice.say("Enter the players: type a few letters and press Enter, add a newcomer, or paste a list.")
        elif waiting and event.play_has_begun():
            names = listed([event.names[entry.player] for entry in waiting])
            offer = {"Late entry…": lambda: field_forms.ask_late_entry(self, waiting[0])}
            self.notice.say(f"Not yet in a grade: {names}.", "query", offer)
        elif waiting:
            self.notice.say(f"{count} When all are in, cut them into grades.", offers=self.offer("Grades"))
        else:
            self.notice.say(f"{count} The space bar ticks someone as here.")

    def report(self) -> Report:
        return entries_report(self.current)

    def _chosen(self) -> list[Entry]:
        keys = set(self.table.selected_keys())
        if not keys:
            raise Refusal("Choose a player in the list first.")
        return [entry for entry in self.current.entries if entry.id in keys]

    def _for_one(self, ask: Callable[[TournamentTab, Entry], None]) -> Handler:
        return lambda: self.notice.attempt(lambda: ask(self, self._chosen()[0]))

    def _on_picked(self, player: int) -> None:
        self.picker.set_value(None)
        if self.notice.attempt(lambda: enter_players(self.session.db, self.tournament, [player])):
            self.table.select_keys([self.current.entry_of[player].id])
            self.session.said.emit(f"Entered {self.current.names[player]}.")

    def _ask_newcomer(self) -> None:
        typed = self.picker.text()
        self.picker.set_value(None)
        field_forms.ask_newcomer(self, typed)

    def _on_paste(self) -> None:
        from tdapp.gui.importing.dialog import paste_entries

        paste_entries(self, self.session, self.tournament)

    def _tick(self) -> None:
        entries = self._chosen()
        check_in(self.session.db, [entry.id for entry in entries], not all(entry.arrived for entry in entries))

    def _remove(self, entries: list[Entry] | None = None) -> None:
        if note := remove_entries(self.session.db, [entry.id for entry in entries or self._chosen()]):
            self.notice.say(note, "query", self.offer("Draw"))

    def _remove_absent(self) -> None:
        absent = [entry for entry in self.current.entries if not entry.arrived]
        if len(absent) in (0, len(self.current.entries)):
            raise Refusal("Tick those who are here first." if absent else "Everyone is here.")
        self._remove(absent)
