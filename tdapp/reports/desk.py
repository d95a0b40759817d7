"""The desk's paper: result slips, scorecards, players' records and standings for the wall."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from tdapp.domain.careers import shown
from tdapp.domain.events import Event
from tdapp.domain.names import plain
from tdapp.domain.standings import Side, Standing, standings
from tdapp.domain.tournaments import Game, Grade
from tdapp.errors import Refusal
from tdapp.rating.curve import chance
from tdapp.rating.events import Expectancy, expectancies
from tdapp.reports.model import Cell, Column, Report, Table, halves, text_of
from tdapp.reports.sheets import GRADE, NAME, PLACE, WHOLE, Part, grade_title, place_cell, progress_note, sheet
from tdapp.reports.standings import SPREAD, WINS, name_cell

_ROUND, _TABLE, _OPPONENT = Column("Round", "number"), Column("Table", "number"), Column("Opponent")
_WHOSE = (GRADE, Column("Name", only="csv"))
_RUNNING = (Column("Score", "number"), Column("Against", "number"), SPREAD)
_RUNNING_TOTALS = (Column("Total wins", "wins"), Column("Total spread", "signed"))
_SPARE_SLIPS = 5  # a page of them


def _grades(event: Event, part: Part) -> list[Grade]:
    if not event.grades:
        raise Refusal("Put the players into grades first.")
    if part.player is None:
        return part.grades(event)
    entry = event.entry_of.get(part.player)
    if theirs := [grade for grade in part.grades(event) if entry and entry.grade == grade.id]:
        return theirs
    raise Refusal(f"That player is not in {'this grade' if entry else event.tournament.name}.")


def _everyone(event: Event, part: Part, after_round: int | None = None) -> Iterator[tuple[Grade, Standing]]:
    """Each grade's players by name, as their sheets are handed out."""
    for grade in _grades(event, part):
        table = [each for each in standings(event, grade.id, after_round) if part.player in (None, each.player)]
        yield from ((grade, each) for each in sorted(table, key=lambda each: plain(event.names[each.player])))


def result_slips(event: Event, part: Part = WHOLE) -> Report:
    """Slips for one round's games, or else for every game still to be played. With no such game, spare blank ones."""
    grades = {grade.id: grade for grade in _grades(event, part)}
    games = [game for game in event.games if game.grade in grades and game.opponent is not None]
    games = [game for game in games if (game.round == part.round if part.round else game.kind is None)]
    games = [game for game in games if part.player in (None, *game.players)]
    if part.round and not games:
        raise Refusal(f"There are no games to make slips for in round {part.round}.")
    columns = [GRADE, _ROUND._replace(only="csv"), _TABLE._replace(only="csv"), Column("Player"), Column("Starts")]
    blanks = ["Score", "Spread", "Bonus words", "Best word and score", "Initials"]
    columns += [Column(heading, only="people") for heading in blanks]

    def slip(game: Game) -> Table:
        grade = grades[game.grade]
        rows: list[list[Cell]] = [
            [grade.name, game.round, game.table, event.names[player], "✓" * (player == game.starter), *[None] * 5]
            for player in sorted(game.players, key=lambda player: player != game.starter)
        ]
        heading = f"Round {game.round}" + (f", table {game.table}" if game.table else "")
        heading += f": {game.stage}" * bool(game.stage)
        return Table(columns, rows, heading, lead=f"{event.tournament.name} · {grade_title(grade)}", look="form")

    blank = Table(columns, [[None] * len(columns)] * 2, "Round ____, table ____", look="form")
    spares = [replace(blank, lead=f"{event.tournament.name} · Grade ____")] * _SPARE_SLIPS
    games.sort(key=lambda game: (game.round, game.table or 0))
    return sheet(event, "Result slips", list(map(slip, games)) or spares, data=None if games else Table(columns, []))


def _running(record: Sequence[Side]) -> Iterator[tuple[Side, list[Cell]]]:
    wins, spread = 0.0, 0
    for side in record:
        wins, spread = wins + side.wins, spread + side.spread
        yield side, [side.score, side.against, side.spread, wins, spread]


def _opponent(game: Game, player: int) -> int | None:
    return game.opponent if player == game.player else game.player


def _starts(game: Game, player: int) -> str:
    return "" if game.starter is None else "1st" if game.starter == player else "2nd"


def scorecards(event: Event, part: Part = WHOLE, planned: Callable[[int], int] | None = None) -> Report:
    """A card for each player, with the draw and any results filled in. `planned` gives a grade's number of rounds."""
    drawn: dict[int, dict[int, list[Game]]] = defaultdict(lambda: defaultdict(list))
    for game in event.games:
        for player in game.players:
            drawn[player][game.round].append(game)
    rounds = {grade: planned(grade.id) if planned else event.tournament.rounds for grade in _grades(event, part)}
    expected = expectancies(event)
    cards = [
        _scorecard(event, grade, standing, drawn[standing.player], rounds[grade], expected[standing.player])
        for grade, standing in _everyone(event, part)
    ]
    return sheet(event, "Scorecards", cards)


def _scorecard(
    event: Event, grade: Grade, standing: Standing, drawn: dict[int, list[Game]], rounds: int, expected: Expectancy
) -> Table:
    player, name, own = standing.player, event.names[standing.player], event.strength(standing.player)
    results = {side.game: cells for side, cells in _running(standing.record)}
    rows: list[list[Cell]] = []
    for round in sorted({*range(1, rounds + 1), *drawn}):
        if round not in drawn:
            rows.append([grade.name, name, round, *[None] * 10])
        for game in drawn.get(round, ()):
            against: list[Cell] = [(game.kind or "").title(), None, None, None]
            if (opponent := _opponent(game, player)) is not None:
                theirs, rated = event.strength(opponent), game.kind in (None, "played")
                share = chance(event.rules, own, theirs) if rated and own is not None and theirs is not None else None
                against = [event.names[opponent], shown(event.before[opponent].rating), share, _starts(game, player)]
            rows.append([grade.name, name, round or None, game.table, *against, *results.get(game, [None] * 5)])
    rating = shown(event.before[player].rating)
    about = [event.tournament.name, grade_title(grade), "Unrated" if rating is None else f"Rating {rating}"]
    if expected.games and expected.wins is not None:
        about.append(f"Expected wins: {'about ' * expected.estimated}{expected.wins:.2f} of {expected.games}")
    columns = [*_WHOSE, _ROUND, _TABLE, _OPPONENT, Column("Rating", "number"), Column("Exp. wins", "number", 2)]
    columns += [Column("Start"), *_RUNNING, *_RUNNING_TOTALS]
    return Table(columns, rows, name, lead=" · ".join(about), look="form")


def player_records(event: Event, part: Part = WHOLE) -> Report:
    """Each player's results in order, with running totals to check their own card against."""
    tables = [_record(event, grade, standing, part.round) for grade, standing in _everyone(event, part, part.round)]
    notes = ["Spreads are as the standings count them, after the cap."] * any(event.tournament.spread_caps)
    return sheet(event, "Players' records", tables, notes)


def _record(event: Event, grade: Grade, standing: Standing, after_round: int | None) -> Table:
    player, name, bonuses = standing.player, event.names[standing.player], event.tournament.count_bonus_words
    rows: list[list[Cell]] = []
    for side, running in _running(standing.record):
        result = {1.0: "Won", 0.0: "Lost"}.get(side.wins, "Tied") if side.kind == "played" else side.kind.title()
        opponent = "" if side.opponent is None else event.names[side.opponent]
        game = [side.game.round or None, side.game.table, opponent, _starts(side.game, player), result]
        rows.append([grade.name, name, *game, *running, *[side.bonus_words] * bonuses])
    columns = [*_WHOSE, _ROUND, _TABLE, _OPPONENT, Column("Start"), Column("Result"), *_RUNNING, *_RUNNING_TOTALS]
    columns += [Column("Bonus words", "number")] * bonuses
    lead = f"{grade_title(grade)}, {progress_note(event, grade, after_round)}"
    if rows:
        lead += f": place {standing.place}{'=' * standing.shared}, won {halves(standing.wins)}"
        lead += f", lost {halves(standing.losses)}, spread {standing.spread:+}"
    return Table(columns, rows, text_of(name_cell(event, player), NAME), lead=f"{lead}.")


def wall_standings(event: Event, part: Part = WHOLE) -> Report:
    """One page a grade, with few columns, so that the type can be read across the room."""
    tables = []
    for grade in _grades(event, part):
        rows = [
            [grade.name, place_cell(each), name_cell(event, each.player), each.wins, each.spread]
            for each in standings(event, grade.id, part.round)
        ]
        heading = f"{grade_title(grade)}, {progress_note(event, grade, part.round)}"
        tables.append(Table([GRADE, PLACE, NAME, WINS, SPREAD], rows, heading, new_page=True, look="wall"))
    return sheet(event, "Final standings" if event.tournament.finished and not part.round else "Standings", tables)
