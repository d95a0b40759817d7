"""Rankings, Ratings and All ratings: as they stand at a date, at a year's end, or as they were published."""

import datetime as dt
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tdapp.domain.lists import LISTS, ListRow, PublishedList
from tdapp.domain.names import counted, plain
from tdapp.rating.lists import RANKING_GAMES
from tdapp.reports.model import Cell, Column, LazyRows, Report, Shown, Table, halves, long_date
from tdapp.store.database import Database
from tdapp.store.lists import RatingList

COLUMNS = (
    *(Column("Rank", "number"), Column("Name"), Column("Club"), Column("Rating", "number")),
    *(Column("Equal", only="people"), Column("Change", "signed"), Column("Status"), Column("Wins", "wins")),
    *(Column("Games", "number"), Column("Won", "percent"), Column("Award", only="csv")),
)
_WHO = {
    "rankings": f"with {RANKING_GAMES} or more recent games",
    "ratings": "with a recent game",
    "all-ratings": "with a rating",
}
_KEY = (
    f"A rank takes {RANKING_GAMES} recent games. prov: provisional. hist: no recent game. "
    "GM: Grand Master. E: Expert. (=1): order among equals. +: part of a career."
)


class View(NamedTuple):
    """Which list, for which club, in what order."""

    kind: str = "ratings"
    club: str = ""
    by_name: bool = False


def name_cell(row: ListRow) -> Cell:
    return Shown(row.name, f"{row.name} ({row.award})") if row.award else row.name


def _cells(row: ListRow) -> list[Cell]:
    totals: list[Cell] = [row.wins, row.games]
    if not row.complete:
        totals = [Shown(row.wins, f"{halves(row.wins)}+"), Shown(row.games, f"{row.games}+")]
    equal = f"(={row.equal})" if row.equal else ""
    return [
        row.rank,
        name_cell(row),
        row.club,
        row.rating,
        equal,
        row.change,
        row.status,
        *totals,
        row.share,
        row.award,
    ]


def list_notes(found: RatingList) -> tuple[str, ...]:
    return (
        f"Recent games are those from {long_date(found.start)} on. Changes are since {long_date(found.since)}.",
        f"Rules: {found.rules.name}, provisional until {found.rules.provisional_games} games.",
    )


def _report(
    view: View, date: dt.date, notes: Sequence[str], rows: Sequence[Sequence[Cell]], keys: Sequence[int] = ()
) -> Report:
    table = Table(COLUMNS, rows, notes=[_KEY] if rows else [], keys=keys, opens="player" if keys else "")
    subtitle = ", ".join(filter(None, [view.club, f"as at {long_date(date)}", "by name" * view.by_name]))
    who = f"{counted(len(rows), 'player')} {_WHO[view.kind]}."
    return Report(LISTS[view.kind], subtitle, [table], [f"{who} {notes[0]}", *notes[1:]])


def report_of(found: RatingList, view: View, lazily: bool = False) -> Report:
    """`lazily` reads a row only when it is looked at, so the database must stay open."""
    players = found.players(*view)

    def cells(player: int) -> list[Cell]:
        # Another program may have deleted the player since the order was read.
        return next(map(_cells, found.rows([player])), [None] * len(COLUMNS))

    rows = LazyRows(players, cells) if lazily else list(map(_cells, found.rows(players)))
    report = _report(view, found.date, list_notes(found), rows, players)
    if (found.date, found.since) == year_end(year := found.date.year):
        return replace(report, title=f"{report.title} at the end of {year}")
    return report


def list_report(db: Database, view: View, date: dt.date, since: dt.date | None = None, lazily: bool = False) -> Report:
    with db.reading():
        return report_of(RatingList(db, date, since), view, lazily)


def year_end(year: int) -> tuple[dt.date, dt.date]:
    """The date of a year's last list, and the date that its changes are measured from."""
    return dt.date(year, 12, 31), dt.date(year - 1, 12, 31)


def published_rows(published: PublishedList) -> list[ListRow]:
    return list(map(ListRow._make, json.loads(published.rows)))


def reprint(published: PublishedList, view: View) -> Report:
    rows = published_rows(published)
    chosen = [row for row in rows if row.is_on(view.kind) and plain(view.club) in ("", plain(row.club))]
    if view.by_name:
        chosen.sort(key=lambda row: plain(row.name))
    notes = [*published.notes, f"Published on {long_date(published.issued)}."]
    return _report(view, published.date, notes, list(map(_cells, chosen)))
