"""Who is on which list, and in what place."""

import datetime as dt
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import count
from operator import neg
from typing import NamedTuple

RANKING_GAMES = 40  # in the window


class Lists(NamedTuple):
    """The players on each list, best first."""

    everyone: Sequence[int]
    current: Sequence[int]
    ranked: Sequence[int]
    ratings: Sequence[int]  # everyone's, as shown

    def on(self, kind: str) -> Sequence[int]:
        return {"rankings": self.ranked, "ratings": self.current}.get(kind, self.everyone)

    def equal_mark(self, seed: int) -> int:
        """The place among equal ratings, or 0 if nobody has the same."""
        rating = -self.ratings[seed - 1]
        first, end = bisect_left(self.ratings, rating, key=neg), bisect_right(self.ratings, rating, key=neg)
        return seed - first if end - first > 1 else 0


def places(players: Sequence[int]) -> dict[int, int]:
    return dict(zip(players, count(1)))


def year_before(date: dt.date) -> dt.date:
    return date.replace(year=date.year - 1, day=28 if (date.month, date.day) == (2, 29) else date.day)


def twelve_months_to(end: dt.date) -> dt.date:
    """The first day of the usual period."""
    return year_before(end) + dt.timedelta(days=1)
