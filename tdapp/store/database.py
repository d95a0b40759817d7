"""One open `.tdapp` file, and the one route by which it changes."""

import datetime as dt
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from tdapp.errors import Refusal
from tdapp.files import replacing
from tdapp.rating.rule_sets import Rulebook
from tdapp.store import backups, migrations, replay
from tdapp.store.connection import BUSY_SECONDS, Connection, connect, in_plain_words
from tdapp.store.journal import Edits, Journal, JournalEntry
from tdapp.store.rows import Rows

SUFFIX = ".tdapp"


@dataclass
class Change:
    """How the journal will name a change. An action may reword it once it knows more."""

    label: str
    reason: str = ""


class Database(Rows):
    """Use each from one thread. A background job opens its own."""

    def __init__(self, sql: Connection, path: Path | None) -> None:
        super().__init__(sql)
        self.path = path
        self.name = path.name if path else "the database"
        self.journal = Journal(self)
        self.listeners: list[Callable[[], None]] = []  # called once after each change is on the disk
        self._edits: Edits | None = None
        self._change: Change | None = None
        self._settled = 0

    @classmethod
    def in_memory(cls, rulebook: Rulebook) -> Self:
        sql = connect(None)
        migrations.migrate(sql)
        db = cls(sql, None)
        db.insert_all(rulebook.schedule)
        db.insert_all(rulebook.suspensions)
        return db

    @classmethod
    def create(cls, path: Path, rulebook: Rulebook) -> Self:
        if path.exists():
            raise Refusal(f"{path.name} already exists. Choose another name, so that nothing is lost.", "path")
        with cls.in_memory(rulebook) as blank:
            blank.copy_to(path)
        return cls.open(path)

    @classmethod
    def open(cls, path: Path) -> Self:
        if not path.is_file():
            raise Refusal(f"There is no file called {path}.")
        with in_plain_words(path.name):
            db = cls(connect(path), path)
            try:
                if migrations.version(db.sql, path.name) < len(migrations.STEPS):
                    db.back_up("before upgrading")
                    migrations.migrate(db.sql)
            except BaseException:
                db.close()
                raise
        return db

    def close(self) -> None:
        self.sql.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def uuid(self) -> str:
        return str(self.execute("SELECT uuid FROM _file").fetchone()[0])

    @property
    def revision(self) -> int:
        """A number that moves with every change, whichever program made it."""
        return int(self.execute("SELECT coalesce(max(id), 0) FROM _journal").fetchone()[0])

    def data_version(self) -> int | None:
        """A number that moves when another connection commits; None, without waiting, if the file cannot be read."""
        self.execute("PRAGMA busy_timeout = 0")
        try:
            return int(self.execute("PRAGMA data_version").fetchone()[0])
        except sqlite3.Error:
            return None
        finally:
            self.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")

    def copy_to(self, path: Path) -> None:
        with replacing(path) as draft, in_plain_words(path.name), closing(sqlite3.connect(draft)) as copy:
            copy.execute("PRAGMA journal_mode=OFF")
            self.sql.conn.backup(copy)

    def back_up(self, why: str) -> None:
        """Keep a copy, if the file is on disk and no change is under way."""
        if self.path and not self.sql.conn.in_transaction:
            backups.keep(self.copy_to, self.uuid, self.path.stem, why)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """See one state of the file across several reads. Keep it short, since a reader blocks commits."""
        with in_plain_words(self.name), self.sql.atomic():
            yield

    @contextmanager
    def change(self, label: str, reason: str = "") -> Iterator[Change]:
        """One transaction, one journal entry and one signal. Read inside it whatever the change depends on.

        A change inside another becomes part of it, so actions can be built from actions. A refusal from the inner
        one must end the outer one too.
        """
        change = Change(label, reason)
        if self._change is not None:
            self._change.reason = self._change.reason or reason
            yield change
            return
        with self._writing() as edits:
            self._change = change
            yield change
            self.journal.write(change.label, change.reason, edits)

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Changes made inside can be read back, ratings included, and are then thrown away."""
        with in_plain_words(self.name):
            self.journal.watch()
            self.execute("BEGIN IMMEDIATE")
            try:
                yield
            finally:
                self.sql.rollback()

    def undo(self, entry: JournalEntry | None = None) -> str:
        """Undo the last change, or an older one whose rows are as it left them. Gives its label."""
        return self._turn("undo", lambda: entry or self.journal.next_undo())

    def redo(self) -> str:
        return self._turn("redo", self.journal.next_redo)

    def settle(self) -> None:
        """Bring the ledger up to date with the change under way, so that ratings can be read in the middle of it."""
        if self._edits and self._settled != self.sql.conn.total_changes:
            start = replay.first_date_affected(self, self._edits, self.journal.columns)
            if start is not None:
                replay.rerate(self, start)
            self._settled = self.sql.conn.total_changes

    def rerate(self) -> None:
        """Rebuild the whole ledger from the facts."""
        with self._writing():
            replay.rerate(self, dt.date.min)

    def _turn(self, kind: Literal["undo", "redo"], find: Callable[[], JournalEntry | None]) -> str:
        try:
            with self._writing():
                if (entry := find()) is None:
                    raise Refusal(f"There is nothing to {kind}.")
                self.journal.turn(entry, kind)
        except sqlite3.IntegrityError as error:
            raise Refusal(f"Cannot {kind} that: later changes depend on it. Undo those first.") from error
        return entry.label

    @contextmanager
    def _writing(self) -> Iterator[Edits]:
        outermost = not self.sql.conn.in_transaction
        with in_plain_words(self.name):
            if outermost:
                self.journal.watch()
                self.execute("BEGIN IMMEDIATE")
            try:
                with self.sql.atomic():
                    self._edits = self.journal.begin()
                    yield self._edits
                    self.settle()
                if outermost:
                    self.sql.commit()
            finally:
                self.journal.end()
                self._edits = self._change = None
                if outermost:
                    self.sql.rollback()
        for listener in self.listeners if outermost else ():
            listener()
