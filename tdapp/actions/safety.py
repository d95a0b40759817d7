"""Copies of a database, going back to a backup, and putting one in the place of a damaged file."""

import datetime as dt
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tdapp.errors import Progress, Refusal, unwatched
from tdapp.files import replacing
from tdapp.reports.model import long_date
from tdapp.store import backups
from tdapp.store.backups import Backup
from tdapp.store.checking import read_through
from tdapp.store.connection import Damaged
from tdapp.store.database import Database
from tdapp.store.replay import watching
from tdapp.store.restoring import adopt_facts

BETWEEN_BACKUPS = dt.timedelta(minutes=10)


def when(backup: Backup) -> str:
    return f"{long_date(backup.at)}, {backup.at:%H:%M}"


def last_change(backup: Backup) -> str:
    """What was last done before it was made."""
    try:
        with Database.open(backup.path, upgrade=False) as db:
            entry = db.journal.latest()
    except Refusal:
        return "This backup cannot be read"
    return "" if entry is None else entry.label if entry.kind == "do" else f"{entry.kind} {entry.label}"


def back_up_if_due(db: Database, now: dt.datetime) -> Refusal | None:
    recent = any(abs(now - backup.at) < BETWEEN_BACKUPS for backup in backups.in_folder(_folder(db)))
    return None if recent else db.back_up("while working")


def restore(db: Database, backup: Backup, progress: Progress = unwatched) -> None:
    """What is there now is backed up first, and undo brings it back too. Raises `Damaged` only for `db` itself."""
    with _sound(backup) as source:
        if source.uuid != db.uuid:
            raise Refusal("That is a backup of another database.")
        if isinstance(trouble := db.back_up("before restoring"), Damaged):
            raise trouble
        before = db.revision
        with watching(progress):
            adopt_facts(db, source, f"restore of {when(backup)}")
    if db.revision == before:
        raise Refusal("The database is already just as it was in that backup.")


def newest_good_backup(path: Path) -> Backup | None:
    """Of a file that may be too damaged to open."""
    for backup in backups.of_file(path):
        with suppress(Refusal), _sound(backup):
            return backup
    return None


def replace_damaged(path: Path, backup: Backup) -> Path:
    """The file must be closed. Gives the name under which it is kept, since an expert may yet get more from it."""
    aside = path.with_name(f"{path.name}.damaged {dt.datetime.now():%Y-%m-%d %H.%M.%S}")
    with _sound(backup) as source:
        with replacing(aside) as draft:
            shutil.copyfile(path, draft)
        source.copy_to(path)
    return aside


def check_copy(db: Database, path: Path) -> None:
    """A copy replaces no file but an earlier copy that holds nothing of its own."""
    if not path.parent.is_dir():
        raise Refusal("There is no such folder. Is its disk plugged in?", "folder")
    if path.exists() and db.path and path.resolve() == db.path.resolve():
        raise Refusal("That is the database itself. Choose another name or folder.", "path")
    if path.exists() and not _is_behind(path, db):
        raise Refusal(f"{path.name} is already there, and holds other work. Choose another name.", "path")


def save_copy(db: Database, path: Path) -> None:
    check_copy(db, path)
    with db.snapshot() as now:  # a slow USB stick must not hold up the entry of results
        now.copy_to(path)


def spare_of(db: Database) -> Path | None:
    """The copy that is kept up to date, if there is one."""
    with suppress(OSError):
        return Path((_folder(db) / "spare.txt").read_text("utf-8"))
    return None


def set_spare(db: Database, path: Path | None) -> None:
    note = _folder(db) / "spare.txt"
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
    if path:
        with replacing(note) as draft:
            draft.write_text(str(path.resolve()), "utf-8")
    else:
        note.unlink(missing_ok=True)


def update_spare(db: Database) -> Refusal | None:
    """Like a backup, it gives a failure back, since the work in hand goes on."""
    if not (spare := spare_of(db)):
        return None
    with suppress(Refusal), Database.open(spare, upgrade=False) as copy:
        if copy.uuid == db.uuid and copy.journal.latest() == db.journal.latest():
            return None
    try:
        save_copy(db, spare)
    except Refusal as refusal:
        return Refusal(f"The spare copy, {spare}, is not up to date. {refusal}")
    return None


def _folder(db: Database) -> Path:
    assert db.path is not None
    return backups.folder_for(db.path, db.uuid)


def _is_behind(path: Path, db: Database) -> bool:
    with suppress(Refusal), Database.open(path, upgrade=False) as copy:
        return copy.uuid == db.uuid and db.journal.includes(copy.journal.latest())
    return False


@contextmanager
def _sound(backup: Backup) -> Iterator[Database]:
    """A backup's contents, in memory, once they have been read through."""
    with ExitStack() as opened:
        try:
            with Database.open(backup.path, upgrade=False) as file:
                source = opened.enter_context(file.snapshot())
            read_through(source)
        except Damaged as damage:
            raise Refusal(f"The backup of {when(backup)} is damaged. Choose another.") from damage
        yield source
