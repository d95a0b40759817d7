"""What every sheet about one tournament has in common."""

from collections.abc import Sequence
from typing import NamedTuple

from tdapp.domain.events import Event
from tdapp.domain.names import counted
from tdapp.domain.standings import Standing
from tdapp.domain.tournaments import Grade
from tdapp.reports.model import Cell, Column, Report, Section, Shown, Table, long_date

GRADE = Column("Grade", only="csv")  # people see it as the table's heading
PLACE = Column("Place", "number")
NAME = Column("Name")


class Part(NamedTuple):
    """The part of a tournament that a sheet is about. None is all of it, or the latest round."""

    grade: int | None = None
    round: int | None = None
    player: int | None = None

    def grades(self, event: Event) -> list[Grade]:
        return [grade for grade in event.grades if self.grade in (None, grade.id)]


WHOLE = Part()


def sheet(
    event: Event, title: str, sections: Sequence[Section], notes: Sequence[str] = (), data: Table | None = None
) -> Report:
    return Report(title, f"{event.tournament.name}, {long_date(event.tournament.date)}", sections, notes, data)


def grade_title(grade: Grade) -> str:
    """'Grade A', but 'Open' or 'Masters' as they are."""
    return f"Grade {grade.name}" if len(grade.name) <= 2 else grade.name


def place_cell(standing: Standing) -> Cell:
    return Shown(standing.place, f"{standing.place}=") if standing.shared else standing.place


def progress_note(event: Event, grade: Grade, after_round: int | None = None) -> str:
    """'after round 5, 2 results outstanding'."""
    last = max(event.rounds_begun(grade.id), default=0)
    last = last if after_round is None else min(last, after_round)
    out = sum(game.round <= last for game in event.outstanding(grade.id))
    if not last:
        return "before round 1"
    return f"after round {last}" + (f", {counted(out, 'result')} outstanding" if out else "")
