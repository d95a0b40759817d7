"""The rating lists, and the lists drawn from them."""

import datetime as dt
from functools import partial

from tdapp.actions.catalogue import Kind, Request
from tdapp.domain.lists import LISTS
from tdapp.reports.lists import View, list_report
from tdapp.reports.model import Report
from tdapp.store.database import Database


def _list(kind: str, db: Database, request: Request) -> Report:
    return list_report(db, View(kind, request.club), request.as_at or dt.date.today(), request.since)


KINDS = [Kind(kind, title, partial(_list, kind)) for kind, title in LISTS.items()]
