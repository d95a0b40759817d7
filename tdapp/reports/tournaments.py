"""The list of tournaments."""

from collections.abc import Sequence

from tdapp.domain.names import plain
from tdapp.domain.tournaments import Tournament
from tdapp.reports.model import Cell, Column, LazyRows, Report, Table
from tdapp.store.database import Database
from tdapp.store.events import tournament_size, tournaments

_COLUMNS = (
    *(Column("Date", "date"), Column("Tournament"), Column("Players", "number"), Column("Games", "number")),
    *(Column("Club"), Column("State")),
)


def tournaments_report(db: Database, containing: str = "", lazily: bool = False) -> Report:
    """Newest first. `lazily` counts a tournament's games only when its row is looked at, so `db` must stay open."""
    words = plain(containing).split()
    found = [t for t in tournaments(db) if not words or all(w in plain(f"{t.name} {t.club} {t.date}") for w in words)]

    def row(t: Tournament) -> Sequence[Cell]:
        state = "in progress" if not t.finished else "rated" if t.rated else "not rated"
        return t.date, t.name, *tournament_size(db, t.id), t.club, state

    rows = LazyRows(found, row)
    table = Table(_COLUMNS, rows if lazily else list(rows), keys=[t.id for t in found], opens="tournament")
    return Report("Tournaments", sections=[table])
