"""The paper that a director hands out or pins up."""

from functools import partial

from tdapp.actions.catalogue import Kind, Request, requested_event, sheet_kind
from tdapp.reports.desk import player_records, result_slips, scorecards, wall_standings
from tdapp.reports.model import Report
from tdapp.reports.sheets import Part
from tdapp.store.database import Database


def _scorecards(db: Database, request: Request) -> Report:
    from tdapp.actions.draws import rounds_planned

    part = Part(request.grade, player=request.player)
    return scorecards(requested_event(db, request), part, partial(rounds_planned, db))


KINDS = [
    sheet_kind("slips", "Result slips", result_slips),
    Kind("scorecards", "Scorecards", _scorecards, of_tournament=True),
    sheet_kind("player-records", "Players' records", player_records),
    sheet_kind("wall-standings", "Wall standings", wall_standings),
]
