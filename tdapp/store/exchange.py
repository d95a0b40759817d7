"""Databases that pass between people. One that arrives is never written to, and nothing in it is trusted."""

import datetime as dt
import math
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from tdapp.errors import Refusal
from tdapp.store.database import Database
from tdapp.store.rows import Row, quoted, table_of

_LONGEST_TEXT = 1000
# A view, a virtual table or a computed column would run the sender's SQL when it is read.
_ACTIVE_PARTS = """SELECT 1 FROM sqlite_master WHERE type = 'view' OR (type = 'table' AND NOT rootpage)
    UNION ALL SELECT 1 FROM sqlite_master t, pragma_table_xinfo(t.name) c WHERE t.type = 'table' AND c.hidden"""


@contextmanager
def visiting(path: Path) -> Iterator[Database]:
    """A copy in memory. Whatever goes wrong with its contents inside the block is put down to damage."""
    try:
        with Database.open(path, upgrade=False) as original:
            if original.execute(_ACTIVE_PARTS).fetchone():
                raise ValueError("not only plain tables")
            copy = original.snapshot()
        with copy:
            yield copy
    except (sqlite3.Error, ValueError, TypeError, LookupError, RecursionError) as error:
        raise Refusal(f"{path.name} is damaged, or was changed by another program. Ask for it again.") from error


def checked_rows(db: Database, kind: type[Row]) -> list[Row]:
    """Every row of a table. Raises ValueError unless each value is of its field's type, and of a sane size."""
    rows = db.select(kind)
    for hint, values in zip(get_type_hints(kind).values(), zip(*rows, strict=True), strict=False):
        if not all(map(_test(hint), set(values))):
            raise ValueError(f"a wrong value in {kind.__name__}")
    return rows


def _test(hint: Any) -> Callable[[Any], bool]:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Literal:
        return parts.__contains__
    if origin in (Union, UnionType):
        return lambda value: any(_test(part)(value) for part in parts)
    if origin is tuple:
        return lambda value: (
            isinstance(value, tuple) and len(value) <= _LONGEST_TEXT and all(map(_test(parts[0]), value))
        )
    if hint is str:
        return lambda value: isinstance(value, str) and len(value) <= _LONGEST_TEXT and value.isprintable()
    if hint in (int, float):
        return lambda value: isinstance(value, int | hint) and math.isfinite(value) and abs(value) < 2**31
    return lambda value: isinstance(value, hint)


def copy_rows(db: Database, rows: Iterable[Any]) -> None:
    """Store rows of another database under the ids that they have there."""
    for (table, columns), group in groupby(rows, lambda row: (table_of(row.__class__), row._fields)):
        marks = ", ".join("?" * len(columns))
        db.sql.conn.executemany(f"INSERT INTO {table} ({quoted(columns)}) VALUES ({marks})", group)


def last_line_date(db: Database, date: dt.date) -> dt.date:
    """The last day, up to `date`, on which anyone's figures changed."""
    found = db.execute("SELECT date FROM _ledger WHERE date <= ? ORDER BY date DESC LIMIT 1", [date]).fetchone()
    return found[0] if found else date
