"""Why one player's rating changed, in steps that can be checked on a calculator."""

from collections.abc import Iterator, Mapping

from tdapp.domain.careers import HIGHEST_RATING, shown, shown_change
from tdapp.domain.events import Event
from tdapp.domain.names import counted
from tdapp.domain.rules import RuleSet
from tdapp.domain.standings import sides
from tdapp.errors import Refusal
from tdapp.rating.curve import chance
from tdapp.rating.engine import Rated
from tdapp.rating.events import rate_event, status_before
from tdapp.rating.performance import Performance
from tdapp.reports.model import Cell, Column, Report, Table, halves
from tdapp.reports.rating_changes import rules_note
from tdapp.reports.sheets import WHOLE, Part, sheet

Step = tuple[str, str, float]
_STEP_COLUMNS = (Column("Step"), Column("Working"), Column("Figure", "number", 3))
_GAME_COLUMNS = (
    *(Column("Name", only="csv"), Column("Round", "number"), Column("Opponent"), Column("Result")),
    *(Column("Their rating", "number", 2), Column("Difference", "signed", 2), Column("Chance", "number", 4)),
    *(Column("Wins", "wins"), Column("Points", "signed", 2)),
)


def explanation(event: Event, part: Part = WHOLE) -> Report:
    """For one player, or a page each for everyone."""
    if part.player is not None and part.player not in event.entry_of:
        raise Refusal(f"{event.tournament.name} has no games of that player's to explain.")
    rated = rate_event(event)
    players = [part.player] if part.player else [e.player for g in part.grades(event) for e in event.field(g.id)]
    tables = [t for n, player in enumerate(players) for t in _explained(event, player, rated, new_page=n > 0)]
    return sheet(event, "How the rating was worked out", tables, [rules_note(event)])


def _number(value: float, places: int = 3) -> str:
    return f"{value:z.{places}f}".rstrip("0").rstrip(".").replace("-", "−")


def _explained(event: Event, player: int, rated: Mapping[int, Rated], new_page: bool) -> list[Table]:
    name, old, own, rules = event.names[player], event.before[player].rating, rated.get(player), event.rules
    if own is None:
        return [Table(_GAME_COLUMNS, [], name, lead="No game was played, so nothing changes.", new_page=new_page)]
    rows: list[list[Cell]] = []
    uses_working_ratings = False
    for each in sorted((event, *event.joined), key=lambda each: (each.tournament.date, each.tournament.position)):
        for side in (s for g in each.games if player in g.players for s in sides(g, each.tournament)):
            if side.player != player:
                continue
            opponent = each.names[side.opponent] if side.opponent else ""
            if side.kind != "played" or side.opponent is None:
                rows.append([name, side.game.round, opponent, f"{side.kind}, not rated", *[None] * 5])
                continue
            other = rated[side.opponent]
            faced: float | None = other.as_opponent
            figures: list[Cell] = [None, None, side.wins, None]
            if own.performance is None and old is not None:
                odds = chance(rules, old, other.as_opponent)
                figures = [old - other.as_opponent, odds, side.wins, own.k * (side.wins - odds)]
            elif own.performance and own.performance.basis == "entry level":
                faced = own.performance.level
            elif other.performance and rules.solved_together:
                faced = other.performance.level + other.performance.difference
            else:
                faced = each.before[side.opponent].rating
            if other.performance and (own.performance is None or rules.solved_together):
                opponent, uses_working_ratings = f"{opponent} *", True
            result = f"{('lost', 'tied', 'won')[int(side.wins * 2)]} {side.score}–{side.against}"
            rows.append([name, side.game.round, opponent, result, faced, *figures])
    notes = [] if own.performance else [_curve(rules)]
    if uses_working_ratings:
        notes.append("* Rated on performance, so the figure used comes from their results in this tournament.")
    steps = (
        _performance_steps(event, player, own.performance)
        if own.performance
        else _established_steps(rules, old or 0, own)
    )
    return [
        Table(_GAME_COLUMNS, rows, name, notes, _summary(event, player, own), new_page=new_page),
        Table(_STEP_COLUMNS, [*steps, *_closing_steps(rules, own)], "The sums"),
    ]


def _summary(event: Event, player: int, own: Rated) -> str:
    old, won = event.before[player].rating, f"Won {halves(own.wins)} of {counted(own.games, 'game')}"
    if old is None:
        return f"{won}, for a first rating of {shown(own.new)}."
    move = f"goes from {shown(old)} to {shown(own.new)} ({shown_change(old, own.new):+})"
    if own.expected is not None:
        return f"{won}, against an expectancy of {own.expected:.2f}, so the rating {move}."
    why = (
        "regraded"
        if event.entry_of[player].regraded
        else "new"
        if status_before(event, player) == "new"
        else "provisional"
    )
    return f"{won}. As a {why} player's, the rating rests on that performance, and {move}."


def _curve(rules: RuleSet) -> str:
    scale = _number(rules.scale)
    curve = (
        f"Chance = Φ(difference ÷ {scale}), where Φ is the normal curve (NORM.S.DIST in a spreadsheet)"
        if rules.curve == "normal"
        else f"Chance = 1 ÷ (1 + exp(−difference ÷ {scale}))"
    )
    limits = f", kept between {rules.least_chance:g} and {1 - rules.least_chance:g}" if rules.least_chance else ""
    return f"{curve}{limits}. Points = K × (wins − chance)."


def _established_steps(rules: RuleSet, old: float, own: Rated) -> Iterator[Step]:
    expected, k = own.expected or 0.0, _number(own.k, 4)
    games = f" × {rules.k_games or own.games:g}" if rules.k_games != 1 else ""
    yield "Old rating", "", old
    yield "Expected wins", "the chances, added up", expected
    yield "K, the points for one win", f"(3000 − {_number(old)}) ÷ {rules.k_divisor:g}{games}", own.k
    yield "Change", f"{k} × ({own.wins:g} − {_number(expected, 4)})", own.k * (own.wins - expected)
    if own.acceleration:
        beyond = f"{own.wins:g} − {_number(expected, 4)} − {_number(rules.acceleration_beyond or 0, 4)}"
        yield "Acceleration", f"{k} × ({beyond})", own.acceleration


def _performance_steps(event: Event, player: int, p: Performance) -> Iterator[Step]:
    rules, before, wins, games = event.rules, event.before[player], f"{p.wins:g}", p.games
    if p.basis == "old rating":
        yield "Old rating", "kept, since no opponent had a rating", p.level
        return
    if p.basis == "entry level":
        yield "Entry level", "stands in for the opponents, since too few have ratings", p.level
    else:
        yield (
            "Opponents' mean rating",
            f"over {counted(games, 'game')}" + " against rated players" * (not rules.solved_together),
            p.level,
        )
    if rules.least_chance:
        working = f"{wins} ÷ {games}, kept between {rules.least_chance:g} and {1 - rules.least_chance:g}"
    elif games <= 2:
        working = "a half, for one or two games"
    else:
        working = f"(({wins} − {games / 2:g}) × {games - 2} ÷ {games} + {games / 2:g}) ÷ {games}"
    yield "Share of wins", working, p.share
    share = _number(p.share, 5)
    inverse = f"NORM.S.INV({share})" if rules.curve == "normal" else f"ln({share} ÷ (1 − {share}))"
    yield "Difference that the share shows", f"{_number(rules.scale)} × {inverse}", p.difference
    yield "Performance", "the mean rating plus the difference", p.level + p.difference
    if rules.averaged_with_old and before.rating is not None:
        weighted = f"{_number(before.rating)} × {before.games} + {_number(p.level + p.difference)} × {games}"
        yield "Averaged with the old rating", f"({weighted}) ÷ {before.games + games}", p.working


def _closing_steps(rules: RuleSet, own: Rated) -> Iterator[Step]:
    if own.feedback:
        yield "Feedback", f"{rules.feedback:g} of each accelerated opponent's bonus, for each game", own.feedback
    if own.participation:
        yield "Participation", f"{own.games} ÷ {_number(1 / rules.participation)}", own.participation
    if not rules.keeps_fractions:
        yield "Total", "", own.unrounded
    how = (
        "carried forward with its fraction, and shown rounded down"
        if rules.keeps_fractions
        else "rounded, with a half going up"
    )
    yield "New rating", how if 0 <= own.unrounded <= HIGHEST_RATING else f"kept between 0 and {HIGHEST_RATING}", own.new
