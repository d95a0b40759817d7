"""A round's results, table by table, and the standings that move with them."""

from collections import defaultdict
from collections.abc import Sequence

from tdapp.domain.careers import shown, shown_change
from tdapp.domain.events import Event
from tdapp.domain.names import listed
from tdapp.domain.standings import standings
from tdapp.domain.tournaments import Game, Grade
from tdapp.rating.events import rate_event
from tdapp.reports.model import Cell, Column, LazyRows, Report, Table
from tdapp.reports.sheets import GRADE, NAME, PLACE, WHOLE, Part, grade_title, place_cell, progress_note, sheet
from tdapp.reports.standings import SPREAD, WINS

_TABLE, _ROUND = Column("Table", "number"), Column("Round", "number")
_GAME = (Column("Player"), Column("Score", "number"), Column("Opponent"), Column("Opponent score", "number"))
_SHORT = (Column("Player"), Column("Result"), Column("Opponent"))
_ABSENT = {"forfeit": "forfeits", "excused": "is excused", "bye": "has a bye"}


def in_words(event: Event, game: Game) -> str:
    """'Ana 412, Ben 389', or 'Ben forfeits'."""
    names = [event.names[player] for player in game.players]
    if game.kind is None:
        return "Still out"
    if game.kind == "played":
        return f"{names[0]} {game.score}, {names[1]} {game.opponent_score}"
    kinds = zip(names, (game.kind, game.opponent_kind), strict=False)
    return " and ".join(
        f"{name} {_ABSENT[kind]}" for name, kind in kinds if kind and (kind != "bye" or len(names) == 1)
    )


def still_out(event: Event, games: Sequence[Game]) -> list[str]:
    """A sentence for each round that these games leave unfinished."""
    rounds: dict[int, list[str]] = defaultdict(list)
    for game in games:
        if game.kind is None:
            rounds[game.round].append(str(game.table) if game.table else event.describe(game))
    return [
        f"Still out in round {round}: {'table' if len(out) == 1 else 'tables'} {listed(out, most=14)}."
        for round, out in sorted(rounds.items())
    ]


def results_report(event: Event, part: Part = WHOLE) -> Report:
    tables = []
    for grade in part.grades(event):
        rounds = {part.round} if part.round else event.rounds_begun(grade.id) | {event.current_round(grade.id)}
        rows: list[list[Cell]] = []
        for game in (game for game in event.games_in(grade.id) if game.round in rounds):
            opponent = event.names[game.opponent] if game.opponent else None
            scores = [event.names[game.player], game.score, opponent, game.opponent_score]
            note = game.stage if game.kind == "played" else in_words(event, game)
            rows.append([grade.name, game.round or None, game.table, *scores, note])
        tables.append(Table([GRADE, _ROUND, _TABLE, *_GAME, Column("Note")], rows, grade_title(grade)))
    return sheet(event, f"Results of round {part.round}" if part.round else "Results", tables)


def latest_results(event: Event, part: Part = WHOLE) -> Report:
    """Each grade's last round in which there is a result."""
    tables = []
    for grade in part.grades(event):
        if round := part.round or max(event.rounds_begun(grade.id), default=0):
            table = desk_table(event, event.games_in(grade.id, round))
            columns = [
                _TABLE,
                _ROUND._replace(only="csv"),
                Column("Player"),
                Column("Result", "number"),
                Column("Opponent"),
            ]
            tables.append(Table(columns, list(table.rows), f"{grade_title(grade)}, round {round}"))
    return sheet(event, "Latest results", tables, [] if tables else ["There are no results yet."])


def desk_table(event: Event, games: Sequence[Game]) -> Table:
    """The narrow list beside the director's entry fields. The keys are games."""

    def row(game: Game) -> Sequence[Cell]:
        kinds = "–".join("win" if k == "bye" and game.opponent else k for k in (game.kind, game.opponent_kind) if k)
        result = f"{game.score}–{game.opponent_score}" if game.kind == "played" else kinds or "● out"
        return game.table, game.round, event.names[game.player], result, game.opponent and event.names[game.opponent]

    return Table([_TABLE, _ROUND, *_SHORT], LazyRows(games, row), keys=[game.id for game in games])


def live_table(event: Event, grade: Grade) -> Table:
    """Standings with each player's wins against expectancy and, in a rated event, rating so far."""
    table, rated = standings(event, grade.id), rate_event(event) if event.tournament.rated else {}
    columns = [PLACE, NAME, WINS, SPREAD]
    if event.tournament.rated:
        columns += [Column("± Exp.", "signed", 1), Column("Rating", "number"), Column("±", "signed")]
    rows = []
    for s in table:
        old, now = event.before[s.player].rating, rated.get(s.player)
        ahead = now.wins - now.expected if now and now.expected is not None else None
        new = now.new if now else old
        rows.append([place_cell(s), event.names[s.player], s.wins, s.spread, ahead, shown(new), shown_change(old, new)])
    heading = f"{grade_title(grade)}, {progress_note(event, grade)}"
    return Table(columns, rows, heading, keys=[s.player for s in table], opens="player")
