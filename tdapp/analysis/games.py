"""Played games in bulk, as the models read them."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tdapp.errors import Refusal

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]

YEAR = 365.25
_COLUMNS = ("tournament", "day", "player", "opponent", "result", "score", "against", "started")


@dataclass(frozen=True, eq=False)
class Games:
    """A column for each fact, oldest game first, with each tournament's games together."""

    names: Sequence[str]
    tournaments: Sequence[str]
    tournament: Ints  # an index into `tournaments`
    day: Ints  # the ordinal of the tournament's last day
    player: Ints  # an index into `names`
    opponent: Ints
    result: Floats  # the player's share of the win
    score: Floats  # both 0 where only the winner is known
    against: Floats
    started: Floats  # 1: the player, -1: the opponent, 0: not known
    ids: Sequence[int] = ()  # each name's id, if the games are a database's

    def __len__(self) -> int:
        return len(self.day)

    def __getitem__(self, which: slice | Ints | Flags) -> Self:
        columns: dict[str, Any] = {name: getattr(self, name)[which] for name in _COLUMNS}
        return replace(self, **columns)

    def in_order(self) -> Self:
        key = self.day * len(self.tournaments) + self.tournament
        return self if (key[1:] >= key[:-1]).all() else self[np.argsort(key, kind="stable")]

    def count_before(self, date: dt.date) -> int:
        return int(np.searchsorted(self.day, date.toordinal()))

    def up_to(self, date: dt.date) -> Self:
        return self[: np.searchsorted(self.day, date.toordinal(), side="right")]

    def numbers_of(self, ids: Sequence[int]) -> Ints:
        """Where a database's players are in `names`."""
        if not set(ids).issubset(self.ids):
            raise Refusal("That player is no longer in the database.")
        return np.searchsorted(self.ids, ids)

    def sides(self) -> Ints:
        """Every game's player, then every game's opponent."""
        return np.concatenate([self.player, self.opponent])

    def played(self) -> Ints:
        """Each name's number of games."""
        return np.bincount(self.sides(), minlength=len(self.names))

    def last_played(self) -> Ints:
        last = np.zeros(len(self.names), np.intp)
        np.maximum.at(last, self.sides(), np.tile(self.day, 2))
        return last

    def both_known(self) -> Flags:
        """Which games are between players who had both played on an earlier day."""
        first = np.full(len(self.names), np.iinfo(np.intp).max)
        np.minimum.at(first, self.sides(), np.tile(self.day, 2))
        return np.asarray(np.maximum(first[self.player], first[self.opponent]) < self.day)


def runs(values: Ints) -> Iterator[slice]:
    """The stretches of equal values."""
    starts = np.flatnonzero(values[1:] != values[:-1]) + 1
    return (slice(*ends) for ends in pairwise([0, *starts.tolist(), len(values)] if len(values) else []))


def totals(index: Ints, values: Floats, size: int) -> Floats:
    """The sum of the values at each index."""
    return np.bincount(index, values, size).astype(np.float64, copy=False)
