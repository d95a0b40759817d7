"""Queries about players and clubs."""

import json
from collections.abc import Iterator
from operator import itemgetter

from tdapp.domain.names import plain
from tdapp.domain.players import Player
from tdapp.domain.tournaments import Game
from tdapp.store.rows import Rows

# One step of the index for each club, however many players there are.
_CLUBS = """WITH RECURSIVE known(name) AS (
                VALUES ('') UNION ALL SELECT (SELECT min(club) FROM player WHERE club > known.name) FROM known
                WHERE name IS NOT NULL)
            SELECT name FROM known WHERE name > '' UNION SELECT name FROM club"""


class Directory:
    """Everyone's names and aliases, ready to be searched as someone types. It does not follow later changes."""

    def __init__(self, db: Rows) -> None:
        self._db = db
        own, aliases = _spellings(db, "player", "id"), _spellings(db, "alias", "player")
        self.everyone = [player for _, player in own]  # by name
        self._names = sorted(own + aliases) if aliases else own

    def ids(self, text: str) -> list[int]:
        """Those with all the words typed: first where each begins a word of the name, then anywhere in it."""
        words = plain(text).replace(",", " ").replace("-", " ").split()
        found = self._names if words else []
        for word in words:
            found = [each for each in found if word in each[0]]
        beginning, whole = found, " " + " ".join(words)
        for word in (f" {word}" for word in words):
            beginning = [each for each in beginning if word in each[0]]
        exact = [each for each in beginning if each[0] == whole]
        return list(dict.fromkeys(map(itemgetter(1), exact + beginning + found)))

    def search(self, text: str, most: int | None = None) -> list[Player]:
        ids = self.ids(text)[:most]
        players = {player.id: player for player in self._db.select(Player, id=ids)}
        return [players[id] for id in ids if id in players]


def _spellings(db: Rows, table: str, player: str) -> list[tuple[str, int]]:
    """Sorted. SQLite's lower() does for names in ASCII, which are most, and its index has them in order already."""
    statement = f"""SELECT json_group_array(' ' || replace(lower(name), '-', ' ')), json_group_array({player})
                    FROM (SELECT name, {player} FROM {table} ORDER BY name COLLATE NOCASE)"""
    names, ids = map(json.loads, db.execute(statement).fetchone())
    names = [name if name.isascii() and "`" not in name else plain(name).replace("-", " ") for name in names]
    return sorted(zip(names, ids, strict=True))


def club_names(db: Rows) -> set[str]:
    return {name for (name,) in db.execute(_CLUBS)}


def move_club(db: Rows, old: str, new: str) -> None:
    """Lists that were published keep the name that they went out with."""
    for table in {"player", "tournament", "season"}.intersection(db.sql.table_names()):
        db.execute(f"UPDATE {table} SET club = ? WHERE club = ?", [new, old])


def games_of(db: Rows, player: int) -> list[Game]:
    """Those with a result."""
    return db.query(Game, "WHERE (player = ?1 OR opponent = ?1) AND kind IS NOT NULL", [player])


def has_games_in(db: Rows, player: int, tournament: int) -> bool:
    statement = "SELECT 1 FROM game WHERE tournament = ? AND ? IN (+player, +opponent)"
    return db.execute(statement, [tournament, player]).fetchone() is not None


def both_played_in(db: Rows, one: int, other: int) -> Iterator[int]:
    """The tournaments that show these to be two people: both are in one round, or both have published games."""
    both = "SELECT tournament FROM {0} WHERE player = ?1 {1} INTERSECT SELECT tournament FROM {0} WHERE player = ?2 {1}"
    for (id,) in db.execute(both.format("published_result", "AND games"), [one, other]).fetchall():
        yield id
    rounds = "SELECT round FROM game WHERE tournament = ?3 AND {} IN (+player, +opponent)"
    for (id,) in db.execute(both.format("entry", ""), [one, other]).fetchall():
        if db.execute(f"{rounds.format('?1')} INTERSECT {rounds.format('?2')}", [one, other, id]).fetchone():
            yield id
