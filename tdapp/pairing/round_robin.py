"""Round-robin draws, with balanced starts."""

from collections.abc import Sequence

Pair = tuple[int, int | None]
"""Who starts, and who replies; or a player and None, for a bye."""


def cycle_length(players: int) -> int:
    return players if players % 2 else players - 1


def round_robin(seeds: Sequence[int], rounds: int, back_to_back: bool = False, flip: bool = False) -> list[list[Pair]]:
    """Each round's pairs, best seed first. Every cycle ends 1-2, 3-4, and so on.

    Rounds that do not make a whole cycle come first, from the end of the table, as in T-Score. Starts are reversed
    in every second cycle, and all of them by `flip`: a coin toss, so that top seeds do not always get the extra one.
    With `back_to_back`, each pair plays all its games in a row.
    """
    cycle = _cycle(len(seeds))
    whole, part = divmod(rounds, len(cycle))
    turns = [(-1, r) for r in range(len(cycle) - part, len(cycle))]
    turns += [(c, r) for c in range(whole) for r in range(len(cycle))]
    if back_to_back:
        turns.sort(key=lambda turn: turn[1])

    def seat(a: int, b: int, reverse: bool) -> Pair:
        if max(a, b) == len(seeds):
            return seeds[min(a, b)], None
        return (seeds[b], seeds[a]) if reverse else (seeds[a], seeds[b])

    return [[seat(a, b, bool(c % 2) != flip) for a, b in cycle[r]] for c, r in turns]


def _cycle(players: int) -> list[list[tuple[int, int]]]:
    """The circle method, on seeds from 0. The pivot is the last seed, or the phantom of an odd field."""
    pivot = cycle_length(players)
    rounds = []
    for r in range(pivot):
        across = [((r + k) % pivot, (r - k) % pivot, k) for k in range(1, (pivot + 1) // 2)]
        rounds.append([(b, a) if k % 2 else (a, b) for a, b, k in across] + [(pivot, r) if r % 2 else (r, pivot)])
    slots = [slot for pair in rounds[-1] for slot in pair]
    seed = {slot: n for n, slot in enumerate(slots)}
    return [sorted(((seed[a], seed[b]) for a, b in pairs), key=min) for pairs in rounds]
