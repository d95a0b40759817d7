"""What the user says about an import, and what they are told in return."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tdapp.domain.careers import shown, shown_change
from tdapp.domain.names import counted, listed
from tdapp.errors import Refusal
from tdapp.formats.contents import Person, Problem
from tdapp.formats.headings import Columns
from tdapp.formats.sources import Reading, SheetKind
from tdapp.reports.model import Column, Report, Table

Who = int | Person | None
"""A player's id; someone whom this import adds, as the file that adds them has them; or None for a new player."""


@dataclass(frozen=True)
class Choices:
    name: str = ""  # for a lone tournament, or for those that have none
    date: dt.date | None = None  # likewise, and for lists
    list_date: dt.date | None = None  # what an undated list falls back on, instead of today
    day_first: bool | None = None
    accept_new: bool = False
    skip_damaged: bool = False
    replace: bool = False
    replace_published: bool = False
    remove_missing: bool = False  # take off the lists whoever a list leaves out
    regraded: Sequence[str] = ()
    answers: Mapping[tuple[str, Person], Who] = field(default_factory=dict)  # by source and name
    columns: Mapping[str, Columns] = field(default_factory=dict)
    mends: Mapping[str, Mapping[int, list[str]]] = field(default_factory=dict)

    def reading(self, kind: SheetKind | None = None) -> Reading:
        return Reading(self.day_first, self.date is not None, self.columns, self.mends, kind)


class Question(NamedTuple):
    """Who a name in a file stands for."""

    problem: Problem
    person: Person
    options: Mapping[Who, str]  # the known players that it might be
    open: bool
    namesakes: bool = False  # it is one of several who bear this very name, so "new" is no safe answer

    @property
    def key(self) -> tuple[str, Person]:
        return self.problem.source, self.person


class Item(NamedTuple):
    """One list or tournament, and what became of it."""

    source: str
    what: str
    date: dt.date
    players: int
    games: int | None
    result: str


class Difference(NamedTuple):
    """A player whose figures on a list are not the ledger's."""

    date: dt.date
    name: str
    was: float | None
    now: float
    other: str  # what else differs


@dataclass
class Outcome:
    items: list[Item] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    damage: list[Problem] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)  # what is already there, and would be replaced
    notes: list[str] = field(default_factory=list)
    oddities: list[Problem] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)
    new_players: dict[int, Problem] = field(default_factory=dict)  # each with their name as the cause
    players: dict[Person, int] = field(default_factory=dict)  # of the lists
    tournaments: list[int] = field(default_factory=list)
    entrants: Table | None = None  # in place of items, for a list of entries
    covered: int = 0  # tournaments whose games the ledger has as published results
    missing: int = 0  # players on the lists whom the newest list leaves out
    assumed_date: dt.date | None = None  # for what has no date of its own
    changed: bool = False

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions if question.open]

    def unsettled(self, choices: Choices) -> "Unsettled | None":
        """What the choices leave undecided, if anything."""
        damage, conflicts = ([] if choices.skip_damaged else self.damage), ([] if choices.replace else self.conflicts)
        return Unsettled(damage, self.open_questions, conflicts) if damage or self.open_questions or conflicts else None

    def report(self) -> Report:
        columns = [
            *(Column("File"), Column("Holds"), Column("Date", "date")),
            *(Column("Players", "number"), Column("Games", "number"), Column("Result")),
        ]
        tables = [self.entrants or Table(columns, self.items)]
        if self.differences:
            columns = [
                *(Column("List", "date"), Column("Name"), Column("Ledger", "number"), Column("Listed", "number")),
                *(Column("Change", "signed"), Column("Also differs in")),
            ]
            rows = [(*d[:2], shown(d.was), shown(d.now), shown_change(d.was, d.now), d.other) for d in self.differences]
            tables.append(Table(columns, rows, "Figures that differ from the ledger's"))
        names = [problem.cause for problem in self.new_players.values()]
        notes = [f"{counted(len(names), 'new player')}: {listed(names, most=12)}."] if names else []
        return Report("Import", sections=tables, notes=notes)


class Unsettled(Refusal):
    """An import that stopped for damage, doubtful names or what it would replace. The message lists them all."""

    def __init__(self, damage: Sequence[Problem], questions: Sequence[Question], conflicts: Sequence[str]) -> None:
        super().__init__("\n".join([*map(str, damage), *(str(each.problem) for each in questions), *conflicts]))
        self.damage, self.questions, self.conflicts = damage, questions, conflicts
