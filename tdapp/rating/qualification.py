"""Who qualifies for an event, and why the others miss."""

import datetime as dt
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from tdapp.domain.lists import ListRow
from tdapp.domain.names import counted
from tdapp.rating.lists import RANKING_GAMES


class Criteria(NamedTuple):
    start: dt.date  # the period includes both days
    end: dt.date
    games: int = 0
    majors: int = 0
    ranked: bool = False  # whether a place in Rankings is needed too
    places: int = 0  # 0: everyone who meets the criteria


class Verdict(NamedTuple):
    row: ListRow
    games: int
    majors: int
    place: int | None  # among those who meet the criteria and are available
    outcome: str  # Qualifies, Reserve, Not available or Misses
    why: str


def verdicts(
    rows: Iterable[ListRow],
    games: Mapping[int, int],
    majors: Mapping[int, int],
    declined: Collection[int],
    criteria: Criteria,
) -> Iterator[Verdict]:
    """`rows` are in list order, which decides the places."""
    place = 0
    for row in rows:
        record = row, games.get(row.player, 0), majors.get(row.player, 0)
        if reasons := _shortfalls(*record, criteria):
            yield Verdict(*record, None, "Misses", "; ".join(reasons))
        elif row.player in declined:
            yield Verdict(*record, None, "Not available", "")
        elif (place := place + 1) > criteria.places > 0:
            why = f"{counted(place - criteria.places, 'place')} outside the top {criteria.places}"
            yield Verdict(*record, place, "Reserve", why)
        else:
            yield Verdict(*record, place, "Qualifies", "")


def _shortfalls(row: ListRow, games: int, majors: int, criteria: Criteria) -> list[str]:
    reasons = [
        f"{counted(least - played, noun)} short of {least}"
        for noun, played, least in [("game", games, criteria.games), ("major", majors, criteria.majors)]
        if played < least
    ]
    if criteria.ranked and row.rank is None:
        reasons.append(f"not ranked: under {RANKING_GAMES} recent games")
    return reasons
