"""Add players and clubs."""

import datetime as dt
from uuid import uuid4

from tdapp.domain.careers import ListEntry, check_rating
from tdapp.domain.names import is_bye, plain, required, tidy
from tdapp.domain.players import Club, Player
from tdapp.errors import Refusal
from tdapp.store.database import Database


def clubs(db: Database) -> list[str]:
    """Those that were added, and any other that a player belongs to."""
    return sorted({club.name for club in db.select(Club)} | {p.club for p in db.select(Player) if p.club}, key=plain)


def add_club(db: Database, name: str) -> Club:
    name = required(name, "club")
    with db.change(f"add club {name}"):
        if plain(name) in map(plain, clubs(db)):
            raise Refusal(f"There is already a club called {name}.", "name")
        return db.insert(Club(name))


def new_player(name: str, club: str = "") -> Player:
    """A player with a new identity, not yet stored."""
    name = required(name, "player")
    if is_bye(name):
        raise Refusal("A bye is not a player. An odd grade gets its byes by itself.", "name")
    return Player(uuid4().hex, name, tidy(club))


def add_player(
    db: Database,
    name: str,
    club: str = "",
    rating: float | None = None,
    games: int | None = None,
    wins: float | None = None,
    as_at: dt.date | None = None,
) -> Player:
    """A rating without a count of games is established. It dates from yesterday, so that today's event uses it."""
    player = new_player(name, club)
    check_rating(rating)
    if rating is None and games:
        raise Refusal("Someone who has played rated games has a rating. Type it here.", "rating")
    if games is not None and games < 0:
        raise Refusal("The number of games cannot be less than 0.", "games")
    if wins is not None and not 0 <= wins <= (games or 0):
        raise Refusal("Wins must be between 0 and the number of games.", "wins")
    with db.change(f"add player {player.name}"):
        player = db.insert(player)
        if rating is not None:
            date = as_at or dt.date.today() - dt.timedelta(days=1)
            db.insert(ListEntry(player.id, date, rating, wins, games, last_active=date))
        return player
