"""Numbers and dates as people and spreadsheets write them. What cannot be read raises ValueError, with the cause."""

import datetime as dt
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from tdapp.errors import Refusal

_NOTHING = frozenset(["", "-", "–", "—", "?", "n/a", "na", "#n/a", "none", "null", "nan", "unrated", "unr", "new"])
_THOUSANDS = re.compile(r"^([1-9])[,.'’\s](\d{3})(?=$|[.,]\d)")
_NUMBER = re.compile(r"[-+]?(\d{1,9}\.?\d*|\.\d+)(e[-+]?0?\d)?")
_TIME = re.compile(r"[T\s,]+\d{1,2}:\d\d.*")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_EXCEL_EPOCH = dt.date(1899, 12, 30)


class AmbiguousDate(Refusal):
    """Ask whether the day or the month comes first."""


def quote(text: str) -> str:
    return f"“{text if len(text) <= 60 else text[:57] + '…'}”"


def is_nothing(text: str) -> bool:
    return text.strip().lower() in _NOTHING


@lru_cache(maxsize=8192)
def number(text: str) -> float | None:
    """None for an empty cell. 1,850 and 1.850 are thousands, since no figure here has three decimals below 10."""
    if is_nothing(text):
        return None
    figure = unicodedata.normalize("NFKC", text.replace("½", " ½")).strip().lstrip("'").lower()
    figure = _THOUSANDS.sub(r"\1\2", figure).replace(",", ".").replace("−", "-").replace("–", "-")
    figure = re.sub(r"(^| +)1[/⁄]2$", ".5", figure)
    if not _NUMBER.fullmatch(figure):
        raise ValueError(f"{quote(text)} is not a number")
    return float(figure)


@lru_cache(maxsize=8192)
def whole(text: str) -> int | None:
    figure = number(text)
    if figure is not None and not figure.is_integer():
        raise ValueError(f"{quote(text)} is not a whole number")
    return None if figure is None else int(figure)


def readings(text: str) -> dict[bool | None, dt.date]:
    """The dates that a text can mean: under True with the day first, False with the month first, None if plain."""
    words = re.findall(r"\d{1,9}|[a-z]+", _TIME.sub("", text[:80]).lower())
    numbers = [word for word in words if word.isdecimal()]
    months = [_MONTHS.index(word[:3]) + 1 for word in words if word[:3] in _MONTHS]
    orders: dict[bool | None, tuple[str, str | int, str]] = {}
    match numbers:
        case [year, day] if len(months) == 1 and len(year) == 4:
            orders = {None: (year, months[0], day)}
        case [day, year] if len(months) == 1:
            orders = {None: (year, months[0], day)}
        case [serial, *_] if re.fullmatch(r"\d{5}([.,]\d+)?", text.strip()):
            return {None: _EXCEL_EPOCH + dt.timedelta(days=int(serial))}
        case [digits] if len(digits) == 8:
            orders = {None: (digits[:4], digits[4:6], digits[6:])}
        case [year, month, day] if len(year) == 4 and not months:
            orders = {None: (year, month, day)}
        case [first, second, year] if not months:
            orders = {True: (year, second, first), False: (year, first, second)}
    found = {}
    for order, (y, m, d) in orders.items():
        with suppress(ValueError):
            date = dt.date(int(y) + (0 if len(y) != 2 else 2000 if int(y) < 70 else 1900), int(m), int(d))
            if 1900 <= date.year <= 2200:
                found[order] = date
    return found


def read_dates(first_seen: Iterable[tuple[str, str]], day_first: bool | None = None) -> dict[str, dt.date]:
    """One column's dates, from each text and where it stands. Texts that are no date are left out.

    A date such as 25/4/2026 settles the order for the rest. Failing that, and `day_first`, it has to be asked.
    """
    meanings = {text: (where, readings(text)) for text, where in first_seen}
    if day_first is None:
        shown = {order for _, found in meanings.values() if len(found) == 1 for order in found} - {None}
        day_first = shown.pop() if len(shown) == 1 else None
    dates = {}
    for text, (where, found) in meanings.items():
        if day_first is None and len(set(found.values())) > 1:
            either = " or ".join(f"{date.day} {date:%B %Y}" for date in found.values())
            raise AmbiguousDate(f"{where}: the date {quote(text)} could be {either}.")
        if found:
            dates[text] = found.get(day_first) or next(iter(found.values()))
    return dates
