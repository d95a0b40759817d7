"""Rating lists: a player's row, and what the officer decides about them."""

import datetime as dt
from typing import NamedTuple

LISTS = {"rankings": "Rankings", "ratings": "Ratings", "all-ratings": "All ratings"}
AWARDS = {"GM": "Grand Master", "E": "Expert"}  # highest first


class ListRow(NamedTuple):
    player: int
    name: str
    club: str
    award: str  # a key of AWARDS, or empty
    rating: int  # as shown
    change: int | None  # None for whoever was not rated again since the list before, or was not on it
    status: str
    current: bool  # has played in the window
    rank: int | None  # the place in Rankings
    seed: int  # the place in All ratings
    equal: int  # the place among equal ratings, or 0 if nobody has the same
    wins: float
    games: int
    complete: bool  # whether wins and games cover the whole career
    last_seed: int | None = None  # the seed on the list before

    @property
    def share(self) -> float | None:
        return self.wins / self.games if self.games else None

    def is_on(self, kind: str) -> bool:
        return {"rankings": self.rank is not None, "ratings": self.current}.get(kind, True)


class PublishedList(NamedTuple):
    """A list as it went out. It refers to no other row, so nothing that is corrected or merged can reach it."""

    date: dt.date
    issued: dt.date
    notes: tuple[str, ...]
    rows: str  # JSON: each ListRow as an array
    id: int = 0


class Decline(NamedTuple):
    """A player who is not available for the selection that closes on `date`."""

    player: int
    date: dt.date
    id: int = 0
