"""Finding records that are one person, and merging them."""

from PySide6.QtWidgets import QWidget

from tdapp.actions.merging import mark_different, merge_players
from tdapp.domain.careers import NEWCOMER, shown
from tdapp.domain.names import counted
from tdapp.domain.players import Player
from tdapp.errors import Progress, Refusal
from tdapp.gui.forms import Form
from tdapp.gui.jobs import JobBar
from tdapp.gui.officer.previews import apply_correction
from tdapp.gui.pages import Page
from tdapp.gui.picker import PlayerPicker
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.widgets import Choice, Notice, Toolbar, button, column
from tdapp.reports.model import Report
from tdapp.reports.people import Pair, duplicates_report, likely_duplicates
from tdapp.store.careers import careers_as_at
from tdapp.store.database import Database


def ask_merge_with(parent: QWidget, session: Session, player: Player) -> None:
    form = Form(parent, "Merge two records", f"Which other record is also {player.name}?", "Next")
    picker = form.add("player", "Other record", PlayerPicker(session, "Other record"))
    picker.left_out = [player.id]

    def go_on() -> None:
        other = picker.value()
        if other is None:
            raise Refusal("Type a few letters of the other record's name, and choose it.", "player")
        ask_merge(parent, session, player, session.db.get(Player, other), go_to_page=True)

    form.ask(go_on)


def ask_merge(parent: QWidget, session: Session, one: Player, other: Player, go_to_page: bool = False) -> None:
    intro = (
        "The two histories become one, and the other name becomes an alias. Where both are on one imported list, only "
        "the kept record's rating and games count. They can be separated at any time."
    )
    form = Form(parent.window(), "Merge two records", intro, "Merge")
    careers = careers_as_at(session.db, players=[one.id, other.id])
    options = []
    for player in sorted((one, other), key=lambda player: -careers.get(player.id, NEWCOMER).games):
        career = careers.get(player.id, NEWCOMER)
        parts = [player.name, player.club, shown(career.rating), counted(career.games, "game")]
        options.append((", ".join(map(str, filter(None, parts))), player))
    choice = form.add("player", "Record to keep", Choice("Record to keep", options))

    def merge() -> None:
        keep, duplicate = (one, other) if choice.value() == one else (other, one)

        def merged() -> None:
            session.said.emit(f"Merged {duplicate.name} into {keep.name}.")
            if go_to_page:
                session.player_wanted.emit(keep.id)

        title = f"Merge {duplicate.name} into {keep.name}"
        apply_correction(form, session, title, lambda db: merge_players(db, keep.id, duplicate.id), merged)

    form.ask(merge)


class Duplicates(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._pairs: list[Pair] = []
        self._report: Report | None = None
        self.job, self._notice, self.table = JobBar(session), Notice(), TableView("Likely duplicates")
        self.table.opened.connect(self._on_merge)
        self._tools = [
            button("Merge…", self._on_merge, primary=True),
            button("They are two people", self._on_different),
        ]
        self.setLayout(column(Toolbar(*self._tools), self.job, self._notice, self.table))
        self.setFocusProxy(self.table)

    def refresh(self) -> None:
        def search(db: Database, progress: Progress) -> tuple[list[Pair], Report]:
            pairs = likely_duplicates(db)
            return pairs, duplicates_report(db, pairs)

        self._found(([], self._report), done=False)
        self.job.start("Comparing names…", search, self._found)

    def report(self) -> Report | None:
        return self._report

    def _found(self, outcome: tuple[list[Pair], Report | None], done: bool = True) -> None:
        self._pairs, self._report = outcome
        for tool in self._tools:
            tool.setEnabled(bool(self._pairs))
        if done and self._report:
            self.table.show_table(self._report.tables[0])
            self._notice.say(self._report.notes[0])
            if self.table.selected_key() is None:
                self.table.selectRow(0)

    def _selected(self) -> list[Pair]:
        return [self._pairs[key] for key in self.table.selected_keys() if self._pairs]

    def _on_merge(self) -> None:
        for pair in self._selected():
            ask_merge(self, self.session, pair.one, pair.other)

    def _on_different(self) -> None:
        for pair in self._selected():
            mark_different(self.session.db, pair.one.id, pair.other.id)
