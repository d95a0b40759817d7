"""Read the rating list as at a date, and publish it."""

import datetime as dt
import json

from tdapp.domain.lists import ListRow, PublishedList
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
