"""Getting at what a file holds, within limits far above any real use."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from tdapp.errors import Refusal

LARGEST_FILE = 300_000_000  # bytes, once unzipped too
MOST_GAMES = 5_000_000
_MOST_LINES = MOST_GAMES + 100  # room for titles and headings
LARGEST_GRID = 20 * MOST_GAMES  # bytes of TOU or tsh, which take about this much for each game
_BLOCK = re.compile(r".{1,65536}[^\r\n]*[\r\n]*", re.DOTALL)  # ends with a whole line


@contextmanager
def opening(path: Path) -> Iterator[None]:
    """Refuse a file that is too large, or that cannot be read inside this block."""
    try:
        if path.exists() and not path.is_file():
            raise Refusal(f"{path} is not a file.")
        check_size(path.name, path.stat().st_size)
        yield
    except FileNotFoundError as error:
        raise Refusal(f"There is no file called {path}.") from error
    except OSError as error:
        raise Refusal(f"{path.name} could not be read: {error.strerror or error}.") from error


def check_size(source: str, size: int) -> None:
    if size > LARGEST_FILE:
        raise Refusal(f"{source} is too large: the limit is {LARGEST_FILE // 1_000_000} MB, once unzipped too.")


def check_lines(source: str, lines: int) -> None:
    if lines > _MOST_LINES:
        raise Refusal(f"{source} is too long: the limit is {MOST_GAMES:,} games or rows.")


def lines_of(text: str) -> Iterator[str]:
    """With their endings. A block at a time, since a copy in StringIO takes four bytes a letter."""
    blocks = (block[0].replace("\r\r\n", "\r\n") for block in _BLOCK.finditer(text))
    return chain.from_iterable(io.StringIO(block, newline="") for block in blocks)


def read_text(path: Path, largest: int = LARGEST_FILE) -> str:
    from charset_normalizer import from_bytes

    with opening(path), path.open("rb") as file:
        if path.stat().st_size > largest:
            raise Refusal(f"{path.name} is too large: the limit is {largest // 1_000_000} MB, or {MOST_GAMES:,} games.")
        blocks = iter(lambda: file.read(1 << 16), b"")
        check_lines(path.name, sum(block.count(b"\n") or block.count(b"\r") for block in blocks))
        file.seek(0)
        # Figures and punctuation look like noise to the library, so no reading is ruled out for being messy.
        found = from_bytes(file.read(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    if found is None or "\0" in (text := str(found)):
        raise Refusal(f"{path.name} is not a kind of file that tdapp can read, or it is damaged.")
    return text.removeprefix("\ufeff")
