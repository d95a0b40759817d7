"""Pass 1: working ratings for the players who are rated on this tournament alone."""

from collections.abc import Iterator, Mapping, Sequence
from math import fsum
from typing import Literal, NamedTuple

from tdapp.domain.careers import Career
from tdapp.domain.rules import RuleSet
from tdapp.rating.curve import difference_for, performance_share

BEGINNERS_LEVEL = 500.0  # New Zealand's figure
FIRST_LEVEL = 1500.0  # when nobody at all has a rating yet


class Card(NamedTuple):
    """A player's games: the opponent in each, and the share of a win that it brought."""

    opponents: list[int]
    results: list[float]


class Performance(NamedTuple):
    basis: Literal["opponents", "entry level", "old rating"]
    level: float  # the opponents' mean rating, or what stood in for it
    games: int  # that counted
    wins: float
    share: float
    difference: float
    working: float


def performances(
    players: Sequence[int],
    cards: Mapping[int, Card],
    before: Mapping[int, Career],
    rules: RuleSet,
    entry_levels: Mapping[int, float],
    anyone_rated: bool,
) -> dict[int, Performance]:
    def measured(player: int, level: float, results: Sequence[float], at_entry_level: bool = False) -> Performance:
        games, wins, career = len(results), sum(results), before[player]
        share = performance_share(rules, wins, games)
        difference = difference_for(rules, share)
        working = level + difference
        if rules.averaged_with_old and career.rating is not None:
            # A list that says "provisional" without counts leaves nothing to weigh, so it weighs nothing.
            working = (career.rating * career.games + working * games) / (career.games + games)
        if not rules.solved_together:
            working = max(working, 0.0)
        # Rounding error must not decide which way a whole number is later cut.
        working = round(working, 8)
        basis: Literal["opponents", "entry level"] = "entry level" if at_entry_level else "opponents"
        return Performance(basis, level, games, wins, share, difference, working)

    def from_entry_level(group: Sequence[int]) -> dict[int, Performance]:
        met = {*group, *(opponent for player in group for opponent in cards[player].opponents)}
        known = [rating for player in met if (rating := before[player].rating) is not None]
        usual = fsum(known) / len(known) if known else BEGINNERS_LEVEL if anyone_rated else FIRST_LEVEL
        return {p: measured(p, entry_levels.get(p, usual), cards[p].results, at_entry_level=True) for p in group}

    found: dict[int, Performance] = {}
    if rules.solved_together:
        for group in _linked_groups(players, cards):
            members = set(group)
            if sum(opponent not in members for p in group for opponent in cards[p].opponents) < len(group):
                found |= from_entry_level(group)
            else:
                levels = _opponents_levels(group, cards, before, rules)
                found |= {p: measured(p, level, cards[p].results) for p, level in zip(group, levels, strict=True)}
        return found
    for player in players:
        games = zip(*cards[player], strict=True)
        rated = [(rating, result) for opponent, result in games if (rating := before[opponent].rating) is not None]
        if rated:
            ratings, results = zip(*rated, strict=True)
            found[player] = measured(player, fsum(ratings) / len(ratings), results)
        elif (old := before[player].rating) is not None:
            found[player] = Performance("old rating", old, 0, 0.0, 0.5, 0.0, old)
        else:
            found |= from_entry_level([player])
    return found


def _linked_groups(players: Sequence[int], cards: Mapping[int, Card]) -> Iterator[list[int]]:
    waiting = set(players)
    for first in players:
        if first in waiting:
            waiting.remove(first)
            group = [first]
            for player in group:
                met = waiting.intersection(cards[player].opponents)
                waiting -= met
                group += sorted(met)
            yield group


def _opponents_levels(
    group: Sequence[int], cards: Mapping[int, Card], before: Mapping[int, Career], rules: RuleSet
) -> list[float]:
    """Each member's mean opponent, when the members' performances are solved together.

    The equations (games x own rating - fellow members' ratings = a constant) are symmetric and positive definite,
    so conjugate gradients solve them in a few steps, however weakly the group is tied to rated players.
    """
    slot = {player: i for i, player in enumerate(group)}
    inside = [[slot[opponent] for opponent in cards[p].opponents if opponent in slot] for p in group]
    outside = [fsum(before[o].rating or 0.0 for o in cards[p].opponents if o not in slot) for p in group]
    games = [len(cards[player].results) for player in group]
    slots = range(len(group))
    shares = [performance_share(rules, sum(cards[group[i]].results), games[i]) for i in slots]

    ratings = [0.0] * len(group)
    direction = residual = [outside[i] + games[i] * difference_for(rules, shares[i]) for i in slots]
    size = fsum(r * r for r in residual)
    while size > 1e-22:
        image = [games[i] * direction[i] - sum([direction[j] for j in inside[i]]) for i in slots]
        step = size / fsum(direction[i] * image[i] for i in slots)
        ratings = [ratings[i] + step * direction[i] for i in slots]
        residual = [residual[i] - step * image[i] for i in slots]
        last, size = size, fsum(r * r for r in residual)
        direction = [residual[i] + size / last * direction[i] for i in slots]
    return [(outside[i] + fsum(ratings[j] for j in inside[i])) / games[i] for i in slots]
