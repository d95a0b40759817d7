"""A grade as the simulation sees it. Players are numbered from 0 by seed, and wins are counted in halves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tdapp.analysis.forecasts.chances import Floats

System = Literal["neighbours", "groups", "factor", "random"]
"""How standings become a draw: 1-2, 3-4; top half against bottom half of each score; 1-3, 2-4 and so on; by lot."""


class Settled(NamedTuple):
    """A result that is already known: a slip entered, a bye drawn, a forfeit."""

    player: int
    half_wins: int
    spread: int


class Round(NamedTuple):
    pairs: Sequence[tuple[int, int]] = ()  # drawn, with no result yet
    settled: Sequence[Settled] = ()
    pool: Sequence[int] = ()  # still to be paired
    system: System = "neighbours"
    factor: int = 1
    meetings: int = 0  # the most that two players should have; 0 is no limit
    lag: int = 0  # the latest rounds that the draw's standings leave out
    cap: int = 0
    left: int = 0  # for Gibsonization, the rounds that the draw's standings do not count; 0 for none
    swing: int = 0  # and the most that a gap in spread is believed to close in them


@dataclass(frozen=True)
class Scenario:
    chances: Floats  # that each player beats each other
    half_wins: Sequence[int]  # before `rounds`
    spreads: Sequence[int]
    rounds: Sequence[Round]
    byes: Sequence[int] = ()  # each player once for every bye that they have been given
    met: Sequence[tuple[int, int]] = ()  # every game drawn so far, those of `rounds` included
    bye_half_wins: int = 2
    bye_spread: int = 50
    spread_decides: bool = True  # whether spread is the first tie-break
    prizes: int = 3
    finalists: int = 0
    finals: Sequence[Floats] = ()  # for each knock-out round, the chance that each player wins a match against each

    @property
    def size(self) -> int:
        return len(self.half_wins)
