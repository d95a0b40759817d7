"""Standings and the cross-table."""

from collections.abc import Sequence

from tdapp.domain.events import Event
from tdapp.domain.stages import is_knock_out, matches, tally
from tdapp.domain.standings import Side, Standing, standings
from tdapp.domain.tournaments import Grade
from tdapp.reports.model import Cell, Column, Report, Shown, Table, halves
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
    notes = [*_finals(event, grade, table), *_highs(event, grade, after_round)]
    return Table(columns, rows, heading, notes, keys=[s.player for s in table], opens="player")


def _finals(event: Event, grade: Grade, table: Sequence[Standing]) -> list[str]:
    """The score of each knock-out match, the latest first."""
    games, record = event.games_in(grade.id), {s.player: s.record for s in table}
    notes = []
    for stage in filter(is_knock_out, dict.fromkeys(game.stage for game in reversed(games))):
        for pair in matches(games, stage):
            wins = sorted(((tally(record.get(player, ()), stage), player) for player in pair), reverse=True)
            if any(won for (won, _), _ in wins):
                notes.append(f"{stage}: {', '.join(f'{event.names[p]} {halves(won)}' for (won, _), p in wins)}.")
    return [" ".join(notes)] if notes else []


def _highs(event: Event, grade: Grade, after_round: int | None) -> list[str]:
    """The grade's high game, aggregate and margin, with everyone who holds each."""
    games = [
        (game.score, game.opponent_score, game)
        for game in event.games_in(grade.id)
        if game.score is not None and game.opponent_score is not None and game.round <= (after_round or game.round)
    ]
    notes = []
    for title, figures in [
        ("High game", [a if a > b else b for a, b, _ in games]),
        ("High aggregate", [a + b for a, b, _ in games]),
        ("High margin", [abs(a - b) for a, b, _ in games]),
    ]:
        best, holders = max(figures, default=0), []
        for a, b, game in (games[n] for n, figure in enumerate(figures) if figure == best):
            names = [event.names[player] for player in game.players]
            holders.append(" and ".join(names) if a == b or title == "High aggregate" else names[a < b])
        notes += [f"{title}: {best}, {'; '.join(dict.fromkeys(holders))}."] * bool(holders)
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
