"""A grade's odds: simulated chances, with what can be proved."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tdapp.analysis.forecasts.chances import Floats
from tdapp.analysis.forecasts.outlook import system_for
from tdapp.analysis.forecasts.planning import approximations, plays_on, scenario_for
from tdapp.analysis.forecasts.proofs import Finishes
from tdapp.analysis.forecasts.simulation import simulate
from tdapp.domain.events import Event
from tdapp.domain.plans import Plan
from tdapp.domain.standings import standings
from tdapp.errors import Progress, Refusal, unwatched
from tdapp.pairing.draws import draw_next
from tdapp.pairing.situation import next_round, next_span

_USUAL_RUNS, _FEWEST_RUNS = 20_000, 1_000
_USUAL_WORK = 3_000_000  # players times rounds times runs: a fraction of a second


class Places(NamedTuple):
    """Each player's prospects among some of the grade. Those outside have no chance and no bounds."""

    chances: Floats  # [player, place]
    bounds: Mapping[int, tuple[int, int]]  # the best and worst places that have not been ruled out


class Odds(NamedTuple):
    players: Sequence[int]  # by seed; everything else numbers them in this order
    overall: Places
    classes: Sequence[Places] = ()
    runs: int = 0  # 0 once the grade is finished
    finalists: int = 0
    last_round: Finishes | None = None  # when one game each is left
    notes: Sequence[str] = ()


def grade_odds(
    event: Event,
    grade: int,
    plan: Plan,
    chances: Floats,
    classes: Sequence[Sequence[int]] = (),
    runs: int | None = None,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Odds:
    """`classes` are groups of players, by their numbers, who have prizes of their own."""
    players = [entry.player for entry in event.field(grade)]
    groups = [range(len(players)), *classes]
    if event.tournament.finished or not (event.outstanding(grade) or next_span(event, grade, plan)):
        place = {row.player: row.place for row in standings(event, grade)}
        overall, *within = (_final([place[player] for player in players], group) for group in groups)
        return Odds(players, overall, within)
    scenario = scenario_for(event, grade, plan, chances)
    finishes = Finishes(scenario)  # before any draw is assumed, since the director may choose another
    notes = approximations(event, grade, plan)
    if drawn := _with_last_round(event, grade, plan):
        scenario = scenario_for(drawn, grade, plan, chances)
        notes = ["The last round is not published yet. This is for the draw that the plan gives."]
        notes += approximations(drawn, grade, plan)
    if runs is None:
        affordable = _USUAL_WORK // (len(players) * max(len(scenario.rounds), 1))
        runs = min(max(affordable // 1000 * 1000, _FEWEST_RUNS), _USUAL_RUNS)
    overall, *within = (
        Places(each, _bounds(finishes, group, scenario.finalists, plays_on(plan)))
        for each, group in zip(simulate(scenario, runs, seed, classes, progress=progress), groups, strict=True)
    )
    last = Finishes(scenario) if drawn else finishes
    to_play = last.last_round and any(round.pairs for round in scenario.rounds)
    return Odds(players, overall, within, runs, scenario.finalists, last if to_play else None, notes)


def _with_last_round(event: Event, grade: int, plan: Plan) -> Event | None:
    """The event with its last round drawn, if that is all that is left and can be done now."""
    round, span = next_round(event, grade), next_span(event, grade, plan)
    if span is None or round != plan.rounds_before_finals or not span.method.on_standings or event.outstanding(grade):
        return None
    try:
        lines = draw_next(event, grade, plan, system=system_for(span))
    except Refusal:
        return None  # the director has yet to choose a way out
    games = [*event.games, *(line.as_game(event.tournament.id) for line in lines)]
    return replace(event, games=tuple(sorted(games, key=lambda game: game.round)))


def _bounds(finishes: Finishes, group: Sequence[int], finalists: int, play_on: bool) -> dict[int, tuple[int, int]]:
    among = np.array(group)
    bounds = {player: finishes.places(player, among) for player in group}
    for player in group if finalists else ():
        (best, worst), (highest, lowest) = bounds[player], finishes.places(player)
        if highest <= finalists:  # the finals can put their players in any order
            best, worst = 1, max(worst, min(finalists, len(group)))
        if play_on and lowest > finalists:  # and so can the games of those who play on
            best, worst = min(best, finalists + 1 if len(group) == len(finishes.spreads) else 1), len(group)
        bounds[player] = best, worst
    return bounds


def _final(places: Sequence[int], group: Sequence[int]) -> Places:
    """Players who are exactly level share their places."""
    chances, bounds = np.zeros((len(places), len(group))), {}
    found = np.array([places[player] for player in group])
    for player in group:
        ahead, level = int((found < places[player]).sum()), int((found == places[player]).sum())
        chances[player, ahead : ahead + level] = 1 / level
        bounds[player] = ahead + 1, ahead + level
    return Places(chances, bounds)
