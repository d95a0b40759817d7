"""The Grades tab: the planner, and moving players between grades."""

from functools import partial

from tdapp.actions.grades import NeedsRegrading, change_grade, cut_grades, move_to_grade
from tdapp.domain.names import counted, listed
from tdapp.errors import Refusal
from tdapp.gui.forms import Form
from tdapp.gui.pages import TournamentTab
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.widgets import (
    Choice,
    Handler,
    Notice,
    NumberField,
    TextField,
    Toolbar,
    button,
    column,
    counter,
    label,
    labelled,
    panel,
    row,
    whole_numbers,
)
from tdapp.pairing.grading import Split, splits
from tdapp.reports.field import entries_report, grades_report
from tdapp.reports.model import Column, Report, Table
from tdapp.reports.sheets import grade_title


def _fit(split: Split) -> str:
    if not split.part_cycles:
        return "whole"
    return "no: try Swiss" if len(split.sizes) == 1 else f"{split.part_cycles} not whole"


class GradesTab(TournamentTab):
    def __init__(self, session: Session, tournament: int) -> None:
        super().__init__(session, tournament)
        self.notice = Notice()
        self._splits: list[Split] = []
        self._question = label(role="heading")
        self.plans = TableView("Ways to cut the field")
        self.plans.selection_moved.connect(self._on_plan)
        self.plans.opened.connect(self._on_cut)
        self._sizes = TextField("Grade sizes", hint="8 8 6")
        self._sizes.returnPressed.connect(self._on_cut)
        cut = Toolbar(labelled("Sizes", self._sizes), button("Cut into grades", self._on_cut, primary=True))
        self._planner = panel(column(self._question, cut, self.plans))
        self.table = TableView("Players by grade")
        self._target = Choice("Move to")
        tools = Toolbar(
            self._target, button("Move player there", self._on_move), button("Grade settings…", self._on_settings)
        )
        self._tools = panel(column(tools))
        body = row(self._planner, column(self._tools, self.table))
        body.setStretch(0, 2)
        body.setStretch(1, 3)
        self.setLayout(column(self.notice, body))
        self.setFocusProxy(self.plans)

    def refresh(self) -> None:
        event = self.current
        players, games = len(event.entries), event.tournament.rounds
        self._planner.setVisible(not event.play_has_begun())
        self._tools.setEnabled(bool(event.grades))
        self._question.setText(f"{counted(players, 'player')}, {counted(games, 'game')} each")
        if (found := splits(players, games)) != self._splits:
            self._splits = found
            rows = [(" + ".join(map(str, split.sizes)), _fit(split), split.byes) for split in found]
            columns = [Column("Grade sizes"), Column("Round robins"), Column("Byes", "number")]
            self.plans.show_table(Table(columns, rows, keys=range(len(found))))
            self.plans.select_keys([0])
            self._on_plan()
        self._target.offer((grade_title(grade), grade.id) for grade in event.grades)
        self.table.show_table(entries_report(event, by_grade=True).tables[0])
        sizes = listed([f"{grade.name} has {len(event.field(grade.id))}" for grade in event.grades], most=10)
        if players < 2:
            self.notice.say("Enter the players first.", offers=self.offer("Entries"))
        elif not event.grades:
            self.notice.say("Choose a way to cut the field, or type your own sizes. The best is at the top.")
        elif waiting := [event.names[entry.player] for entry in event.field(None)]:
            advice = (
                "Use Late entry, on the Entries tab." if event.play_has_begun() else "Move them to one, or cut again."
            )
            self.notice.say(f"Not yet in a grade: {listed(waiting)}. {advice}", "query")
        elif event.play_has_begun():
            self.notice.say(f"{sizes}. Play has begun, so changes to the field are on the Entries tab.")
        elif event.games:
            self.notice.say(f"{sizes}. Cutting again, or moving someone, takes back the draw.")
        else:
            self.notice.say(f"{sizes}. A newcomer can be moved to any grade.", offers=self.offer("Draw"))

    def report(self) -> Report:
        return grades_report(self.current) if self.current.grades else entries_report(self.current)

    def _on_plan(self) -> None:
        if (key := self.plans.selected_key()) is not None and key < len(self._splits):
            self._sizes.setText(" ".join(map(str, self._splits[key].sizes)))

    def _on_cut(self) -> None:
        self._change(lambda: cut_grades(self.session.db, self.tournament, whole_numbers(self._sizes.text(), "sizes")))

    def _on_move(self) -> None:
        self._move(self.table.selected_key(), self._target.value())

    def _move(self, entry: int | None, grade: int, regrade: bool = False) -> None:
        def move() -> None:
            if entry is None:
                raise Refusal("Choose a player in the list first.")
            try:
                move_to_grade(self.session.db, entry, grade, regrade)
            except NeedsRegrading as reason:
                self.notice.say(str(reason), "query", {"Regrade": partial(self._move, entry, grade, True)})

        self._change(move)

    def _change(self, action: Handler) -> None:
        drawn = len(self.current.games)
        if self.notice.attempt(action) and len(self.current.games) < drawn:
            self.notice.say("The old draw no longer fits. Make a new one, and reprint it.", "query", self.offer("Draw"))

    def _on_settings(self) -> None:
        grade = self.current.grade(self._target.value())
        form = Form(self, grade_title(grade))
        name = form.add("name", "Name", TextField("Name", grade.name))
        table = form.add("first_table", "First table", counter("First table", grade.first_table, 1, 9999))
        hint = "Newcomers with too few rated opponents are rated as if each opponent stood here."
        level = NumberField("Entry level", "entry_level", grade.entry_level, "automatic")
        form.add("entry_level", "Entry level", level, hint)
        form.ask(lambda: change_grade(self.session.db, grade.id, name.text(), table.value(), level.number()))
