"""Compare plans for the same entrants: how often the strongest wins, and at what cost in repeats and byes."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tdapp.analysis.forecasts.chances import Entrants, Floats
from tdapp.analysis.forecasts.outlook import system_for
from tdapp.analysis.forecasts.planning import approximations, scenario_for
from tdapp.analysis.forecasts.simulation import LUCK, expected_margins, simulate
from tdapp.domain.careers import Career
from tdapp.domain.events import Event
from tdapp.domain.plans import Phase, Plan
from tdapp.domain.players import Player
from tdapp.domain.tournaments import Entry, Game, Grade, Tournament
from tdapp.errors import Progress, Refusal, unwatched
from tdapp.pairing.draws import draw_next
from tdapp.pairing.round_robin import cycle_length
from tdapp.pairing.situation import next_span
from tdapp.rating.rule_sets import NZ_2022

GRADE = 1
MOST_PLAYERS, MOST_GAMES = 300, 60
_WORK = 4_000_000  # players times rounds times runs, for each plan
_REAL_WORK = 1_500  # the same, for the events that are paired by the real systems


class Trial(NamedTuple):
    plan: Plan
    strongest_wins: float
    strongest_in_top_three: float
    repeats: float  # games between two who have met, in an average event; knock-out matches aside
    byes: float
    approximate: bool


class Comparison(NamedTuple):
    strongest: int
    trials: list[Trial]  # the fairest first
    runs: int
    real_runs: int


def usual_plans(players: int, games: int) -> list[Plan]:
    """The plans that a director would think of for so many players and games."""
    hill, closing = Phase(method="koth", rounds=1), min(games // 3, 4)
    swiss, australian = Phase(method="swiss"), Phase(method="australian")
    choices: list[tuple[Phase, ...]] = [(swiss,), (australian,), (Phase(method="koth"),)]
    if games >= cycle_length(players):
        choices.insert(0, (Phase(),))
    if games > cycle_length(players):
        choices.append((Phase(), hill._replace(rounds=games % cycle_length(players) or 1)))
    if games > 1:
        choices += [(swiss, hill), (australian, hill)]
    if closing:
        choices.append((swiss._replace(lagged=True), hill))
        choices += [(swiss, Phase(method=method, rounds=closing + 1)) for method in ("factor", "prize-aware")]
    if games > 5 and players > 2:
        choices.append((swiss._replace(rounds=games - 3), Phase(method="knock-out")))
    return [Plan(games, phases) for phases in choices]


def compare(
    entrants: Entrants,
    games: int,
    own: Sequence[Plan] = (),
    settings: Tournament | None = None,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Comparison:
    """The usual plans and the director's `own`, under a tournament's `settings` for byes and caps."""
    size, chances = len(entrants.names), entrants.chances
    if not 2 <= size <= MOST_PLAYERS:
        raise Refusal(f"Formats can be compared for 2 to {MOST_PLAYERS} players, and there are {size}.")
    if not 1 <= games <= MOST_GAMES:
        raise Refusal(f"Formats can be compared for 1 to {MOST_GAMES} games.", "games")
    plans = list({plan.describe(): plan for plan in (*usual_plans(size, games), *own)}.values())
    event, strongest = blank_event(entrants.names, settings), int(chances.sum(axis=1).argmax())
    runs = min(max(_WORK // (size * games) // 1000, 2), 40) * 1000
    real_runs = min(max(_REAL_WORK // (size * games), 1), 10)
    trials = []
    for n, plan in enumerate(plans):

        def step(share: float, n: int = n) -> None:
            progress((n + share) / len(plans))

        places = simulate(scenario_for(event, GRADE, plan, chances), runs, seed, progress=lambda s: step(s / 2))[0]
        dice, costs = np.random.default_rng(seed), []
        for run in range(1 if all(span.method.scheduled for span in plan.spans()) else real_runs):
            for played in rounds_played(event, plan, chances, dice):  # noqa: B007
                step(0.5 + run / real_runs / 2)
            costs.append(_repeats_and_byes(played.games))
        repeats, byes = np.mean(costs, axis=0).tolist()
        rough = any(note.startswith("Approximate: rounds") for note in approximations(event, GRADE, plan))
        trials.append(
            Trial(plan, places[strongest, 0].item(), places[strongest, :3].sum().item(), repeats, byes, rough)
        )
    return Comparison(strongest, sorted(trials, key=lambda trial: -trial.strongest_wins), runs, real_runs)


def blank_event(names: Sequence[str], settings: Tournament | None = None) -> Event:
    """One grade with nothing drawn. Players are numbered from 1, in the order given, which is their seeding."""
    tournament = (settings or Tournament("", "", dt.date.min))._replace(finished=False)
    ids = range(1, len(names) + 1)
    return Event(
        tournament,
        (Grade(tournament.id, "A", id=GRADE),),
        tuple(Entry(tournament.id, id, GRADE) for id in ids),
        (),
        {id: Player("", name, id=id) for id, name in zip(ids, names, strict=True)},
        {id: Career(precedence=id) for id in ids},
        NZ_2022,
        dt.date.min,
        anyone_rated=False,
    )


def rounds_played(event: Event, plan: Plan, chances: Floats, dice: np.random.Generator) -> Iterator[Event]:
    """Play a `blank_event` to its end with the real pairing systems. Gives the event after each draw's games."""
    margins = expected_margins(chances)

    def played(game: Game) -> Game:
        if game.opponent is None:
            return game
        margin = round(dice.normal(margins[game.player - 1, game.opponent - 1], LUCK))
        return game._replace(kind="played", opponent_kind="played", score=400 + margin, opponent_score=400)

    while span := next_span(event, GRADE, plan):
        lines = draw_next(event, GRADE, plan, system=system_for(span))
        event = replace(event, games=(*event.games, *(played(line.as_game(event.tournament.id)) for line in lines)))
        yield event


def _repeats_and_byes(games: Sequence[Game]) -> tuple[int, int]:
    meetings = Counter(frozenset(game.players) for game in games if game.opponent is not None and not game.stage)
    return meetings.total() - len(meetings), sum(game.opponent is None for game in games)
