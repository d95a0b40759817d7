"""A club season's standings, members, meetings and closing report."""

from collections.abc import Mapping

from tdapp.domain.careers import Career, shown, shown_change
from tdapp.domain.names import counted, listed, plain
from tdapp.domain.seasons import ClubSeason, Night, Record, records
from tdapp.domain.standings import sides
from tdapp.pairing.grading import grade_name
from tdapp.rating.club_ratings import CLUB_RULES, club_ratings
from tdapp.rating.status import is_provisional
from tdapp.reports.model import Cell, Column, Report, Section, Shown, Table, long_date
from tdapp.reports.sheets import GRADE, NAME, PLACE
from tdapp.store.database import Database
from tdapp.store.seasons import earlier_seasons

_RECORD = (
    *(Column("Nights", "number"), Column("Games", "number"), Column("Wins", "wins"), Column("Won", "percent", 1)),
    Column("Spread a game", "signed", 1),
)
_STANDINGS = (Column("Stage", "number", only="csv"), GRADE, PLACE, NAME, *_RECORD, Column("Note"))
_METHOD = (
    "Places go by the share of games won, then by spread a game, so a missed night costs nothing. Byes do not count."
)


def _cells(record: Record) -> list[Cell]:
    return [record.nights, record.games, record.wins, *(record.merit if record.games else (None, None))]


def _sheet(state: ClubSeason, title: str, sections: list[Section], *notes: str) -> Report:
    return Report(title, f"{state.season.name}, {state.season.club}", sections, notes)


def stage_title(state: ClubSeason, stage: int) -> str:
    if stage < len(state.promotions):
        return f"Stage {stage + 1}, to {long_date(state.promotions[stage].date)}"
    return f"Stage {stage + 1}, after {long_date(state.promotions[-1].date)}" if stage else "The whole season"


def _stage_tables(state: ClubSeason, stage: int, named: bool = False) -> list[Section]:
    if stage < state.stage:
        notes: dict[int, str] = {
            p.player: p.why for p in state.placements if p.stage == stage + 1 and p.why != "placed"
        }
    else:
        due = state.moves() if state.next_promotion else []
        notes = {move.player: "going up" if move.why == "promoted" else "going down" for move in due}
    unplaced = "too few nights" if state.nights_held(stage) else ""
    tables: list[Section] = []
    for grade, table in state.standings(stage).items():
        rows = [
            [
                *(stage + 1, grade_name(grade), Shown(r.place, f"{r.place}=") if r.shared else r.place),
                *(state.names[r.player], *_cells(r), notes.get(r.player, "" if r.place else unplaced)),
            ]
            for r in table
        ]
        heading = f"{stage_title(state, stage)}: grade" if named and state.promotions else "Grade"
        keys = [record.player for record in table]
        tables.append(Table(_STANDINGS, rows, f"{heading} {grade_name(grade)}", keys=keys, opens="player"))
    return tables


def season_standings(state: ClubSeason, stage: int) -> Report:
    held = f"{stage_title(state, stage)}: {counted(state.nights_held(stage), 'night')} held"
    needed = f"{held}, and {state.nights_needed(stage)} needed for a place."
    return _sheet(state, "Club standings", _stage_tables(state, stage), needed, _METHOD)


def members_report(db: Database, state: ClubSeason) -> Report:
    """By grade and name, with the whole season's record."""
    return _sheet(state, "Members", [_season_table(db, state, state.members(), "")])


def _season_table(db: Database, state: ClubSeason, players: Mapping[int, object], heading: str) -> Table:
    totals, stages = records(state.nights), [state.members(stage) for stage in range(state.stage + 1)]
    columns, notes = [NAME, Column("Grade"), *_RECORD], []
    rows = []
    for player in players:
        grades = [grade_name(members[player]) if player in members else "–" for members in stages]
        path = " → ".join(grades) if len(set(grades)) > 1 else grades[0]
        rows.append([state.names[player], Shown(grades[-1], path), *_cells(totals.get(player, Record(player)))])
    if state.season.club_ratings:
        earlier = earlier_seasons(db, state.season)
        before, after = club_ratings(earlier), club_ratings([*earlier, state])
        columns += [Column("Club rating", "number"), *[Column("Change", "signed")] * bool(before)]
        for player, row in zip(players, rows, strict=True):
            old, new = before.get(player, Career()), after.get(player, Career())
            row += [_rating_cell(new), *[shown_change(old.rating, new.rating)] * bool(before)]
        notes = [f"Club ratings come from meetings alone. * marks fewer than {CLUB_RULES.provisional_games} games."]
    return Table(columns, rows, heading, notes, keys=list(players), opens="player")


def _rating_cell(career: Career) -> Cell:
    rating = shown(career.rating)
    return Shown(rating, f"* {rating}") if rating is not None and is_provisional(career, CLUB_RULES) else rating


def progress(night: Night) -> str:
    out = sum(game.kind is None for game in night.games)
    return "finished" if night.tournament.finished else f"{counted(out, 'result')} to come" if out else "all results in"


def meetings_report(state: ClubSeason) -> Report:
    """Newest first."""
    nights = state.nights[::-1]
    rows: list[list[Cell]] = [
        [
            *(night.tournament.date, night.tournament.name, len({p for game in night.games for p in game.players})),
            *(sum(game.kind == "played" for game in night.games), progress(night)),
        ]
        for night in nights
    ]
    columns = [Column("Date", "date"), Column("Meeting"), Column("Players", "number"), _RECORD[1], Column("State")]
    keys = [night.tournament.id for night in nights]
    return _sheet(state, "Meetings", [Table(columns, rows, keys=keys, opens="tournament")])


def _honours(state: ClubSeason) -> Table:
    played = [
        s for night in state.nights for g in night.games if g.kind == "played" for s in sides(g, night.tournament)
    ]
    totals = records(state.nights).values()
    rows: list[list[Cell]] = []
    honours: list[tuple[str, list[tuple[float, int]]]] = [
        ("Most wins", [(record.wins, record.player) for record in totals]),
        ("Most nights", [(record.nights, record.player) for record in totals]),
        ("High game", [(side.score or 0, side.player) for side in played]),
        ("High margin", [((side.score or 0) - (side.against or 0), side.player) for side in played]),
    ]
    for title, figures in honours:
        best = max(figure for figure, _ in figures)
        holders = sorted({state.names[player] for figure, player in figures if figure == best}, key=plain)
        rows.append([title, listed(holders), best])
    return Table([Column("Honour"), Column("Held by"), Column("Figure", "wins")], rows, "Honours")


def season_report(db: Database, state: ClubSeason) -> Report:
    """Each stage that was played, then everyone's whole season."""
    stages = [stage for stage in range(state.stage + 1) if state.nights_held(stage)]
    games = sum(game.kind == "played" for night in state.nights for game in night.games)
    totals = records(state.nights)
    players = dict.fromkeys(sorted(totals, key=lambda player: totals[player].merit, reverse=True))
    sections = [table for stage in stages for table in _stage_tables(state, stage, named=True)]
    if games:
        sections += [_honours(state), _season_table(db, state, players, "Everyone's season")]
    nights = counted(sum(map(state.nights_held, stages)), "night")
    summary = f"{counted(len(players), 'player')} played {counted(games, 'game')} on {nights}."
    return _sheet(state, "Season report", sections, summary, _METHOD)
