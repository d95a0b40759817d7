"""Where the program's own files are, and how it writes other files without risk to them."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tdapp.errors import Refusal

_PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package; a checkout has them beside it.
_HOME = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent
RESOURCES = _HOME / "resources"
DOCS = _HOME / "docs"


def data_folder() -> Path:
    """This user's folder for backups, the log and the window's settings."""
    from platformdirs import user_data_path

    return Path(os.environ.get("TDAPP_HOME") or user_data_path("tdapp", appauthor=False))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path to write to. It takes the place of `path` only once it is whole."""
    draft = path.with_name(f".{os.urandom(6).hex()}.part")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    except OSError as error:
        raise Refusal(f"{path.name} could not be saved: {_cause(error)}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _cause(error: OSError) -> str:
    if error.errno == errno.ENOSPC:
        return "the disk is full. Make some room, or choose another disk."
    if isinstance(error, PermissionError):
        return "it is open in another program, such as Excel, or its folder is read-only. Close it and try again."
    if isinstance(error, FileNotFoundError):
        return "there is no such folder."
    return f"{error.strerror or error}."
