"""Copies of a database, made unasked: where they lie, and which of them are kept."""

import datetime as dt
import glob
import os
import re
import zlib
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tdapp.errors import Refusal
from tdapp.files import data_folder

NEWEST = 12
# For how many days the last backup of each hour, day, month and year is kept.
_PERIODS = {"%Y%m%d%H": 1, "%Y%m%d": 7, "%Y%m": 366, "%Y": 1_000_000}
_STAMP = "%Y-%m-%d %H.%M.%S"
_NAME = re.compile(r"(.{19}) #(\d+) (.*)\.tdapp")


class Backup(NamedTuple):
    """Sorts oldest first."""

    at: dt.datetime
    revision: int
    why: str
    path: Path


def worth_keeping(backups: Collection[Backup], now: dt.datetime) -> set[Backup]:
    """Any dated after `now` are kept too, since one of the two clocks is wrong."""
    past = sorted(backup for backup in backups if backup.at <= now)
    kept = set(backups).difference(past[:-NEWEST])
    for period, days in _PERIODS.items():
        kept.update({f"{backup.at:{period}}": backup for backup in past if (now - backup.at).days < days}.values())
    return kept


def _place(path: Path) -> str:
    return f"{zlib.crc32(os.fsencode(os.path.normcase(path.resolve()))):08x}"


def folder_for(path: Path, uuid: str) -> Path:
    """Copies of a database share its identity and then drift apart, so each place has a folder of its own."""
    return data_folder() / "backups" / f"{path.stem[:40]} {_place(path)} {uuid}"


def in_folder(folder: Path) -> list[Backup]:
    """Newest first."""
    found = []
    for path in folder.glob("*.tdapp"):
        with suppress(ValueError):
            if name := _NAME.fullmatch(path.name):
                found.append(Backup(dt.datetime.fromisoformat(name[1].replace(".", ":")), int(name[2]), name[3], path))
    return sorted(found, reverse=True)


def _matching(pattern: str) -> list[Backup]:
    folders = (data_folder() / "backups").glob(pattern)
    return sorted((backup for folder in folders for backup in in_folder(folder)), reverse=True)


def of_database(uuid: str) -> list[Backup]:
    """Wherever it lay when they were made."""
    return _matching(f"* {glob.escape(uuid)}")


def of_file(path: Path) -> list[Backup]:
    """For a file too damaged to give its identity: by its place or, if it has been moved, by its name."""
    return _matching(f"* {_place(path)} {'?' * 32}") or _matching(f"{glob.escape(path.stem[:40])} {'?' * 8} {'?' * 32}")


def keep(copy_to: Callable[[Path], None], folder: Path, revision: int, why: str) -> None:
    """Add a backup, and only then thin the others."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"The folder {folder.parent} cannot be written to: {error.strerror}.") from error
    now, why = dt.datetime.now(), re.sub(r"[^\w ,-]", "", why)[:50]
    copy_to(folder / f"{now:{_STAMP}} #{revision} {why}.tdapp")
    with suppress(OSError):  # what cannot be deleted now is tried again next time
        backups = in_folder(folder)
        for backup in set(backups) - worth_keeping(backups, now):
            backup.path.unlink()
        for draft in folder.glob(".*.part"):  # left by a program that was killed
            if now.timestamp() - draft.stat().st_mtime > 3600:
                draft.unlink()
