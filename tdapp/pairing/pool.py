"""The players who are still to be paired in a round, as arrays for a system to weigh."""

from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from tdapp.domain.names import counted
from tdapp.pairing.field import Contender, Field, Match, ordinal
from tdapp.pairing.matching import Allowed, Numbers, Pairs, Weigh, best_matching


class Pool:
    """Players are numbered from 0 in standings order. In an odd pool one more number, `bye`, stands for the bye."""

    def __init__(self, field: Field, players: Sequence[Contender]) -> None:
        self.field, self.players = field, players
        self.number = {contender.player: n for n, contender in enumerate(players)}
        self.size = len(players) + len(players) % 2
        self.bye = len(players)  # in an even pool, nobody has this number
        history = field.history
        self.half_wins = self._each(round(2 * contender.wins) for contender in players)
        self.spread = self._each(contender.spread for contender in players)
        self.byes = self._each(history.byes[player] for player in self.number)
        self.due_to_start = np.sign(self._each(history.replies[p] - history.starts[p] for p in self.number))
        self.last_opponent = self._each(self.number.get(history.last_opponent.get(p, -1), -1) for p in self.number)
        self.last_opponent[self.bye :] = -1
        self.meetings = self.meetings_since(field.counted_from)
        self.never, self.rather_not = self._together(field.never), self._together(field.rather_not)

    def meetings_since(self, round: int) -> Numbers:
        number, meetings = self.number, np.zeros((self.size, self.size), np.int16)
        met = [
            (number[p], number[q]) for p, q, at in self.field.history.met if at >= round and p in number and q in number
        ]
        a, b = np.array(met, np.int64).reshape(-1, 2).T
        np.add.at(meetings, (np.append(a, b), np.append(b, a)), 1)
        return meetings

    def without(self, matches: Iterable[Match]) -> "Pool":
        seated = {player for match in matches for player in match[:2]}
        return Pool(self.field, [each for each in self.players if each.player not in seated]) if seated else self

    def allowed(self, a: Numbers, b: Numbers) -> Numbers:
        """The director's hard rules."""
        limit = self.field.most_meetings
        allowed: Numbers = ~self.never[a, b] & (self.meetings[a, b] < limit) if limit else ~self.never[a, b]
        return allowed

    def open_pairs(self) -> Numbers:
        """`allowed`, as a square."""
        everyone = np.arange(self.size)
        square = self.allowed(everyone[:, None], everyone)
        np.fill_diagonal(square, False)
        return square

    def solve(
        self, weigh: Weigh, allowed: Allowed | None = None, aims: Sequence[Numbers] = (), floor: Sequence[int] = (0,)
    ) -> Pairs | None:
        """The best pairs within the hard rules and `allowed`: see `matching.best_matching`."""
        rule: Allowed = self.allowed if allowed is None else lambda a, b: self.allowed(a, b) & allowed(a, b)
        return best_matching(self.size, weigh, rule, aims, floor)

    def fairness(self, a: Numbers, b: Numbers) -> list[Numbers]:
        """What comes before any closeness of match: no second bye, no repeat, the bye to the lowest placed, and
        people kept apart. Once all have had a bye, the next goes to the lowest placed whatever that repeats."""
        sits_out, byes = b == self.bye, self.byes[: self.bye]
        extra_byes, height = sits_out * (self.byes[a] - byes.min()), sits_out * (self.bye - 1 - a)
        if self.size > self.bye and byes.min():
            return [extra_byes, height, self.meetings[a, b], self.rather_not[a, b]]
        return [extra_byes, self.meetings[a, b], height, self.rather_not[a, b]]

    def bye_order(self) -> list[int]:
        """Who is due the bye: the lowest placed of those who have had fewest."""
        return sorted(range(self.bye), key=lambda n: (self.byes[n], -n))

    def name(self, n: int) -> str:
        return self.field.names[self.players[n].player]

    def placed(self, n: int) -> str:
        """'Ana (3rd)', or before any result 'Ana (seed 3)'."""
        place = self.field.places[self.players[n].player]
        return f"{self.name(n)} ({f'seed {place}' if self.field.level else ordinal(place)})"

    def matches(self, pairs: Pairs, why: Callable[[int, int], str]) -> list[Match]:
        """`why` gives a game's reason as a clause; the bye has its own."""
        return [self.match(a, b, self._why_bye(a) if b == self.bye else why(a, b)) for a, b in pairs]

    def match(self, a: int, b: int, clause: str) -> Match:
        if b == self.bye:
            return Match(self.players[a].player, None, f"{clause}.")
        if met := int(self.meetings[a, b]):
            clause += f"; it is their {ordinal(met + 1)} meeting"
        if self.rather_not[a, b]:
            clause += "; they could not be kept apart"
        return Match(self.players[a].player, self.players[b].player, f"{clause}.")

    def _why_bye(self, n: int) -> str:
        byes = int(self.byes[n])
        who = f"those who have had {counted(byes, 'bye')}" if byes else "those who have not had a bye"
        lowest = "lowest seeded" if self.field.level else "lowest placed"
        passed_over = n != self.bye_order()[0]
        return f"{self.name(n)} is the {lowest} of {who}" + " and can be spared from the draw" * passed_over

    def _each(self, values: Iterable[int]) -> Numbers:
        return np.array([*values, 0][: self.size], np.int64)

    def _together(self, groups: Sequence[Collection[int]]) -> Numbers:
        together = np.zeros((self.size, self.size), bool)
        for group in groups:
            members = [self.number[player] for player in group if player in self.number]
            together[np.ix_(members, members)] = True
        return together


System = Callable[[Pool], list[Match]]
"""Pairs everyone in a pool. It is called only when the hard rules leave some draw."""


def complete(open_pairs: Numbers, players: Sequence[int]) -> Pairs | None:
    """Any way at all to pair these players."""
    among = np.array(players, np.int64)
    across = np.arange(len(among))[::-1]  # neighbours are the likeliest to have met, or to share a club
    pairs = best_matching(len(among), lambda a, b: [], lambda a, b: open_pairs[among[a], among[b]], [across])
    return None if pairs is None else [(players[a], players[b]) for a, b in pairs]


def pairable(open_pairs: Numbers, leaving: Collection[int] = ()) -> bool:
    """Whether everyone can be paired, once those `leaving` have gone."""
    players = [n for n in range(len(open_pairs)) if n not in leaving]
    choices = open_pairs.sum(axis=1) - open_pairs[:, list(leaving)].sum(axis=1)
    # When each may play half of the field or more, a draw always exists (Dirac's theorem).
    return bool((2 * choices[players] >= len(players)).all()) or complete(open_pairs, players) is not None
