"""Round-robin draws, with balanced starts and tables."""

from collections.abc import Collection, Sequence
from itertools import permutations

from tdapp.pairing.starts import Pair, even_starts


def cycle_length(players: int) -> int:
    return players if players % 2 else players - 1


def turns(length: int, rounds: int, back_to_back: bool) -> list[tuple[int, int]]:
    """For each round, its cycle and its place in the cycle. A part cycle comes first, from the end of the table."""
    whole, part = divmod(rounds, length)
    order = [(-1, r) for r in range(length - part, length)] + [(c, r) for c in range(whole) for r in range(length)]
    return sorted(order, key=lambda turn: turn[1]) if back_to_back else order


def round_robin(
    seeds: Sequence[int],
    rounds: int,
    back_to_back: bool = False,
    flip: bool = False,
    early: Sequence[Collection[int]] = (),
) -> list[list[Pair]]:
    """Each round's pairs in table order, then any bye. Every cycle ends 1-2, 3-4, and so on.

    Rounds that do not make a whole cycle come first, as in T-Score. Starts are reversed in every second cycle, and
    all of them by `flip`: a coin toss, so that top seeds do not always get the extra one. With `back_to_back`, each
    pair plays all its games in a row. Rounds in which members of an `early` group meet are brought forward.
    """

    def seat(a: int, b: int, reverse: bool) -> Pair:
        if max(a, b) == len(seeds):
            return seeds[min(a, b)], None
        return (seeds[b], seeds[a]) if reverse else (seeds[a], seeds[b])

    close = {pair for group in early for pair in permutations(group, 2)}

    def clashes(r: int) -> int:
        return sum(seat(a, b, False) in close for a, b in _round(len(seeds), r))

    length = cycle_length(len(seeds))
    order = sorted(range(length), key=lambda r: -clashes(r)) if early else range(length)
    schedule = even_starts(
        [
            [seat(a, b, c % 2 == 1) for a, b in _round(len(seeds), order[r])]
            for c, r in turns(length, rounds, back_to_back)
        ]
    )
    return [[(b, a) if flip and b is not None else (a, b) for a, b in pairs] for pairs in schedule]


def _round(players: int, r: int) -> list[tuple[int, int]]:
    """One round, on seeds from 0: they are given out so that the last round is in order."""
    slots = [slot for pair in _circle(players, cycle_length(players) - 1) for slot in pair]
    seed = {slot: n for n, slot in enumerate(slots)}
    return [(seed[a], seed[b]) for a, b in _circle(players, r)]


def _circle(players: int, r: int) -> list[tuple[int, int]]:
    """The circle method. The pivot is the last seed, or the phantom of an odd field.

    Its game changes tables with another (after Haselgrove and Leech), so that the last seed moves like the rest.
    """
    pivot = cycle_length(players)
    across = [((r + k) % pivot, (r - k) % pivot, k) for k in range(1, (pivot + 1) // 2)]
    pairs = [(b, a) if k % 2 else (a, b) for a, b, k in across] + [(pivot, r) if r % 2 else (r, pivot)]
    if players % 2 == 0:
        k = min(2 * (r + 1) % pivot, -2 * (r + 1) % pivot)
        pairs[-1], pairs[k - 1] = pairs[k - 1], pairs[-1]
    return pairs
