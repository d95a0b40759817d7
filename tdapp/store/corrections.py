"""Changes to the past: applying one that was previewed, and checking an undo that is out of turn."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from json import dumps
from typing import Any

from tdapp.errors import Refusal
from tdapp.store.database import Database
from tdapp.store.journal import JournalEntry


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


def leaves_orphans(db: Database, tables: Collection[str]) -> bool:
    """Whether an undo in these tables has broken a reference. SQLite itself would notice only at the commit."""
    linked = (t.name for t in db.sql.tables if {t.name, *(key.other_table for key in t.foreign_keys)} & set(tables))
    return any(db.execute("SELECT 1 FROM pragma_foreign_key_check(?)", [table]).fetchone() for table in linked)


def journal_entry(db: Database, id: int) -> JournalEntry:
    for entry in db.journal.entries(f"WHERE id = {id:d}"):
        return entry
    raise Refusal(f"The audit trail has no entry {id}.")


def packed_size(db: Database, entry: JournalEntry) -> int:
    """In bytes: a guide to how long its rows take to read."""
    found = db.execute("SELECT length(rows) FROM _journal_rows WHERE entry = ?", [entry.target or entry.id])
    return int(found.fetchone()[0])


def named_rows(edits: dict[str, dict[str, Any]], table: str) -> list[list[dict[str, Any]]]:
    """Each row that an entry changed in this table, before and after, by column. Empty is no row."""
    edit = edits.get(table, {"rows": []})
    return [[dict(zip(edit["columns"], row or (), strict=False)) for row in pair] for pair in edit["rows"]]


def tournaments_touched(edits: dict[str, dict[str, Any]]) -> set[int]:
    rows = (row for table in ("game", "entry") for pair in named_rows(edits, table) for row in pair)
    return {row["tournament"] for row in rows if row}


def column_types(db: Database, table: str) -> dict[str, str]:
    return dict(db.execute("SELECT name, type FROM pragma_table_info(?)", [table]))
