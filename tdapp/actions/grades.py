"""Cut the field into grades, and move players between them."""

from collections.abc import Sequence
from itertools import accumulate, islice

from tdapp.domain.careers import check_rating, shown
from tdapp.domain.events import Event
from tdapp.domain.names import plain, required
from tdapp.domain.tournaments import LARGEST_GRADE, Entry, Game, Grade
from tdapp.errors import Refusal
from tdapp.pairing.grading import grade_name, out_of_order
from tdapp.rating.events import status_before
from tdapp.store.database import Database
from tdapp.store.events import load_event


class NeedsRegrading(Refusal):
    """A move that the rules allow only if the player agrees to be rated as new."""


def cut_grades(db: Database, tournament: int, sizes: Sequence[int]) -> list[Grade]:
    """Fill grades of these sizes in list order. Any draw is withdrawn, so no game may have been played."""
    with db.change("cut into grades"):
        event = load_event(db, tournament)
        if event.play_has_begun():
            raise Refusal("Games have been played, so the grades cannot be cut again.", "sizes")
        if sum(sizes) != len(event.entries):
            raise Refusal(f"Those grades hold {sum(sizes)} players, but {len(event.entries)} have entered.", "sizes")
        if not sizes or not 2 <= min(sizes) <= max(sizes) <= LARGEST_GRADE:
            raise Refusal(f"A grade has from 2 to {LARGEST_GRADE:,} players.", "sizes")
        db.delete(*event.games)
        grades, field = [], iter(event.seeded)
        for position, (size, table) in enumerate(zip(sizes, _first_tables(sizes), strict=False)):
            if position < len(event.grades):
                db.update(grade := event.grades[position]._replace(first_table=table, position=position))
            else:
                grade = db.insert(Grade(tournament, grade_name(position), position, table))
            db.update(*(entry._replace(grade=grade.id, regraded=False) for entry in islice(field, size)))
            grades.append(grade)
        db.delete(*event.grades[len(sizes) :])
        return grades


def move_to_grade(db: Database, entry_id: int, grade_id: int, regrade: bool = False) -> None:
    """Before play. The draws of both grades are withdrawn, since they no longer fit."""
    with db.change("move player") as change:
        entry = db.get(Entry, entry_id)
        event = load_event(db, entry.tournament)
        name, grade = event.names[entry.player], event.grade(grade_id)
        if entry.grade == grade_id:
            return
        drawn = [game for game in event.games if game.grade in (entry.grade, grade_id)]
        if any(game.kind == "played" for game in drawn):
            raise Refusal(f"Play has begun, so {name} cannot be moved. Use a late entry or a withdrawal instead.")
        regraded = check_grading(event, entry.player, grade, regrade)
        db.delete(*drawn)
        db.update(entry._replace(grade=grade_id, regraded=regraded))
        if not db.count(Game, tournament=entry.tournament) and _tables_are_usual(event):
            sizes = [db.count(Entry, grade=each.id) for each in event.grades]
            db.update(*(g._replace(first_table=t) for g, t in zip(event.grades, _first_tables(sizes), strict=False)))
        change.label = f"{'regrade' if regraded else 'move'} {name} to grade {grade.name}"


def check_grading(event: Event, player: int, grade: Grade, regrade: bool = False) -> bool:
    """Refuse a grade that is out of list order, unless the player is regraded. Gives whether they are."""
    tournament, rules, status = event.tournament, event.rules, status_before(event, player)
    if not (tournament.rated and tournament.fixed_grades) or status == "new":
        return False
    position: dict[int | None, int] = {each.id: each.position for each in event.grades}
    bound = [e for e in event.seeded if e.grade and not e.regraded and status_before(event, e.player) != "new"]
    positions = {entry.player: position[entry.grade] for entry in bound} | {player: grade.position}
    other = out_of_order([entry.player for entry in event.seeded if entry.player in positions], positions, player)
    if other is None:
        return False
    if regrade and rules.regrading and status:
        return True

    def rated(who: int) -> str:
        return f"{event.names[who]} ({shown(event.before[who].rating)})"

    side = "above" if grade.position < positions[other] else "below"
    reason = f"Rated players are graded in rating order, so {rated(player)} cannot play {side} {rated(other)}."
    if rules.regrading and status:
        raise NeedsRegrading(f"{reason} With status {status}, they may agree to be regraded, and so rated as new.")
    raise Refusal(reason + " Only a provisional or historic player can be regraded." * rules.regrading)


def change_grade(db: Database, id: int, name: str, first_table: int, entry_level: float | None) -> None:
    name = required(name, "grade")
    check_rating(entry_level, "entry_level")
    if first_table < 1:
        raise Refusal("Tables are numbered from 1.", "first_table")
    with db.change(f"change grade {name}"):
        grade = db.get(Grade, id)
        if any(plain(g.name) == plain(name) and g.id != id for g in db.select(Grade, tournament=grade.tournament)):
            raise Refusal(f"There is already a grade {name}.", "name")
        db.update(grade._replace(name=name, first_table=first_table, entry_level=entry_level))


def _first_tables(sizes: Sequence[int]) -> list[int]:
    # An odd grade keeps a table for the late entry who would make it even.
    return list(accumulate(((size + 1) // 2 for size in sizes), initial=1))


def _tables_are_usual(event: Event) -> bool:
    """Whether the director has left the tables as the cut gave them."""
    usual = _first_tables([len(event.field(grade.id)) for grade in event.grades])
    return [grade.first_table for grade in event.grades] == usual[:-1]


def grade_by_rating(event: Event, player: int) -> int:
    """The grade of whoever is seeded next below them, or else the lowest."""
    below = event.seeded[event.seeded.index(event.entry_of[player]) + 1 :]
    rated = (entry for entry in below if event.before[entry.player].rating is not None)
    return next((entry.grade for entry in rated if entry.grade), event.grades[-1].id)
