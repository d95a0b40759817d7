"""Formats that are drawn several rounds at a time: team against team, opening groups, and promotion and demotion."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from random import Random

from tdapp.pairing.round_robin import turns
from tdapp.pairing.starts import Pair, even_starts


def team_match(
    home: Sequence[int], away: Sequence[int], rounds: int, back_to_back: bool, flip: bool
) -> list[list[Pair]]:
    """In each round one side moves along by one. Where a side is larger, its players take turns to rest."""
    few, many = sorted((home, away), key=len)
    schedule = []
    for cycle, r in turns(len(many), rounds, back_to_back):
        others = [*many[r + 1 :], *many[: r + 1]]  # so that each cycle ends with like seeds meeting
        games: list[Pair] = [(a, b) if (cycle + r + flip) % 2 else (b, a) for a, b in zip(few, others, strict=False)]
        schedule.append(games + [(player, None) for player in others[len(few) :]])
    return even_starts(schedule)


def opening_groups(seeds: Sequence[int], rounds: int, snake: bool, seed: int) -> list[list[int]]:
    """Groups that play a round robin in `rounds`, each with one player from every slice of the seeding (tsh).

    Those left over make one larger or smaller group, from across the field. If it has byes, it avoids the top slice.
    """
    size, lots = rounds + 1 + (rounds + 1) % 2, Random(seed)
    if len(seeds) <= size + 2:
        return [list(seeds)]
    over = len(seeds) % size
    odd_size = over if over in (0, size - 1) and over != 1 else size + over
    start = min(len(seeds) // size, len(seeds) - odd_size) if odd_size % 2 else 0
    cuts = [start + (len(seeds) - start) * n // max(odd_size, 1) for n in range(odd_size + 1)]
    odd = [seeds[(low + high) // 2 if snake else lots.randrange(low, high)] for low, high in pairwise(cuts)]
    rest = [player for player in seeds if player not in odd]
    count = len(rest) // size
    slices = [rest[n * count : (n + 1) * count] for n in range(size)]
    dealt = [each[:: -1 if n % 2 else 1] if snake else lots.sample(each, count) for n, each in enumerate(slices)]
    groups = sorted(map(list, zip(*dealt, strict=True)), key=lambda group: seeds.index(group[0]))
    return [*groups, odd] if odd else groups


def ranked_groups(order: Sequence[int], size: int) -> list[list[int]]:
    """Groups of `size` from the top. One or two who are left over join the last."""
    cuts = [0, *range(size, len(order) - min(size - 1, 2), size), len(order)]
    return [list(order[low:high]) for low, high in pairwise(cuts)]


def promoted(groups: Mapping[int, int], merit: Sequence[int], movers: int) -> list[int]:
    """The whole ladder after a stage. `groups` gives each player's group, and `merit` is best record first."""
    ladder = [[player for player in merit if groups[player] == group] for group in sorted(set(groups.values()))]
    for upper, lower in pairwise(ladder):
        k = max(1, min(movers, len(upper) // 2, len(lower) // 2))
        upper[-k:], lower[:k] = lower[:k], upper[-k:]
    return [player for group in ladder for player in group]
