"""Where a player's rating stands, and the published figures that it can rest on."""

import datetime as dt
import math
from typing import NamedTuple

from tdapp.errors import Refusal

HIGHEST_RATING = 2999  # at 3000 K would vanish


class Career(NamedTuple):
    """A player's figures at one moment. The defaults are a newcomer's."""

    rating: float | None = None
    wins: float = 0.0
    games: int = 0
    complete: bool = True  # false once a list has given a rating without game counts
    established: bool = False  # by such a list, whatever the games counted since
    last_active: dt.date | None = None  # the last game, or the last list that showed them as current
    ranked_on: dt.date | None = None  # the last list, if it showed them as ranked
    precedence: int = 0  # among equal ratings, the lowest comes first

    @property
    def list_order(self) -> tuple[float, int]:
        """A sort key: best first, and the unrated last."""
        return (1.0 if self.rating is None else -self.rating, self.precedence)


NEWCOMER = Career()


class ListEntry(NamedTuple):
    """A player's row on a list from outside, as at the end of `date`."""

    player: int
    date: dt.date
    rating: float
    wins: float | None = None
    games: int | None = None
    provisional: bool = False  # matters only where the list gives no games
    last_active: dt.date | None = None  # the list's own date for "current"; None for historic
    ranked: bool = False
    seed: int = 0  # the row's place on the list, which orders equal ratings
    id: int = 0


class PublishedResult(NamedTuple):
    """A player's published figures for one tournament. With no games, it is an officer's adjustment."""

    tournament: int
    player: int
    games: int
    wins: float
    rating: float
    old_rating: float | None = None
    grade: str = ""
    place: int | None = None
    id: int = 0


def shown(rating: float | None) -> int | None:
    """Ratings that carry fractions are shown rounded down."""
    return None if rating is None else math.floor(rating)


def shown_change(old: float | None, new: float | None) -> int | None:
    return None if old is None or new is None else math.floor(new) - math.floor(old)


def check_rating(rating: float | None, field: str = "rating") -> None:
    if rating is not None and not 0 <= rating < HIGHEST_RATING + 1:
        raise Refusal(f"{rating:g} cannot be a rating: ratings run from 0 to {HIGHEST_RATING}.", field)
