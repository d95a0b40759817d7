"""Lists about a period: biggest gains, most games and qualification."""

import datetime as dt
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from tdapp.domain.careers import shown
from tdapp.domain.lists import Decline, ListRow
from tdapp.domain.names import counted, listed
from tdapp.errors import Refusal
from tdapp.rating.qualification import Criteria, verdicts
from tdapp.reports.lists import name_cell
from tdapp.reports.model import Cell, Column, Report, Shown, Table, long_date
from tdapp.reports.sheets import NAME, PLACE
from tdapp.store.database import Database
from tdapp.store.lists import Activity, RatingList, activity, check_list_date, majors_played, tournaments_between

_WHO = (PLACE, NAME, Column("Club"))
_RATING, _GAMES = Column("Rating", "number"), Column("Games", "number")


class _Entrant(NamedTuple):
    figure: int  # what the list is ordered by
    row: ListRow
    cells: Sequence[Cell]


def _check_period(start: dt.date, end: dt.date) -> None:
    check_list_date(start)
    if start > end:
        raise Refusal(f"The period starts on {long_date(start)}, which is after it ends, on {long_date(end)}.")


def _period(start: dt.date, end: dt.date, club: str) -> str:
    return ", ".join(filter(None, [club, f"{long_date(start)} to {long_date(end)}"]))


def _players(db: Database, start: dt.date, end: dt.date, club: str) -> list[tuple[ListRow, Activity]]:
    """Those who played in the period, in list order at its end."""
    _check_period(start, end)
    with db.reading():
        found, played = RatingList(db, end), activity(db, start, end)
        rows = found.rows([player for player in found.players("all-ratings", club) if player in played])
    return [(row, played[row.player]) for row in rows]


def _league(columns: Sequence[Column], entrants: list[_Entrant]) -> Table:
    """Highest figure first. Equal figures share a place."""
    entrants.sort(key=lambda entrant: -entrant.figure)
    figures = [-entrant.figure for entrant in entrants]
    rows = []
    for figure, row, cells in entrants:
        place = bisect_left(figures, -figure) + 1
        shared = figures[place : place + 1] == [-figure]
        rows.append([Shown(place, f"{place}=") if shared else place, name_cell(row), row.club, *cells])
    return Table([*_WHO, *columns], rows, keys=[entrant.row.player for entrant in entrants], opens="player")


def gains_report(db: Database, start: dt.date, end: dt.date, club: str = "", least_games: int = 0) -> Report:
    entrants = [
        _Entrant(gain, row, [old, row.rating, gain, played.games, row.status])
        for row, played in _players(db, start, end, club)
        if (old := shown(played.old)) is not None and (gain := row.rating - old) > 0 and played.games >= least_games
    ]
    columns = [Column("Old rating", "number"), _RATING, Column("Gain", "signed"), _GAMES, Column("Status")]
    least = f" and played {counted(least_games, 'game')} or more" if least_games else ""
    note = f"{counted(len(entrants), 'player')} rose{least}. Those who began the period unrated are left out."
    return Report("Biggest gains", _period(start, end, club), [_league(columns, entrants)], [note])


def most_games_report(db: Database, start: dt.date, end: dt.date, club: str = "", least_games: int = 0) -> Report:
    entrants = [
        _Entrant(games, row, [games, tournaments, wins, wins / games, row.rating])
        for row, (tournaments, games, wins, _) in _players(db, start, end, club)
        if games >= least_games
    ]
    columns = [_GAMES, Column("Tournaments", "number"), Column("Wins", "wins"), Column("Won", "percent"), _RATING]
    note = f"{counted(len(entrants), 'player')}. Only rated games count, so byes and forfeits do not."
    return Report("Most games", _period(start, end, club), [_league(columns, entrants)], [note])


def qualification_report(db: Database, criteria: Criteria, club: str = "") -> Report:
    """Everyone who is current or played in the period: those who meet the criteria first, then the rest."""
    start, end = criteria.start, criteria.end
    _check_period(start, end)
    with db.reading():
        found = RatingList(db, end)
        games = {player: played.games for player, played in activity(db, start, end).items()}
        considered = games.keys() | found.lists.current
        candidates = found.rows([player for player in found.players("all-ratings", club) if player in considered])
        declined = {decline.player for decline in db.select(Decline, date=end)}
        judged = list(verdicts(candidates, games, majors_played(db, start, end), declined, criteria))
        majors = [tournament.name for tournament in tournaments_between(db, start, end) if tournament.major]
    judged.sort(key=lambda verdict: verdict.outcome == "Misses")
    rows = [[v.place, name_cell(v.row), v.row.club, v.row.rating, v.games, v.majors, v.outcome, v.why] for v in judged]
    columns = [*_WHO, _RATING, _GAMES, Column("Majors", "number"), Column("Outcome"), Column("Why")]
    needs = [counted(n, noun) for noun, n in [("rated game", criteria.games), ("major", criteria.majors)] if n]
    needs += ["a place in Rankings"] * criteria.ranked
    notes = [
        f"Qualified: {sum(verdict.outcome == 'Qualifies' for verdict in judged)} of {len(judged)}, in rating order.",
        *[f"Needed: {listed(needs)}."] * bool(needs),
        *[f"Places: {criteria.places}."] * bool(criteria.places),
        f"Majors: {listed(majors, most=10) or 'no tournament in the period is marked as one'}.",
    ]
    table = Table(columns, rows, keys=[verdict.row.player for verdict in judged], opens="player")
    return Report("Qualification", _period(start, end, club), [table], notes)
