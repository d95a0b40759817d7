"""Read one tournament whole."""

from dataclasses import replace

from tdapp.domain.careers import NEWCOMER, PublishedResult
from tdapp.domain.events import Event
from tdapp.domain.players import Player
from tdapp.domain.tournaments import Entry, Game, Grade, HighWord, Tournament
from tdapp.rating.ledger import already_published
from tdapp.rating.status import window_start
from tdapp.store.careers import anyone_rated_before, careers_before, load_rulebook
from tdapp.store.database import Database
from tdapp.store.replay import rated_as_one

_NEWEST_FIRST = "ORDER BY date DESC, position DESC, id DESC"


def load_event(db: Database, id: int) -> Event:
    db.settle()
    with db.reading():
        parts = rated_as_one(db, db.get(Tournament, id))
        events = {part.id: _load(db, part, rated_at=parts[-1]) for part in parts}
    event = events.pop(id)
    return replace(event, joined=tuple(events.values()))


def reload_event(db: Database, event: Event, revision: int) -> Event:
    """An event that was loaded at `revision`, as it is now. After one result, only that game is read again."""
    with db.reading():
        since = db.journal.entries(f"WHERE id > {revision:d} LIMIT 2")
        small = "SELECT 1 FROM _journal_rows WHERE entry = ? AND length(rows) < 1000"
        edits = db.journal.edits(since[0]) if len(since) == 1 and db.execute(small, [since[0].id]).fetchone() else {}
        if edits.keys() == {"game"} and len(edits["game"]["rows"]) == 1 and not event.tournament.finished:
            was, became = (row and Game(*row) for row in edits["game"]["rows"][0])
            if was and became and was[:6] == became[:6] and was.tournament == event.tournament.id:
                at = event.games.index(was)
                return replace(event, games=(*event.games[:at], became, *event.games[at + 1 :]))
        return load_event(db, event.tournament.id)


def _load(db: Database, tournament: Tournament, rated_at: Tournament) -> Event:
    id, date, position = tournament.id, rated_at.date, rated_at.position
    entries = db.select(Entry, tournament=id)
    games = db.query(Game, 'WHERE tournament = ? ORDER BY round, "table" IS NULL, "table", id', [id])
    own_results = db.select(PublishedResult, tournament=id)
    players = [entry.player for entry in entries] + [result.player for result in own_results]
    rulebook = load_rulebook(db)
    that_day = [each.id for each in db.select(Tournament, date=date, finished=True, rated=True)]
    published = {result.player for result in db.select(PublishedResult, tournament=that_day) if result.games}
    played = {player for game in games if game.kind == "played" for player in game.players} if published else set()
    return Event(
        tournament,
        tuple(sorted(db.select(Grade, tournament=id), key=lambda grade: grade.position)),
        tuple(entries),
        tuple(games),
        {player.id: player for player in db.select(Player, id=players)},
        dict.fromkeys(players, NEWCOMER) | careers_before(db, date, position, players, rated_at.id),
        rulebook.in_force(date),
        window_start(date, rulebook.suspensions),
        anyone_rated_before(db, date, position, rated_at.id),
        tuple(db.select(HighWord, tournament=id)),
        published_results=tuple(own_results),
        published=bool(own_results) or already_published(played, published),
    )


def tournaments(db: Database) -> list[Tournament]:
    """Newest first."""
    return db.query(Tournament, _NEWEST_FIRST)


def tournament_ids(db: Database) -> list[int]:
    """In the same order, without reading the tournaments."""
    return [id for (id,) in db.execute(f"SELECT id FROM tournament {_NEWEST_FIRST}").fetchall()]


def tournament_size(db: Database, id: int) -> tuple[int, int]:
    """Players and played games, from the tournament's games or else its published results."""
    statement = """SELECT max((SELECT count(*) FROM entry WHERE tournament = ?1),
                              (SELECT count(*) FROM published_result WHERE tournament = ?1)),
                          max((SELECT count(score) FROM game WHERE tournament = ?1),
                              (SELECT coalesce(sum(games), 0) / 2 FROM published_result WHERE tournament = ?1))"""
    players, games = db.execute(statement, [id]).fetchone()
    return players, games
