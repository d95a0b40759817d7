"""The rules that keep people apart."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from tdapp.actions.plans import keep_apart, stop_keeping_apart
from tdapp.domain.plans import MOST_PLANNED, Separation
from tdapp.gui.draws.forms import by_name
from tdapp.gui.forms import Form
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.widgets import STRETCH, Choice, button, column, counter, label, row
from tdapp.pairing.situation import separations
from tdapp.reports.model import Column, Table
from tdapp.store.plans import load_plan

_WHO = {"pair": "Two players", "club": "Club-mates", "household": "Members of a household", "team": "Team-mates"}
_HOW = {False: "If possible", True: "Always"}
_ABOUT = (
    "A rule marked “If possible” never forces a repeat, and is dropped for a last round paired on standings. "
    "In a round robin they must meet, so they meet early. "
    "Households, set on the Entries tab, are kept apart if possible unless you add another rule for them."
)


class ApartDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, tournament: int) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keep people apart")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._tournament = session, tournament
        self._rules = TableView("Rules")
        self._remove = button("Remove", self._on_remove)
        buttons = row(
            button("Add a rule…", self._on_add, primary=True), self._remove, STRETCH, button("Close", self.accept)
        )
        self.setLayout(
            column(label("Keep people apart", "heading"), label(_ABOUT, "quiet"), self._rules, buttons, margin=16)
        )
        self._rules.selection_moved.connect(self._on_select)
        self._show()
        self.resize(self.fontMetrics().averageCharWidth() * 80, self.fontMetrics().height() * 20)
        self.open()

    def _show(self) -> None:
        event = self._session.load(self._tournament)
        rules = separations(event, load_plan(self._session.db, event.grades[0].id))

        def who(rule: Separation) -> str:
            names = (event.names.get(player or 0, "someone not entered") for player in (rule.player, rule.other))
            return " and ".join(names) if rule.by == "pair" else _WHO[rule.by]

        rows = [(who(r), _HOW[r.never], f"Round {r.last_round}" if r.last_round else "The end") for r in rules]
        columns = [Column("Who"), Column("Kept apart"), Column("Up to")]
        self._rules.show_table(Table(columns, rows, keys=[rule.id for rule in rules]))
        self._on_select()

    def _on_select(self) -> None:
        self._remove.setEnabled(bool(self._rules.selected_key()))

    def _on_remove(self) -> None:
        if id := self._rules.selected_key():
            stop_keeping_apart(self._session.db, id)
            self._show()

    def _on_add(self) -> None:
        form, everyone = Form(self, "Add a rule", confirm="Add"), by_name(self._session.load(self._tournament))
        by = form.add("by", "Who", Choice("Who", [(text, by) for by, text in _WHO.items()]))
        pair = [
            form.add(field, name, Choice(name, everyone)) for field, name in [("player", "Player"), ("other", "And")]
        ]
        for each in pair:
            by.currentIndexChanged.connect(lambda _, each=each: each.setEnabled(by.value() == "pair"))
        never = form.add("never", "Kept apart", Choice("Kept apart", [(text, how) for how, text in _HOW.items()]))
        last = form.add("last_round", "Up to round", counter("Up to round", 0, 0, MOST_PLANNED))
        last.setSpecialValueText("The end")

        def add() -> None:
            player, other = (each.value() if by.value() == "pair" else None for each in pair)
            rule = Separation(self._tournament, by.value(), never.value(), last.value() or None, player, other)
            keep_apart(self._session.db, rule)
            self._show()

        form.ask(add)
