"""Live odds: each player's chance of each place and prize."""

from collections.abc import Sequence
from typing import NamedTuple

from tdapp.analysis.forecasts.odds import Odds, Places
from tdapp.domain.events import Event
from tdapp.domain.names import counted
from tdapp.domain.prizes import ordinal
from tdapp.domain.standings import standings
from tdapp.domain.tournaments import Grade
from tdapp.reports.forecasts.chances import chance_cell
from tdapp.reports.forecasts.needs import needs
from tdapp.reports.model import Cell, Column, Report, Table
from tdapp.reports.sheets import GRADE, NAME, PLACE, grade_title, place_cell, progress_note, sheet

USUAL_PLACES = 8
_KEY = "“Certain” and “–” (impossible) are proved, provided that the games left are played; the rest is simulated."


class GradeOdds(NamedTuple):
    grade: Grade
    odds: Odds | None  # None where the notes say why not
    notes: Sequence[str] = ()
    prizes: int = 0  # places that win something
    classes: Sequence[tuple[str, Sequence[int]]] = ()  # each of the odds' classes, and its prize places


def odds_report(event: Event, grades: Sequence[GradeOdds], notes: Sequence[str], places: int = USUAL_PLACES) -> Report:
    """People see the first so many `places`. A CSV has them all."""
    sections = [table for each in grades for table in _tables(event, each, places)]
    if not grades:
        notes = ["There are no odds until the entrants are in grades."]
    elif any(each.odds and each.odds.runs for each in grades):
        notes = [*notes, _KEY]
    return sheet(event, "Odds", sections, notes, _data(event, grades))


def _cell(places: Places, player: int, first: int, last: int) -> Cell:
    """The chance of finishing from `first` to `last`."""
    if player not in places.bounds:
        return None
    best, worst = places.bounds[player]
    chance = places.chances[player, first - 1 : last].sum()
    return chance_cell(chance, first <= best and worst <= last, best > last or worst < first)


def _prize_columns(each: GradeOdds, odds: Odds) -> dict[str, tuple[Places, int, int]]:
    columns = {"Finals": (odds.overall, 1, odds.finalists)} if odds.finalists else {}
    if 1 < each.prizes < len(odds.players):
        columns[f"Top {each.prizes}"] = odds.overall, 1, each.prizes
    for (name, prizes), places in zip(each.classes, odds.classes, strict=True):
        columns |= {f"{ordinal(place)} in {name}": (places, place, place) for place in prizes}
    return columns


def _tables(event: Event, each: GradeOdds, places: int) -> list[Table]:
    grade, odds = each.grade, each.odds
    if odds is None:
        return [Table([], [], grade_title(grade), lead=" ".join(each.notes))]
    shown = range(1, min(max(places, min(each.prizes, 2 * places)), len(odds.players)) + 1)
    wanted = {ordinal(place): (odds.overall, place, place) for place in shown} | _prize_columns(each, odds)
    table, number = standings(event, grade.id), {player: n for n, player in enumerate(odds.players)}
    columns = [PLACE, NAME, Column("Wins", "wins"), Column("Spread", "signed")]
    rows: list[list[Cell]] = []
    for row in table:
        name = event.names[row.player] + " (withdrawn)" * (event.entry_of[row.player].withdrawn_from is not None)
        chances = [_cell(among, number[row.player], first, last) for among, first, last in wanted.values()]
        rows.append([place_cell(row), name, row.wins, row.spread, *chances])
    how = f"From {counted(odds.runs, 'simulated finish', 'simulated finishes')}"
    how += f"; another set could differ by about {1 / odds.runs**0.5:.1%}." if odds.runs else ""
    tables = [
        Table(
            [*columns, *(Column(heading, "percent", 1) for heading in wanted)],
            rows,
            f"{grade_title(grade)}, {progress_note(event, grade)}",
            [" ".join([how, *odds.notes, *each.notes])] if odds.runs else (),
            "" if odds.runs else "This grade is finished, so these are its final places.",
            [row.player for row in table],
            "player",
        )
    ]
    if odds.last_round:
        goals = {1: "first place"} | {n: f"the top {n}" for n in [each.prizes] if 1 < n < len(table)}
        tables += needs(
            odds,
            [event.names[player] for player in odds.players],
            [number[row.player] for row in table],
            {odds.finalists: "the finals"} if odds.finalists else goals,
            event.tournament.tie_breaks[:1] == ("spread",),
        )
    return tables


def _data(event: Event, grades: Sequence[GradeOdds]) -> Table:
    found = [(each, each.odds, _prize_columns(each, each.odds)) for each in grades if each.odds]
    most = max((len(odds.players) for _, odds, _ in found), default=0)
    prizes = list(dict.fromkeys(heading for _, _, columns in found for heading in columns))
    rows: list[list[Cell]] = []
    for each, odds, columns in found:
        number = {player: n for n, player in enumerate(odds.players)}
        for row in standings(event, each.grade.id):
            n = number[row.player]
            who = each.grade.name, row.place, event.names[row.player], row.wins, row.spread
            won = [_cell(columns[name][0], n, *columns[name][1:]) if name in columns else None for name in prizes]
            rows.append(
                [*who, *odds.overall.chances[n].tolist(), *[None] * (most - len(number)), *won, *odds.overall.bounds[n]]
            )
    headings = [*map(ordinal, range(1, most + 1)), *prizes]
    return Table(
        [GRADE, PLACE, NAME, Column("Wins", "wins"), Column("Spread", "signed")]
        + [Column(heading, "percent", 1) for heading in headings]
        + [Column("No better than", "number"), Column("No worse than", "number")],
        rows,
    )
