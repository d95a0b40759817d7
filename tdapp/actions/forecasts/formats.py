"""Compare the ways in which some entrants could play."""

from dataclasses import replace

from tdapp.actions.forecasts.entrants import Source, find_entrants
from tdapp.analysis.forecasts.formats import compare
from tdapp.domain.plans import Plan
from tdapp.domain.tournaments import Tournament
from tdapp.errors import Progress, unwatched
from tdapp.reports.forecasts.formats import formats_report
from tdapp.reports.model import Report
from tdapp.store.database import Database
from tdapp.store.plans import load_plan


def compare_formats(
    db: Database, source: Source, games: int, seed: int = 0, progress: Progress = unwatched
) -> tuple[Report, list[Plan]]:
    """The report, and the plan behind each of its rows. A grade's own plan is among them if it has these games."""
    entrants = find_entrants(db, source)
    tournament = None if source.tournament is None else db.get(Tournament, source.tournament)
    own = [] if source.grade is None else [replace(load_plan(db, source.grade), separations=())]
    comparable = [
        plan
        for plan in own
        if plan.games == games and not any(p.method in ("promotion", "teams") or p.meetings for p in plan.phases)
    ]
    found = compare(entrants, games, comparable, tournament, seed, progress)
    return formats_report(entrants, games, found), [trial.plan for trial in found.trials]
