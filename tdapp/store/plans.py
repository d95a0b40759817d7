"""Read a grade's plan and its draft."""

import zlib

from tdapp.domain.plans import DrawSettings, Pairing, Phase, Plan, Separation
from tdapp.domain.tournaments import Grade, Tournament
from tdapp.store.rows import Rows


def load_plan(db: Rows, grade_id: int) -> Plan:
    """A grade that has been given no plan plays a round robin for the tournament's number of games."""
    grade = db.get(Grade, grade_id)
    tournament = db.get(Tournament, grade.tournament)
    seed = zlib.crc32(f"{tournament.name} {tournament.date} {grade.name}".encode()) % 1_000_000
    return Plan(
        tournament.rounds,
        tuple(db.select(Phase, grade=grade_id)) or (Phase(grade_id),),
        next(iter(db.select(DrawSettings, grade=grade_id)), DrawSettings(grade_id, seed)),
        tuple(db.select(Separation, tournament=grade.tournament)),
    )


def load_draft(db: Rows, grade: int) -> list[Pairing]:
    """The lines that are not yet published."""
    return db.select(Pairing, grade=grade, game=None)


def load_reasons(db: Rows, grades: list[int], round: int | None = None) -> dict[int, Pairing]:
    """The line behind each published game, by the game's id."""
    lines = db.select(Pairing, grade=grades, round=round) if round else db.select(Pairing, grade=grades)
    return {line.game: line for line in lines if line.game}
