"""Odds for a tournament in progress."""

from collections.abc import Sequence

from tdapp.actions.forecasts.entrants import OFFICIAL, event_entrants
from tdapp.analysis.forecasts.chances import Floats
from tdapp.analysis.forecasts.odds import grade_odds
from tdapp.analysis.forecasts.simulation import check_runs
from tdapp.domain.events import Event
from tdapp.domain.plans import Plan
from tdapp.domain.prizes import Prize
from tdapp.domain.tournaments import Grade
from tdapp.errors import Progress, Refusal, unwatched
from tdapp.reports.forecasts.odds import USUAL_PLACES, GradeOdds, odds_report
from tdapp.reports.model import Report
from tdapp.store.database import Database
from tdapp.store.plans import load_plan


def live_odds(
    db: Database,
    event: Event,
    grade: int | None = None,
    model: str = OFFICIAL,
    runs: int | None = None,
    seed: int = 0,
    places: int = USUAL_PLACES,
    progress: Progress = unwatched,
) -> Report:
    """For one grade, or all. A grade that can have no odds says why, and does not stop the others."""
    if runs is not None:
        check_runs(runs)
    grades = [each for each in event.grades if grade in (None, each.id)]
    with db.reading():
        plans = [load_plan(db, each.id) for each in grades]
        prizes = db.select(Prize, tournament=event.tournament.id, kind="place")
    fields = [[entry.player for entry in event.field(each.id)] for each in grades]
    groups, found = event_entrants(db, event, fields, model), []
    for n, (each, plan, entrants) in enumerate(zip(grades, plans, groups, strict=True)):

        def step(share: float, n: int = n) -> None:
            progress((n + share) / len(grades))

        own = [p for p in prizes if p.grade == each.id or (p.grade is None and len(event.grades) == 1)]
        try:
            one = _grade(event, each, plan, own, entrants.chances, runs, seed, step)
            found.append(one._replace(notes=[*entrants.notes[1:], *one.notes]))
        except Refusal as refusal:
            found.append(GradeOdds(each, None, [str(refusal)]))
    return odds_report(event, found, groups[0].notes[:1] if groups else (), places)


def _grade(
    event: Event,
    grade: Grade,
    plan: Plan,
    prizes: Sequence[Prize],
    chances: Floats,
    runs: int | None,
    seed: int,
    progress: Progress,
) -> GradeOdds:
    entries = event.field(grade.id)
    if len(entries) < 2:
        raise Refusal("This grade needs at least two players before it can have odds.")
    prizes = [prize for prize in prizes if not (prize.first_round or prize.last_round)]
    paid = max((prize.place for prize in prizes if not prize.prize_class), default=plan.settings.prizes)
    classes, members = [], []
    for key, name in {p.prize_class.casefold(): p.prize_class for p in prizes if p.prize_class}.items():
        if group := [n for n, entry in enumerate(entries) if entry.prize_class.casefold() == key]:
            classes.append((f"class {name}", sorted({p.place for p in prizes if p.prize_class.casefold() == key})))
            members.append(group)
    passes_down = any(prize.exclusive and prize.prize_class for prize in prizes)
    notes = ["Class columns are places in the class, before any prize is passed down."] * passes_down
    odds = grade_odds(event, grade.id, plan, chances, members, runs, seed, progress)
    return GradeOdds(grade, odds, notes, paid, classes)
