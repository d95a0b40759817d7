"""One player's page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from tdapp.actions import players
from tdapp.actions.merging import unmerge
from tdapp.domain.players import Alias, Player
from tdapp.errors import Refusal
from tdapp.gui.officer.dialogs import chosen
from tdapp.gui.officer.previews import apply_correction
from tdapp.gui.pages import Page
from tdapp.gui.people import forms
from tdapp.gui.people.duplicates import ask_merge_with
from tdapp.gui.people.tabs import ReportTab, page_top, tabbed
from tdapp.gui.report_dialog import ReportDialog
from tdapp.gui.session import Session
from tdapp.gui.widgets import Handler, Notice, Toolbar, button, column, label, menu_button
from tdapp.rating.ledger import Line
from tdapp.reports.explanation import explanation
from tdapp.reports.model import Column, Report, Section, Table
from tdapp.reports.player import Record
from tdapp.reports.sheets import Part
from tdapp.store.merges import Merge, merges_into


class PlayerPage(Page):
    def __init__(self, session: Session, player: int, on_back: Handler) -> None:
        super().__init__(session)
        self.id = player
        self._record: tuple[int, Record] | None = None
        self._title, self._about, self._notice = label(role="title"), label(role="quiet"), Notice()
        self._ledger = self._tab("Ledger", lambda record: [record.ledger()], "No rating yet.")
        self._ledger.view.opened.connect(lambda: self._notice.attempt(self._on_explain))
        self._tools(
            self._ledger,
            {
                "Explain this change": self._on_explain,
                "Open the tournament": self._on_open,
                "Delete this line…": self._on_delete_line,
            },
        )
        self._names = self._tab("Other names", lambda _: [self._other_names()], "No aliases, and no merged records.")
        self._tools(
            self._names,
            {
                "Add an alias…": partial(self._ask, forms.ask_alias),
                "Remove the alias": self._on_remove_alias,
                "Separate the record…": self._on_separate,
            },
        )
        tabs = {
            "Ledger": self._ledger,
            "Chart": self._tab("Rating chart", lambda record: [*record.charts()], "No rating yet."),
            "Games": self._tab("Games", lambda record: [record.games()], "No games are stored."),
            "Head to head": self._tab("Head to head", lambda record: [record.head_to_head()], "No games are stored."),
            "Awards": self._tab("Awards", lambda record: [record.awards()], "None. Awards are given under Lists."),
            "Other names": self._names,
        }
        self.tabs = tabbed("Player", tabs)
        commands: dict[str, Handler] = {
            "Change name or club…": partial(self._ask, forms.ask_details),
            "Add an alias…": partial(self._ask, forms.ask_alias),
            "Adjust the rating…": partial(self._ask, forms.ask_adjustment),
            "Merge with another record…": partial(self._ask, ask_merge_with),
            "Remove from the lists…": partial(self._ask, forms.ask_removal),
            "Delete this player": lambda: self._notice.attempt(self._on_delete),
        }
        top = page_top(self._title, self._about, button("All players", on_back), menu_button("Player", commands))
        self.setLayout(column(top, self._notice, self.tabs))
        self.setFocusProxy(self.tabs)

    @property
    def ready(self) -> bool:
        return self.session.db.count(Player, id=self.id) > 0

    @property
    def record(self) -> Record:
        """Read once after each change, for all the tabs."""
        db = self.session.db
        if self._record is None or self._record[0] != db.revision:
            self._record = db.revision, Record(db, self.id)
        return self._record[1]

    def refresh(self) -> None:
        player = self.record.player
        self._title.setText(player.name)
        self._about.setText(self.record.summary())
        restore = {"Put back on the lists": lambda: players.remove_from_lists(self.session.db, self.id, None)}
        self._notice.say(
            f"{player.name} has been removed from the lists." if player.removed_from else "", offers=restore
        )

    def _tab(self, title: str, sections: Callable[[Record], list[Section]], empty: str) -> ReportTab:
        def build() -> Report:
            return self.record.report(title, *sections(self.record))

        return ReportTab(self.session, build, lambda: self.ready, empty)

    def _tools(self, tab: ReportTab, commands: dict[str, Handler]) -> None:
        def attempt(handler: Handler) -> None:
            self.refresh()  # clears an earlier refusal
            self._notice.attempt(handler)

        tab.body.insertLayout(0, Toolbar(*(button(text, partial(attempt, do)) for text, do in commands.items())))

    def _ask(self, form: Callable[[QWidget, Session, Player], None]) -> None:
        form(self.window(), self.session, self.record.player)

    def _on_delete(self) -> None:
        id, title = self.id, f"Delete {self.record.player.name}"
        apply_correction(self, self.session, title, lambda db: players.delete_player(db, id))

    def _line(self) -> Line:
        return self.record.lines[chosen(self._ledger.view.tables[0], "a line of the ledger")]

    def _on_explain(self) -> None:
        line = self._line()
        if line.kind != "rated" or line.tournament is None:
            raise Refusal("That figure is taken as it was published or decided, so there is no working to show.")

        # Of tournaments that are rated as one, the player may have been in only one.
        whole = self.session.load(line.tournament)
        event = next(part for part in (whole, *whole.joined) if self.id in part.entry_of)
        ReportDialog(self.window(), explanation(event, Part(player=self.id)))

    def _on_open(self) -> None:
        if (tournament := self._line().tournament) is None:
            raise Refusal("That line comes from a list, not from a tournament.")
        self.session.tournament_wanted.emit(tournament)

    def _on_delete_line(self) -> None:
        line, title = self._line(), f"Delete a line from the ledger of {self.record.player.name}"
        apply_correction(self, self.session, title, lambda db: players.delete_ledger_line(db, line))

    def _other_names(self) -> Table:
        db = self.session.db
        self._others: list[Alias | Merge] = [*db.select(Alias, player=self.id), *merges_into(db, self.id)]
        rows = [
            (other.name, f"a record merged on {other.entry.at[:10]}" if isinstance(other, Merge) else "an alias")
            for other in self._others
        ]
        return Table([Column("Name"), Column("What it is")], rows, keys=range(len(rows)))

    def _on_remove_alias(self) -> None:
        if not isinstance(alias := self._others[chosen(self._names.view.tables[0], "an alias")], Alias):
            raise Refusal("That is a merged record, not an alias.")
        players.remove_alias(self.session.db, alias.id)

    def _on_separate(self) -> None:
        if not isinstance(merge := self._others[chosen(self._names.view.tables[0], "a merged record")], Merge):
            raise Refusal("That is only an alias. Choose a merged record.")
        id, merged, title = self.id, merge.player, f"Separate {merge.name} from {self.record.player.name}"
        apply_correction(self, self.session, title, lambda db: unmerge(db, id, merged))
