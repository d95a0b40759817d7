"""Make two records one person, and two again."""

import sqlite3

from tdapp.actions.players import keep_as_alias
from tdapp.domain.careers import ListEntry
from tdapp.domain.duplicates import DifferentPeople
from tdapp.domain.names import listed
from tdapp.domain.players import Award, Player, Redirect
from tdapp.domain.tournaments import Entry, Tournament
from tdapp.errors import Refusal
from tdapp.store.database import Database
from tdapp.store.merges import LABEL, merges_into, take_apart
from tdapp.store.people import both_played_in, has_games_in


def merge_players(db: Database, keep_id: int, duplicate_id: int, reason: str = "") -> None:
    """The duplicate's history joins the kept record's. Its name becomes an alias, and its identity redirects."""
    if keep_id == duplicate_id:
        raise Refusal("Choose two different records.", "player")
    with db.change("merge", reason) as change:
        keep, duplicate = db.get(Player, keep_id), db.get(Player, duplicate_id)
        if both := db.select(Tournament, id=set(both_played_in(db, keep_id, duplicate_id))):
            events = listed([f"{event.name} ({event.date})" for event in both], most=3)
            raise Refusal(f"These cannot be one person: both played in {events}.", "player")
        _drop_doubles(db, keep_id, duplicate_id)
        try:
            db.repoint(duplicate, keep)
        except sqlite3.IntegrityError as error:
            raise Refusal("These cannot be one person: a tournament treats them as two.", "player") from error
        db.delete(duplicate)
        db.insert(Redirect(keep_id, duplicate.uuid))
        keep_as_alias(db, keep_id, duplicate.name)
        # Whoever is on the lists under either record stays on them.
        removed = keep.removed_from and duplicate.removed_from and max(keep.removed_from, duplicate.removed_from)
        db.update(keep._replace(club=keep.club or duplicate.club, removed_from=removed))
        change.label = f"{LABEL}{duplicate.name} into {keep.name}"


def unmerge(db: Database, holder: int, merged: int, reason: str = "") -> None:
    """Give a merged record back what it had. Tournaments entered since the merge stay with `holder`."""
    with db.change("separate", reason) as change:
        merges = {merge.player: merge for merge in merges_into(db, holder)}
        if (merge := merges.get(merged)) is None:
            raise Refusal("That record is no longer part of this one.")
        take_apart(db, merge)
        change.label = f"separate {merge.name} from {db.get(Player, holder).name}"


def mark_different(db: Database, player: int, other: int) -> None:
    """Stop suggesting that these two are one."""
    with db.change("mark as two people") as change:
        change.label = f"mark {db.get(Player, player).name} and {db.get(Player, other).name} as two people"
        db.insert(DifferentPeople(*sorted((player, other))))


def _drop_doubles(db: Database, keep: int, duplicate: int) -> None:
    """What one person can have only once: an entry, a row on a list, a title."""
    entries = {entry.tournament: entry for entry in db.select(Entry, player=keep)}
    for entry in db.select(Entry, player=duplicate, tournament=set(entries)):
        event = db.get(Tournament, entry.tournament)
        if entry.grade and entries[event.id].grade and not event.finished:
            raise Refusal(f"Both records are in the grades of {event.name}. Take one of them out first.", "player")
        db.delete(entry if has_games_in(db, keep, event.id) else entries[entry.tournament])
    db.delete(*db.select(ListEntry, player=duplicate, date={row.date for row in db.select(ListEntry, player=keep)}))
    titles = set()
    for award in sorted(db.select(Award, player=[keep, duplicate]), key=lambda award: award.date):
        if award.title in titles:
            db.delete(award)
        titles.add(award.title)
    db.delete(*db.select(DifferentPeople, player=[keep, duplicate], other=[keep, duplicate]))
