"""Read and write facts as the domain's values.

A stored value is a NamedTuple whose last field is `id`. `HighWord` lives in the table `high_word`, with a column
for each field.
"""

import json
import re
import sqlite3
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, partial
from typing import Any, TypeVar

from tdapp.errors import Refusal
from tdapp.store.connection import Connection, raise_in_plain_words

Row = TypeVar("Row", bound=tuple[Any, ...])
_BATCH = 32  # rows in one INSERT


@cache
def table_of(kind: type) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", kind.__name__).lower()


def quoted(columns: Iterable[str], form: str = "{}") -> str:
    return ", ".join(form.format('"' + column.replace('"', '""') + '"') for column in columns)


def _fields(kind: type) -> tuple[str, ...]:
    fields: tuple[str, ...] = kind._fields  # type: ignore[attr-defined]
    return fields


def _matching(where: dict[str, Any]) -> tuple[str, list[Any]]:
    """Each column must equal its value or, for a list or a set, be one of them."""
    tests, values = ["1"], []
    for column, value in where.items():
        several = isinstance(value, list | set | frozenset)
        tests.append(f'"{column}" IN (SELECT value FROM json_each(?))' if several else f'"{column}" IS ?')
        values.append(json.dumps(list(value), default=str) if several else value)
    return " AND ".join(tests), values


class Rows:
    def __init__(self, sql: Connection, name: str = "the database") -> None:
        self.sql = sql
        self.name = name

    def execute(self, statement: str, values: Sequence[Any] = ()) -> sqlite3.Cursor:
        """For the modules of `store` alone."""
        try:
            return self.sql.conn.execute(statement, values)
        except sqlite3.Error as error:
            raise_in_plain_words(error, self.name)

    def query(self, kind: type[Row], clauses: str, values: Sequence[Any] = ()) -> list[Row]:
        """The values that SQL `clauses` pick out. For the modules of `store` alone."""
        found = self.execute(f"SELECT {quoted(_fields(kind))} FROM {table_of(kind)} {clauses}", values)
        try:
            return list(map(partial(tuple.__new__, kind), found))
        except sqlite3.Error as error:
            raise_in_plain_words(error, self.name)

    def select(self, kind: type[Row], /, **where: Any) -> list[Row]:
        """Oldest first: `select(Game, tournament=3, round=[1, 2])`."""
        tests, values = _matching(where)
        return self.query(kind, f"WHERE {tests} ORDER BY id", values)

    def count(self, kind: type[Row], /, **where: Any) -> int:
        tests, values = _matching(where)
        return int(self.execute(f"SELECT count(*) FROM {table_of(kind)} WHERE {tests}", values).fetchone()[0])

    def get(self, kind: type[Row], id: int) -> Row:
        for row in self.query(kind, "WHERE id = ?", [id]):
            return row
        raise Refusal(f"That {table_of(kind).replace('_', ' ')} is no longer in the database.")

    def insert(self, row: Row) -> Row:
        """Store a value, and give it back with its id."""
        id = self.execute(self._insertion(type(row)), row[:-1]).lastrowid
        return tuple.__new__(type(row), (*row[:-1], id))

    def insert_all(self, rows: Sequence[Row]) -> None:
        """Several to a statement, since each one saves the pages that its triggers might have to put back."""
        for at in range(0, len(rows), _BATCH):
            batch = rows[at : at + _BATCH]
            self.execute(self._insertion(type(batch[0]), len(batch)), [value for row in batch for value in row[:-1]])

    def update(self, *rows: Row) -> None:
        for row in rows:
            self.execute(
                f"UPDATE {table_of(type(row))} SET {quoted(_fields(type(row))[:-1], '{} = ?')} WHERE id = ?", row
            )

    def delete(self, *rows: Row) -> None:
        """Delete these rows, and whatever refers to them."""
        for kind in {type(row) for row in rows}:
            self._delete(table_of(kind), "id", [row[-1] for row in rows if type(row) is kind])

    def repoint(self, old: Row, new: Row) -> None:
        """Make whatever refers to `old` refer to `new`."""
        for table, column in self._referrers.get(table_of(type(old)), []):
            self.execute(f'UPDATE {table} SET "{column}" = ? WHERE "{column}" = ?', [new[-1], old[-1]])

    def _delete(self, table: str, column: str, ids: list[int]) -> None:
        tests, values = _matching({column: ids})
        if referrers := self._referrers.get(table):
            doomed = [id for (id,) in self.execute(f"SELECT id FROM {table} WHERE {tests}", values)]
            for referrer in referrers if doomed else ():
                self._delete(*referrer, doomed)
        self.execute(f"DELETE FROM {table} WHERE {tests}", values)

    @cached_property
    def _referrers(self) -> dict[str, list[tuple[str, str]]]:
        # Not ON DELETE CASCADE: undoing an old change must be refused, not take later rows with it.
        found: dict[str, list[tuple[str, str]]] = {}
        for table in self.sql.tables:
            for key in table.foreign_keys:
                found.setdefault(key.other_table, []).append((table.name, key.columns[0]))
        return found

    @staticmethod
    @cache
    def _insertion(kind: type, rows: int = 1) -> str:
        columns = _fields(kind)[:-1]
        marks = f"({', '.join('?' * len(columns))})"
        return f"INSERT INTO {table_of(kind)} ({quoted(columns)}) VALUES {', '.join([marks] * rows)}"
