"""Read the rating list as at a date, and publish it."""

import datetime as dt
import json
from collections.abc import Mapping

from tdapp.domain.lists import Decline, ListRow, PublishedList
from tdapp.domain.players import Player
from tdapp.domain.tournaments import Tournament
from tdapp.errors import Refusal
from tdapp.reports.lists import list_notes
from tdapp.reports.model import long_date
from tdapp.store.database import Database
from tdapp.store.lists import RatingList


def list_rows(db: Database, date: dt.date | None = None, since: dt.date | None = None) -> list[ListRow]:
    """All ratings at the end of a day, by default today, in list order. `since` is the date of the list before."""
    db.settle()
    with db.reading():
        return RatingList(db, date or dt.date.today(), since).all_rows()


def publish_list(db: Database, date: dt.date, since: dt.date | None = None) -> PublishedList:
    """Keep the lists as they now stand. A corrected list for the same date is kept beside the first."""
    with db.change(f"publish the list of {long_date(date)}"):
        if date > dt.date.today():
            raise Refusal(f"{long_date(date)} has not come yet, so its list cannot be published.", "date")
        found = RatingList(db, date, since)
        if not (rows := found.all_rows()):
            raise Refusal(f"Nobody had a rating on {long_date(date)}, so there is no list to publish.", "date")
        published = PublishedList(date, dt.date.today(), list_notes(found), json.dumps(rows, separators=(",", ":")))
        for last in db.select(PublishedList, date=date)[-1:]:
            if (last.notes, last.rows) == (published.notes, published.rows):
                raise Refusal(f"The list of {long_date(date)} is already published, and has not changed.", "date")
        return db.insert(published)


def set_available(db: Database, player: int, date: dt.date, available: bool) -> None:
    """Whether a player can take up a place in the selection that closes on `date`."""
    with db.change("availability") as change:
        db.delete(*db.select(Decline, player=player, date=date))
        if not available:
            db.insert(Decline(player, date))
        change.label = f"mark {db.get(Player, player).name} as {'available' if available else 'not available'}"


def mark_majors(db: Database, majors: Mapping[int, bool]) -> None:
    """By tournament, whether it is a major."""
    with db.change("choose the majors"):
        db.update(
            *(t._replace(major=majors[t.id]) for t in db.select(Tournament, id=list(majors)) if t.major != majors[t.id])
        )
