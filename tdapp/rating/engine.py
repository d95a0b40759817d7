"""Rate one tournament, as a whole, from the ratings at its start. Every rule set runs here."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from math import floor
from typing import NamedTuple

from tdapp.domain.careers import HIGHEST_RATING, Career
from tdapp.domain.rules import RuleSet
from tdapp.rating.curve import expected_wins
from tdapp.rating.performance import Card, Performance, performances
from tdapp.rating.status import is_historic, is_new, is_provisional

LARGE_SWING = 300  # reports point out any change beyond this

Played = tuple[int, int, float]
"""A played game: player, opponent, and the player's share of the win."""


class Rated(NamedTuple):
    """A player's new rating, with every figure that went into it."""

    games: int
    wins: float
    new: float
    unrounded: float
    as_opponent: float  # the working rating that opponents' expectancies used
    performance: Performance | None  # set in pass 1; then there is no expectancy or K
    expected: float | None
    k: float
    acceleration: float
    feedback: float
    participation: float


def rate(
    games: Iterable[Played],
    before: Mapping[int, Career],
    rules: RuleSet,
    window_start: dt.date = dt.date.min,
    regraded: Collection[int] = (),
    entry_levels: Mapping[int, float] | None = None,
    anyone_rated: bool = True,
) -> dict[int, Rated]:
    """New ratings for everyone with a played game. `entry_levels` holds the director's level, by player."""
    cards = _cards(games)
    if rules.performance_rated == "provisional":
        newer = [player for player in cards if is_provisional(before[player], rules)]
    else:
        newer = [player for player in cards if is_new(before[player])]
    if rules.regrading:
        newer += [player for player in regraded if player in cards and player not in newer]
    pass_1 = performances(newer, cards, before, rules, entry_levels or {}, anyone_rated) if newer else {}
    working = {player: before[player].rating or 0.0 for player in cards}
    working |= {player: performance.working for player, performance in pass_1.items()}
    faced = {player: float(int(rating)) for player, rating in working.items()} if rules.whole_opponents else working

    pass_2: dict[int, tuple[float, float]] = {}
    accelerated: dict[int, float] = {}
    for player, (opponents, results) in cards.items():
        if player not in pass_1:
            old = working[player]
            expected = expected_wins(rules, old, map(faced.__getitem__, opponents))
            k = (HIGHEST_RATING + 1 - old) / rules.k_divisor * (rules.k_games or len(results))
            pass_2[player] = expected, k
            if rules.acceleration_beyond is not None:
                beyond = sum(results) - expected - rules.acceleration_beyond
                if beyond > 0 and _may_accelerate(before[player], rules, window_start):
                    accelerated[player] = k * beyond

    rated = {}
    for player, (opponents, results) in cards.items():
        played, wins = len(results), sum(results)
        expectancy, k = pass_2.get(player, (None, 0.0))
        acceleration = accelerated.get(player, 0.0)
        feedback = rules.feedback * sum([accelerated.get(other, 0.0) for other in opponents]) if accelerated else 0.0
        participation = rules.participation * played
        total = working[player] + k * (wins - (expectancy or 0.0)) + acceleration + feedback + participation
        # Settling the last digits first keeps the order of the games from deciding a half or a whole.
        total = floor(total * 1e8 + 0.5) / 1e8
        new = total if rules.keeps_fractions else floor(total + 0.5)
        new = 0 if new < 0 else HIGHEST_RATING if new > HIGHEST_RATING else new
        rated[player] = Rated(
            played, wins, new, total, faced[player], pass_1.get(player), expectancy, k, acceleration, feedback,
            participation,
        )  # fmt: skip
    return rated


def _cards(games: Iterable[Played]) -> dict[int, Card]:
    # Plain tuples unpack twice as fast as named ones, and this loop sees every game in history.
    cards: dict[int, tuple[list[int], list[float]]] = defaultdict(lambda: ([], []))
    for player, opponent, result in games:
        opponents, results = cards[player]
        opponents.append(opponent)
        results.append(result)
        opponents, results = cards[opponent]
        opponents.append(player)
        results.append(1.0 - result)
    return {player: Card._make(card) for player, card in cards.items()}


def _may_accelerate(career: Career, rules: RuleSet, window_start: dt.date) -> bool:
    return rules.accelerates_everyone or is_provisional(career, rules) or is_historic(career, window_start)
