"""Who is playing."""

import datetime as dt
from collections.abc import Iterable
from typing import Any

from tdapp.actions.players import add_player
from tdapp.domain.careers import ListEntry, check_rating
from tdapp.domain.events import Event
from tdapp.domain.names import counted, listed, name_key, tidy
from tdapp.domain.players import Player
from tdapp.domain.tournaments import Entry, Tournament
from tdapp.errors import Refusal
from tdapp.store.database import Database


def check_open(db: Database, tournament: int) -> None:
    if db.get(Tournament, tournament).finished:
        raise Refusal("This tournament is finished. Reopen it, on the Ratings tab, to change who played.")


def enter_players(db: Database, tournament: int, players: Iterable[int]) -> None:
    """Add them, in no grade yet. Anyone already entered stays as they are."""
    with db.change("enter players") as change:
        check_open(db, tournament)
        entered = {entry.player for entry in db.select(Entry, tournament=tournament)}
        new = [player for player in dict.fromkeys(players) if player not in entered]
        db.insert_all([Entry(tournament, player) for player in new])
        change.label = f"enter {db.get(Player, new[0]).name if len(new) == 1 else counted(len(new), 'player')}"


def enter_new_player(
    db: Database, tournament: int, name: str, club: str = "", rating: float | None = None, games: int | None = None
) -> Player:
    """Add someone to the database and enter them. A rating dates from before this tournament."""
    with db.change(f"enter {tidy(name)}"):
        day_before = min(db.get(Tournament, tournament).date, dt.date.today()) - dt.timedelta(days=1)
        player = add_player(db, name, club, rating, games, as_at=day_before)
        enter_players(db, tournament, [player.id])
        return player


def change_entry(db: Database, id: int, **details: Any) -> None:
    """Set an estimate, team, class, household, fixed table or tie-break."""
    with db.change("change entry") as change:
        details = {field: tidy(value) if isinstance(value, str) else value for field, value in details.items()}
        entry = db.get(Entry, id)._replace(**details)
        check_rating(entry.estimate, "estimate")
        if entry.fixed_table is not None and entry.fixed_table < 1:
            raise Refusal("Tables are numbered from 1.", "fixed_table")
        db.update(entry)
        change.label = f"change entry of {db.get(Player, entry.player).name}"


def check_in(db: Database, ids: list[int], arrived: bool = True) -> None:
    with db.change("check in" if arrived else "untick arrival") as change:
        entries = db.select(Entry, id=ids)
        db.update(*(entry._replace(arrived=arrived) for entry in entries))
        who = db.get(Player, entries[0].player).name if len(entries) == 1 else counted(len(entries), "player")
        change.label = f"check-in of {who}"


def known_as(db: Database, name: str) -> str:
    """Anyone in the database who has this name or one very like it, in words; empty if nobody has."""
    from rapidfuzz import fuzz

    key = name_key(name)
    alike = [player for player in db.select(Player) if fuzz.ratio(key, name_key(player.name)) >= 90]
    return listed([f"{player.name} of {player.club}" if player.club else player.name for player in alike], most=3)


def ratings_too_late(db: Database, event: Event) -> str:
    """A warning when entrants count as new only because their list is dated on or after the tournament."""
    unrated = [entry.player for entry in event.entries if event.before[entry.player].rating is None]
    if not unrated or event.tournament.finished:
        return ""
    listings = db.select(ListEntry, player=unrated)
    if not listings:
        return ""
    names = listed(list(dict.fromkeys(event.names[listing.player] for listing in listings)), most=3)
    return (
        f"{names} would be rated as new, because their list is dated {min(each.date for each in listings)}. "
        "A tournament starts from lists dated before its last day. Check both dates."
    )
