"""Systems in which the leaders choose first: king of the hill and the Australian draw.

Each choice is kept only if the solver can still pair everyone else. That gives the draw that backtracking would,
in polynomial time.
"""

from bisect import bisect_left

import numpy as np

from tdapp.pairing.field import Match, ordinal
from tdapp.pairing.matching import Numbers, Pairs, best_matching
from tdapp.pairing.pool import Pool, complete, pairable
from tdapp.pairing.swiss import swiss


def king_of_the_hill(pool: Pool) -> list[Match]:
    def why(a: int, b: int) -> str:
        first, second = (pool.field.places[pool.players[n].player] for n in (a, b))
        nearest = ", the nearest who is available" * (second > first + 1)
        return f"In king of the hill, {ordinal(first)} plays {ordinal(second)}{nearest}"

    return pool.matches(_top_down(pool, _fair_byes(pool, pool.open_pairs())), why)


def australian(pool: Pool) -> list[Match]:
    """When every draw has a repeat, the oldest rounds are forgotten, one at a time."""
    if pool.field.level:
        return swiss(pool)
    start, open_pairs = pool.field.counted_from, _fair_byes(pool, pool.open_pairs())

    def unmet(since: int) -> Numbers:
        square: Numbers = open_pairs & ((pool.meetings if since == start else pool.meetings_since(since)) == 0)
        return square

    since = start
    if not pairable(unmet(since)):
        rounds = range(start, max(round for _, _, round in pool.field.history.met) + 2)
        since = rounds[bisect_left(rounds, True, key=lambda round: pairable(unmet(round)))]

    def why(a: int, b: int) -> str:
        met = f"have not met since round {since - 1}" if since > 1 else "have not met"
        return f"{pool.placed(a)} plays the highest available whom they {met}"

    return pool.matches(_top_down(pool, unmet(since)), why)


def _fair_byes(pool: Pool, open_pairs: Numbers) -> Numbers:
    """Only those with the fewest byes may have one, unless that leaves no draw."""
    if pool.size == pool.bye:
        return open_pairs
    for most in np.unique(pool.byes[: pool.bye]):
        open_pairs[: pool.bye, pool.bye] = open_pairs[pool.bye, : pool.bye] = pool.byes[: pool.bye] <= most
        if pairable(open_pairs):
            break
    return open_pairs


def _top_down(pool: Pool, open_pairs: Numbers) -> Pairs:
    """The bye goes first. Then the top player left takes the highest opponent who leaves the rest a draw."""
    open_pairs = _kept_apart(pool, open_pairs)
    most_closed = pool.size - int(open_pairs.sum(axis=1).min())
    left = np.ones(pool.size, bool)
    known: dict[int, int] = {}  # a way to pair everyone left, which most choices need only adjust

    def take(a: int, b: int) -> bool:
        left[[a, b]] = False
        if known and (known[a] == b or open_pairs[known[a], known[b]]):
            x, y = known[a], known[b]
            known[x], known[y] = y, x
        elif left.sum() >= 2 * most_closed:  # see `pairable`
            known.clear()
        elif (rest := complete(open_pairs, np.flatnonzero(left).tolist())) is not None:
            known.update(rest + [(y, x) for x, y in rest])
        else:
            left[[a, b]] = True
        return not left[a]

    pairs = []
    if pool.size > pool.bye:
        pairs.append(next((n, pool.bye) for n in pool.bye_order() if open_pairs[n, pool.bye] and take(n, pool.bye)))
    for a in range(pool.bye):
        if left[a]:
            pairs.append(next((a, b) for b in map(int, np.flatnonzero(open_pairs[a] & left)) if take(a, b)))
    return pairs


def _kept_apart(pool: Pool, open_pairs: Numbers) -> Numbers:
    """Close the pairs that the director would rather not have, but for the fewest that a draw needs."""
    apart: Numbers = open_pairs & ~pool.rather_not
    if pool.field.rather_not and not pairable(apart):
        needed = best_matching(pool.size, lambda a, b: [pool.rather_not[a, b], b - a], lambda a, b: open_pairs[a, b])
        for a, b in needed or ():
            apart[a, b] = apart[b, a] = True
    return apart
