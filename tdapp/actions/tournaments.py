"""Create, change, finish and delete tournaments."""

import datetime as dt
from typing import Any
from uuid import uuid4

from tdapp.domain.names import counted, listed, plain, required
from tdapp.domain.slips import not_played
from tdapp.domain.standings import TIE_BREAKS
from tdapp.domain.tournaments import Entry, Tournament
from tdapp.errors import Refusal
from tdapp.store.database import Database
from tdapp.store.events import load_event
from tdapp.store.replay import in_order

MOST_ROUNDS = 500


def create_tournament(db: Database, name: str, date: dt.date, **settings: Any) -> Tournament:
    """`settings` are any other fields of `Tournament`. It goes after the others of its date."""
    with db.change(f"create {name}"):
        tournament = Tournament(uuid4().hex, name, date, _last_position(db, date))._replace(**settings)
        return db.insert(_checked(db, tournament))


def change_tournament(db: Database, id: int, reason: str = "", **settings: Any) -> Tournament:
    with db.change("change tournament", reason) as change:
        old = db.get(Tournament, id)
        if settings.get("date", old.date) != old.date:
            settings = {"position": _last_position(db, settings["date"])} | settings
        new = _checked(db, old._replace(**settings))
        if not new.fixed_grades and db.count(Entry, tournament=id, regraded=True):
            raise Refusal("Someone has been regraded, which needs fixed grades. Move them back first.", "fixed_grades")
        db.update(new)
        change.label = f"change settings of {new.name}"
        return new


def finish_tournament(db: Database, id: int, drop_unplayed: bool = False) -> None:
    """Rate it. With `drop_unplayed`, rounds never begun go, and other games with no result are excused."""
    with db.change("finish tournament") as change:
        event = load_event(db, id)
        out = event.outstanding()
        if out and not drop_unplayed:
            tables = listed([f"round {game.round}, {event.describe(game)}" for game in out], most=3)
            raise Refusal(f"Still to come: {counted(len(out), 'result')}, from {tables}.")
        if not event.play_has_begun():
            raise Refusal("No game has been played yet.")
        db.delete(*(game for game in event.games if game.round not in event.rounds_begun(game.grade)))
        db.update(*(not_played(g, "excused", "excused") for g in out if g.round in event.rounds_begun(g.grade)))
        db.update(event.tournament._replace(finished=True))
        change.label = f"finish {event.tournament.name}"
    db.back_up("after finishing")


def reopen_tournament(db: Database, id: int) -> None:
    """Take it out of the ratings until it is finished again."""
    with db.change("reopen tournament") as change:
        tournament = db.get(Tournament, id)
        db.update(tournament._replace(finished=False))
        change.label = f"reopen {tournament.name}"


def delete_tournament(db: Database, id: int, reason: str = "") -> None:
    with db.change("delete tournament", reason) as change:
        tournament = db.get(Tournament, id)
        db.delete(tournament)
        change.label = f"delete {tournament.name}"


def is_latest(db: Database, tournament: Tournament) -> bool:
    """Whether no finished tournament comes after it."""
    return all(in_order(other) <= in_order(tournament) for other in db.select(Tournament, finished=True, rated=True))


def _last_position(db: Database, date: dt.date) -> int:
    return max((other.position + 1 for other in db.select(Tournament, date=date)), default=0)


def _checked(db: Database, tournament: Tournament) -> Tournament:
    name = required(tournament.name, "tournament")
    if any(plain(t.name) == plain(name) and t.id != tournament.id for t in db.select(Tournament, date=tournament.date)):
        raise Refusal(f"There is already a tournament called {name} on that date.", "name")
    if not 1900 <= tournament.date.year <= 2200:
        raise Refusal(f"Check the year: {tournament.date.year}.", "date")
    if not 1 <= tournament.rounds <= MOST_ROUNDS:
        raise Refusal(f"A tournament has from 1 to {MOST_ROUNDS} games.", "rounds")
    if any(cap < 0 for cap in tournament.spread_caps):
        raise Refusal("A spread cap cannot be less than 0.", "spread_caps")
    if unknown := set(tournament.tie_breaks) - TIE_BREAKS.keys():
        raise Refusal(f"There is no tie-break called {unknown.pop()}.", "tie_breaks")
    return tournament._replace(name=name)
