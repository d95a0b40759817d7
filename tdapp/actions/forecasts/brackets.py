"""Odds for a knock-out."""

import datetime as dt
from collections.abc import Sequence
from pathlib import Path

from tdapp.actions.forecasts.entrants import Source, find_entrants, listed_entrants, scale_of
from tdapp.analysis.forecasts.bracket import filled, seeded
from tdapp.domain.names import counted
from tdapp.errors import Refusal
from tdapp.reports.forecasts.bracket import bracket_report
from tdapp.reports.model import Report
from tdapp.store.careers import load_rulebook
from tdapp.store.database import Database


def listed_bracket(path: Path, best_of: Sequence[int], scale: float | None = None) -> Report:
    """The list is the draw, from the top."""
    entrants, lines = listed_entrants(path, scale_of() if scale is None else scale)
    slots = filled(lines)
    byes = len(slots) - len(lines)
    notes = [f"The list does not fill a bracket, so it begins with {counted(byes, 'player')} given a bye."]
    return bracket_report(entrants, slots, best_of, notes if byes else [])


def bracket_odds(db: Database, source: Source, best_of: Sequence[int], draw: Sequence[int] = ()) -> Report:
    """`draw` is the seeds from the top of the bracket, with 0 for a bye; by default, the usual draw."""
    if source.file is not None:
        return listed_bracket(source.file, best_of, scale_of(load_rulebook(db).in_force(dt.date.today())))
    entrants = find_entrants(db, source)
    size = len(entrants.names)
    if draw and sorted(filter(None, draw)) != list(range(1, size + 1)):
        raise Refusal(f"The draw must have each seed from 1 to {size} once, and 0 for each bye.", "draw")
    slots = filled([seed - 1 if seed else None for seed in draw]) if draw else seeded(size)
    return bracket_report(entrants, slots, best_of)
