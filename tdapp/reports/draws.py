"""The draw: by table, by name, and as a whole schedule."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tdapp.domain.events import Event
from tdapp.domain.names import plain
from tdapp.domain.plans import Pairing
from tdapp.domain.tournaments import Game, Grade
from tdapp.errors import Refusal
from tdapp.reports.model import Cell, Column, Report, Shown, Table
from tdapp.reports.sheets import GRADE, NAME, WHOLE, Part, grade_title, sheet

_TABLE, _OPPONENT = Column("Table", "number"), Column("Opponent")
_ALONE = {"bye": "Bye", "forfeit": "Forfeit", "excused": "Excused", None: ""}
_ROUNDS_ACROSS = 8


class Background(NamedTuple):
    """What is known of how the games were drawn, by their ids. A draft's games have ids below 0."""

    lines: Mapping[int, Pairing] = {}
    reasons: bool = False  # whether to print them

    def reason(self, game: Game) -> str:
        line = self.lines.get(game.id)
        if line is None:
            return ""
        return line.reason if set(line.players) == set(game.players) else "This was changed after the draw was made."


_PLAIN = Background()


def draw_by_table(event: Event, part: Part = WHOLE, background: Background = _PLAIN) -> Report:
    """Every round drawn, unless one is asked for."""
    tables = []
    for grade in part.grades(event):
        games = _drawn(event, grade, part.round)
        rounds = sorted({game.round for game in games})
        staged = any(game.stage for game in games)
        columns = [GRADE, Column("Round", "number", only="csv" if len(rounds) == 1 else ""), _TABLE]
        columns += [
            Column("Player", only="csv"),
            Column("Starts" if any(g.started for g in games) else "Player", only="people"),
        ]
        columns += [_OPPONENT, Column("Stage", only="" if staged else "csv"), *[Column("Reason")] * background.reasons]
        rows: list[list[Cell]] = []
        for game in games:
            first = game.starter or game.player
            row: list[Cell] = [grade.name, game.round, game.table, event.names[first], _name(event, game, first)]
            rows.append(
                [*row, _opponent(event, game, first), game.stage, *[background.reason(game)] * background.reasons]
            )
        if games:
            table = Table(columns, rows, _heading(grade, games, background), _notes(event, games))
            tables.append(_for_the_wall(table) if len(rounds) == 1 and not background.reasons else table)
    return _sheet(event, "Draw with reasons" if background.reasons else "Draw", tables, part)


def draw_by_name(event: Event, part: Part = WHOLE, background: Background = _PLAIN) -> Report:
    """Each grade's round in play, unless another is asked for."""
    columns = [GRADE, Column("Round", "number", only="csv"), NAME, _TABLE, Column("Turn"), _OPPONENT]
    tables = []
    for grade in part.grades(event):
        games = _drawn(event, grade, part.round or event.current_round(grade.id))
        seats = sorted(
            ((player, game) for game in games for player in game.players), key=lambda s: plain(event.names[s[0]])
        )
        rows: list[list[Cell]] = [
            [
                grade.name,
                game.round,
                event.names[player],
                game.table,
                _turn(game, player),
                _opponent(event, game, player),
            ]
            for player, game in seats
        ]
        if games:
            heading, keys = _heading(grade, games, background), [player for player, _ in seats]
            tables.append(_for_the_wall(Table(columns, rows, heading, _notes(event, games), keys=keys, opens="player")))
    return _sheet(event, "Draw by name", tables, part)


def schedule(event: Event, part: Part = WHOLE, background: Background = _PLAIN) -> Report:
    """A row for each player and a column for each round."""
    tables = []
    data: list[list[Cell]] = []
    for grade in part.grades(event):
        games, players = _drawn(event, grade, None), [entry.player for entry in event.field(grade.id)]
        number: dict[int | None, int] = {player: n for n, player in enumerate(players, 1)}
        cells = {(player, game.round): _cell(game, player, number) for game in games for player in game.players}
        rounds = sorted({game.round for game in games})
        for at in range(0, len(rounds), _ROUNDS_ACROSS):
            block = rounds[at : at + _ROUNDS_ACROSS]
            columns = [Column("No.", "number"), NAME, *(Column(f"Round {round or 'unknown'}") for round in block)]
            rows: list[list[Cell]] = [[number[p], event.names[p], *(cells.get((p, n)) for n in block)] for p in players]
            heading = _heading(grade, [game for game in games if game.round in block], background)
            tables.append(Table(columns, rows, heading, keys=players, opens="player"))
        for game in games:
            for p in game.players:
                seat = game.round, game.table, _turn(game, p), _opponent(event, game, p)
                data.append([grade.name, event.names[p], *seat])
    key = "“v3 T2 starts” means against player number 3, at table 2, going first."
    plain_data = Table([Column("Grade"), NAME, Column("Round", "number"), _TABLE, Column("Turn"), _OPPONENT], data)
    return sheet(event, "Schedule", tables, [key] if tables else ["There is no draw yet."], plain_data)


def next_round_report(event: Event, games: Sequence[Game], reasons: Sequence[str], notes: Sequence[str]) -> Report:
    """What `tdapp pair` gives."""
    columns = [_TABLE, Column("Player"), _OPPONENT, *[Column("Grade")] * (len(event.grades) > 1), Column("Reason")]
    rows: list[list[Cell]] = []
    for game, reason in zip(games, reasons, strict=True):
        grade = [event.grade(game.grade).name] * (len(event.grades) > 1)
        rows.append([game.table, event.names[game.player], _opponent(event, game, game.player), *grade, reason])
    if not games:
        raise Refusal("There is nobody to pair.")
    rounds = " and ".join(map(str, sorted({game.round for game in games})))
    return Report(f"Round {rounds}", "The player named first starts.", [Table(columns, rows)], notes)


def _drawn(event: Event, grade: Grade, round: int | None) -> list[Game]:
    last = event.rounds_drawn(grade.id)
    return [game for game in event.games_in(grade.id, round) if game.round <= last]


def _for_the_wall(table: Table) -> Table:
    return replace(table, look="wall", new_page=True)


def _sheet(event: Event, title: str, tables: Sequence[Table], part: Part) -> Report:
    nothing = f"Round {part.round} has not been drawn." if part.round else "There is no draw yet."
    data = None
    if tables:  # grades may show different columns, but they hold the same ones
        columns = [column if column.only == "people" else column._replace(only="") for column in tables[0].columns]
        data = Table(columns, [row for table in tables for row in table.rows])
    return sheet(event, title, tables, [] if tables else [nothing], data)


def _heading(grade: Grade, games: Sequence[Game], background: Background) -> str:
    first, last = games[0].round, games[-1].round
    parts = [grade_title(grade), f"round {first or 'unknown'}" if first == last else f"rounds {first} to {last}"]
    line = next((line for game in games if (line := background.lines.get(game.id))), None)
    if first == last and line and line.based_on is not None and line.based_on < first - 1 and not line.stage:
        parts.append(f"based on round {line.based_on}" if line.based_on else "based on the seeding")
    draft = [game.round for game in games if game.id < 0]
    return ", ".join(parts) + (
        "" if not draft else " (draft)" if draft[0] == first else f" (draft from round {draft[0]})"
    )


def _notes(event: Event, games: Iterable[Game]) -> list[str]:
    """Who has to leave a fixed table."""
    return [
        f"Round {game.round}: {event.names[player]} moves from table {own} to table {game.table}."
        for game in games
        for player in game.players
        if game.table and (own := event.entry_of[player].fixed_table) and own != game.table and game.kind != "played"
    ]


def _is_away(game: Game, player: int) -> bool:
    return game.opponent is not None and game.kind_for(player) in ("forfeit", "excused")


def _name(event: Event, game: Game, player: int) -> Cell:
    name = event.names[player]
    return Shown(name, f"{name} (away)") if _is_away(game, player) else name


def _opponent(event: Event, game: Game, player: int) -> Cell:
    other = game.other(player)
    return _ALONE[game.kind] if other is None else _name(event, game, other)


def _turn(game: Game, player: int) -> str:
    if any(_is_away(game, each) for each in game.players):
        return "No game"
    return "" if not game.started or game.opponent is None else "Starts" if game.starter == player else "Replies"


def _cell(game: Game, player: int, number: Mapping[int | None, int]) -> str:
    if game.opponent is None:
        return _ALONE[game.kind]
    if any(_is_away(game, each) for each in game.players):
        return _ALONE[game.kind_for(player)]
    table = f" T{game.table}" if game.table else ""
    return f"v{number.get(game.other(player), '–')}{table}{' starts' * (game.starter == player)}"
