"""The rating lists as at any date, read from the ledger."""

import datetime as dt
import json
from collections.abc import Sequence
from typing import NamedTuple

from tdapp.domain.careers import Career, shown, shown_change
from tdapp.domain.lists import ListRow
from tdapp.domain.names import plain
from tdapp.domain.tournaments import Tournament
from tdapp.errors import Refusal
from tdapp.rating.lists import RANKING_GAMES, Lists, places
from tdapp.rating.status import is_historic, status, window_start
from tdapp.store.careers import load_rulebook
from tdapp.store.rows import Rows

_LINE_AS_AT = """_ledger line ON line.rowid = (
    SELECT rowid FROM _ledger WHERE player = who.player AND date <= ?1 ORDER BY date DESC, rowid DESC LIMIT 1)"""
# GM sorts after E. A first rating from a list is no change, but a newcomer's first tournament leaves `old` empty.
_ROWS = f"""
    SELECT who.player, name, club, (SELECT max(title) FROM award WHERE player = who.player AND date <= ?1),
           (SELECT old FROM _ledger WHERE player = who.player AND date > ?2 AND date <= ?1
            AND (old IS NOT NULL OR kind != 'list') ORDER BY date, rowid LIMIT 1), line.*
    FROM (SELECT value AS player FROM json_each(?3)) who
    CROSS JOIN player ON player.id = who.player CROSS JOIN {_LINE_AS_AT}"""


def refresh_latest(db: Rows, start: dt.date) -> None:
    """Bring `_latest` up to date once the ledger's lines from `start` on have been replaced."""
    moved = "SELECT player FROM _latest WHERE date >= ?1 UNION SELECT player FROM _ledger WHERE date >= ?1"
    players = json.dumps([player for (player,) in db.execute(moved, [start])])
    db.execute("DELETE FROM _latest WHERE player IN (SELECT value FROM json_each(?))", [players])
    db.execute(
        f"""INSERT INTO _latest
            SELECT rating, precedence, line.player, date, coalesce(last_active, ''),
                   max(coalesce(ranked_on, ''), coalesce((
                       SELECT date FROM _ledger since WHERE player = line.player AND (
                           SELECT sum(games) FROM _ledger WHERE player = line.player AND date >= since.date) >= ?3
                       ORDER BY date DESC LIMIT 1), ''))
            FROM (SELECT value AS player FROM json_each(?2)) who CROSS JOIN {_LINE_AS_AT}""",
        [dt.date.max, players, RANKING_GAMES],
    )


def lists_as_at(db: Rows, date: dt.date, start: dt.date) -> Lists:
    """For a window from `start` to `date`. Only those who have been rated since are looked up in the ledger."""
    figures = "_latest"  # which is stored in list order
    if db.execute("SELECT 1 FROM _ledger WHERE date > ? LIMIT 1", [date]).fetchone():
        figures = f"""(
            SELECT rating, precedence, player, last_active, ranked_from FROM _latest WHERE date <= ?1 UNION ALL
            SELECT line.rating, line.precedence, line.player, line.last_active,
                   CASE WHEN line.last_active >= ?2 AND (ranked_on >= ?2 OR {RANKING_GAMES} <= (
                       SELECT total(games) FROM _ledger WHERE player = line.player AND date BETWEEN ?2 AND ?1
                   )) THEN ?2 END
            FROM _latest who CROSS JOIN {_LINE_AS_AT} WHERE who.date > ?1 ORDER BY 1 DESC, 2, 3)"""
    found = db.execute(
        f"""SELECT json_group_array(player), json_group_array(player) FILTER (WHERE last_active >= ?2),
                   json_group_array(player) FILTER (WHERE last_active >= ?2 AND ranked_from >= ?2),
                   json_group_array(CAST(rating AS INTEGER))
            FROM {figures} WHERE player NOT IN (SELECT id FROM player WHERE removed_from <= ?1)""",
        [date, start],
    )
    return Lists(*map(json.loads, found.fetchone()))


def check_list_date(date: dt.date, field: str = "date") -> None:
    if not 1900 <= date.year <= 2200:
        raise Refusal(f"Check the year: {date.year}.", field)


def list_before(db: Rows, date: dt.date) -> dt.date:
    """What a list's changes are measured from: the last one published, or else the eve of the latest results."""
    if published := db.execute("SELECT date FROM published_list WHERE date < ? ORDER BY date DESC", [date]).fetchone():
        return published[0]  # type: ignore[no-any-return]
    latest = "SELECT date FROM _ledger WHERE date <= ? AND kind != 'list' ORDER BY date DESC LIMIT 1"
    day: dt.date = (db.execute(latest, [date]).fetchone() or [date])[0]
    return day - dt.timedelta(days=1)


def publications(db: Rows) -> list[tuple[int, dt.date]]:
    """The id and date of each published list, newest first."""
    return db.execute("SELECT id, date FROM published_list ORDER BY date DESC, id DESC").fetchall()


def past_years(db: Rows) -> range:
    """From last year back to the ledger's first."""
    first = db.execute("SELECT date FROM _ledger ORDER BY date LIMIT 1").fetchone() or [dt.date.today()]
    return range(dt.date.today().year - 1, first[0].year - 1, -1)


class Activity(NamedTuple):
    """A player's rated play in a period."""

    tournaments: int
    games: int
    wins: float
    old: float | None  # the rating that they took into the first tournament


def activity(db: Rows, start: dt.date, end: dt.date) -> dict[int, Activity]:
    # Beside min(), SQLite takes a bare column from the same row.
    found = db.execute(
        """SELECT player, count(*), sum(games), sum(wins), old, min(rowid)
           FROM _ledger WHERE date BETWEEN ? AND ? AND games GROUP BY +player""",
        [start, end],
    )
    return {row[0]: Activity._make(row[1:-1]) for row in found}


def majors_played(db: Rows, start: dt.date, end: dt.date) -> dict[int, int]:
    """Events rated as one count once, and so does an event that is there both as games and as published results."""
    statement = """
        WITH major AS (
            SELECT id, iif(joined = '', date, joined) AS event FROM tournament
            WHERE major AND finished AND date BETWEEN ? AND ?)
        SELECT player, count(DISTINCT event) FROM (
            SELECT player, event FROM major CROSS JOIN game ON tournament = major.id AND score IS NOT NULL
            UNION SELECT opponent, event FROM major CROSS JOIN game ON tournament = major.id AND score IS NOT NULL
            UNION SELECT player, event FROM major CROSS JOIN published_result ON tournament = major.id AND games)
        GROUP BY player"""
    return dict(db.execute(statement, [start, end]))


def tournaments_between(db: Rows, start: dt.date, end: dt.date) -> list[Tournament]:
    return db.query(Tournament, "WHERE finished AND date BETWEEN ? AND ? ORDER BY date, position", [start, end])


class RatingList:
    """The lists at the end of one day. The order is read at once, and a player's row when it is asked for."""

    def __init__(self, db: Rows, date: dt.date, since: dt.date | None = None) -> None:
        check_list_date(date)
        self._db, self._rulebook = db, load_rulebook(db)
        self.date, self.since = date, since or list_before(db, date)
        check_list_date(self.since, "since")
        if self.since > date:
            raise Refusal("Changes must be measured from a day before the date of the list.", "since")
        self.rules, self.start = self._rulebook.in_force(date), window_start(date, self._rulebook.suspensions)
        self.lists = lists_as_at(db, date, self.start)
        self._seeds, self._ranks = places(self.lists.everyone), places(self.lists.ranked)

    def players(self, kind: str, club: str = "", by_name: bool = False) -> Sequence[int]:
        players = self.lists.on(kind)
        if club:
            members = {id for (id,) in self._db.execute("SELECT id FROM player WHERE club = ?", [club])}
            players = [player for player in players if player in members]
        if by_name:
            chosen = "SELECT id, name FROM player WHERE id IN (SELECT value FROM json_each(?))"
            names = dict(self._db.execute(chosen, [json.dumps(players)]))
            players = sorted(players, key=lambda player: plain(names[player]))
        return players

    def rows(self, players: Sequence[int]) -> list[ListRow]:
        """Without last seeds, which need the whole of the list before."""
        rows = []
        for found in self._db.execute(_ROWS, [self.date, self.since, json.dumps(list(players))]):
            player, name, club, award, old = found[:5]
            career, seed = Career._make(found[-len(Career._fields) :]), self._seeds[player]
            row = ListRow(
                player, name, club, award or "", shown(career.rating) or 0, shown_change(old, career.rating),
                status(career, self.rules, self.start), not is_historic(career, self.start),
                self._ranks.get(player), seed, self.lists.equal_mark(seed), career.wins, career.games, career.complete,
            )  # fmt: skip
            rows.append(row)
        return rows

    def all_rows(self) -> list[ListRow]:
        before = lists_as_at(self._db, self.since, self.since)
        last_seeds = places(before.everyone)
        return [row._replace(last_seed=last_seeds.get(row.player)) for row in self.rows(self.lists.everyone)]
