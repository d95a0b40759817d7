"""Prove that a file is sound, and that the ratings it holds are those that its facts give."""

import zlib
from typing import Any, NamedTuple

from tdapp.domain.careers import NEWCOMER
from tdapp.errors import Progress, unwatched
from tdapp.store.careers import careers_as_at
from tdapp.store.connection import Damaged, in_plain_words, require_sound
from tdapp.store.database import Database
from tdapp.store.replay import watching


class Findings(NamedTuple):
    facts: int  # rows read
    changes: int  # entries of the journal read
    lines: int  # of the ledger, replayed
    ratings_agree: bool
    wrong: dict[int, tuple[float | None, float | None]]  # by player: today's rating as held, and as replayed


def check(db: Database, progress: Progress = unwatched) -> Findings:
    """Raises `Damaged` for any fault that rebuilding the ratings would not mend. It changes nothing."""
    with in_plain_words(db.name), db.snapshot() as copy:
        facts, changes = read_through(copy)
        held, careers = _cached(copy), careers_as_at(copy)
        with watching(progress):
            copy.rerate()
        replayed, right = _cached(copy), careers_as_at(copy)
    ratings = {id: (careers.get(id, NEWCOMER).rating, right.get(id, NEWCOMER).rating) for id in careers | right}
    wrong = {id: (was, now) for id, (was, now) in ratings.items() if was != now}
    return Findings(facts, changes, len(replayed["_ledger"]), held == replayed, wrong)


def read_through(db: Database) -> tuple[int, int]:
    """Read every page, fact and change, or raise `Damaged`. Gives the numbers of facts and changes."""
    require_sound(db.sql.conn, db.name, thorough=True)
    if orphan := db.execute("PRAGMA foreign_key_check").fetchone():
        raise Damaged(f"{db.name} is damaged: it refers to a {orphan[2].replace('_', ' ')} that is not there.")
    try:
        with in_plain_words(db.name):
            facts = sum(1 for table in db.journal.columns for _ in db.execute(f"SELECT * FROM {table}"))
            for (packed,) in db.execute("SELECT rows FROM _journal_rows"):
                zlib.decompress(packed)  # which tests its checksum
            return facts, len(db.journal.entries())
    except (ValueError, TypeError, zlib.error) as error:
        raise Damaged(f"{db.name} is damaged: part of it cannot be read.") from error


def _cached(db: Database) -> dict[str, list[Any]]:
    return {table: db.execute(f"SELECT * FROM {table}").fetchall() for table in db.caches}
