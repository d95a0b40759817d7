"""People's names: tidying what was typed, and telling when two spellings are one name."""

import re
import unicodedata
from functools import lru_cache

from tdapp.errors import Refusal

LONGEST_NAME = 200
_AWARD = re.compile(r"\s*\((GM|E)\)$", re.IGNORECASE)
_SUFFIX = re.compile(r"(jn?r|sn?r|ii|iii|iv)\.?", re.IGNORECASE)
_BYE = re.compile(r"\bbye\d*\b", re.IGNORECASE)
# Apostrophes, and the letters that Unicode does not take apart into a base and an accent.
_PLAIN = str.maketrans(
    dict.fromkeys("’‘`´ʻʼ", "'") | dict.fromkeys("‐‑–", "-") | {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "ı": "i"}
)


def tidy(text: str) -> str:
    """The text on one line, singly spaced, without characters that cannot be printed."""
    text = " ".join(text.split())
    if not text.isprintable():
        text = " ".join("".join(filter(str.isprintable, text)).split())
    return unicodedata.normalize("NFC", text)


def required(text: str, what: str, field: str = "name") -> str:
    """A tidy name for a player, club, grade or tournament."""
    name = tidy(text)
    if not name:
        raise Refusal(f"Type a name for the {what}.", field)
    if len(name) > LONGEST_NAME:
        raise Refusal(f"A name can have at most {LONGEST_NAME} letters.", field)
    return name


def plain(text: str) -> str:
    """Lower case without accents, for searching and sorting."""
    if text.isascii():
        return text.lower().replace("`", "'")
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN))
    return "".join(c for c in letters if not unicodedata.combining(c))


def given_first(name: str) -> str:
    """'Able, Ann (GM)' as 'Ann Able'."""
    name = _AWARD.sub("", tidy(name))
    surname, comma, given = (part.strip() for part in name.partition(","))
    return f"{given} {surname}".strip() if comma and not _SUFFIX.fullmatch(given) else name


@lru_cache(maxsize=1 << 16)
def name_key(name: str) -> str:
    """What all spellings of one name have in common."""
    return plain(given_first(name)).replace(" ", "").replace(",", "")


def is_bye(name: str) -> bool:
    """Whether a file's 'player' stands for a bye. Byers is a real surname."""
    return _BYE.search(plain(name)) is not None


def listed(names: list[str], most: int = 6) -> str:
    """'Ana, Ben and Cal', cut short when there are many."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def counted(count: float, noun: str, plural: str = "") -> str:
    """'1 game', '1,200 games'."""
    return f"{count:,.10g} {noun if count == 1 else plural or noun + 's'}"
