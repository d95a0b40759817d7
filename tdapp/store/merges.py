"""Take a merge apart again from its journal entry, whatever has been changed since."""

import sqlite3
from contextlib import suppress
from typing import Any, NamedTuple

from tdapp.domain.players import Redirect
from tdapp.domain.tournaments import Grade
from tdapp.store.corrections import named_rows
from tdapp.store.database import Database
from tdapp.store.journal import JournalEntry
from tdapp.store.rows import quoted

LABEL = "merge "


class Merge(NamedTuple):
    """A record that is now part of another."""

    name: str
    player: int  # the id that it had, and will have again
    into: int  # the record that it was merged into, which may itself have been merged since
    redirect: Redirect  # leads to whoever holds it now
    entry: JournalEntry


def merges_into(db: Database, player: int) -> list[Merge]:
    """Newest first."""
    redirects = {redirect.uuid: redirect for redirect in db.select(Redirect, player=player)}
    clauses = f"WHERE kind = 'do' AND NOT undone AND label LIKE '{LABEL}%' ORDER BY id DESC"
    merges = []
    for entry in db.journal.entries(clauses) if redirects else ():
        edits = db.journal.edits(entry)
        for gone, after in named_rows(edits, "player"):
            if gone and not after and gone["uuid"] in redirects:
                into = next(new["player"] for old, new in named_rows(edits, "redirect") if not old)
                merges.append(Merge(gone["name"], gone["id"], into, redirects.pop(gone["uuid"]), entry))
    return merges


def take_apart(db: Database, merge: Merge) -> None:
    """Inside a change. Only the references to the player go back, so a score that was corrected since stays so."""
    edits, holder = db.journal.edits(merge.entry), merge.redirect.player
    for before, after in named_rows(edits, "player"):
        if not after:
            _restore(db, "player", before)
        else:
            for column in ("club", "removed_from"):
                _revert(db, "player", column, before[column], after[column], "id", before["id"])
    entered = [old["tournament"] for old, new in named_rows(edits, "entry") if new and old["player"] == merge.player]
    scopes = {"tournament": entered, "grade": [grade.id for grade in db.select(Grade, tournament=entered)]}
    for table in db.sql.tables:
        links = {key.columns[0]: key.other_table for key in table.foreign_keys}
        columns = [column for column in links if links[column] == "player"]
        rows = named_rows(edits, table.name) if columns else []
        for column in columns:
            for before, after in rows:
                if after and before.get(column) == merge.player:
                    _revert(db, table.name, column, merge.player, holder, "id", before["id"])
            # Rounds that were drawn, or imported again, after the merge go with the entry.
            for scope in scopes.keys() & links.keys() if table.name != "published_result" else ():
                for id in scopes[scope]:
                    _revert(db, table.name, column, merge.player, holder, scope, id)
    for table_name in edits.keys() - {"player"}:
        for before, after in named_rows(edits, table_name):
            if not before:
                db.execute(f"DELETE FROM {table_name} WHERE id = ?", [after["id"]])
            elif not after:
                with suppress(sqlite3.IntegrityError):  # what it belonged to has been deleted since
                    _restore(db, table_name, before)


def _restore(db: Database, table: str, row: dict[str, Any]) -> None:
    db.execute(f"INSERT INTO {table} ({quoted(row)}) VALUES ({', '.join('?' * len(row))})", list(row.values()))


def _revert(db: Database, table: str, column: str, was: Any, now: Any, key: str, value: int) -> None:
    db.execute(f'UPDATE {table} SET "{column}" = ? WHERE {key} = ? AND +"{column}" IS ?', [was, value, now])
