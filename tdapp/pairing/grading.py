"""Cutting a field into grades."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

from tdapp.pairing.round_robin import cycle_length

SMALLEST_GRADE = 3


class Split(NamedTuple):
    sizes: tuple[int, ...]  # top grade first
    part_cycles: int  # grades whose games do not make whole round robins
    byes: int  # over the whole event


def splits(players: int, games: int, most: int = 8) -> list[Split]:
    """The best ways to cut the field: whole round robins first, then the fewest byes, then even and large grades."""

    def judged(sizes: tuple[int, ...]) -> Split:
        return Split(sizes, sum(games % cycle_length(n) > 0 for n in sizes), games * sum(n % 2 for n in sizes))

    def merit(split: Split) -> tuple[int, ...]:
        sizes = split.sizes
        too_large = cycle_length(sizes[0]) > games
        return split.part_cycles > 0, too_large, split.byes, split.part_cycles, sizes[0] - sizes[-1], len(sizes)

    if players < 2:
        return []
    found = {tuple(sorted(sizes, reverse=True)) for sizes in _candidates(players, games)}
    best = sorted((judged(sizes) for sizes in sorted(found) if sizes[-1] >= SMALLEST_GRADE), key=merit)[: most - 1]
    single = judged((players,))
    return best if single in best else [*best, single]


def _candidates(players: int, games: int) -> Iterator[list[int]]:
    """Even cuts, and mixtures of two sizes that make whole round robins with a few grades of any size."""
    for size in range(SMALLEST_GRADE, players + 1):
        count = players // size
        yield [players // count + (n < players % count) for n in range(count)]
        pairs = players // 2  # and with at most one odd grade
        yield [2 * (pairs // count + (n < pairs % count)) + (n == count - 1) * (players % 2) for n in range(count)]
    whole = [size for size in range(SMALLEST_GRADE, games + 2) if games % cycle_length(size) == 0]
    for small, large in combinations_with_replacement(whole, 2):
        for larges in range(max(0, players // large - small - 2), players // large + 1):
            rest = players - larges * large
            for smalls in range(max(0, rest // small - 2), rest // small + 1):
                left = rest - smalls * small
                yield [large] * larges + [small] * smalls + [left] * bool(left)


def grade_name(position: int) -> str:
    """A to Z, then AA."""
    return (grade_name(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)


def out_of_order(rated: Sequence[int], positions: Mapping[int, int], player: int) -> int | None:
    """Someone whom `player` would be on the wrong side of: the furthest in list order, or None.

    `rated` are the players bound by the list, in its order, and `positions` their grades, counted from the top.
    """
    at = rated.index(player)
    passed = [other for other in rated[:at] if positions[other] > positions[player]]
    passed += [other for other in reversed(rated[at + 1 :]) if positions[other] < positions[player]]
    return passed[0] if passed else None
