"""Standings and the cross-table."""

from collections.abc import Sequence

from tdapp.domain.events import Event
from tdapp.domain.standings import Side, Standing, standings
from tdapp.domain.tournaments import Grade
from tdapp.reports.model import Cell, Column, Report, Shown, Table
from tdapp.reports.sheets import GRADE, NAME, PLACE, WHOLE, Part, grade_title, place_cell, progress_note, sheet

WINS = Column("Wins", "wins")
SPREAD = Column("Spread", "signed")
_UNPLAYED = {"bye": "Bye", "forfeit": "Forfeit", "excused": "Excused"}


def name_cell(event: Event, player: int) -> Cell:
    name = event.names[player]
    return name if event.entry_of[player].withdrawn_from is None else Shown(name, f"{name} (withdrawn)")


def standings_report(event: Event, part: Part = WHOLE) -> Report:
    tables = [_standings_table(event, grade, part.round) for grade in part.grades(event)]
    return sheet(event, "Final standings" if event.tournament.finished and not part.round else "Standings", tables)


def _standings_table(event: Event, grade: Grade, after_round: int | None) -> Table:
    table = standings(event, grade.id, after_round)
    columns = [GRADE, PLACE, NAME, Column("Club"), WINS, Column("Losses", "wins"), SPREAD, Column("Average", "number")]
    columns += [Column("Bonus words", "number")] * event.tournament.count_bonus_words
    rows = [
        [grade.name, place_cell(s), name_cell(event, s.player), event.players[s.player].club]
        + [s.wins, s.losses, s.spread, s.average]
        + ([s.bonus_words] if event.tournament.count_bonus_words else [])
        for s in table
    ]
    heading = f"{grade_title(grade)}, {progress_note(event, grade, after_round)}"
    return Table(columns, rows, heading, _highs(event, table), keys=[s.player for s in table], opens="player")


def _highs(event: Event, table: Sequence[Standing]) -> list[str]:
    """The grade's high game, aggregate and margin, with everyone who holds each."""
    games = [
        (s.score, s.against, s) for row in table for s in row.record if s.score is not None and s.against is not None
    ]
    won = [
        game for game in games if game[0] > game[1] or (game[0] == game[1] and game[2].player == game[2].game.player)
    ]
    notes = []
    for title, figures, with_opponent in [
        ("High game", [(score, side) for score, _, side in games], False),
        ("High aggregate", [(score + against, side) for score, against, side in won], True),
        ("High margin", [(score - against, side) for score, against, side in won], False),
    ]:
        best = max([figure for figure, _ in figures], default=None)
        holders = [
            " and ".join(event.names[p] for p in (side.game.players if with_opponent else [side.player]))
            for figure, side in figures
            if figure == best
        ]
        if holders:
            notes.append(f"{title}: {best}, {'; '.join(dict.fromkeys(holders))}.")
    return [" ".join(notes)] if notes else []


def cross_table(event: Event, part: Part = WHOLE) -> Report:
    """A row for each player and a column for each game."""
    placed = {grade: standings(event, grade.id, part.round) for grade in part.grades(event)}
    tables = [_cross_table(event, grade, table, part.round) for grade, table in placed.items()]
    key = "Each game shows won, lost or tied, the score, and the opponent's number in the first column."
    widest = max(tables, key=lambda table: len(table.columns), default=Table([], []))
    rows = [[*row, *[None] * (len(widest.columns) - len(row))] for table in tables for row in table.rows]
    return sheet(event, "Cross-table", tables, [key], data=Table(widest.columns, rows))


def _cross_table(event: Event, grade: Grade, table: Sequence[Standing], after_round: int | None) -> Table:
    number: dict[int | None, int] = {standing.player: n for n, standing in enumerate(table, 1)}

    def result(side: Side) -> str:
        if side.kind != "played":
            return _UNPLAYED[side.kind]
        letter = "W" if side.wins == 1 else "T" if side.wins else "L"
        return f"{letter} {side.score}–{side.against} v{number.get(side.opponent, '–')}"

    rounds = sorted({side.game.round for standing in table for side in standing.record})
    rows = []
    for s in table:
        games = dict.fromkeys(rounds, "")
        for side in s.record:
            round = side.game.round
            games[round] = f"{games[round]}, {result(side)}" if games[round] else result(side)
        name = name_cell(event, s.player)
        rows.append([grade.name, number[s.player], place_cell(s), name, s.wins, s.spread, *games.values()])
    columns = [GRADE, Column("No.", "number"), PLACE, NAME, WINS, SPREAD]
    columns += [Column(f"Round {round}" if round else "Round unknown") for round in rounds]
    heading = f"{grade_title(grade)}, {progress_note(event, grade, after_round)}"
    return Table(columns, rows, heading, keys=[s.player for s in table], opens="player")
