"""The parts of an import's preview in which the user settles something: names, damage and columns."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from tdapp.actions.importing.choices import Question, Who
from tdapp.errors import Refusal
from tdapp.formats.contents import Person, Problem
from tdapp.formats.headings import Columns, title_of
from tdapp.formats.lists import HISTORY_NEEDED, HISTORY_OPTIONAL, LIST_FIELDS
from tdapp.formats.results import NEEDED, OPTIONAL
from tdapp.formats.sheets import Sheet
from tdapp.gui.forms import Form
from tdapp.gui.tables import TableView
from tdapp.gui.widgets import Choice, TextField, Toolbar, button, column, label, literal
from tdapp.reports.model import Column, Table

Answers = Mapping[tuple[str, Person], Who]
_FIELDS = dict.fromkeys([*NEEDED, *LIST_FIELDS, *OPTIONAL, *HISTORY_NEEDED, *HISTORY_OPTIONAL, "given", "surname"])
_MOST_OPTIONS = 8
_ROW = Column("Row", "number")


class _Listing(QWidget):
    """A table, with the whole of the selected row's text under it and what can be done about it."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.view, self.detail, self.tools = TableView(name), label(), Toolbar()
        self.setLayout(layout := column(self.view, self.detail, self.tools))
        layout.setStretch(0, 1)
        layout.setContentsMargins(0, 8, 0, 0)
        self.setFocusProxy(self.view)
        self.view.selection_moved.connect(self.on_select)

    def fill(self, table: Table, first: int = 0) -> None:
        self.view.show_table(table)
        if self.view.selected_key() is None and table.rows:
            self.view.select_keys([first])
        self.on_select()

    def on_select(self) -> None:
        """Show what goes with the selected row."""


class NamesPanel(_Listing):
    def __init__(self, on_answers: Callable[[Answers], None]) -> None:
        super().__init__("Doubtful names")
        self._on_answers = on_answers
        self._questions: Sequence[Question] = ()
        self._answers: dict[tuple[str, Person], Who] = {}
        self._same = [button("Same", partial(self._on_same, n)) for n in range(_MOST_OPTIONS)]
        self._all_new = button("All the rest are new", self._on_all_new)
        for widget in [*self._same, button("A new player", lambda: self._answer(None)), self._all_new]:
            self.tools.addWidget(widget)

    def show_questions(self, questions: Sequence[Question]) -> None:
        self._questions = questions

        def answer(question: Question) -> str:
            who = self._answers.get(question.key)
            return "? Not answered" if self._is_open(question) else question.options.get(who, "A new player")

        columns = [Column("Name in the file"), Column("Could be"), Column("Your answer"), Column("File"), _ROW]
        rows = [
            (q.person.name, ", ".join(q.options.values()), answer(q), q.problem.source, q.problem.row or None)
            for q in questions
        ]
        self.fill(Table(columns, rows, keys=range(len(rows))), next(iter(self._open()), 0))
        self._all_new.setVisible(sum(not questions[n].namesakes for n in self._open()) > 1)

    def on_select(self) -> None:
        question = self._selected()
        options = list(question.options.values()) if question else []
        self.detail.setText(f"{question.problem.cause}. Who is this?" if question else "")
        for n, widget in enumerate(self._same):
            text = f"This is {options[n]}" if n < len(options) else "Unused"
            widget.setText(literal(text))
            widget.setAccessibleName(text)
            widget.setVisible(n < len(options))

    def _selected(self) -> Question | None:
        at = self.view.selected_key()
        return None if at is None or at >= len(self._questions) else self._questions[at]

    def _is_open(self, question: Question) -> bool:
        return question.key not in self._answers or self._answers[question.key] not in (None, *question.options)

    def _open(self) -> list[int]:
        return [n for n, question in enumerate(self._questions) if self._is_open(question)]

    def _on_same(self, n: int) -> None:
        if question := self._selected():
            self._answer(list(question.options)[n])

    def _answer(self, who: Who) -> None:
        if question := self._selected():
            self._give({question.key: who})

    def _on_all_new(self) -> None:
        self._give({self._questions[n].key: None for n in self._open() if not self._questions[n].namesakes})

    def _give(self, answers: Answers) -> None:
        self._answers |= answers
        self.show_questions(self._questions)
        if left := self._open():
            self.view.select_keys(left[:1])
        self._on_answers(dict(self._answers))


class DamagePanel(_Listing):
    def __init__(self, can_mend: Callable[[Problem], bool], mend: Callable[[Problem], None]) -> None:
        super().__init__("Damage")
        self._problems: Sequence[Problem] = ()
        self._can_mend, self._mend = can_mend, mend
        self._button = button("Mend this row…", self._on_mend)
        self.tools.addWidget(self._button)
        self.view.opened.connect(lambda: self._button.click())

    def show_problems(self, problems: Sequence[Problem]) -> None:
        self._problems = problems
        columns = [_ROW, Column("What is wrong"), Column("If it is not mended"), Column("File")]
        rows = [(each.row or None, each.cause, each.remedy, each.source) for each in problems]
        self.fill(Table(columns, rows, keys=range(len(rows))))

    def on_select(self) -> None:
        problem = self._selected()
        self.detail.setText(str(problem or ""))
        self._button.setEnabled(problem is not None and self._can_mend(problem))

    def _selected(self) -> Problem | None:
        at = self.view.selected_key()
        return None if at is None or at >= len(self._problems) else self._problems[at]

    def _on_mend(self) -> None:
        if problem := self._selected():
            self._mend(problem)


def ask_row(
    parent: QWidget, problem: Problem, headings: list[str], cells: list[str], done: Callable[[list[str]], None]
) -> None:
    form = Form(parent, "Mend a row", f"{problem} The file itself is not changed.", "Use this")
    cells = cells + [""] * (len(headings) - len(cells))
    fields = {
        n: form.add(str(n), literal(heading), TextField(heading, cells[n]))
        for n, heading in enumerate(headings)
        if heading.strip()
    }

    def submit() -> None:
        done([fields[n].text() if n in fields else cell for n, cell in enumerate(cells)])

    form.ask(submit, letters_wide=66 if len(fields) > 1 else 140)


def ask_columns(parent: QWidget, sheet: Sheet, done: Callable[[Columns], None]) -> None:
    form = Form(parent, "Choose the columns", f"Say what each column of {sheet.source} holds.", "Use these")
    sample = next((row for row in sheet.top[sheet.heading_row :] if any(row)), [])
    known = {n: field for field, n in sheet.columns.items()}
    options = [("(not used)", None), *((title_of(field), field) for field in _FIELDS)]
    boxes = {}
    for n in range(min(max(len(sheet.headings), len(sample)), 40)):
        heading, example = ("".join(cells[n : n + 1]).strip()[:40] for cells in (sheet.headings, sample))
        if heading or example:
            heading = heading or f"Column {n + 1}"
            caption = literal(f"{heading} ({example})" if example else heading)
            boxes[n] = form.add(str(n), caption, Choice(heading, options))
            boxes[n].choose(known.get(n))

    def submit() -> None:
        columns: Columns = {}
        for n, box in boxes.items():
            if box.value() and columns.setdefault(box.value(), n) != n:
                raise Refusal(f"Only one column can be {title_of(box.value())}.", str(n))
        done(columns)

    form.ask(submit)
