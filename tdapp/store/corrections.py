"""Changes to the past: applying one that was previewed, and checking an undo that is out of turn."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from json import dumps

from tdapp.errors import Refusal
from tdapp.store.database import Database


@contextmanager
def as_one(db: Database, reason: str = "", revision: int | None = None) -> Iterator[None]:
    """Keep all of the changes and undos inside, or none. They keep their own labels, and are given this reason.

    With `revision`, refuse unless the file is still as it was then.
    """
    if db.sql.conn.in_transaction:
        yield
        return
    with db.rehearsal():
        before = db.revision
        if revision not in (None, before):
            raise Refusal("The database was changed while you were looking at this. Nothing was applied: try again.")
        yield
        if reason:
            db.execute("UPDATE _journal SET reason = ? WHERE id > ?", [reason, before])
        db.sql.commit()
    for listener in db.listeners:
        listener()


def contradictions(db: Database, tournaments: Collection[int]) -> int:
    """What no foreign key catches: a player with games but no entry or with two games in a round, or a missing
    result in a finished tournament."""
    statement = """
        WITH games AS (SELECT * FROM game WHERE tournament IN (SELECT value FROM json_each(?))),
             seats AS (SELECT tournament, round, player FROM games
                       UNION ALL SELECT tournament, round, opponent FROM games WHERE opponent)
        SELECT (SELECT count(*) FROM seats LEFT JOIN entry USING (tournament, player) WHERE entry.grade IS NULL)
             + (SELECT count(*) - count(DISTINCT tournament || ' ' || round || ' ' || player) FROM seats WHERE round)
             + (SELECT count(*) FROM games JOIN tournament t ON t.id = tournament WHERE finished AND kind IS NULL)"""
    return int(db.execute(statement, [dumps(list(tournaments))]).fetchone()[0])
