"""Keep the cached ledger equal to a replay of the facts."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from tdapp.domain.careers import ListEntry, PublishedResult
from tdapp.domain.tournaments import Entry, Grade, Tournament
from tdapp.rating.engine import Played
from tdapp.rating.events import entry_levels
from tdapp.rating.ledger import END_OF_DAY, Step, already_published, replay
from tdapp.store.careers import careers_before, load_rulebook
from tdapp.store.journal import Edits
from tdapp.store.rows import Rows

_PLAYED = """SELECT player, opponent, ((score > opponent_score) + (score >= opponent_score)) / 2.0
             FROM game WHERE tournament = ? AND score IS NOT NULL"""


def first_date_affected(db: Rows, edits: Edits, columns: dict[str, list[str]]) -> dt.date | None:
    """The earliest date whose ratings these edits could alter."""

    def values(table: str, *names: str) -> set[tuple[object, ...]]:
        at = [columns[table].index(name) for name in names]
        return {tuple([row[n] for n in at]) for edit in edits.get(table, {}).values() for row in edit if row}

    if any(edits.get(table) for table in ("rule_set", "rule_period", "suspension")):
        return dt.date.min
    changed = values("tournament", "date", "finished", "joined")
    dates = [date for date, finished, _ in changed if finished] + [date for (date,) in values("list_entry", "date")]
    ids = {id for table in ("game", "entry", "grade", "published_result") for (id,) in values(table, "tournament")}
    touched = db.select(Tournament, id=ids, finished=True)
    if marks := {joined for _, _, joined in changed if joined}:
        touched += db.select(Tournament, joined=marks, finished=True)
    return min([dt.date.fromisoformat(str(date)) for date in dates] + [t.date for t in touched], default=None)


def rerate(db: Rows, start: dt.date) -> None:
    """Replace the ledger's lines from `start` on."""
    db.execute("DELETE FROM _ledger WHERE date >= ?", [start])
    lines = replay(steps(db, start), load_rulebook(db), careers_before(db, start))
    db.sql.conn.executemany(f"INSERT INTO _ledger VALUES (?{', ?' * 16})", [line[:-1] + line.after for line in lines])


def in_order(tournament: Tournament) -> tuple[dt.date, int, int]:
    return tournament.date, tournament.position, tournament.id


def rated_as_one(db: Rows, tournament: Tournament) -> list[Tournament]:
    """The tournament and the finished ones that are joined to it, in order. They are rated at the last one's date."""
    if not (tournament.joined and tournament.rated):
        return [tournament]
    return sorted(
        {tournament, *db.select(Tournament, joined=tournament.joined, finished=True, rated=True)}, key=in_order
    )


def steps(db: Rows, start: dt.date = dt.date.min) -> Iterator[Step]:
    """Everything that moves a rating from `start` on, in order, read a day at a time."""
    tournaments = db.query(Tournament, "WHERE finished AND rated AND date >= ? ORDER BY date, position, id", [start])
    by_date = {date: list(group) for date, group in groupby(tournaments, key=lambda tournament: tournament.date)}
    listed = {date for (date,) in db.execute("SELECT DISTINCT date FROM list_entry WHERE date >= ?", [start])}
    with_results = {id for (id,) in db.execute("SELECT DISTINCT tournament FROM published_result")}
    regraded, levels = defaultdict(list), defaultdict(list)
    for id, player in db.execute("SELECT tournament, player FROM entry WHERE regraded"):
        regraded[id].append(player)
    for grade in db.query(Grade, "WHERE entry_level IS NOT NULL"):
        levels[grade.tournament].append(grade)

    for date in sorted(by_date.keys() | listed):
        day = by_date.get(date, [])
        results = {t.id: db.select(PublishedResult, tournament=t.id) for t in day if t.id in with_results}
        published = {result.player for each in results.values() for result in each if result.games}
        for tournament in day:
            if tournament.id in results:
                yield Step(date, tournament.position, tournament.id, published=results[tournament.id])
                continue
            parts = rated_as_one(db, tournament)
            if parts[-1].id != tournament.id:
                continue
            ids = sorted(part.id for part in parts)
            games: list[Played] = []
            for id in ids:
                games += db.execute(_PLAYED, [id]).fetchall()
            if published and already_published({player for game in games for player in game[:2]}, published):
                continue
            grades = [grade for id in ids for grade in levels.get(id, ())]
            set_levels = entry_levels(grades, db.select(Entry, tournament=ids)) if grades else None
            moved = {player for id in ids for player in regraded.get(id, ())}
            yield Step(date, tournament.position, tournament.id, games, moved, set_levels)
        if date in listed:
            yield Step(date, END_OF_DAY, None, listed=db.select(ListEntry, date=date))
