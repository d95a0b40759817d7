"""Systems that weigh the whole draw at once: Swiss, factor pairing, and fewest meetings."""

from collections.abc import Sequence

import numpy as np

from tdapp.domain.names import counted
from tdapp.pairing.field import Match
from tdapp.pairing.matching import LARGEST_DENSE, Numbers, Pairs, Weigh
from tdapp.pairing.pool import Pool, pairable


def swiss_priorities(pool: Pool) -> Weigh:
    """After fairness: equal wins; not the last opponent again; spreads far apart within a group but close across
    groups (as Woogles has it); one due to start against one due to reply; top half against bottom half in order."""
    first, last = _groups(pool)
    half = (last - first + 1) // 2

    def weigh(a: Numbers, b: Numbers) -> Sequence[Numbers]:
        game = b != pool.bye
        gap, spread = pool.half_wins[a] - pool.half_wins[b], abs(pool.spread[a] - pool.spread[b])
        return [
            *pool.fairness(a, b),
            game * gap**2,
            (pool.last_opponent[a] == b) & (pool.last_opponent[b] == a),
            game * np.where(gap == 0, -spread, spread),
            pool.due_to_start[a] * pool.due_to_start[b] > 0,
            game * np.where(gap == 0, abs(b - a - half[a]), b - a),
        ]

    return weigh


def swiss(pool: Pool) -> list[Match]:
    if pool.size > LARGEST_DENSE and pool.size > pool.bye:
        # Whoever is due the bye may be far from the foot of the table, where the solver would look.
        unmet = pool.open_pairs() & (pool.meetings == 0)
        if pairable(unmet, pair := (pool.bye_order()[0], pool.bye)):
            bye = pool.matches([pair], lambda a, b: "")
            return swiss(pool.without(bye)) + bye
    neighbours = int(((pool.half_wins[::2] - pool.half_wins[1::2]) ** 2).sum())  # no draw is closer than 1-2, 3-4
    pairs = pool.solve(swiss_priorities(pool), aims=_aims(pool), floor=(0, 0, 0, 0, neighbours))
    assert pairs is not None
    return pool.matches(pairs, lambda a, b: why_swiss(pool, a, b))


def why_swiss(pool: Pool, a: int, b: int) -> str:
    if pool.field.level:
        return f"With no results to go by, the top half plays the bottom half: {pool.placed(a)} and {pool.placed(b)}"
    wins, other = pool.players[a].wins, pool.players[b].wins
    fresh = (
        "" if pool.meetings[a, b] else ", and they have not met" + " since the reset" * (pool.field.counted_from > 1)
    )
    if wins == other:
        return f"Both have {counted(wins, 'win')}{fresh}"
    return f"{pool.name(a)} has {counted(wins, 'win')} and {pool.name(b)} {other:g}, as close as the draw allows{fresh}"


def factor(pool: Pool) -> list[Match]:
    """With factor f, each of the top f plays the player f places below. The rest play Swiss."""
    open_pairs = pool.open_pairs()
    gone: list[int] = []
    if pool.size > pool.bye:
        gone = next([n, pool.bye] for n in pool.bye_order() if pairable(open_pairs, [n, pool.bye]))
    pairs: Pairs = [(gone[0], gone[1])] if gone else []
    playing = [n for n in range(pool.size) if n not in gone]
    f = min(pool.field.factor or pool.field.rounds_left or 1, len(playing) // 2)
    for a, b in zip(playing[:f], playing[f:], strict=False):
        if open_pairs[a, b] and not pool.rather_not[a, b] and pairable(open_pairs, [*gone, a, b]):
            pairs.append((a, b))
            gone += a, b
    top = pool.matches(pairs, lambda a, b: f"With factor {f}, {pool.placed(a)} plays {pool.placed(b)}")
    rest = pool.without(top)
    return top + (swiss(rest) if rest.size else [])


def mixed(pool: Pool) -> list[Match]:
    """For club nights: the fewest meetings, not the last opponent again, then by lot."""
    lots = np.random.default_rng([pool.field.seed, pool.field.round]).integers(1, 1 << 20, pool.size)

    def weigh(a: Numbers, b: Numbers) -> Sequence[Numbers]:
        again = (pool.last_opponent[a] == b) & (pool.last_opponent[b] == a)
        extra_byes = (b == pool.bye) * (pool.byes[a] - pool.byes[: pool.bye].min())
        meetings = pool.meetings[a, b].astype(np.int64)
        return [extra_byes, again, meetings**2, pool.rather_not[a, b], lots[a] * lots[b] % 1009]

    pairs = pool.solve(weigh, floor=(0, 0, 0))
    assert pairs is not None
    games = pool.matches(
        [pair for pair in pairs if pair[1] != pool.bye], lambda a, b: "The draw has the fewest repeats"
    )
    why = "has had no more byes than anyone else"
    return games + [pool.match(a, b, f"{pool.name(a)} {why}") for a, b in pairs if b == pool.bye]


def _groups(pool: Pool) -> tuple[Numbers, Numbers]:
    """The first and last number of each player's group on equal wins. Whoever is due the bye is not counted."""
    falling = -pool.half_wins[: pool.bye]
    first, last = np.searchsorted(falling, falling, "left"), np.searchsorted(falling, falling, "right") - 1
    if pool.size > pool.bye:
        last = last - (falling == falling[pool.bye_order()[0]])
        first, last = np.append(first, pool.bye), np.append(last, pool.bye)
    return first, last


def _aims(pool: Pool) -> list[Numbers]:
    """Where likely opponents stand: half a group further down, and on a like spread in the next group."""
    first, last = _groups(pool)
    everyone, half = np.arange(pool.size), (last - first + 1) // 2
    step = 2 * int(abs(pool.spread).max()) + 1
    order = -pool.half_wins * step - pool.spread
    below = -pool.half_wins[np.minimum(last + 1, pool.size - 1)] * step - pool.spread
    return [np.where(everyone < first + half, everyone + half, everyone - half), np.searchsorted(order, below)]
