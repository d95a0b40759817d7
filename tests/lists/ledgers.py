"""Histories made of published figures, where every number is chosen by the test."""

import datetime as dt

from tdapp.actions.catalogue import Request, build_report
from tdapp.actions.players import add_player
from tdapp.actions.tournaments import create_tournament
from tdapp.domain.careers import PublishedResult
from tdapp.domain.players import Player
from tdapp.reports.model import value_of

day = dt.date.fromisoformat


def player(db, name, club=""):
    return (db.select(Player, name=name) or [add_player(db, name, club)])[0]


def results(db, date, major=False, **figures):
    """One tournament. Each player, by name, has (games, new rating), and wins half of the games."""
    with db.change("results"):
        event = create_tournament(db, f"Event {db.count(PublishedResult)}", day(str(date)), finished=True, major=major)
        for name, (games, rating) in figures.items():
            db.insert(PublishedResult(event.id, player(db, name).id, games, games / 2, rating))
    return event


def table(db, kind, as_at=None, *columns, since=None, club="", **settings):
    """The named columns of a report's rows."""
    request = Request(as_at=as_at and day(as_at), since=since and day(since), club=club, settings=settings)
    found = build_report(db, kind, request).tables[0]
    at = [[column.heading for column in found.columns].index(name) for name in columns or ["Name"]]
    return [tuple(value_of(row[n]) for n in at) if len(at) > 1 else value_of(row[at[0]]) for row in found.rows]
