"""Make a grade's draw."""

from itertools import count

from tdapp.domain.tournaments import Game, Grade
from tdapp.errors import Refusal
from tdapp.pairing.round_robin import round_robin
from tdapp.store.database import Database
from tdapp.store.events import load_event


def draw_round_robin(db: Database, grade_id: int, rounds: int | None = None) -> None:
    """Publish every round at once; by default, as many as the tournament has games."""
    with db.change("draw") as change:
        grade = db.get(Grade, grade_id)
        event = load_event(db, grade.tournament)
        if event.games_in(grade_id):
            raise Refusal(f"Grade {grade.name} already has a draw.")
        seeds = [entry.player for entry in event.field(grade_id)]
        games = []
        for round, pairs in enumerate(round_robin(seeds, rounds or event.tournament.rounds), 1):
            tables = count(grade.first_table)
            for starter, other in pairs:
                game = Game(grade.tournament, grade_id, round, None, starter, other)
                games.append(game._replace(table=next(tables), started=1) if other else game._replace(kind="bye"))
        db.insert_all(games)
        change.label = f"draw of grade {grade.name}"
