"""Expectancies before play, and rating changes during and after it."""

from collections.abc import Mapping

from tdapp.domain.careers import shown, shown_change
from tdapp.domain.events import Event
from tdapp.domain.names import listed
from tdapp.domain.standings import standings
from tdapp.domain.tournaments import Grade
from tdapp.rating.engine import LARGE_SWING, Rated
from tdapp.rating.events import expectancies, rate_event, status_before
from tdapp.reports.model import Cell, Column, Report, Shown, Table
from tdapp.reports.sheets import GRADE, NAME, PLACE, WHOLE, Part, grade_title, place_cell, progress_note, sheet

_STATUS = Column("Status")
_GAMES = Column("Games", "number")
_EXPECTED = Column("Expected wins", "number", 2)
CHANGE_COLUMNS = (
    *(GRADE, PLACE, NAME, _STATUS, Column("Old rating", "number"), _GAMES, _EXPECTED, Column("Wins", "wins")),
    *(Column("Against expectancy", "signed", 2, only="people"), Column("New rating", "number")),
    Column("Change", "signed"),
)


def rules_note(event: Event) -> str:
    return f"Rules: {event.rules.name}. A rating is provisional until {event.rules.provisional_games} games."


def status_cell(event: Event, player: int) -> Cell:
    status = status_before(event, player)
    return Shown(status, f"{status}, regraded".lstrip(", ")) if event.entry_of[player].regraded else status


def expectancies_report(event: Event, part: Part = WHOLE) -> Report:
    """The wins that each player needs, over the whole draw, to keep their rating."""
    expected = expectancies(event)
    columns = [GRADE, Column("Seed", "number"), NAME, Column("Club"), _STATUS, Column("Rating", "number"), _GAMES]
    tables = []
    for grade in part.grades(event):
        players = [entry.player for entry in event.field(grade.id)]
        rows: list[list[Cell]] = []
        for seed, player in enumerate(players, 1):
            games, wins, estimated = expected[player]
            about = [event.names[player], event.players[player].club, status_cell(event, player)]
            figure = None if wins is None or not games else Shown(wins, f"≈ {wins:.2f}") if estimated else wins
            rows.append([grade.name, seed, *about, shown(event.before[player].rating), games, figure])
        notes = []
        if any(expected[player].estimated and expected[player].wins is not None for player in players):
            notes.append("≈ marks an estimate: it treats provisional and new players as established.")
        if unrated := [event.names[player] for player in players if event.strength(player) is None]:
            notes.append(f"There is no expectancy against an unrated player. Estimate a rating for {listed(unrated)}.")
        tables.append(Table([*columns, _EXPECTED], rows, grade_title(grade), notes, keys=players, opens="player"))
    return sheet(event, "Expected wins", tables, [rules_note(event)])


def rating_changes(event: Event, part: Part = WHOLE) -> Report:
    if event.published_results:
        return _published_changes(event)
    rated, tournament = rate_event(event), event.tournament
    notes = [rules_note(event)]
    if not tournament.rated:
        notes.append("This event is not rated. These figures show what would happen, and change nobody's rating.")
    elif event.published:
        notes.append("The published figures for this date stand. These are worked out from the games, for comparison.")
    elif not tournament.finished:
        notes.append("From the games so far. Ratings change only when the tournament is finished.")
    if event.joined:
        notes.append(f"Rated as one with {listed([other.tournament.name for other in event.joined])}.")
    tables = [_changes_table(event, grade, rated) for grade in part.grades(event)]
    return sheet(event, "Rating changes" if tournament.finished else "Ratings so far", tables, notes)


def _published_changes(event: Event) -> Report:
    tables = []
    for grade in dict.fromkeys(result.grade for result in event.published_results):
        results = sorted((r for r in event.published_results if r.grade == grade), key=lambda r: r.place or 0)
        rows: list[list[Cell]] = []
        for r in results:
            old = event.before[r.player].rating if r.old_rating is None else r.old_rating
            about: list[Cell] = [grade, r.place, event.names[r.player], status_before(event, r.player), shown(old)]
            rows.append([*about, r.games, None, r.wins, None, shown(r.rating), shown_change(old, r.rating)])
        keys = [result.player for result in results]
        tables.append(Table(CHANGE_COLUMNS, rows, grade and f"Grade {grade}", keys=keys, opens="player"))
    return sheet(event, "Rating changes", tables, ["As published."])


def _changes_table(event: Event, grade: Grade, rated: Mapping[int, Rated]) -> Table:
    rows: list[list[Cell]] = []
    performed, at_entry_level, swung = [], [], []
    table = standings(event, grade.id)
    for standing in table:
        player, name = standing.player, event.names[standing.player]
        old, result = event.before[player].rating, rated.get(player)
        games, expected, wins, new = (
            (result.games, result.expected, result.wins, result.new) if result else (0, None, 0, old)
        )
        change = shown_change(old, new)
        about = [grade.name, place_cell(standing), name, status_cell(event, player), shown(old)]
        rows.append([*about, games, expected, wins, None if expected is None else wins - expected, shown(new), change])
        if result and result.performance:
            performed.append(name)
            if result.performance.basis == "entry level":
                at_entry_level.append(f"{name} ({result.performance.level:.0f})")
        if change and abs(change) > LARGE_SWING:
            swung.append(f"{name} ({change:+})")
    notes = [
        f"{words}: {listed(names, most=12)}."
        for words, names in [
            ("Rated on performance, so with no expectancy", performed),
            (
                "With too few rated opponents to measure against, rated as if each stood at an entry level",
                at_entry_level,
            ),
            (f"Changed by more than {LARGE_SWING} points", swung),
        ]
        if names
    ]
    heading = grade_title(grade) + ("" if event.tournament.finished else f", {progress_note(event, grade)}")
    return Table(CHANGE_COLUMNS, rows, heading, notes, keys=[standing.player for standing in table], opens="player")
