"""See what a change would do to ratings, then apply it with a reason."""

import datetime as dt
from collections.abc import Callable

from tdapp.domain.names import tidy
from tdapp.domain.players import Player
from tdapp.domain.tournaments import Tournament
from tdapp.errors import Progress, unwatched
from tdapp.reports.effects import Version, effects_report
from tdapp.reports.model import Report
from tdapp.store.careers import ledger_since
from tdapp.store.corrections import as_one
from tdapp.store.database import Database
from tdapp.store.replay import watching

Action = Callable[[Database], object]


def rating_effects(db: Database, action: Action, progress: Progress = unwatched) -> Report:
    """Who would change, and by how much. Nothing is kept. The report has no sections if no rating would change."""
    with db.rehearsal(), watching(progress) as watch:
        action(db)
        after = _version(db, watch.start)
    with db.reading():
        return effects_report(_version(db, watch.start), after)


def apply(
    db: Database, action: Action, reason: str = "", revision: int | None = None, progress: Progress = unwatched
) -> None:
    """Do it for good. `revision` is the database's when it was previewed."""
    with as_one(db, tidy(reason), revision), watching(progress):
        action(db)


def _version(db: Database, start: dt.date) -> Version:
    lines = ledger_since(db, start)
    return Version(
        lines,
        {player.id: player for player in db.select(Player, id={line.player for line in lines})},
        {t.id: t.name for t in db.select(Tournament, id={line.tournament for line in lines})},
    )
