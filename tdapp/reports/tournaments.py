"""The list of tournaments."""

import datetime as dt
from collections.abc import Sequence

from tdapp.domain.names import plain
from tdapp.domain.tournaments import Tournament
from tdapp.reports.model import Cell, Column, LazyRows, Report, Table
from tdapp.store.database import Database
from tdapp.store.events import tournament_ids, tournament_size, tournaments

_COLUMNS = (
    *(Column("Date", "date"), Column("Tournament"), Column("Players", "number"), Column("Games", "number")),
    *(Column("Club"), Column("State")),
)


def tournaments_report(
    db: Database, containing: str = "", lazily: bool = False, as_at: dt.date | None = None
) -> Report:
    """Newest first. `lazily` reads a tournament only when its row is looked at, so `db` must stay open."""
    if words := plain(containing).split():
        found = [t.id for t in tournaments(db) if all(word in plain(f"{t.name} {t.club} {t.date}") for word in words)]
    elif as_at:
        found = [t.id for t in tournaments(db) if t.date <= as_at]
    else:
        found = tournament_ids(db)

    def row(id: int) -> Sequence[Cell]:
        t = db.get(Tournament, id)
        state = "in progress" if not t.finished else "rated" if t.rated else "not rated"
        return t.date, t.name, *tournament_size(db, t.id), t.club, state

    rows = LazyRows(found, row)
    table = Table(_COLUMNS, rows if lazily else list(rows), keys=found, opens="tournament")
    return Report("Tournaments", sections=[table])
