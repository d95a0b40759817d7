"""Keep the cached ledger equal to a replay of the facts."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any

from tdapp.domain.careers import ListEntry, PublishedResult
from tdapp.domain.rules import RulePeriod, RuleSet
from tdapp.domain.tournaments import Entry, Grade, Tournament
from tdapp.errors import Progress, Refusal, unwatched
from tdapp.rating.engine import Played
from tdapp.rating.events import entry_levels
from tdapp.rating.ledger import END_OF_DAY, Line, Step, already_published, replay
from tdapp.store.careers import anyone_rated_before, careers_before, load_rulebook
from tdapp.store.journal import Edits
from tdapp.store.lists import refresh_latest
from tdapp.store.rows import Rows

_PLAYED = """SELECT player, opponent, ((score > opponent_score) + (score >= opponent_score)) / 2.0
             FROM game WHERE tournament = ? AND score IS NOT NULL"""
_FEW_STEPS = 20
_RATED_COLUMNS = {
    "tournament": ("date", "finished", "joined", "position", "rated"),
    "grade": ("tournament", "entry_level"),
    "entry": ("tournament", "player", "grade", "regraded"),
    "game": ("tournament", "player", "opponent", "score", "opponent_score"),
    "published_result": ("tournament", "player", "games", "wins", "rating"),
    "rule_set": RuleSet._fields,
    "list_entry": ("date", *ListEntry._fields),
}


@dataclass
class Watch:
    """Follows the re-rating that a change sets off, however deep inside an action that happens."""

    progress: Progress = unwatched
    start: dt.date = dt.date.max  # the earliest date re-rated so far


_watch: ContextVar[Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watching(progress: Progress) -> Iterator[Watch]:
    outer = _watch.get() or Watch()

    def both(share: float) -> None:
        outer.progress(share)
        progress(share)

    token = _watch.set(watch := Watch(both))
    try:
        yield watch
    finally:
        _watch.reset(token)
        outer.start = min(outer.start, watch.start)


def first_date_affected(db: Rows, edits: Edits, columns: dict[str, list[str]]) -> dt.date | None:
    """The earliest date whose ratings these edits could alter."""

    def changed(table: str) -> set[tuple[Any, ...]]:
        """The rated columns, before and after, of the rows in which they differ."""
        pick = itemgetter(*map(columns[table].index, _RATED_COLUMNS[table]))
        pairs = ((was and pick(was), now and pick(now)) for was, now in edits.get(table, {}).values())
        return {row for was, now in pairs if was != now for row in (was, now) if row}

    in_use = any(db.count(RulePeriod, rules=row[0]) for row in changed("rule_set"))
    if in_use or edits.get("rule_period") or edits.get("suspension"):
        return dt.date.min
    moved = changed("tournament")
    dates = [date for date, finished, *_ in moved if finished] + [row[0] for row in changed("list_entry")]
    ids = {row[0] for table in ("game", "entry", "grade", "published_result") for row in changed(table)}
    touched = db.select(Tournament, id=ids, finished=True)
    if marks := ({row[2] for row in moved} | {tournament.joined for tournament in touched}) - {""}:
        touched += db.select(Tournament, joined=marks, finished=True)
    return min([dt.date.fromisoformat(str(date)) for date in dates] + [t.date for t in touched], default=None)


def rerate(db: Rows, start: dt.date) -> None:
    """Replace the ledger's lines from `start` on."""
    watch = _watch.get() or Watch()
    watch.start = min(watch.start, start)
    rulebook = load_rulebook(db)
    if not rulebook.schedule or any(period.rules not in rulebook.rule_sets for period in rulebook.schedule):
        raise Refusal("That would leave the schedule without rules that it needs. Change the schedule first.")
    # A recent change reads the figures of its own players, and not those of the whole country.
    history = steps(db, start, watch.progress)
    first = list(islice(history, _FEW_STEPS))
    players = {player for step in first for player in step.players} if len(first) < _FEW_STEPS else None
    before = careers_before(db, start, players=players)
    lines = replay(chain(first, history), rulebook, before, anyone_rated_before(db, start, -END_OF_DAY))
    rows = list(_as_stored(lines))
    db.execute("DELETE FROM _ledger WHERE date >= ?", [start])
    db.sql.conn.executemany(f"INSERT INTO _ledger VALUES (?{', ?' * 16})", rows)
    refresh_latest(db, start)


def _as_stored(lines: Iterable[Line]) -> Iterator[tuple[Any, ...]]:
    """sqlite3 looks for an adapter for every value that is not a number or text, which would double its time."""
    text = cache(lambda date: date and date.isoformat())
    for player, date, position, kind, tournament, old, games, wins, expected, after in lines:
        rating, career_wins, career_games, complete, established, last_active, ranked_on, precedence = after
        yield (
            player, text(date), position, kind, tournament, old, games, wins, expected, rating, career_wins,
            career_games, +complete, +established, text(last_active), text(ranked_on), precedence,
        )  # fmt: skip


def in_order(tournament: Tournament) -> tuple[dt.date, int, int]:
    return tournament.date, tournament.position, tournament.id


def rated_as_one(db: Rows, tournament: Tournament) -> list[Tournament]:
    """The tournament and the finished ones that are joined to it, in order. They are rated at the last one's date."""
    if not (tournament.joined and tournament.rated):
        return [tournament]
    parts = {tournament, *db.select(Tournament, joined=tournament.joined, finished=True, rated=True)}
    # Published figures stand, so a tournament that has them is no part of what is rated from games.
    parts = {part for part in parts if not db.count(PublishedResult, tournament=part.id)}
    return sorted(parts, key=in_order) if tournament in parts else [tournament]


def steps(db: Rows, start: dt.date = dt.date.min, progress: Progress = unwatched) -> Iterator[Step]:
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

    dates = sorted(by_date.keys() | listed)
    for n, date in enumerate(dates):
        progress(n / len(dates))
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
