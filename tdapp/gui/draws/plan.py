"""The forms for a grade's plan, and for one phase of it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QSpinBox, QWidget

from tdapp.actions.draws import Drawing
from tdapp.actions.plans import set_plan
from tdapp.domain.names import counted
from tdapp.domain.plans import METHODS, MOST_PLANNED, DrawSettings, Phase, check_phase
from tdapp.domain.tournaments import LARGEST_GRADE
from tdapp.errors import Refusal
from tdapp.gui.draws.forms import FoldingForm, GradeForm
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.widgets import STRETCH, Choice, TextField, button, counter, label, panel, row, tick_box, whole_numbers
from tdapp.pairing.gibson import threshold
from tdapp.pairing.ready_plans import ready_plans
from tdapp.pairing.round_robin import cycle_length
from tdapp.pairing.scheduled import uneven_schedule
from tdapp.reports.model import Column, Table

_STARTS = [("By a coin toss", "toss"), ("As in the usual table", "table"), ("The usual table, reversed", "reversed")]


def _typed(numbers: Sequence[int]) -> str:
    return " ".join(map(str, numbers))


def _ready(now: Drawing) -> dict[str, tuple[Phase, ...]]:
    return ready_plans(sum(entry.plays_in(1) for entry in now.event.field(now.grade)), now.plan.games)


class PlanForm(GradeForm):
    def __init__(self, parent: QWidget, session: Session, drawings: Sequence[Drawing]) -> None:
        super().__init__(
            parent, drawings, "Plan the draw", "Rounds that are already published stay as they are.", "Save"
        )
        self._session, self._drawings = session, drawings
        self._phases: list[Phase] = []
        alike = len({tuple(phase.method for phase in now.plan.phases) for now in drawings}) == 1
        self._every = tick_box("Use this plan for every grade", alike and all(now.round == 1 for now in drawings))
        if len(drawings) > 1:
            self.add("every", " ", self._every)
        self._ready = self.add("ready", "Plan", Choice("Ready-made plan", on_change=self._on_ready))
        self._table = self.add("phases", " ", TableView("Phases"))
        self._table.setSortingEnabled(False)
        self._table.setFixedHeight(4 * (self.fontMetrics().height() + 10) + 8)
        self._table.opened.connect(self._on_change)
        steps = {
            "Add a phase…": self._on_add,
            "Change the phase…": self._on_change,
            "Remove the phase": self._on_remove,
        }
        self.add("buttons", " ", panel(row(*(button(text, step) for text, step in steps.items()), STRETCH)))
        self._warning = self.add("warning", " ", label(role="problem"))
        self._starts = self.add("starts", "Round-robin starts", Choice("Round-robin starts", _STARTS))
        self._swings = self.add("swings", "Gibson threshold", TextField("Gibson threshold", hint="no Gibsonization"))
        self._words = self.add("words", " ", label(role="quiet"))
        self._swings.textChanged.connect(self._on_swings)
        self._prizes = self.add("prizes", "Places with a prize", counter("Places with a prize", 3, 1, LARGEST_GRADE))
        self._missing = self.add("missing_tables", "Tables not to use", TextField("Tables not to use", hint="none"))
        self._seed = self.add("seed", "Seed for lots", counter("Seed for lots", 0, 0, 999_999))
        self.follow_grade(self._load)
        self.ask(self._save, letters_wide=96)

    def _load(self) -> None:
        settings = self.now.plan.settings
        self._starts.choose(settings.starts)
        self._swings.setText(_typed(settings.swings))
        self._prizes.setValue(settings.prizes)
        self._missing.setText(_typed(settings.missing_tables))
        self._seed.setValue(settings.seed)
        self._on_swings()
        self._show([phase._replace(grade=0, id=0) for phase in self.now.plan.phases], 0)

    def _show(self, phases: Sequence[Phase], selected: int, name: str | None = None) -> None:
        self._phases, now, ready = list(phases), self.now, _ready(self.now)
        self._ready.offer([*((each, each) for each in ready), ("Your own", "")])
        self._ready.choose(name or next((each for each in ready if list(ready[each]) == self._phases), ""))
        numbered = replace(now.plan, phases=tuple(phase._replace(id=n) for n, phase in enumerate(phases)))
        spans = {span.phase.id: span for span in numbered.spans()}
        rows = [
            (spans[n].when(), spans[n].describe()) if n in spans else ("None left", METHODS[p.method].title)
            for n, p in enumerate(phases)
        ]
        self._table.show_table(Table([Column("Rounds"), Column("Method")], rows, keys=range(len(rows))))
        self._table.select_keys([selected])
        warning = " ".join(uneven_schedule(now.event, now.grade, span) for span in spans.values()).strip()
        self._warning.setText(warning and f"⚠ {warning}")
        self.show_field("warning", bool(warning))

    def _on_ready(self) -> None:
        if name := self._ready.value():
            self._show(_ready(self.now)[name], 0, name)

    def _on_swings(self) -> None:
        try:
            swings = tuple(whole_numbers(self._swings.text(), "swings"))
        except Refusal:
            return
        words = "The most that a gap in spread can close in 1, 2, 3… rounds. "
        self._words.setText(words + (f"So {threshold(swings, 1)}." if swings else "Left blank, nobody is Gibsonized."))

    def _on_add(self) -> None:
        at = (self._table.selected_key() or 0) + 1
        new = Phase(method="koth", rounds=1)
        _ask_phase(self, self.now, new, lambda phase: self._show([*self._phases[:at], phase, *self._phases[at:]], at))

    def _on_change(self) -> None:
        at, phases = self._table.selected_key() or 0, self._phases
        _ask_phase(self, self.now, phases[at], lambda phase: self._show([*phases[:at], phase, *phases[at + 1 :]], at))

    def _on_remove(self) -> None:
        at = self._table.selected_key() or 0
        if len(self._phases) == 1:
            self.refuse(Refusal("A plan needs at least one phase. Change this one instead.", "phases"))
        else:
            self._show([*self._phases[:at], *self._phases[at + 1 :]], max(0, at - 1))

    def _save(self) -> None:
        swings = tuple(whole_numbers(self._swings.text(), "swings"))
        missing = tuple(whole_numbers(self._missing.text(), "missing_tables"))
        settings = DrawSettings(0, self._seed.value(), self._starts.value(), swings, self._prizes.value(), missing)
        db = self._session.db
        with db.change("plan"):
            set_plan(db, self.now.grade, self._phases, settings)
            for now in self._drawings if self._every.isChecked() else ():
                if now.grade != self.now.grade:  # a ready-made plan is cut to each grade's size
                    phases = _ready(now).get(self._ready.value(), self._phases)
                    set_plan(db, now.grade, phases, settings._replace(seed=now.plan.settings.seed))


def _ask_phase(parent: QWidget, now: Drawing, phase: Phase, done: Callable[[Phase], object]) -> None:
    form = FoldingForm(parent, "Phase", confirm="Use this phase")
    method = form.add("method", "Method", Choice("Method", [(each.title, name) for name, each in METHODS.items()]))
    method.choose(phase.method)
    about = form.add("about", " ", label(role="quiet"))
    readers: dict[str, Callable[[], Any]] = {}

    def number(field: str, caption: str, least: int, zero: str = "") -> QSpinBox:
        box = form.add(field, caption, counter(caption, getattr(phase, field), least, MOST_PLANNED))
        box.setSpecialValueText(zero)
        readers[field] = box.value
        return box

    number("rounds", "Rounds", 0, "All that remain")
    number("meetings", "Most meetings", 0, "No limit")
    number("factor", "Factor", 0, "The rounds left")
    number("group_size", "Players in a group", 2).setSingleStep(2)
    number("movers", "Move up and down", 1)
    number("finalists", "Players who qualify", 2)
    best_of = form.add(
        "best_of", "Best of", TextField("Best of", _typed(phase.best_of), "3, or 3 5 for a longer final")
    )
    readers["best_of"] = lambda: tuple(whole_numbers(best_of.text(), "best_of"))
    for field, text in [
        ("back_to_back", "Each pair plays its games back to back"),
        ("lagged", "Lagged: pair while the round before is in play"),
        ("reset", "Reset: earlier meetings no longer count"),
        ("snake", "Deal the groups in seed order, not by lot"),
        ("play_on", "Play for third place, and the rest play Swiss"),
    ]:
        readers[field] = form.add(field, " ", tick_box(text, getattr(phase, field))).isChecked

    def wanted() -> list[str]:
        return [*METHODS[method.value()].options, *["rounds"] * (method.value() != "knock-out")]

    def show() -> None:
        cycle = f" Once through takes {counted(cycle_length(len(now.event.field(now.grade))), 'round')}."
        about.setText(METHODS[method.value()].about + cycle * (method.value() == "round-robin"))
        for field in readers:
            form.show_field(field, field in wanted())

    def use() -> None:
        check_phase(new := Phase(method=method.value())._replace(**{field: readers[field]() for field in wanted()}))
        done(new)

    method.currentIndexChanged.connect(lambda: show())
    show()
    form.ask(use, letters_wide=76)
    form.resize(form.width(), max(form.height(), min(22 * form.fontMetrics().height(), parent.height())))
