"""Queries about players and clubs."""

from tdapp.domain.tournaments import Game
from tdapp.store.rows import Rows

# One step of the index for each club, however many players there are.
_CLUBS = """WITH RECURSIVE known(name) AS (
                VALUES ('') UNION ALL SELECT (SELECT min(club) FROM player WHERE club > known.name) FROM known
                WHERE name IS NOT NULL)
            SELECT name FROM known WHERE name > '' UNION SELECT name FROM club"""


def club_names(db: Rows) -> set[str]:
    return {name for (name,) in db.execute(_CLUBS)}


def move_club(db: Rows, old: str, new: str) -> None:
    """Lists that were published keep the name that they went out with."""
    for table in {"player", "tournament", "season"}.intersection(db.sql.table_names()):
        db.execute(f"UPDATE {table} SET club = ? WHERE club = ?", [new, old])


def games_of(db: Rows, player: int) -> list[Game]:
    """Those with a result."""
    return db.query(Game, "WHERE (player = ?1 OR opponent = ?1) AND kind IS NOT NULL", [player])


def appearances(db: Rows, players: set[int]) -> dict[int, set[tuple[str, int]]]:
    """The tournaments in which each has games on the draw, or has published games. Nobody is in one twice."""
    found: dict[int, set[tuple[str, int]]] = {}
    statement = """
        SELECT 'games', tournament FROM game WHERE player = ?1
        UNION SELECT 'games', tournament FROM game WHERE opponent = ?1
        UNION SELECT 'published', tournament FROM published_result WHERE player = ?1 AND games"""
    for player in players:
        found[player] = set(db.execute(statement, [player]))
    return found
