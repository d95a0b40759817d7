"""The order in which tournaments are rated, and which are rated as one."""

from collections.abc import Collection
from uuid import uuid4

from tdapp.domain.names import listed
from tdapp.domain.tournaments import Tournament
from tdapp.errors import Refusal
from tdapp.store.database import Database
from tdapp.store.events import load_event
from tdapp.store.replay import in_order


def move_tournament(db: Database, id: int, later: bool, reason: str = "") -> None:
    """One place, among the tournaments that ended on its day."""
    with db.change("reorder", reason) as change:
        tournament = db.get(Tournament, id)
        day = sorted(db.select(Tournament, date=tournament.date), key=in_order)
        at = day.index(tournament)
        to = at + (1 if later else -1)
        if not 0 <= to < len(day):
            raise Refusal(
                f"Tournaments are rated in order of their last day, and {tournament.name} is already the "
                f"{'last' if later else 'first'} of its day. To move it further, change its date."
            )
        change.label = f"rate {tournament.name} {'after' if later else 'before'} {day[to].name}"
        day.insert(to, day.pop(at))
        db.update(*(each._replace(position=position) for position, each in enumerate(day)))


def rate_as_one(db: Database, ids: Collection[int], reason: str = "") -> None:
    """Their games are rated together, on the last one's date. Any that they are already joined to come too."""
    with db.change("rate as one", reason) as change:
        chosen = db.select(Tournament, id=set(ids))
        if len(chosen) < 2:
            raise Refusal("Choose two tournaments: hold Ctrl or Shift while you choose the second.")
        for tournament in chosen:
            if not tournament.rated:
                raise Refusal(f"{tournament.name} is not rated.")
            if load_event(db, tournament.id).published:
                raise Refusal(f"{tournament.name} has published figures, which stand as they are.")
        parts = {*chosen, *db.select(Tournament, joined={tournament.joined for tournament in chosen} - {""})}
        mark = max(part.joined for part in parts) or uuid4().hex
        db.update(*(part._replace(joined=mark) for part in parts))
        change.label = f"rate {listed([part.name for part in sorted(parts, key=in_order)])} as one"


def rate_separately(db: Database, id: int, reason: str = "") -> None:
    with db.change("rate separately", reason) as change:
        tournament = db.get(Tournament, id)
        if not tournament.joined:
            raise Refusal(f"{tournament.name} is already rated by itself.")
        parts = db.select(Tournament, joined=tournament.joined)
        db.update(*(part._replace(joined="") for part in (parts if len(parts) <= 2 else [tournament])))
        change.label = f"rate {tournament.name} by itself"
