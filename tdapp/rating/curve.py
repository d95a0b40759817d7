"""The chance of winning at a difference in rating, and the way back from results to a difference."""

from collections.abc import Iterable
from math import erf, log, sqrt, tanh

from tdapp.domain.rules import RuleSet


def expected_wins(rules: RuleSet, own: float, opponents: Iterable[float]) -> float:
    # Both curves are (1 + f(d / width)) / 2: the logistic 1 / (1 + exp(-x)) is (1 + tanh(x / 2)) / 2.
    f, width = (erf, rules.scale * sqrt(2)) if rules.curve == "normal" else (tanh, rules.scale * 2)
    most = 1.0 - 2 * rules.least_chance
    least = -most
    total = 0.0
    for opponent in opponents:
        edge = f((own - opponent) / width)
        total += 1.0 + (most if edge > most else least if edge < least else edge)
    return total / 2


def chance(rules: RuleSet, own: float, opponent: float) -> float:
    return expected_wins(rules, own, (opponent,))


def performance_share(rules: RuleSet, wins: float, games: int) -> float:
    """The share of wins, drawn in from 0 and 1, where a performance would be infinite."""
    if rules.least_chance:
        return min(max(wins / games, rules.least_chance), 1 - rules.least_chance)
    return 0.5 if games <= 2 else ((wins - games / 2) * (games - 2) / games + games / 2) / games


def difference_for(rules: RuleSet, share: float) -> float:
    """How far above the opponents a player stands who wins this share of games."""
    if rules.curve == "logistic":
        return rules.scale * log(share / (1 - share))
    from statistics import NormalDist

    return rules.scale * NormalDist().inv_cdf(share)
