"""Opening the SQLite file safely, and putting SQLite's failures into a director's words."""

import datetime as dt
import json
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NoReturn

from tdapp.errors import Refusal

# sqlite-utils imports NumPy if it can, for column types that we never store. That doubles its start-up time.
_HIDE_NUMPY = "numpy" not in sys.modules
if _HIDE_NUMPY:
    sys.modules["numpy"] = None  # type: ignore[assignment]
try:
    from sqlite_utils import Database as Connection
finally:
    if _HIDE_NUMPY:
        del sys.modules["numpy"]

__all__ = ["Connection", "Damaged", "connect", "in_plain_words", "raise_in_plain_words", "require_sound"]

BUSY_SECONDS = 30

sqlite3.register_adapter(dt.date, lru_cache(maxsize=4096)(dt.date.isoformat))
sqlite3.register_adapter(tuple, json.dumps)
sqlite3.register_adapter(type(None), lambda _: None)  # or sqlite3 searches for one, at every empty value
sqlite3.register_converter("DATE", lru_cache(maxsize=4096)(lambda text: dt.date.fromisoformat(text.decode())))
sqlite3.register_converter("LIST", lru_cache(maxsize=256)(lambda text: tuple(json.loads(text))))
sqlite3.register_converter("BOOLEAN", b"0".__ne__)


class Damaged(Refusal):
    """The file cannot be read as a database. A backup may help."""


def connect(path: Path | None) -> Connection:
    """A connection to a file that exists, or for None to a database in memory."""
    address = f"{path.resolve().as_uri()}?mode=rw" if path else ":memory:"
    sqlite = sqlite3.connect(
        address, uri=True, timeout=BUSY_SECONDS, isolation_level=None, detect_types=sqlite3.PARSE_DECLTYPES
    )
    try:
        # The default rollback journal stays: people copy the file while it is open, and with WAL they would miss rows.
        sqlite.executescript(
            "PRAGMA synchronous=EXTRA; PRAGMA fullfsync=ON; PRAGMA foreign_keys=ON; PRAGMA trusted_schema=OFF;"
            "PRAGMA temp_store=MEMORY; PRAGMA cache_size=-32000"
        )
        return Connection(sqlite, execute_plugins=False)
    except UnicodeDecodeError as error:  # SQLite's message quotes a garbled layout
        sqlite.close()
        raise Damaged(f"{path and path.name} is damaged.") from error
    except BaseException:
        sqlite.close()
        raise


@contextmanager
def in_plain_words(name: str) -> Iterator[None]:
    """Turn failures of the disk or the file into refusals. Faults of our own pass through."""
    try:
        yield
    except sqlite3.Error as error:
        raise_in_plain_words(error, name)


def raise_in_plain_words(error: sqlite3.Error, name: str) -> NoReturn:
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or str(error).startswith("Could not decode"):
        raise Damaged(f"{name} is damaged, or is not a tdapp database.") from error
    for start, cause in _CAUSES.items():
        if code.startswith(start):
            raise Refusal(f"{cause.format(name)} Nothing was changed.") from error
    raise error


def require_sound(sqlite: sqlite3.Connection, name: str, thorough: bool = False) -> None:
    """Check every page. A thorough check also compares each index with its table."""
    with in_plain_words(name):
        if sqlite.execute(f"PRAGMA {'integrity' if thorough else 'quick'}_check(1)").fetchone()[0] != "ok":
            raise Damaged(f"{name} is damaged.")


_CAUSES = {
    "SQLITE_FULL": "The disk that holds {} is full. Make some room and try again.",
    "SQLITE_BUSY": "Another program is busy with {}. Try again in a moment.",
    "SQLITE_READONLY_DBMOVED": "{} was moved, replaced or deleted. To keep your work, use File, Save a copy.",
    "SQLITE_READONLY": "{} or its folder is read-only. Use Save a copy, in the File menu, to work on it elsewhere.",
    "SQLITE_CANTOPEN": "{} cannot be opened for writing. Its folder may be read-only or gone.",
    "SQLITE_IOERR": "The disk that holds {} could not be read or written. It may be full or unplugged.",
}
