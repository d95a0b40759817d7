"""Pair the next round of an event that is kept in files, with no database."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from tdapp.actions.draws import Drawing
from tdapp.domain.events import Event
from tdapp.domain.plans import METHODS, USUAL_SWINGS, DrawSettings, Phase, Plan, check_plan
from tdapp.domain.tournaments import Game
from tdapp.errors import Refusal
from tdapp.pairing.draws import as_games
from tdapp.pairing.field import History
from tdapp.pairing.gibson import threshold
from tdapp.pairing.round_robin import cycle_length
from tdapp.pairing.situation import next_round
from tdapp.reports.draws import next_round_report
from tdapp.reports.model import Report

# The others need what only a database records: stages, or the director's typing.
FILE_METHODS = [*(name for name in METHODS if name not in ("promotion", "knock-out", "by-hand")), "lagged-swiss"]
_OPENING_ROUNDS = 3


class Wanted(NamedTuple):
    method: str
    rounds: int | None = None  # in the whole event; without it nobody is Gibsonized
    meetings: int | None = None
    seed: int | None = None  # without it, a round robin's starts are as in the usual table
    reset: int | None = None
    factor: int | None = None
    prizes: int = 3
    swings: tuple[int, ...] = USUAL_SWINGS


def pair_next_round(event: Event, listed: Collection[int], wanted: Wanted) -> Report:
    """Whoever is not `listed` has left. For team against team, the clubs are the teams."""
    present = set(listed)
    entries = [
        entry._replace(withdrawn_from=None if entry.player in present else 1, team=event.players[entry.player].club)
        for entry in event.entries
    ]
    event = replace(event, entries=tuple(entries), games=_numbered(event.games))
    games: list[Game] = []
    reasons, notes = [], []
    for grade in event.grades:
        if not any(entry.player in present for entry in event.field(grade.id)):
            continue
        now = Drawing(event, grade.id, _plan(event, grade.id, wanted), [])
        round, lines = now.round, now.pair()
        lines = [line for line in lines if line.round == round]
        drawn = as_games(event, now.plan, lines)
        _check_limit(now, drawn, wanted.meetings)
        event = replace(event, games=tuple(sorted([*event.games, *drawn], key=lambda game: game.round)))
        games += drawn
        reasons += [line.reason for line in lines]
        if any("Gibsonized" in line.reason for line in lines):
            notes.append(f"Gibsonization: {threshold(wanted.swings, now.plan.rounds - (lines[0].based_on or 0))}.")
    return next_round_report(event, games, reasons, list(dict.fromkeys(notes)))


def _plan(event: Event, grade: int, wanted: Wanted) -> Plan:
    method, round = wanted.method.removeprefix("lagged-"), next_round(event, grade)
    if wanted.rounds and round > wanted.rounds:
        raise Refusal(
            f"There is no round {round}: --rounds is {wanted.rounds}, and the results reach round {round - 1}."
        )
    if not wanted.rounds and (method == "prize-aware" or (method == "factor" and not wanted.factor)):
        raise Refusal(f"{METHODS[method].title} depends on the rounds left. Give the event's length with --rounds.")
    field = [entry for entry in event.field(grade) if entry.plays_in(round)]
    cycle = max(Counter(e.team for e in field).values()) if method == "teams" else max(1, cycle_length(len(field)))
    rounds = wanted.rounds or (round + -round % cycle if METHODS[method].scheduled else round)
    if method == "opening-groups":
        rounds = min(wanted.rounds or _OPENING_ROUNDS, _OPENING_ROUNDS)
        if round > rounds:
            raise Refusal(f"Opening groups play rounds 1 to {rounds}. Choose another method for round {round}.")
    phase = Phase(grade, method, 0, wanted.meetings or 0, method != wanted.method, factor=wanted.factor or 0)
    phases: tuple[Phase, ...] = (phase,)
    if wanted.reset and 1 < wanted.reset <= round and "reset" in METHODS[method].options:
        phases = (phase._replace(rounds=wanted.reset - 1), phase._replace(reset=True))
    starts, swings = wanted.seed is None, wanted.swings if wanted.rounds else ()
    plan = Plan(
        rounds, phases, DrawSettings(grade, wanted.seed or 0, "table" if starts else "toss", swings, wanted.prizes)
    )
    check_plan(plan)
    return plan


def _check_limit(now: Drawing, games: list[Game], most: int | None) -> None:
    """A schedule cannot pair round a limit, so it can only be refused."""
    span = now.plan.span_at(now.round)
    if most and span and span.method.scheduled:
        met = Counter(frozenset(meeting[:2]) for meeting in History(now.event.games_in(now.grade)).met)
        for game in games:
            if met[frozenset(game.players)] >= most:
                raise Refusal(
                    f"The schedule has {now.event.describe(game)} meet again. That needs --meetings {most + 1}."
                )


def _numbered(games: tuple[Game, ...]) -> tuple[Game, ...]:
    """Where a file gives no rounds, each game follows its players' earlier ones."""
    if any(game.round for game in games):
        return games
    latest: dict[int, int] = {}
    numbered = []
    for game in games:
        round = 1 + max(latest.get(player, 0) for player in game.players)
        latest |= dict.fromkeys(game.players, round)
        numbered.append(game._replace(round=round))
    return tuple(sorted(numbered, key=lambda game: game.round))
