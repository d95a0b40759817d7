"""Lifetime awards: three rankings near the top within twelve months, each straight after a tournament played in."""

import datetime as dt
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from tdapp.domain.rules import Suspension
from tdapp.rating.ledger import Line
from tdapp.rating.lists import RANKING_GAMES, year_before
from tdapp.rating.status import is_historic, window_start

AWARD_RANKS = {"GM": 10, "E": 20}
TIMES = 3


class Ranking(NamedTuple):
    player: int
    date: dt.date
    rank: int


class Suggestion(NamedTuple):
    player: int
    title: str
    rankings: Sequence[Ranking]  # the first that earned it

    @property
    def shown_from(self) -> dt.date:
        """In New Zealand an award first shows on that year's last list."""
        return dt.date(self.rankings[-1].date.year, 12, 31)


def suggestions(rankings: Iterable[Ranking]) -> list[Suggestion]:
    """Every award that these rankings, which are in date order, have earned."""
    earned: dict[tuple[int, str], Suggestion] = {}
    runs: dict[tuple[int, str], list[Ranking]] = defaultdict(list)
    for ranking in rankings:
        for title, lowest in AWARD_RANKS.items():
            if ranking.rank <= lowest and (key := (ranking.player, title)) not in earned:
                runs[key] = run = [*runs[key], ranking][-TIMES:]
                if len(run) == TIMES and run[0].date >= year_before(ranking.date):
                    earned[key] = Suggestion(*key, run)
    return list(earned.values())


def top_rankings(
    lines: Iterable[Line], suspensions: Sequence[Suspension], removed: Mapping[int, dt.date]
) -> Iterator[Ranking]:
    """After each day's play, the ranks of those who played and are high enough to count. `lines` are the ledger."""
    ledgers: dict[int, list[Line]] = defaultdict(list)
    order: list[tuple[float, int, int]] = []  # whoever may yet be ranked without playing again, best first
    slack = dt.timedelta(weeks=sum(suspension.weeks for suspension in suspensions))  # how far a window can step back
    for date, day in groupby(lines, key=lambda line: line.date):
        played = set()
        for line in day:
            if ledger := ledgers[line.player]:
                at = bisect_left(order, was := (*ledger[-1].after.list_order, line.player))
                if order[at : at + 1] == [was]:
                    del order[at]
            ledger.append(line)
            insort(order, (*line.after.list_order, line.player))
            if line.games:
                played.add(line.player)
        start, at, rank = window_start(date, suspensions), 0, 0
        while played and at < len(order) and rank < max(AWARD_RANKS.values()):
            player = order[at][-1]
            if removed.get(player, dt.date.max) > date and _is_ranked(ledgers[player], start):
                rank += 1
                if player in played:
                    yield Ranking(player, date, rank)
            elif not _is_ranked(ledgers[player], start - slack):
                del order[at]
                continue
            at += 1


def _is_ranked(ledger: Sequence[Line], start: dt.date) -> bool:
    career = ledger[-1].after
    recent = ledger[bisect_left(ledger, start, key=lambda line: line.date) :]
    by_list = career.ranked_on is not None and career.ranked_on >= start
    return not is_historic(career, start) and (by_list or sum(line.games for line in recent) >= RANKING_GAMES)
