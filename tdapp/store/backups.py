"""Copies of a database, made unasked."""

import datetime as dt
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tdapp.errors import Refusal
from tdapp.files import data_folder


def keep(copy_to: Callable[[Path], None], uuid: str, name: str, why: str) -> None:
    folder = data_folder() / "backups" / uuid
    with suppress(OSError, Refusal):
        folder.mkdir(parents=True, exist_ok=True)
        copy_to(folder / f"{dt.datetime.now():%Y-%m-%d %H.%M.%S} {name}, {why}.tdapp")
