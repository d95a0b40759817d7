"""The file's layout, by numbered steps. A released step never changes: add another."""

import sqlite3
from collections.abc import Callable
from pathlib import Path

from tdapp.errors import Refusal
from tdapp.store.connection import Connection, Damaged

APPLICATION_ID = int.from_bytes(b"TDAP")


def _first_release(sql: Connection) -> None:
    for part in sorted((Path(__file__).parent / "schema").glob("*.sql")):
        statement = ""
        # Not executescript, which would commit the migration's transaction.
        for line in part.read_text(encoding="utf-8").splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                sql.conn.execute(statement)
                statement = ""
    # SQLite searches the referring tables whenever a row is deleted.
    for table in sql.tables:
        for key in table.foreign_keys:
            table.create_index(key.columns, f"{table.name}_by_{key.columns[0]}", if_not_exists=True)
    sql.execute(f"PRAGMA application_id = {APPLICATION_ID}")


STEPS: list[Callable[[Connection], None]] = [_first_release]


def version(sql: Connection, name: str) -> int:
    """How many steps the file has had. Refuses other programs' files, and those of a newer tdapp."""
    if sql.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise Damaged(f"{name} is not a tdapp database, or is damaged.")
    found: int = sql.execute("PRAGMA user_version").fetchone()[0]
    if found > len(STEPS):
        raise Refusal(f"{name} was saved by a newer version of tdapp. Install the latest version to open it.")
    return found


def migrate(sql: Connection, name: str = "The database") -> None:
    """Take all the steps that are due, or none."""
    with sql.conn:
        sql.conn.execute("BEGIN IMMEDIATE")
        for step in STEPS[version(sql, name) if sql.table_names() else 0 :]:
            step(sql)
        sql.conn.execute(f"PRAGMA user_version = {len(STEPS)}")
