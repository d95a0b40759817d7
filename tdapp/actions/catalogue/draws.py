"""Reports of a tournament's published draws."""

from collections.abc import Callable

from tdapp.actions.catalogue import Kind, Request, requested_event
from tdapp.domain.events import Event
from tdapp.reports.draws import Background, draw_by_name, draw_by_table, schedule
from tdapp.reports.model import Report
from tdapp.reports.sheets import Part
from tdapp.store.database import Database
from tdapp.store.plans import load_reasons


def _kind(name: str, title: str, build: Callable[[Event, Part, Background], Report], reasons: bool = False) -> Kind:
    def from_database(db: Database, request: Request) -> Report:
        event = requested_event(db, request)
        part = Part(request.grade, request.round)
        lines = load_reasons(db, [grade.id for grade in part.grades(event)], request.round)
        return build(event, part, Background(lines, reasons))

    return Kind(name, title, from_database, of_tournament=True)


KINDS = [
    _kind("draw", "Draw by table", draw_by_table),
    _kind("draw-by-name", "Draw by name", draw_by_name),
    _kind("draw-reasons", "Draw with reasons", draw_by_table, reasons=True),
    _kind("schedule", "Whole schedule", schedule),
]
