"""Store the rating lists that files hold. The ledger gains a line only where a list differs from it."""

import datetime as dt
from collections.abc import Mapping
from hashlib import sha256

from tdapp.actions.importing.choices import Choices, Difference, Item, Outcome
from tdapp.actions.importing.names import Names
from tdapp.domain.careers import Career, ListEntry, shown
from tdapp.domain.imports import Imported
from tdapp.domain.names import counted, listed, name_key
from tdapp.domain.players import Award, Player
from tdapp.errors import Refusal
from tdapp.formats.contents import FileList, Listed, Person
from tdapp.rating.status import is_historic, window_start
from tdapp.store.careers import careers_as_at, load_rulebook
from tdapp.store.database import Database
from tdapp.store.lists import lists_as_at


def fingerprint(found: FileList) -> str:
    lines = [f"{name_key(row.person.name)} {row.person[1:]} {row[2:]}" for row in found.rows]
    return sha256("\n".join(sorted(lines)).encode()).hexdigest()


def list_item(found: FileList, date: dt.date, result: str) -> Item:
    return Item(found.source, "Rating list", date, len(found.rows), None, result)


def list_entry(row: Listed, player: int, date: dt.date, seed: int) -> ListEntry:
    """Someone whom a list does not mark as historic is current."""
    assert row.rating is not None
    last_active = None if row.current is False else min(row.last_played or date, date)
    return ListEntry(
        player, date, row.rating, row.wins, row.games, row.provisional, last_active, bool(row.ranked), seed
    )


def store_list(
    db: Database,
    found: FileList,
    date: dt.date,
    players: Mapping[Person, int],
    names: Names,
    choices: Choices,
    outcome: Outcome,
) -> None:
    rows = _by_player(found, players)
    lists = db.select(Imported, tournament=None)
    changes = _changes(db, rows, date)
    # Lists of one date in one import may be those of different grades. A rating typed by hand has no seed.
    ours = {item.source for item in outcome.items}
    earlier = [each for each in lists if each.date == date and each.source not in ours]
    overlapping = any(entry.seed for entry in db.select(ListEntry, date=date, player=list(changes)))
    replacing = bool(earlier and (changes or choices.replace)) or overlapping
    if replacing:
        outcome.conflicts.append(f"{found.source}: a list for {date} is already here, with other figures.")
        db.delete(*earlier, *(e for e in db.select(ListEntry, date=date) if e.seed and (earlier or e.player in rows)))
        changes = _changes(db, rows, date)
    db.delete(*db.select(ListEntry, date=date, player=list(changes)))
    seeds = {player: seed for seed, player in enumerate(rows, 1)}
    db.insert_all([list_entry(rows[player], player, date, seeds[player]) for player in changes])
    db.insert(Imported(fingerprint(found), date, found.source))

    newest = all(each.date <= date for each in lists)
    _update_people(db, rows, date, names, newest)
    differing = {player: change for player, change in changes.items() if change}
    outcome.differences += [
        Difference(date, rows[player].person.name, career.rating, rows[player].rating or 0, other)
        for player, (career, other) in differing.items()
    ]
    counts = [(len(changes) - len(differing), "first rating"), (len(differing), "change")]
    result = ", ".join(counted(*count) for count in counts if count[0]) or "no figure changes"
    outcome.items.append(list_item(found, date, f"{'Replaces the earlier list' if replacing else 'Added'}: {result}"))
    outcome.players |= {row.person: player for player, row in rows.items()}


def remove_missing(db: Database, date: dt.date, present: set[int], choices: Choices, outcome: Outcome) -> None:
    """Count, and if asked remove, those who had a rating at a list's date but are not on it."""
    db.settle()
    absent = db.select(Player, id=careers_as_at(db, date).keys() - present, removed_from=None)
    outcome.missing = len(absent)
    if absent and choices.remove_missing:
        db.update(*(player._replace(removed_from=date) for player in absent))
        outcome.notes.append(f"Removed from the lists from {date}: {listed([p.name for p in absent], most=12)}.")


def _by_player(found: FileList, players: Mapping[Person, int]) -> dict[int, Listed]:
    rows: dict[int, Listed] = {}
    for row in found.rows:
        first = rows.setdefault(players[row.person], row)
        if first.rating != row.rating:
            raise Refusal(
                f"{found.source}, row {row.row}: {row.person.name} and {first.person.name} (row {first.row}) "
                "are one player here, but have different ratings."
            )
    return rows


def _changes(db: Database, rows: Mapping[int, Listed], date: dt.date) -> dict[int, tuple[Career, str] | None]:
    """Who needs a line: with the ledger's figures and what differs beside the rating, or None if it has none."""
    db.settle()
    careers = careers_as_at(db, date, list(rows))
    since = window_start(date, load_rulebook(db).suspensions)
    lists = lists_as_at(db, date, since) if careers else None
    on_lists, ranked = (set(lists.everyone), set(lists.ranked)) if lists else (set(), set())
    changes: dict[int, tuple[Career, str] | None] = {}
    for player, row in rows.items():
        if row.rating is None:
            continue
        if (career := careers.get(player)) is None:
            changes[player] = None
            continue
        differs = {
            "wins": row.wins not in (None, career.wins),
            "games": row.games not in (None, career.games),
            "status": row.current not in (None, not is_historic(career, since))
            or (row.games is None and row.provisional and career.established),
            "ranking": player in on_lists and row.ranked not in (None, player in ranked),
        }
        other = ", ".join(what for what, different in differs.items() if different)
        # A printed list rounds down. One from another tdapp has the fractions.
        if other or (row.rating != career.rating and (row.person.uuids or row.rating != shown(career.rating))):
            changes[player] = career, other
    return changes


def _update_people(db: Database, rows: Mapping[int, Listed], date: dt.date, names: Names, newest: bool) -> None:
    """Clubs and awards; and from the officer's own file, names and who is off the lists."""
    held = {(award.player, award.title): award for award in db.select(Award, player=list(rows))}
    for player in db.select(Player, id=list(rows)):
        row = rows[player.id]
        person, award = row.person, held.get((player.id, row.award))
        club = names.club(person.club) if person.club and (newest or not player.club) else player.club
        now = player._replace(club=club)
        if person.uuids and newest:
            now = now._replace(name=person.name, removed_from=row.removed_from)
        if now != player:
            db.update(now)
        if now.name != player.name:
            names.renamed(player, now.name)
        for alias in person.aliases:
            names.remember(player.id, alias)
        if row.award and award is None:
            db.insert(Award(player.id, row.award, date))
        elif award and award.date > date:
            db.update(award._replace(date=date))
