"""Where a grade stands under its plan: the round to be drawn next, and what that is paired from."""

from collections import defaultdict
from dataclasses import replace

from tdapp.domain.events import Event
from tdapp.domain.names import listed, plain
from tdapp.domain.plans import Plan, Separation, Span
from tdapp.domain.standings import records, standings
from tdapp.errors import Refusal
from tdapp.pairing.field import Contender, Field
from tdapp.pairing.knock_out import Tie, open_ties


class ResultsOut(Refusal):
    """A round cannot be paired on results that are not all in. It could be, on those after round `complete`."""

    def __init__(self, message: str, complete: int | None) -> None:
        super().__init__(message)
        self.complete = complete


def next_round(event: Event, grade: int) -> int:
    """A round that holds only some players' byes and absences is still to be drawn."""
    round = 1 + max((game.round for game in event.games_in(grade) if game.opponent is not None), default=0)
    while event.games_in(grade, round) and not to_be_seated(event, grade, round):
        round += 1
    return round


def to_be_seated(event: Event, grade: int, round: int) -> list[int]:
    """By seed, those who are in the event and have no line in this round yet."""
    seated = {player for game in event.games_in(grade, round) for player in game.players}
    return [entry.player for entry in event.field(grade) if entry.plays_in(round) and entry.player not in seated]


def next_span(event: Event, grade: int, plan: Plan) -> Span | None:
    """The phase of the next round; None when every round is drawn."""
    span = plan.span_at(next_round(event, grade))
    if span and span.phase.method == "knock-out" and not event.outstanding(grade) and not ties(event, grade, span):
        return None
    return span


def ties(event: Event, grade: int, span: Span) -> list[Tie]:
    games = [game for game in event.games_in(grade) if game.round >= span.first]
    finalists = {player for game in games if game.stage for player in game.players}
    before = [row.player for row in standings(event, grade, span.first - 1)]
    order = [player for player in before if player in finalists or event.entry_of[player].plays_in(span.first)]
    return open_ties(span.phase, order, games, records(event, grade))


def check_results_in(event: Event, grade: int, up_to: int, round: int, may_lag: bool = True) -> None:
    if out := [game for game in event.outstanding(grade) if game.round <= up_to]:
        first = out[0].round
        where = listed([event.describe(game) for game in out if game.round == first], most=4)
        message = f"Round {round} cannot be paired yet: round {first} has no result from {where}."
        raise ResultsOut(message, max(first - 1, 0) if may_lag else None)


def field_for(event: Event, grade: int, plan: Plan, round: int, based_on: int) -> Field:
    """Only the order and the records are as at round `based_on`. Meetings, byes and starts count every round."""
    table = [row for row in standings(event, grade, based_on) if event.entry_of[row.player].plays_in(round)]
    games = [game for game in event.games_in(grade) if game.round < round]
    last, span = plan.rounds_before_finals, plan.span_at(round)
    never, rather_not = kept_apart(event, plan, round)
    field = Field(
        [Contender(row.player, row.wins, row.spread) for row in table],
        games,
        event.names,
        round,
        seed=plan.settings.seed,
        counted_from=max((s.first for s in plan.spans() if s.phase.reset and s.first <= round), default=0),
        never=never,
        rather_not=() if round == last and span and span.method.on_standings else rather_not,  # it decides the prizes
    )
    if span is None or not span.method.on_standings:
        return replace(field, most_meetings=span.phase.meetings if span else 0)
    return replace(
        field,
        rounds_left=last - based_on,
        most_meetings=span.phase.meetings,
        swings=plan.settings.swings,
        prizes=plan.settings.prizes,
        finalists=plan.finalists,
        factor=span.phase.factor,
    )


def separations(event: Event, plan: Plan) -> list[Separation]:
    """The director's rules. A household is kept apart where it can be, unless one of them says otherwise."""
    ruled = any(rule.by == "household" for rule in plan.separations)
    usual = not ruled and any(entry.household for entry in event.entries)
    return [*plan.separations, *[Separation(event.tournament.id, "household")] * usual]


def kept_apart(event: Event, plan: Plan, round: int) -> tuple[list[set[int]], list[set[int]]]:
    """The groups that must not meet in this round, and those that had better not."""
    never: list[set[int]] = []
    rather_not: list[set[int]] = []
    for rule in separations(event, plan):
        groups: dict[str, set[int]] = defaultdict(set)
        for entry in event.entries if round <= (rule.last_round or round) else ():
            pair = "pair" if entry.player in (rule.player, rule.other) else ""
            marks = {"club": event.players[entry.player].club, "household": entry.household, "team": entry.team}
            groups[plain(marks.get(rule.by, pair))].add(entry.player)
        (never if rule.never else rather_not).extend(group for mark, group in groups.items() if mark and len(group) > 1)
    return never, rather_not
