"""One open `.tdapp` file, and the one route by which it changes."""

import datetime as dt
import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from tdapp.errors import Refusal
from tdapp.files import replacing
from tdapp.rating.rule_sets import Rulebook
from tdapp.store import backups, migrations, replay
from tdapp.store.connection import (
    BUSY_SECONDS,
    Connection,
    Damaged,
    connect,
    in_plain_words,
    raise_in_plain_words,
    require_sound,
)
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
        super().__init__(sql, path.name if path else "the database")
        self.path = path
        self.journal = Journal(self)
        self.listeners: list[Callable[[], None]] = []  # called once after each change is on the disk
        self._edits: Edits | None = None
        self._change: Change | None = None
        self._settled = 0
        self._rerated_from: dt.date | None = None  # in the change under way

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
    def open(cls, path: Path, upgrade: bool = True) -> Self:
        """Without `upgrade`, an older file stays as it is, and is good only for its journal or a `snapshot`."""
        if not path.is_file():
            raise Refusal(f"There is no file called {path}.")
        with in_plain_words(path.name):
            db = cls(connect(path), path)
            try:
                if migrations.version(db.sql, path.name) < len(migrations.STEPS) and upgrade:
                    db.back_up("before upgrading")
                    migrations.migrate(db.sql, path.name)
            except BaseException:
                db.close()
                raise
        return db

    def close(self) -> None:
        self.sql.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.close()
        if isinstance(error, sqlite3.Error):
            raise_in_plain_words(error, self.name)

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
        except (sqlite3.Error, Refusal):
            return None
        finally:
            self.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")

    def is_writable(self) -> bool:
        """False once the file has been removed, and where it or its folder is read-only or full."""
        with suppress(Refusal), self.rehearsal():
            self.execute("UPDATE _file SET uuid = uuid || '.'")
            return True
        return False

    def snapshot(self) -> Self:
        """A copy in memory, upgraded if need be, to work on for as long as one likes without blocking anyone."""
        copy = type(self)(connect(None), None)
        copy.name = self.name
        try:
            self._copy_into(copy.sql.conn)
            if migrations.version(copy.sql, self.name) < len(migrations.STEPS):
                migrations.migrate(copy.sql, self.name)
        except BaseException:
            copy.close()
            raise
        return copy

    def copy_to(self, path: Path) -> None:
        """The copy is checked before it takes its place, so damage never spreads to a backup."""
        with replacing(path) as draft, in_plain_words(path.name):
            draft.touch()
            with closing(sqlite3.connect(draft)) as copy:
                copy.execute("PRAGMA journal_mode=OFF")
                self._copy_into(copy)
                require_sound(copy, self.name)
            # SQLite would take a journal left by an earlier file of this name, and play it into the new one.
            path.with_name(f"{path.name}-journal").unlink(missing_ok=True)

    def _copy_into(self, copy: sqlite3.Connection) -> None:
        with self.reading():
            self.execute("PRAGMA schema_version")  # takes the lock, which the backup would wait for without end
            self.sql.conn.backup(copy)

    def back_up(self, why: str) -> Refusal | None:
        """Keep a copy, if the file is on disk, no change is under way and the last backup is behind.

        A failure must not stop the work in hand, so it is logged and given back, not raised.
        """
        if self.path is None or self.sql.conn.in_transaction:
            return None
        try:
            folder = backups.folder_for(self.path, self.uuid)
            if any(self._is_held_by(last) for last in backups.in_folder(folder)[:1]):
                require_sound(self.sql.conn, self.name)  # as a copy would have been
            else:
                backups.keep(self.copy_to, folder, self.revision, why)
        except Refusal as refusal:
            trouble = refusal if isinstance(refusal, Damaged) else Refusal(f"No backup could be made. {refusal}")
            logging.getLogger("tdapp").warning(trouble)
            return trouble
        return None

    def _is_held_by(self, backup: backups.Backup) -> bool:
        with suppress(Refusal), self.open(backup.path, upgrade=False) as copy:
            return copy.journal.latest() == self.journal.latest()
        return False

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
            # An edit that was settled and then taken back no longer shows among the edits.
            starts = replay.first_date_affected(self, self._edits, self.journal.columns), self._rerated_from
            if start := min(filter(None, starts), default=None):
                replay.rerate(self, start)
                self._rerated_from = start
            self._settled = self.sql.conn.total_changes

    def rerate(self) -> None:
        """Rebuild the whole ledger from the facts."""
        with self._writing():
            for table in self.caches:
                self.execute(f"DELETE FROM {table}")
            replay.rerate(self, dt.date.min)

    @property
    def caches(self) -> list[str]:
        """The tables that are derived from the facts."""
        return [t for t in self.sql.table_names() if t.startswith("_") and not t.startswith(("_file", "_journal"))]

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
                assert self.journal.watching, "a change cannot begin inside Database.reading"
                migrations.version(self.sql, self.name)  # a newer tdapp may have upgraded it since it was opened
                with self.sql.atomic():
                    self._edits = self.journal.begin()
                    yield self._edits
                    self.settle()
                if outermost:
                    self.sql.commit()
            finally:
                self.journal.end()
                self._edits = self._change = self._rerated_from = None
                if outermost:
                    self.sql.rollback()
        for listener in self.listeners if outermost else ():
            listener()
