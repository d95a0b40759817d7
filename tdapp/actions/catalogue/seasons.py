"""Reports of a club's season."""

from tdapp.actions.catalogue import Kind, Request
from tdapp.domain.names import listed, plain, tidy
from tdapp.domain.seasons import ClubSeason
from tdapp.errors import Refusal
from tdapp.reports.model import Report
from tdapp.reports.seasons import meetings_report, members_report, season_report, season_standings
from tdapp.store.database import Database
from tdapp.store.seasons import load_season, seasons


def _season(db: Database, request: Request) -> ClubSeason:
    """The one named by `--set season=NAME`, or else the latest, of `--club` if that is given."""
    name, club, known = plain(tidy(request.settings.get("season", ""))), plain(tidy(request.club)), seasons(db)
    for season in known:
        if name in ("", plain(season.name)) and club in ("", plain(season.club)):
            return load_season(db, season.id)
    if not known:
        raise Refusal(f"{db.name} has no club seasons yet.")
    raise Refusal(f"There is no such season. There are {listed([f'{each.name} ({each.club})' for each in known])}.")


def _standings(db: Database, request: Request) -> Report:
    state = _season(db, request)
    return season_standings(state, state.stage)


KINDS = [
    Kind("season", "A club season's report", lambda db, request: season_report(db, _season(db, request))),
    Kind("season-standings", "A club season's standings", _standings),
    Kind("season-members", "A club season's members", lambda db, request: members_report(db, _season(db, request))),
    Kind("season-meetings", "A club season's meetings", lambda db, request: meetings_report(_season(db, request))),
]
