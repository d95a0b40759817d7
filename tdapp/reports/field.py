"""The entries, and the grades that they are cut into."""

from tdapp.domain.careers import shown
from tdapp.domain.events import Event
from tdapp.domain.names import counted
from tdapp.domain.tournaments import Entry
from tdapp.reports.model import Cell, Column, Report, Table
from tdapp.reports.rating_changes import status_cell
from tdapp.reports.sheets import GRADE, NAME, WHOLE, Part, grade_title, sheet

_SEED = Column("Seed", "number")
_ABOUT = (NAME, Column("Club"), Column("Rating", "number"), Column("Status"), Column("Notes"))


def _about(event: Event, entry: Entry) -> list[Cell]:
    player, rating = entry.player, event.before[entry.player].rating
    notes = [
        entry.withdrawn_from and f"withdrawn from round {entry.withdrawn_from}",
        rating is None and entry.estimate is not None and f"estimate {entry.estimate:.0f}",
        entry.team and f"team {entry.team}",
        entry.prize_class and f"class {entry.prize_class}",
        entry.household and f"household {entry.household}",
        entry.fixed_table and f"stays at table {entry.fixed_table}",
        entry.tie_break and "tie-break ruling",
    ]
    text = ", ".join(note for note in notes if isinstance(note, str) and note)
    return [event.names[player], event.players[player].club, shown(rating), status_cell(event, player), text]


def entries_report(event: Event, part: Part = WHOLE, by_grade: bool = False) -> Report:
    """In seed order, or grade by grade and without the ticks. The keys are entries."""
    grades: dict[int | None, str] = {grade.id: grade.name for grade in event.grades}
    entries = [(seed, entry) for seed, entry in enumerate(event.seeded, 1) if part.grade in (None, entry.grade)]
    if by_grade:
        entries.sort(key=lambda each: event.grade(each[1].grade).position if each[1].grade else -1)
    rows = [[seed, "✓" * entry.arrived, grades.get(entry.grade), *_about(event, entry)] for seed, entry in entries]
    columns = [_SEED, Column("Here", only="csv" if by_grade else ""), Column("Grade"), *_ABOUT]
    return sheet(event, "Entries", [Table(columns, rows, keys=[entry.id for _, entry in entries])])


def grades_report(event: Event, part: Part = WHOLE) -> Report:
    tables = []
    for grade in part.grades(event):
        field = event.field(grade.id)
        rows = [[grade.name, seed, *_about(event, entry)] for seed, entry in enumerate(field, 1)]
        heading = f"{grade_title(grade)}: {counted(len(field), 'player')}, from table {grade.first_table}"
        tables.append(Table([GRADE, _SEED, *_ABOUT], rows, heading, keys=[entry.id for entry in field]))
    return sheet(event, "Grades", tables)
