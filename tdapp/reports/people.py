"""Everyone in the database: players, clubs, and records that may be duplicates."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from tdapp.domain.careers import NEWCOMER, shown
from tdapp.domain.names import plain
from tdapp.domain.players import Alias, Player
from tdapp.rating.status import is_historic, status, window_start
from tdapp.reports.model import Cell, Column, LazyRows, Report, Table
from tdapp.reports.sheets import NAME
from tdapp.store.careers import careers_as_at, load_rulebook
from tdapp.store.database import Database
from tdapp.store.people import Directory, both_played_in, club_names

_COLUMNS = (
    *(NAME, Column("Club"), Column("Rating", "number"), Column("Status"), Column("Games", "number")),
    *(Column("Last active", "date"), Column("Also known as")),
)


class Pair(NamedTuple):
    """Two records that may be one person."""

    one: Player
    other: Player
    reason: str


def players_table(db: Database, ids: Sequence[int], lazily: bool = False) -> Table:
    """`lazily` reads a player's figures only when the row is looked at, so `db` must stay open."""
    today, rulebook = dt.date.today(), load_rulebook(db)
    rules, since = rulebook.in_force(today), window_start(today, rulebook.suspensions)

    def row(id: int) -> list[Cell]:
        # Another program may have deleted them a moment ago.
        player = next(iter(db.select(Player, id=id)), Player("", ""))
        career = careers_as_at(db, players=[player.id]).get(player.id, NEWCOMER)
        standing = "off the lists" if player.removed_from else status(career, rules, since)
        aliases = ", ".join(alias.name for alias in db.select(Alias, player=player.id))
        return [player.name, player.club, shown(career.rating), standing, career.games, career.last_active, aliases]

    rows = LazyRows(ids, row)
    return Table(_COLUMNS, rows if lazily else list(rows), keys=ids, opens="player")


def players_report(db: Database, club: str = "") -> Report:
    members = {player.id for player in db.select(Player, club=club)}
    ids = [id for id in Directory(db).everyone if not club or id in members]
    return Report("Members" if club else "Players", club, [players_table(db, ids)])


def clubs_report(db: Database) -> Report:
    """A row's key is its place in the table."""
    careers, since = careers_as_at(db), window_start(dt.date.today(), load_rulebook(db).suspensions)
    members: dict[str, list[Player]] = defaultdict(list)
    for player in db.select(Player, removed_from=None):
        members[player.club].append(player)
    rows: list[list[Cell]] = []
    for club in sorted(club_names(db), key=plain):
        figures = [(careers.get(player.id, NEWCOMER), player.name) for player in members[club]]
        active = [(career.rating or 0, name) for career, name in figures if not is_historic(career, since)]
        mean, best = (fmean(rating for rating, _ in active), max(active)[1]) if active else (None, "")
        rows.append([club, len(figures), len(active), mean, best])
    columns = [Column("Club"), *(Column(name, "number") for name in ("Members", "Active", "Mean rating"))]
    note = "Active members have played in the window of recent games. The mean and the highest are theirs."
    return Report("Clubs", "", [Table([*columns, Column("Highest rated")], rows, keys=range(len(rows)))], [note])


def likely_duplicates(db: Database) -> list[Pair]:
    """The likeliest first. Two who played in one tournament, or are marked as two people, are left out."""
    from tdapp.domain.duplicates import REASONS, DifferentPeople, similar_names

    players = {player.id: player for player in db.select(Player)}
    alike = similar_names(
        [*((p.id, p.name) for p in players.values()), *((a.player, a.name) for a in db.select(Alias))]
    )
    different = {frozenset(row[:2]) for row in db.select(DifferentPeople)}
    pairs = [
        Pair(players[one], players[other], reason)
        for (one, other), reason in alike.items()
        if frozenset((one, other)) not in different and not any(both_played_in(db, one, other))
    ]
    return sorted(
        pairs, key=lambda p: (REASONS.index(p.reason), p.one.club != p.other.club, plain(p.one.name), p.other.id)
    )


def duplicates_report(db: Database, pairs: Sequence[Pair]) -> Report:
    """A row's key is its place in `pairs`."""
    careers = careers_as_at(db, players={player.id for pair in pairs for player in pair[:2]})

    def about(player: Player) -> list[Cell]:
        return [player.name, player.club, careers.get(player.id, NEWCOMER).games]

    columns = [NAME, Column("Club"), Column("Games", "number"), Column("Other name"), Column("Other club")]
    columns += [Column("Other games", "number"), Column("Why")]
    rows = [[*about(pair.one), *about(pair.other), pair.reason] for pair in pairs]
    note = "These records have similar names, and never played in the same tournament."
    return Report(
        "Likely duplicates", "", [Table(columns, rows, keys=range(len(rows)))], [note if rows else "None found."]
    )
