"""A club night's draw: whoever has come meets those in their grade whom they have met least this season."""

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from tdapp.domain.tournaments import Game
from tdapp.pairing.field import History
from tdapp.pairing.matching import Numbers, best_matching
from tdapp.pairing.starts import Pair, starter_first


def groups_for_the_night(grades: Mapping[int, int], earlier: Sequence[Game], even_up: bool) -> dict[int, list[int]]:
    """Who plays in each grade tonight, given the grade of each player who has come.

    With `even_up`, an odd grade borrows whoever in the next has faced its players least. A grade of one joins the
    nearest grade, an odd one if there is a choice.
    """
    groups = {grade: [p for p in grades if grades[p] == grade] for grade in sorted(set(grades.values()))}
    met = _meetings(History(earlier))
    for grade in list(groups) if even_up else ():
        below = next((group for other, group in groups.items() if other > grade), None)
        if len(groups[grade]) % 2 and below:
            faced = {player: sum(met[player, other] for other in groups[grade]) for player in below}
            groups[grade].append(below.pop(below.index(min(below, key=faced.__getitem__))))
    for grade in list(groups):
        nearness = [(abs(to - grade), len(groups[to]) % 2 == 0, to) for to in groups if groups[to] and to != grade]
        if len(groups[grade]) == 1 and nearness:
            groups[min(nearness)[2]].append(groups[grade].pop())
    return {grade: group for grade, group in groups.items() if group}


def pair_game(players: Sequence[int], earlier: Sequence[Game], tonight: Sequence[Game], seed: int) -> list[Pair]:
    """The next game. Fewest repeats tonight come first, then the fairest bye, then the fewest meetings this season."""
    season, night = History([*earlier, *tonight]), History(tonight)
    seats: list[int | None] = [*Random(f"{seed} {len(tonight)}").sample(sorted(players), len(players))]
    seats += [None] * (len(seats) % 2)

    def grid(history: History) -> Numbers:
        """Meetings between each two seats, where a bye is a meeting with the empty seat."""
        met = _meetings(history)
        return np.array([[history.byes[a or 0] if b is None else met[a or 0, b] for b in seats] for a in seats])

    this_night, this_season = grid(night), grid(season)

    def weigh(a: Numbers, b: Numbers) -> list[Numbers]:
        bye = b == len(players)
        # Squared, so that two second meetings are preferred to one third.
        return [this_night[a, b] * bye, this_night[a, b] ** 2, this_season[a, b] * bye, this_season[a, b] ** 2]

    pairs: list[Pair] = []
    for a, b in best_matching(len(seats), weigh) or ():
        player, opponent = seats[a], seats[b]
        assert player is not None
        pairs.append((player, None) if opponent is None else starter_first(season, player, opponent, seed, 0))
    return pairs


def _meetings(history: History) -> Counter[tuple[int, int]]:
    return Counter(pair for a, b, _ in history.met for pair in [(a, b), (b, a)])
