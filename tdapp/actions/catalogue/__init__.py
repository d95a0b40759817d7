"""Every kind of report, by the name that `tdapp report` knows it by. Each module here lists some in `KINDS`."""

import datetime as dt
import importlib
import pkgutil
from collections.abc import Callable, Mapping
from functools import cache
from types import MappingProxyType
from typing import NamedTuple

from tdapp.domain.events import Event
from tdapp.errors import Refusal
from tdapp.reports.model import Report
from tdapp.reports.sheets import Part
from tdapp.store.database import Database
from tdapp.store.events import load_event, tournaments


class Request(NamedTuple):
    """What a report is to be about. Each kind reads the fields that it needs."""

    tournament: int | None = None
    grade: int | None = None
    round: int | None = None
    player: int | None = None
    as_at: dt.date | None = None
    since: dt.date | None = None
    club: str = ""
    settings: Mapping[str, str] = MappingProxyType({})  # from --set KEY=VALUE


class Kind(NamedTuple):
    name: str
    title: str
    build: Callable[[Database, Request], Report]
    of_tournament: bool = False  # offered among a tournament's papers


def requested_event(db: Database, request: Request) -> Event:
    """The tournament asked for, or else the latest."""
    if request.tournament is not None:
        return load_event(db, request.tournament)
    for latest in (each for each in tournaments(db) if each.date <= (request.as_at or each.date)):
        return load_event(db, latest.id)
    raise Refusal(f"{db.name} has no tournaments {f'up to {request.as_at}' if request.as_at else 'yet'}.")


def sheet_kind(name: str, title: str, build: Callable[[Event, Part], Report]) -> Kind:
    """A kind that needs nothing but one tournament."""

    def from_database(db: Database, request: Request) -> Report:
        return build(requested_event(db, request), Part(request.grade, request.round, request.player))

    return Kind(name, title, from_database, of_tournament=True)


@cache
def kinds() -> dict[str, Kind]:
    modules = [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    return {kind.name: kind for module in modules for kind in module.KINDS}


def build_report(db: Database, kind: str, request: Request) -> Report:
    if kind not in kinds():
        raise Refusal(f"There is no report called {kind}. Choose from {', '.join(sorted(kinds()))}.")
    return kinds()[kind].build(db, request)
