"""A grade's next draw under its plan. NumPy and the solver load only when opponents have to be chosen."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from tdapp.domain.events import Event
from tdapp.domain.names import counted
from tdapp.domain.plans import Pairing, Plan, Span
from tdapp.domain.slips import not_played
from tdapp.domain.tournaments import Game, Kind
from tdapp.errors import Refusal
from tdapp.pairing.field import Field, History, Match
from tdapp.pairing.scheduled import draw_schedule
from tdapp.pairing.situation import check_results_in, field_for, next_round, next_span, ties, to_be_seated
from tdapp.pairing.starts import starter_first
from tdapp.pairing.tables import seat

if TYPE_CHECKING:
    from tdapp.pairing.pool import System


def draw_next(
    event: Event,
    grade: int,
    plan: Plan,
    fixed: Sequence[Pairing] = (),
    based_on: int | None = None,
    meetings: int | None = None,
    system: "System | None" = None,
) -> list[Pairing]:
    """The next round or, where the phase is a schedule, all of its rounds. Raises `ResultsOut` and `NoDraw`.

    `based_on` names an earlier round's standings to pair on, and `meetings` another limit, for this round alone.
    A `system` takes the place of the phase's own.
    """
    round, span = next_round(event, grade), next_span(event, grade, plan)
    if span is None:
        raise Refusal(f"There is no round {round}: the plan has {counted(round - 1, 'round')}, all drawn.")
    if sum(entry.plays_in(round) for entry in event.field(grade)) < 2 and span.phase.method != "knock-out":
        raise Refusal("A draw needs at least two players.")
    if span.method.scheduled:
        return draw_schedule(event, grade, plan, span, round)
    if span.phase.method == "knock-out":
        return _finals(event, grade, plan, span, round, fixed)
    from tdapp.pairing.rounds import SYSTEMS

    if not span.method.on_standings:
        based_on = 0
    elif based_on is None:
        based_on = max(0, round - 1 - span.phase.lagged)
    check_results_in(event, grade, based_on or -1, round)
    field = field_for(event, grade, plan, round, based_on)
    field = field if meetings is None else replace(field, most_meetings=meetings)
    lines = _pair(event, grade, field, system or SYSTEMS.get(span.phase.method, SYSTEMS["mixed"]), fixed)
    return [line._replace(based_on=based_on) for line in lines] if span.method.on_standings else lines


def as_games(event: Event, plan: Plan, lines: Sequence[Pairing]) -> list[Game]:
    """A game for each line, at its table. A finalist who is away loses theirs."""
    games = []
    for (grade, round), one_round in groupby(lines, key=lambda line: (line.grade, line.round)):
        seated = seat(event, [line.as_game(event.tournament.id) for line in one_round], plan.settings.missing_tables)
        here = set(to_be_seated(event, grade, round))
        games += [_unless_away(game, here) if game.opponent else game for game in seated]
    return games


def _unless_away(game: Game, here: Collection[int]) -> Game:
    kinds: list[Kind] = ["bye" if player in here else "forfeit" for player in game.players]
    return not_played(game, *kinds) if "forfeit" in kinds else game


def _pair(
    event: Event, grade: int, field: Field, system: "System", fixed: Sequence[Pairing], busy: Collection[int] = ()
) -> list[Pairing]:
    from tdapp.pairing.rounds import pair_round

    free = set(to_be_seated(event, grade, field.round)).difference(busy)
    own = {Match(line.player, line.opponent, line.reason): line for line in fixed if free.issuperset(line.players)}
    matches = pair_round(field, system, list(own), absent=field.places.keys() - free)
    return [own.get(match) or Pairing(grade, field.round, *match) for match in matches]


def _finals(event: Event, grade: int, plan: Plan, span: Span, round: int, fixed: Sequence[Pairing]) -> list[Pairing]:
    check_results_in(event, grade, round - 1, round, may_lag=False)
    field = field_for(event, grade, plan, round, round - 1)
    lines = []
    for tie in ties(event, grade, span):
        # Within a match, the two start in turn.
        history = History(game for game in field.games if game.stage == tie.stage) if tie.game > 1 else field.history
        pair = starter_first(history, *tie.players, field.seed, round)
        lines.append(Pairing(grade, round, *pair, f"{tie.stage}: game {tie.game} of at most {tie.best_of}.", tie.stage))
    if span.phase.play_on:
        from tdapp.pairing.swiss import swiss

        stage = lines[0].stage
        busy = {p for game in field.games if game.stage == stage for p in game.players}
        busy |= {player for line in lines for player in line.players}
        if not any(game.stage and game.stage != stage and game.round >= span.first for game in field.games):
            busy |= {each.player for each in field.standings[: span.phase.finalists]}  # some wait for the second round
        lines += _pair(event, grade, field, swiss, fixed, busy)
    return [line._replace(based_on=round - 1) for line in lines]
