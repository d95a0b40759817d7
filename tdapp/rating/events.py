"""Ratings and expectancies for an event as it stands."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from tdapp.domain.events import Event
from tdapp.domain.tournaments import Entry, Game, Grade, share_of_win
from tdapp.rating.curve import expected_wins
from tdapp.rating.engine import Played, Rated, rate
from tdapp.rating.status import is_provisional, status


class Expectancy(NamedTuple):
    games: int
    wins: float | None  # None if the player, or any opponent, has neither a rating nor an estimate
    estimated: bool  # it treats someone who is provisional or new as established


def played(games: Iterable[Game]) -> list[Played]:
    return [
        (game.player, game.opponent, share_of_win(game.score, game.opponent_score))
        for game in games
        if game.opponent is not None and game.score is not None and game.opponent_score is not None
    ]


def entry_levels(grades: Iterable[Grade], entries: Iterable[Entry]) -> dict[int, float]:
    levels: dict[int | None, float] = {grade.id: grade.entry_level for grade in grades if grade.entry_level is not None}
    return {entry.player: levels[entry.grade] for entry in entries if entry.grade in levels}


@lru_cache(maxsize=2)  # several views ask after each result
def rate_event(event: Event) -> Mapping[int, Rated]:
    """The ratings that the results so far would give; for a finished event, the official ones."""
    parts = sorted((event, *event.joined), key=lambda part: part.tournament.id)
    entries = [entry for part in parts for entry in part.entries]
    return rate(
        played(game for part in parts for game in part.games),
        {player: career for part in parts for player, career in part.before.items()},
        event.rules,
        event.window_start,
        {entry.player for entry in entries if entry.regraded},
        entry_levels([grade for part in parts for grade in part.grades], entries),
        event.anyone_rated,
    )


def status_before(event: Event, player: int) -> str:
    return status(event.before[player], event.rules, event.window_start)


def expectancies(event: Event, so_far: bool = False) -> dict[int, Expectancy]:
    """Each entrant's expected wins over the whole draw, or over the games played so far."""
    met: dict[int, list[int]] = {entry.player: [] for entry in event.entries}
    for game in event.games:
        if game.opponent is not None and (game.kind == "played" or (game.kind is None and not so_far)):
            met[game.player].append(game.opponent)
            met[game.opponent].append(game.player)
    strengths = {player: strength for player in met if (strength := event.strength(player)) is not None}
    unknown = met.keys() - strengths.keys()
    unsettled = {p for p in met if is_provisional(event.before[p], event.rules) or event.entry_of[p].regraded}

    def expectancy(player: int, opponents: list[int]) -> Expectancy:
        if player in unknown or not unknown.isdisjoint(opponents):
            return Expectancy(len(opponents), None, True)
        wins = expected_wins(event.rules, strengths[player], map(strengths.__getitem__, opponents))
        return Expectancy(len(opponents), wins, player in unsettled or not unsettled.isdisjoint(opponents))

    return {player: expectancy(player, opponents) for player, opponents in met.items()}


def expected_so_far(event: Event, after_round: int | None = None) -> dict[int, float]:
    """For prizes and statistics: the expected wins that the sheet of rating changes shows."""
    if after_round is not None:
        event = replace(event, games=tuple(game for game in event.games if game.round <= after_round))
    rated = rate_event(replace(event, joined=()) if event.joined else event)
    return {player: each.expected for player, each in rated.items() if each.expected is not None}
