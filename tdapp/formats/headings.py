"""What the columns of a spreadsheet can hold, and the headings that people give them."""

import re
from collections.abc import Sequence

from tdapp.domain.names import plain

# The first is our own. Where a sheet has two headings for one field, the earlier here wins.
HEADINGS = {
    "player": "Player, name, player name, full name, winner, winner name, player 1, player a, player one, name 1,"
    "player 1 name, p1, entrant, competitor, member, players, names",
    "score": "Score, player score, winner score, winning score, score 1, player 1 score, score a, player a score,"
    "p1 score, own score, points for, for, points",
    "opponent": "Opponent, opponent name, opp, loser, loser name, player 2, player b, player two, name 2,"
    "player 2 name, p2, versus, vs",
    "opponent_score": "Opponent score, opp score, loser score, losing score, score 2, player 2 score, score b,"
    "player b score, p2 score, opponent points, points against, score against, against",
    "round": "Round, round number, round no, rnd, rd, game number, game no, game",
    "grade": "Grade, division, div, section, group",
    "started": "Started, starter, start, starts, went first, who started, first player",
    "table": "Table, board, table number, table no",
    "unplayed": "Unplayed",
    "date": "Date, tournament date, event date, end date, last day, game date, date played",
    "tournament": "Tournament, tournament name, event, event name, tourney, competition",
    "rating": "Rating, current rating, player rating, national rating, nz rating, nzasp rating, wespa rating,"
    "ratings, rtg, elo",
    "club": "Club, club name, home club",
    "status": "Status",
    "wins": "Wins, career wins, total wins, games won, won, w",
    "games": "Games, career games, total games, games played, rated games, played, gp",
    "rank": "Rank, ranking",
    "last_played": "Last played, last game, last played date, date last played, last active",
    "new_rating": "New rating, rating after, end rating, final rating, post rating",
    "old_rating": "Old rating, rating before, start rating, previous rating, initial rating, pre rating",
    "place": "Place, placing, position, pos",
    "given": "First name, given name, given names, forename, first",
    "surname": "Surname, last name, family name, last",
}
_SECOND = {"player": "opponent", "score": "opponent_score"}  # for "Name, Score, Name, Score"
_NOISE = re.compile(r"'s\b|(?<=winner)s|(?<=opponent)s|(?<=loser)s|(?<=player)s(?=.?score)|[\W_]")

Columns = dict[str, int]
"""Each field's column, from 0."""


def heading_key(heading: str) -> str:
    return _NOISE.sub("", plain(heading[:80]))


_FIELDS = {
    heading_key(heading): (rank, field)
    for field, headings in HEADINGS.items()
    for rank, heading in enumerate(headings.split(","))
}


def title_of(field: str) -> str:
    return HEADINGS[field].partition(",")[0]


def recognise(cells: Sequence[str]) -> Columns:
    """The fields that a row names, if it is a row of headings."""
    found = sorted((*_FIELDS[key], n, key) for n, cell in enumerate(cells) if (key := heading_key(cell)) in _FIELDS)
    columns: Columns = {}
    for _, field, n, _ in found:
        columns.setdefault(field, n)
    for _, field, n, key in found:
        if field in _SECOND and n != columns[field] and key == heading_key(cells[columns[field]]):
            columns.setdefault(_SECOND[field], n)
    return columns
