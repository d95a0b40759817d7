"""Turn a grade and its plan into a scenario, and say where that is only an approximation."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tdapp.analysis.forecasts.bracket import match_chance
from tdapp.analysis.forecasts.chances import Floats
from tdapp.analysis.forecasts.scenario import Round, Scenario, Settled, System
from tdapp.analysis.forecasts.simulation import REMATCHES_UP_TO
from tdapp.domain.events import Event
from tdapp.domain.names import listed
from tdapp.domain.plans import Plan, Span, largest_swing
from tdapp.domain.stages import is_knock_out, knock_out_name, leader, matches, tally
from tdapp.domain.standings import records, sides, standings
from tdapp.domain.tournaments import Game
from tdapp.errors import Refusal
from tdapp.pairing.field import History
from tdapp.pairing.scheduled import draw_schedule
from tdapp.pairing.situation import kept_apart, next_round

_SYSTEMS: dict[str, System] = {
    "koth": "neighbours",
    "australian": "neighbours",
    "swiss": "groups",
    "factor": "factor",
    "prize-aware": "factor",
}


def scenario_for(event: Event, grade: int, plan: Plan, chances: Floats) -> Scenario:
    """`chances` is among the grade's players by seed, as is everything in the scenario."""
    tournament, entries = event.tournament, event.field(grade)
    number = {entry.player: n for n, entry in enumerate(entries)}
    undrawn = next_round(event, grade)
    by_round: dict[int, list[Game]] = {}
    for game in (*event.games, *_scheduled(event, grade, plan, undrawn)):
        if any(player in number for player in game.players) and not _in_finals(game, plan):
            by_round.setdefault(game.round, []).append(game)
    last = max([plan.rounds_before_finals, *(n for n, games in by_round.items() if any(g.opponent for g in games))])
    first = min([undrawn, *(n for n, games in by_round.items() if any(game.kind is None for game in games))])
    first -= any(span.phase.lagged for span in _to_come(plan, undrawn))  # its draw needs the standings a round back

    def settled(games: Sequence[Game]) -> list[Settled]:
        results = (side for game in games for side in sides(game, tournament) if side.player in number)
        return [Settled(number[side.player], round(2 * side.wins), side.spread) for side in results]

    def round_to_play(n: int) -> Round:
        games, span = by_round.get(n, []), plan.span_at(n)
        out = [game.players for game in games if game.kind is None and all(p in number for p in game.players)]
        known = Round([(number[a], number[b]) for a, b in out], settled(games), cap=tournament.spread_cap(n))
        if n < undrawn or span is None or span.method.scheduled:
            return known
        seated = {player for game in games for player in game.players}
        pool = [number[entry.player] for entry in entries if entry.plays_in(n) and entry.player not in seated]
        return _paired_by(known._replace(pool=pool), plan, span, n)

    half_wins, spreads = [0] * len(number), [0] * len(number)
    for result in settled([game for n, games in by_round.items() if n < first for game in games]):
        half_wins[result.player] += result.half_wins
        spreads[result.player] += result.spread
    history = History(game for games in by_round.values() for game in games)
    reset = max((span.first for span in plan.spans() if span.phase.reset), default=0)
    scenario = Scenario(
        chances,
        half_wins,
        spreads,
        [round_to_play(n) for n in range(first, last + 1)],
        [number[player] for player in history.byes.elements() if player in number],
        [(number[a], number[b]) for a, b, at in history.met if at >= reset and a in number and b in number],
        round(2 * tournament.bye_wins),
        tournament.bye_spread,
        tournament.tie_breaks[:1] == ("spread",),
        max(plan.settings.prizes, 1),
    )
    return _with_finals(scenario, event, grade, plan) if plan.finalists else scenario


def approximations(event: Event, grade: int, plan: Plan) -> list[str]:
    """What a reader should know of how the rounds still to be drawn are simulated."""
    undrawn = next_round(event, grade)
    spans = [span for span in _to_come(plan, undrawn) if not span.method.scheduled and span.phase.method != "knock-out"]
    rough = [span for span in spans if span.phase.method != "koth" or span.phase.meetings]
    notes = []
    if rough:
        names = listed(list(dict.fromkeys(span.method.title for span in rough)))
        rematches = "avoids most rematches" if len(event.field(grade)) <= REMATCHES_UP_TO else "ignores rematches"
        notes.append(
            f"Approximate: rounds still to be drawn ({names}) are paired by a quick stand-in that {rematches}."
        )
    if spans and any(kept_apart(event, plan, undrawn)):
        notes.append("The simulated draws do not keep people apart.")
    if event.tournament.tie_breaks[:1] != ("spread",):
        notes.append("Approximate: the simulation separates equal wins by spread, not by this event's first tie-break.")
    if plays_on(plan):
        notes.append("Games beside the finals are not simulated, so places below the finalists' are only a guide.")
    if plan.finalists > 2:
        notes.append("Those who go out in the same round of the finals are placed as they were seeded.")
    return notes


def plays_on(plan: Plan) -> bool:
    return plan.finalists > 0 and plan.phases[-1].play_on


def _to_come(plan: Plan, undrawn: int) -> list[Span]:
    return [span for span in plan.spans() if span.last >= undrawn]


def _in_finals(game: Game, plan: Plan) -> bool:
    return plan.finalists > 0 and game.round > plan.rounds_before_finals


def _scheduled(event: Event, grade: int, plan: Plan, undrawn: int) -> Iterator[Game]:
    """The games of schedules that are planned but not yet published."""
    if any(span.phase.method == "promotion" for span in plan.spans()):
        raise Refusal("There are no odds for promotion and demotion, where places go by the final groups.")
    for span in _to_come(plan, undrawn):
        if span.method.scheduled:
            lines = draw_schedule(event, grade, plan, span, max(span.first, undrawn))
            yield from (line.as_game(event.tournament.id) for line in lines)


def _paired_by(round: Round, plan: Plan, span: Span, n: int) -> Round:
    phase, method = span.phase, span.phase.method
    lag = int(phase.lagged and n > 1 and span.method.on_standings)
    left = plan.rounds_before_finals - n + 1 + lag
    system = _SYSTEMS.get(method, "random")
    if method in ("australian", "prize-aware") and n - lag == 1:
        system = "groups"  # with no results to go by, the top half plays the bottom half
    elif system == "factor" and (phase.factor or left) == 1:
        system = "neighbours"
    meetings = phase.meetings if method in ("koth", "factor", "prize-aware") else 1
    round = round._replace(system=system, factor=phase.factor or left, meetings=meetings, lag=lag)
    if plan.settings.swings and system in ("neighbours", "groups"):
        return round._replace(left=left, swing=largest_swing(plan.settings.swings, left))
    return round


def _with_finals(scenario: Scenario, event: Event, grade: int, plan: Plan) -> Scenario:
    entries, first = event.field(grade), plan.rounds_before_finals + 1
    number = {entry.player: n for n, entry in enumerate(entries)}
    games = [game for game in event.games_in(grade) if game.round >= first and is_knock_out(game.stage)]
    begun = {player for game in games for player in game.players}
    away = [number[e.player] for e in entries if not e.plays_in(first) and e.player not in begun]
    if not any(round.pairs or round.pool for round in scenario.rounds):
        # The order is settled, by whatever tie-breaks the event has.
        table = enumerate(standings(event, grade, first - 1), 1)
        place = {row.player: n if n <= plan.finalists else max(row.place, plan.finalists + 1) for n, row in table}
        ranks = [2 * (len(entries) - place[entry.player]) for entry in entries]
        scenario = replace(scenario, half_wins=ranks, spreads=[0] * len(ranks), rounds=[], spread_decides=True)
    # Whoever has left cannot take a place in the finals.
    lift = max(scenario.half_wins) + 2 * len(scenario.rounds) + 1 if away else 0
    half_wins = [wins + lift * (n not in away) for n, wins in enumerate(scenario.half_wins)]
    phase = plan.phases[-1]._replace(finalists=min(plan.finalists, len(entries) - len(away)))
    lengths, results = phase.match_lengths() if phase.finalists > 1 else [], records(event, grade)
    finals = [match_chance(scenario.chances, best_of) for best_of in lengths]
    for n, (chances, best_of) in enumerate(zip(finals, lengths, strict=True)):
        stage = knock_out_name(2 ** (len(lengths) - n))
        for pair in matches(games, stage):
            a, b = (number[player] for player in pair)
            own, other = (tally(results[player], stage)[0] for player in pair)
            left = best_of - sum(g.stage == stage and pair[0] in g.players and g.kind is not None for g in games)
            level = 0.5 if left else float(leader(pair, results, stage) == pair[0])
            chances[a, b] = _match_from(scenario.chances[a, b], own - other, left, level)
            chances[b, a] = 1 - chances[a, b]
    return replace(scenario, half_wins=half_wins, finalists=phase.finalists if finals else 0, finals=finals)


def _match_from(game: float, lead: float, left: int, if_level: float) -> float:
    """The chance of taking a match that has begun."""

    def worth(won: int) -> float:
        ends = lead + 2 * won - left
        return if_level if ends == 0 else float(ends > 0)

    return sum(math.comb(left, won) * game**won * (1 - game) ** (left - won) * worth(won) for won in range(left + 1))
