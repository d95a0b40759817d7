"""New, provisional, historic or established."""

import datetime as dt
from collections.abc import Iterable

from tdapp.domain.careers import Career
from tdapp.domain.rules import RuleSet, Suspension


def window_start(date: dt.date, suspensions: Iterable[Suspension] = ()) -> dt.date:
    """The first day of the two years up to `date`, moved back by the weeks when play was suspended."""
    start = date.replace(year=date.year - 2, day=28 if (date.month, date.day) == (2, 29) else date.day)
    for suspension in sorted(suspensions, reverse=True):
        if start <= suspension.resumed <= date:
            start -= dt.timedelta(weeks=suspension.weeks)
    return start


def is_new(career: Career) -> bool:
    return career.rating is None or (career.games == 0 and career.complete)


def is_provisional(career: Career, rules: RuleSet) -> bool:
    """True of new players too."""
    return career.rating is None or (career.games < rules.provisional_games and not career.established)


def is_historic(career: Career, since: dt.date) -> bool:
    return career.last_active is None or career.last_active < since


def status(career: Career, rules: RuleSet, since: dt.date) -> str:
    """`new`, `prov`, `hist`, `prov/hist`, or empty, for a window that starts on `since`."""
    if is_new(career):
        return "new"
    return "/".join(["prov"] * is_provisional(career, rules) + ["hist"] * is_historic(career, since))
