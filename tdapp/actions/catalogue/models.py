"""Reports of the rating models. NumPy is loaded only when one is built."""

import datetime as dt

from tdapp.actions.catalogue import Kind, Request
from tdapp.actions.lookup import find_player
from tdapp.errors import Refusal
from tdapp.reports.model import Report
from tdapp.store.database import Database


def _live(db: Database, request: Request) -> Report:
    from tdapp.actions.analysis import LiveTable

    return LiveTable(db).report()


def _ranks(db: Database, request: Request) -> Report:
    from tdapp.actions.analysis import CURRENT_YEARS, how_sure
    from tdapp.actions.models import scope_of

    return how_sure(
        db, scope_of(request.as_at or dt.date.today(), {"years": str(CURRENT_YEARS), **request.settings})[0]
    )


def _history(db: Database, request: Request) -> Report:
    from tdapp.actions.analysis import strength_history
    from tdapp.actions.models import whole_setting
    from tdapp.reports.models.players import Trim

    if request.player is None:
        raise Refusal("Say whose history to show, with --player.")
    settings = dict(request.settings)
    trim = Trim(*(whole_setting(settings, key, default) for key, default in Trim()._asdict().items()))
    return strength_history(db, settings.get("model", "whole-history"), request.player, trim)


def _matchup(db: Database, request: Request) -> Report:
    from tdapp.actions.analysis import head_to_head

    if request.player is None or "opponent" not in request.settings:
        raise Refusal("Name the two players, with --player NAME and --set opponent=NAME.")
    players = [request.player, find_player(db, request.settings["opponent"]).id]
    return head_to_head(db, players, request.as_at or dt.date.today(), request.settings.get("sample") == "yes")


def _health(db: Database, request: Request) -> Report:
    from tdapp.actions.analysis import pool_health

    return pool_health(db)


KINDS = [
    Kind("live-table", "Live Glicko-2 table", _live),
    Kind("rank-intervals", "How sure the ranks are", _ranks),
    Kind("strength", "A player's strength over time", _history),
    Kind("matchup", "Two players' chances under each model", _matchup),
    Kind("pool-health", "Health of the pool", _health),
]
