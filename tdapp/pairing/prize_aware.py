"""Prize-aware pairing for the closing rounds, after the ideas of tsh's Chew pairings and Woogles' COP.

Contenders meet those who can catch them, and a challenger who needs the leader gets the leader. Who is a contender
comes from simulations, which are handed in as an `Outlook`.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tdapp.pairing.field import Match
from tdapp.pairing.matching import Numbers
from tdapp.pairing.pool import Pool


class Outlook(NamedTuple):
    reach: Mapping[int, int]  # for each contender, the lowest place from which someone may yet overtake them
    control: tuple[int, int] | None = None  # the leader, and the challenger who cannot rely on others to beat them


def prize_aware(pool: Pool, outlook: Outlook) -> list[Match]:
    field = pool.field
    places = np.array([*(field.places[each.player] for each in pool.players), len(field.standings) + 1])
    reach = np.array([*(outlook.reach.get(each.player, 0) for each in pool.players), 0])
    contends, left = reach > 0, field.rounds_left or 1
    lowest = np.searchsorted(places, reach, "right") - 1  # the same, as a number in the pool
    everyone = np.arange(len(places))
    # With several rounds to go the leaders are kept apart for later, as in factor pairing.
    aim = np.where(contends, np.minimum(lowest, everyone + left), 0).clip(everyone + 1)
    leader, challenger = (pool.number.get(player, -1) for player in outlook.control or (-1, -1))
    height = np.where(contends, contends.sum() + 1 - everyone, 0).clip(0)

    def weigh(a: Numbers, b: Numbers) -> Sequence[Numbers]:
        sits_out, game = b == pool.bye, b != pool.bye
        meetings = pool.meetings[a, b].astype(np.int64)
        return [
            sits_out * (pool.byes[a] - pool.byes[: pool.bye].min()),
            sits_out * contends[a] * (pool.bye - a),
            (a == leader) & (b != challenger),
            # In the last round contenders play king of the hill; before it, anyone who can catch them.
            game * height[a] * (b - a - 1) if left == 1 else game * height[a] * (b > np.maximum(lowest[a], a + 1)),
            (pool.last_opponent[a] == b) & (pool.last_opponent[b] == a),
            meetings**2,
            sits_out * (pool.bye - a),
            pool.rather_not[a, b] & ~contends[a],
            game * (b - aim[a]) ** 2,
        ]

    def why(a: int, b: int) -> str:
        if (a, b) == (leader, challenger):
            return f"{pool.placed(b)} must play {pool.placed(a)} now, or even winning every game may not be enough"
        if contends[a] and contends[b]:
            return (
                f"{pool.placed(a)} and {pool.placed(b)} are rivals for {'the finals' if field.finalists else 'a prize'}"
            )
        if contends[a]:
            return f"{pool.placed(a)} has no rival left to play, so plays {pool.placed(b)}"
        return "Neither is likely to win a prize, so they are close in the standings with the fewest repeats"

    pairs = pool.solve(weigh, aims=[aim[: pool.size]], floor=(0, 0, 0, 0))
    assert pairs is not None
    return pool.matches(pairs, why)
