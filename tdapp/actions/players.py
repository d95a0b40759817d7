"""Add players and clubs, and keep their details right."""

import datetime as dt
from uuid import uuid4

from tdapp.actions.tournaments import create_tournament
from tdapp.domain.careers import ListEntry, PublishedResult, check_rating, shown
from tdapp.domain.names import counted, is_bye, listed, name_key, plain, required, tidy
from tdapp.domain.players import Alias, Club, Player
from tdapp.domain.tournaments import Entry, Game, Tournament
from tdapp.errors import Refusal
from tdapp.rating.ledger import Line
from tdapp.store.careers import careers_as_at
from tdapp.store.database import Database
from tdapp.store.people import club_names, move_club


def clubs(db: Database) -> list[str]:
    """Those that were added, and any other that a player belongs to."""
    return sorted(club_names(db), key=plain)


def add_club(db: Database, name: str) -> Club:
    name = required(name, "club")
    with db.change(f"add club {name}"):
        if plain(name) in map(plain, clubs(db)):
            raise Refusal(f"There is already a club called {name}.", "name")
        return db.insert(Club(name))


def rename_club(db: Database, old: str, new: str) -> str:
    """Its members and events follow. Taking another club's name joins the two. Gives the name that it now has."""
    new = required(new, "club")
    with db.change(f"rename club {old} to {new}") as change:
        if other := next((club for club in clubs(db) if plain(club) == plain(new) and club != old), None):
            new, change.label = other, f"join club {old} to {other}"
            db.delete(*db.select(Club, name=old))
        db.update(*(club._replace(name=new) for club in db.select(Club, name=old)))
        move_club(db, old, new)
        return new


def delete_club(db: Database, name: str) -> None:
    with db.change(f"delete club {name}"):
        if members := db.count(Player, club=name):
            raise Refusal(f"{name} has {counted(members, 'member')}. Move them to another club first.")
        db.delete(*db.select(Club, name=name))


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
        player = db.insert(player._replace(club=_as_spelt(db, player.club)))
        if rating is not None:
            date = as_at or dt.date.today() - dt.timedelta(days=1)
            db.insert(ListEntry(player.id, date, rating, wins, games, last_active=date))
        return player


def known_as(db: Database, name: str) -> list[Player]:
    """Everyone who has this name, or has it as an alias."""
    key = name_key(name)
    aliased = {alias.player for alias in db.select(Alias) if name_key(alias.name) == key}
    return [player for player in db.select(Player) if player.id in aliased or name_key(player.name) == key]


def change_player(db: Database, id: int, name: str, club: str, reason: str = "") -> None:
    """The old name stays as an alias, so that files which use it still find the player."""
    name = new_player(name).name
    with db.change("change player", reason) as change:
        old = db.get(Player, id)
        db.update(old._replace(name=name, club=_as_spelt(db, tidy(club))))
        keep_as_alias(db, id, old.name)
        change.label = f"change club of {name}" if name == old.name else f"rename {old.name} to {name}"


def keep_as_alias(db: Database, id: int, name: str) -> None:
    """Inside a change: add the alias, leaving the player with each spelling once."""
    seen = {name_key(db.get(Player, id).name)}
    for alias in [*db.select(Alias, player=id), Alias(id, name)]:
        if name_key(alias.name) in seen:
            db.delete(alias)
        elif not alias.id:
            db.insert(alias)
        seen.add(name_key(alias.name))


def add_alias(db: Database, id: int, name: str) -> None:
    name = new_player(name).name
    with db.change(f"add alias {name}"):
        known = known_as(db, name)
        if any(player.id == id for player in known):
            raise Refusal(f"This player is already known as {name}.", "name")
        if known:
            others = listed([player.name for player in known])
            raise Refusal(f"That name already stands for {others}. If they are one person, merge the records.", "name")
        db.insert(Alias(id, name))


def remove_alias(db: Database, alias_id: int) -> None:
    with db.change("remove alias") as change:
        db.delete(alias := db.get(Alias, alias_id))
        change.label = f"remove alias {alias.name}"


def remove_from_lists(db: Database, id: int, date: dt.date | None, reason: str = "") -> None:
    """From `date` on, keeping their history. None puts them back."""
    with db.change("remove from the lists", reason) as change:
        player = db.get(Player, id)
        db.update(player._replace(removed_from=date))
        change.label = f"remove {player.name} from the lists" if date else f"put {player.name} back on the lists"


def delete_player(db: Database, id: int) -> None:
    """Only someone who never played, since other people's ratings rest on a player's games."""
    with db.change("delete player") as change:
        player = db.get(Player, id)
        results = db.select(PublishedResult, player=id)
        if db.count(Game, player=id) or db.count(Game, opponent=id) or any(result.games for result in results):
            raise Refusal(
                f"{player.name} has games, so cannot be deleted. Remove them from the lists instead or, "
                "if this is a second record of someone, merge the two."
            )
        for result in results:
            _delete_published(db, result)
        db.delete(player)
        change.label = f"delete player {player.name}"


def adjust_rating(db: Database, id: int, rating: float | None, date: dt.date, reason: str = "") -> None:
    """Set a rating by the officer's decision, after that day's tournaments. Career totals stay."""
    if rating is None:
        raise Refusal("Type the new rating.", "rating")
    check_rating(rating)
    with db.change("adjust rating", reason) as change:
        name = db.get(Player, id).name
        db.settle()
        if not (career := careers_as_at(db, date, [id]).get(id)):
            raise Refusal(f"{name} had no rating to adjust on that date.", "date")
        if db.count(ListEntry, player=id, date=date):
            raise Refusal(
                f"A list of that date gives {name}'s rating, and would overrule this. Choose a later day.", "date"
            )
        entered = [entry.tournament for entry in db.select(Entry, player=id)]
        for event in db.select(Tournament, id=entered, finished=False, rated=True):
            if event.date <= date:
                raise Refusal(f"This would overwrite {name}'s result in {event.name}. Choose an earlier day.", "date")
        that_day = [event.id for event in db.select(Tournament, date=date)]
        for earlier in db.select(PublishedResult, player=id, games=0, tournament=that_day):
            _delete_published(db, earlier)
        title, taken = f"Rating adjustment for {name}"[:190], {event.name for event in db.select(Tournament, date=date)}
        event = create_tournament(db, f"{title} ({id})" if title in taken else title, date, finished=True)
        db.insert(PublishedResult(event.id, id, 0, 0.0, rating, career.rating))
        change.label = f"adjust rating of {name} to {shown(rating)}"


def delete_ledger_line(db: Database, line: Line) -> None:
    """Take out a list entry, a published result or an adjustment that should never have been there."""
    with db.change("delete ledger line") as change:
        if line.kind == "rated":
            raise Refusal("That line is worked out from games. Open the tournament to correct them.")
        if line.kind == "list":
            db.delete(*db.select(ListEntry, player=line.player, date=line.date))
        for result in db.select(PublishedResult, player=line.player, tournament=line.tournament):
            _delete_published(db, result)
        change.label = f"delete the ledger line of {line.date} for {db.get(Player, line.player).name}"


def _delete_published(db: Database, result: PublishedResult) -> None:
    """With its tournament, if that held nothing else."""
    db.delete(result)
    if not db.count(PublishedResult, tournament=result.tournament) + db.count(Entry, tournament=result.tournament):
        db.delete(db.get(Tournament, result.tournament))


def _as_spelt(db: Database, club: str) -> str:
    """So that 'dunedin' does not start a second club."""
    return club and next((known for known in sorted(club_names(db)) if plain(known) == plain(club)), club)
