"""Forecasts about a tournament."""

from tdapp.actions.catalogue import Kind, Request, requested_event
from tdapp.errors import Refusal
from tdapp.reports.model import Report
from tdapp.store.database import Database


def _numbers(request: Request, *known: str) -> dict[str, int]:
    """The request's settings, but for the model."""
    settings = {key: text for key, text in request.settings.items() if key != "model"}
    for key, text in settings.items():
        if key not in known:
            raise Refusal(f"This report has no setting called {key}. It has model, {', '.join(known)}.")
        if not text.isdecimal() or len(text) > 18:
            raise Refusal(f"The setting {key} must be a whole number, not “{text}”.")
    return {key: int(text) for key, text in settings.items()}


def _odds(db: Database, request: Request) -> Report:
    from tdapp.actions.forecasts.entrants import OFFICIAL
    from tdapp.actions.forecasts.odds import live_odds
    from tdapp.reports.forecasts.odds import USUAL_PLACES

    given, model = _numbers(request, "runs", "seed", "places"), request.settings.get("model", OFFICIAL)
    how = given.get("runs"), given.get("seed", 0), given.get("places", USUAL_PLACES)
    return live_odds(db, requested_event(db, request), request.grade, model, *how)


def _formats(db: Database, request: Request) -> Report:
    from tdapp.actions.forecasts.entrants import OFFICIAL, Source
    from tdapp.actions.forecasts.formats import compare_formats

    given, event = _numbers(request, "games", "seed"), requested_event(db, request)
    grade = event.grades[0].id if len(event.grades) == 1 else request.grade
    source = Source(tournament=event.tournament.id, grade=grade, model=request.settings.get("model", OFFICIAL))
    return compare_formats(db, source, given.get("games", event.tournament.rounds), given.get("seed", 0))[0]


KINDS = [Kind("odds", "Odds", _odds, of_tournament=True), Kind("formats", "Formats compared", _formats)]
