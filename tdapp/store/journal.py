"""The journal: rows of facts before and after each change. Undo, redo and the audit trail all come from it."""

import datetime as dt
import json
import sqlite3
import zlib
from collections import defaultdict
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple

from tdapp.errors import Refusal
from tdapp.store.rows import Rows, quoted

Values = tuple[Any, ...] | list[Any]
Edits = dict[str, dict[int, list[Values | None]]]
"""By table and id, a row as it was and as it became, in SQLite's own types. None is no row."""


class JournalEntry(NamedTuple):
    at: str  # local time, ISO 8601
    kind: Literal["do", "undo", "redo"]
    label: str  # reads after "Undo": "result, round 5, table 3"
    reason: str
    target: int | None  # the entry undone or redone
    undone: bool
    id: int


class Journal:
    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._edits: Edits | None = None
        self.watching = False

    @cached_property
    def columns(self) -> dict[str, list[str]]:
        """Every table of facts."""
        tables = [table for table in self._rows.sql.tables if not table.name.startswith(("_", "sqlite_"))]
        return {table.name: [column.name for column in table.columns] for table in tables}

    def watch(self) -> None:
        """Have triggers report every write, so that none can go round the journal. Call outside a transaction."""
        if self.watching:
            return
        script = []
        for n, (table, columns) in enumerate(self.columns.items()):
            self._rows.sql.conn.create_function(f"was_{n}", len(columns), partial(self._was, table))
            self._rows.sql.conn.create_function(f"became_{n}", len(columns), partial(self._became, table))
            was, became = f"was_{n}({quoted(columns, 'old.{}')})", f"became_{n}({quoted(columns, 'new.{}')})"
            for write, notes in {"INSERT": became, "UPDATE": f"{was}; SELECT {became}", "DELETE": was}.items():
                target = quoted([table])
                script.append(f"CREATE TEMP TRIGGER {write}_{n} AFTER {write} ON {target} BEGIN SELECT {notes}; END;")
        self._rows.sql.conn.executescript("".join(script))
        self.watching = True

    def begin(self) -> Edits:
        self._edits = defaultdict(dict)
        return self._edits

    def end(self) -> None:
        self._edits = None

    def _was(self, table: str, *row: Any) -> None:
        assert self._edits is not None, "facts change only inside Database.change"
        self._edits[table].setdefault(row[-1], [row, None])[1] = None

    def _became(self, table: str, *row: Any) -> None:
        assert self._edits is not None, "facts change only inside Database.change"
        self._edits[table].setdefault(row[-1], [None, None])[1] = row

    def write(self, label: str, reason: str, edits: Edits) -> None:
        """Add an entry, unless the edits came to nothing."""
        tables = {
            table: {"columns": self.columns[table], "rows": changed}
            for table, rows in edits.items()
            if (changed := [edit for edit in rows.values() if edit[0] != edit[1]])
        }
        if tables:
            packed = zlib.compress(json.dumps(tables, separators=(",", ":")).encode(), 1)
            self._rows.execute("INSERT INTO _journal_rows VALUES (?, ?)", [self._add("do", label, reason), packed])

    def entries(self, clauses: str = "ORDER BY id DESC") -> list[JournalEntry]:
        """Newest first."""
        found = self._rows.execute(f"SELECT {quoted(JournalEntry._fields)} FROM _journal {clauses}")
        return [JournalEntry(*row) for row in found]

    def edits(self, entry: JournalEntry) -> dict[str, dict[str, Any]]:
        """By table: its "columns", and the "rows" that the entry changed, each as [before, after]."""
        found = self._rows.execute("SELECT rows FROM _journal_rows WHERE entry = ?", [entry.target or entry.id])
        tables: dict[str, dict[str, Any]] = json.loads(zlib.decompress(found.fetchone()[0]))
        return tables

    def latest(self) -> JournalEntry | None:
        return next(iter(self.entries("ORDER BY id DESC LIMIT 1")), None)

    def includes(self, entry: JournalEntry | None) -> bool:
        """Whether this history passed through an entry from a copy of the file."""
        return entry is None or any(own[:5] == entry[:5] for own in self.entries(f"WHERE id = {entry.id:d}"))

    def next_undo(self) -> JournalEntry | None:
        return next(iter(self.entries("WHERE kind = 'do' AND NOT undone ORDER BY id DESC LIMIT 1")), None)

    def next_redo(self) -> JournalEntry | None:
        """The change last undone, if nothing new has been done since."""
        found = self.entries(
            """WHERE id = (
                SELECT step.target FROM _journal step JOIN _journal done ON done.id = step.target
                WHERE step.kind = 'undo' AND done.undone
                  AND step.id > (SELECT id FROM _journal WHERE kind = 'do' ORDER BY id DESC LIMIT 1)
                ORDER BY step.id DESC LIMIT 1)"""
        )
        return next(iter(found), None)

    def turn(self, entry: JournalEntry, kind: Literal["undo", "redo"]) -> None:
        """Put an entry's rows back as they were, or forward again, if nothing has touched them since."""
        if not self.entries(f"WHERE id = {entry.id:d} AND kind = 'do' AND undone = {kind == 'redo':d}"):
            raise Refusal(f"There is nothing to {kind} in “{entry.label}”.")
        refusal = Refusal(f"Cannot {kind} “{entry.label}”: later changes depend on it. Undo those first.")
        execute = self._rows.execute
        execute("PRAGMA defer_foreign_keys = ON")
        tables = self.edits(entry)
        for table, edit in tables.items():
            columns, name = edit["columns"], quoted([table])
            rows = [(after, before) if kind == "undo" else (before, after) for before, after in edit["rows"]]
            # A unary plus keeps the column's converter out of the comparison.
            current = f"SELECT {quoted(columns, '+{}')} FROM {name} WHERE id = ?"
            if any(execute(current, (now or then)[-1:]).fetchone() != (now and tuple(now)) for now, then in rows):
                raise refusal
            many, marks = self._rows.sql.conn.executemany, ", ".join("?" * len(columns))
            try:
                many(f"DELETE FROM {name} WHERE id = ?", (now[-1:] for now, _ in rows if now))
                many(f"INSERT INTO {name} ({quoted(columns)}) VALUES ({marks})", (then for _, then in rows if then))
            except sqlite3.IntegrityError as error:
                raise refusal from error
        execute("UPDATE _journal SET undone = ? WHERE id = ?", [kind == "undo", entry.id])
        self._add(kind, entry.label, "", entry.id)

    def _add(self, kind: str, label: str, reason: str, target: int | None = None) -> int | None:
        at = dt.datetime.now().astimezone().isoformat(" ", "seconds")
        statement = "INSERT INTO _journal (at, kind, label, reason, target) VALUES (?, ?, ?, ?, ?)"
        return self._rows.execute(statement, [at, kind, label, reason, target]).lastrowid
