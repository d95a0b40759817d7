"""A grade's draw for a phase that is drawn several rounds at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

from tdapp.domain.events import Event
from tdapp.domain.names import counted, listed, plain
from tdapp.domain.plans import Pairing, Plan, Span
from tdapp.domain.stages import group_name, last_groups, tally
from tdapp.domain.standings import records, standings
from tdapp.domain.tournaments import Kind
from tdapp.errors import Refusal
from tdapp.pairing.round_robin import cycle_length, round_robin
from tdapp.pairing.schedules import opening_groups, promoted, ranked_groups, team_match
from tdapp.pairing.seats import Seats
from tdapp.pairing.situation import check_results_in, field_for, kept_apart, to_be_seated
from tdapp.pairing.starts import Pair

Rounds = Sequence[Sequence[Pair]]
_MOST_LOTS = 100  # draws of opening groups, in search of one that keeps people apart


def draw_schedule(event: Event, grade: int, plan: Plan, span: Span, round: int) -> list[Pairing]:
    """From `round` to the end of the phase, or of its stage. The opponent of anyone who is away has a bye."""
    by_round: dict[int, list[Pairing]] = {}
    seats = Seats(event, grade)
    for line in map(seats.given_out, _FORMATS[span.phase.method](seats.event, grade, plan, span, round)):
        by_round.setdefault(line.round, []).append(line)
    lines = []
    for number in sorted(n for n in by_round if n >= round):
        present = dict.fromkeys(to_be_seated(event, grade, number))
        for line in by_round[number]:
            if here := [player for player in line.players if player in present]:
                away = [event.names[player] for player in line.players if player not in present]
                lines.append(
                    line._replace(player=here[0], opponent=None, reason=f"{away[0]} is away.") if away else line
                )
        seated = {player for line in by_round[number] for player in line.players}
        lines += [
            Pairing(grade, number, p, None, "They have no place in this schedule.") for p in present if p not in seated
        ]
    return lines


def uneven_schedule(event: Event, grade: int, span: Span) -> str:
    """A warning, if a round robin's rounds do not make whole cycles."""
    size = len(_seeds(Seats(event, grade).event, grade, span))
    if span.phase.method != "round-robin" or size < 3 or not span.rounds % cycle_length(size):
        return ""
    whole, part = divmod(span.rounds, cycle_length(size))
    warning = f"A round robin of {size} takes {cycle_length(size)} rounds, so in {counted(span.rounds, 'round')} "
    warning += "some pairs meet more often than others" if whole else "not everyone will meet"
    return warning + (f", and {part} of them will have one bye more than the rest." if size % 2 else ".")


def _seeds(event: Event, grade: int, span: Span) -> list[int]:
    return [entry.player for entry in event.field(grade) if entry.plays_in(span.first)]


def _flip(plan: Plan) -> bool:
    starts = plan.settings.starts
    return starts == "reversed" or (starts == "toss" and Random(plan.settings.seed).random() < 0.5)


def _lines(grade: int, first: int, rounds: Rounds, game: str, alone: str, kind: Kind = "bye") -> Iterator[Pairing]:
    for round, pairs in enumerate(rounds, first):
        for a, b in pairs:
            yield Pairing(grade, round, a, b, game) if b is not None else Pairing(grade, round, a, b, alone, kind=kind)


def _round_robin(event: Event, grade: int, plan: Plan, span: Span, round: int) -> Iterator[Pairing]:
    never, rather_not = kept_apart(event, plan, span.first)
    seeds, early = _seeds(event, grade, span), never + rather_not
    table: Rounds = round_robin(seeds, span.rounds, span.phase.back_to_back, _flip(plan), early)
    reasons = "In a round robin, everyone plays everyone.", "In an odd round robin, everyone sits out in turn."
    so_far = [game for game in event.games_in(grade) if span.first <= game.round < round]
    due = {(n, *pair) for n, pairs in enumerate(table, span.first) for pair in pairs} if so_far else set()
    games = [game for game in so_far if game.opponent is not None]
    if all(due & {(game.round, *game.players), (game.round, *game.players[::-1])} for game in games):
        starts = [(g.round, g.starter, g.other(g.starter)) in due for g in games if g.starter]
        if 2 * sum(starts) < len(starts):  # the coin fell the other way
            table = round_robin(seeds, span.rounds, span.phase.back_to_back, not _flip(plan), early)
        return _lines(grade, span.first, table, *reasons)
    from tdapp.pairing.catch_up import rounds_to_come

    field = replace(field_for(event, grade, plan, round, 0), games=so_far)
    return _lines(grade, round, rounds_to_come(field, span.last - round + 1), *reasons)


def _teams(event: Event, grade: int, plan: Plan, span: Span, round: int) -> Iterator[Pairing]:
    teams: dict[str, list[int]] = {}
    for player in _seeds(event, grade, span):
        teams.setdefault(plain(event.entry_of[player].team), []).append(player)
    if "" in teams:
        names = listed([event.names[player] for player in teams[""]])
        raise Refusal(f"Give a team to {names}: on the Entries tab, or as a list's Club.")
    if len(teams) != 2:
        names = listed([event.entry_of[players[0]].team for players in teams.values()])
        raise Refusal(f"Team against team needs two teams. This grade has {names}.")
    home, away = teams.values()
    rounds = team_match(home, away, span.rounds, span.phase.back_to_back, _flip(plan))
    reasons = "Everyone plays everyone in the other team.", "The larger team's players rest in turn."
    return _lines(grade, span.first, rounds, *reasons, kind="excused")


def _opening_groups(event: Event, grade: int, plan: Plan, span: Span, round: int) -> Iterator[Pairing]:
    seeds, (never, rather_not) = _seeds(event, grade, span), kept_apart(event, plan, span.first)

    def together(groups: list[list[int]], apart: list[set[int]]) -> list[set[int]]:
        return [both for group in groups for each in apart if len(both := each.intersection(group)) > 1]

    lots = range(plan.settings.seed, plan.settings.seed + (_MOST_LOTS if never or rather_not else 1))
    groups = min(
        (opening_groups(seeds, span.rounds, span.phase.snake, lot) for lot in lots),
        key=lambda groups: (len(together(groups, never)), len(together(groups, rather_not))),
    )
    for both in together(groups, never):
        names = listed(sorted(event.names[player] for player in both))
        raise Refusal(f"{names} are never to meet, but fall in one opening group. Let them meet, or change the plan.")
    for n, group in enumerate(groups, 1):
        why = (
            f"Both are in opening group {n}, which plays a round robin.",
            f"Opening group {n} is odd, and sits out in turn.",
        )
        yield from _lines(grade, span.first, round_robin(group, span.rounds, flip=_flip(plan)), *why)


def _promotion(event: Event, grade: int, plan: Plan, span: Span, round: int) -> Iterator[Pairing]:
    length = cycle_length(span.phase.group_size)
    first = round - (round - span.first) % length
    check_results_in(event, grade, first - 1, round, may_lag=False)
    stage, groups = last_groups(game for game in event.games_in(grade) if game.round < first)
    order = [row.player for row in standings(event, grade, first - 1)]
    if groups := {player: groups[player] for player in order if player in groups}:
        results = records(event, grade, first - 1)
        merit = sorted(groups, key=lambda p: tally(results[p], group_name(stage, groups[p])), reverse=True)
        order = promoted(groups, merit, span.phase.movers) + [player for player in order if player not in groups]
    order = [player for player in order if event.entry_of[player].plays_in(first)]
    for n, group in enumerate(ranked_groups(order, span.phase.group_size), 1):
        rounds = round_robin(group, min(length, span.last - first + 1), flip=_flip(plan) != stage % 2)
        why = f"Both are in group {n} for stage {stage + 1}.", f"Group {n} is odd, and sits out in turn."
        for line in _lines(grade, first, rounds, *why):
            yield line._replace(stage=group_name(stage + 1, n), based_on=first - 1 if first > 1 else None)


_FORMATS: Mapping[str, Callable[[Event, int, Plan, Span, int], Iterator[Pairing]]] = {
    "round-robin": _round_robin,
    "teams": _teams,
    "opening-groups": _opening_groups,
    "promotion": _promotion,
}
