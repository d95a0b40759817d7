"""What a whole-history model believes before it sees results, and how results bear on that."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from tdapp.analysis.games import Flags, Floats, Games, Ints, totals

_SUREST = 600  # log odds: beyond this exp overflows
_INDEX_BITS = 24  # room for both sides of the largest games file


class Appearances(NamedTuple):
    """One for each player on each day that they played, by player and then by day."""

    player: Ints
    day: Ints
    games: Ints
    debut: Flags
    own: Ints  # each game's two appearances
    other: Ints

    @classmethod
    def of(cls, games: Games) -> Self:
        days = np.cumsum(np.diff(games.day, prepend=games.day[0]) > 0)
        sides = games.sides()
        # Sorting keys that carry their own index is several times faster than argsort.
        packed = (sides * (days[-1] + 1) + np.tile(days, 2)) << _INDEX_BITS | np.arange(len(sides))
        packed.sort()
        order = packed & ((1 << _INDEX_BITS) - 1)
        fresh = np.diff(packed >> _INDEX_BITS, prepend=-1) > 0
        number = np.empty_like(order)
        number[order] = np.cumsum(fresh) - 1
        starts = np.flatnonzero(fresh)
        first = order[starts]
        player, counts = sides[first], np.diff(starts, append=len(sides))
        debut = np.diff(player, prepend=-1) > 0
        return cls(player, games.day.take(first, mode="wrap"), counts, debut, *np.split(number, 2))

    @property
    def latest(self) -> Ints:
        """Each player's last appearance."""
        return np.flatnonzero(np.roll(self.debut, -1))

    def experience(self) -> Ints:
        """The player's games before each appearance."""
        before: Ints = np.cumsum(self.games) - self.games
        return np.asarray(before - np.maximum.accumulate(np.where(self.debut, before, 0)))

    def sums(self, own: Floats, other: Floats) -> Floats:
        """Add up figures for each game's two sides, by appearance."""
        return totals(self.own, own, len(self.player)) + totals(self.other, other, len(self.player))


class Prior(NamedTuple):
    """Each appearance's strength is a normal step from the last one or, at a debut, from the level of its field."""

    step: Floats
    variance: Floats
    form: float = 0.0  # the variance of how far one day's play strays from strength
    field: Ints | None = None  # each appearance's; without fields, there are virtual games
    virtual_games: float = 0.0  # ties with a player of 0: these replace a debut's step


def shared_doubt(regulars: Floats) -> Floats:
    """How far a field's newcomers may together differ from its regulars, as a multiple of one newcomer's variance."""
    return 2 / (1 + regulars)


class Pulls(NamedTuple):
    """The negative log likelihood of some games, and its derivatives for each."""

    cost: float
    own: Floats  # which way, and how hard, each game pulls on its two players
    other: Floats
    weight: Floats  # the curvature for either player
    coupling: Floats  # and between them
    shared: Floats | None = None  # summed by appearance, a field's outer product of these comes off the curvature


Evidence = Callable[[Floats, Floats, slice], Pulls]
"""Takes the strengths shown by the two sides in a stretch of the games."""


def from_wins(odds: Floats, result: Floats) -> tuple[Floats, Floats, Floats]:
    """The cost, pull and weight of results at these log odds."""
    odds = np.clip(odds, -_SUREST, _SUREST)
    against = 1 + np.exp(odds)
    losing = 1 / against
    return np.log(against) - result * odds, (result - 1) + losing, losing * (1 - losing)


def from_points(miss: Floats) -> tuple[Floats, Floats, Floats]:
    """The same for a miss in standard deviations. Huber's loss: beyond two, a blow-out pulls no harder."""
    weight = 2 / np.maximum(abs(miss), 2)
    pull = weight * miss
    return pull * (miss - pull / 2), pull, weight
