"""The rating lists, and the lists drawn from them."""

import datetime as dt
from collections.abc import Callable, Collection
from functools import partial

from tdapp.actions.awards import suggest_awards
from tdapp.actions.catalogue import Kind, Request
from tdapp.actions.players import clubs
from tdapp.domain.lists import LISTS, PublishedList
from tdapp.domain.names import listed, plain, tidy
from tdapp.domain.players import Award
from tdapp.errors import Refusal
from tdapp.rating.lists import twelve_months_to
from tdapp.rating.qualification import Criteria
from tdapp.reports.awards import awards_report, suggestions_report
from tdapp.reports.lists import View, list_report, reprint, year_end
from tdapp.reports.model import Report
from tdapp.reports.period_lists import gains_report, most_games_report, qualification_report
from tdapp.store.database import Database
from tdapp.store.lists import check_list_date, publications


def _kind(name: str, title: str, build: Callable[[Database, Request], Report], *settings: str) -> Kind:
    """A misspelt setting is refused, since ignoring it would give the wrong list."""

    def checked(db: Database, request: Request) -> Report:
        if unknown := [key for key in request.settings if key not in settings]:
            raise Refusal(f"{name} has no setting called {unknown[0]}. It has {listed(list(settings)) or 'none'}.")
        return build(db, request)

    return Kind(name, title, checked)


def _number(request: Request, key: str, default: int = 0) -> int:
    text = request.settings.get(key, str(default))
    if not (text.isdecimal() and len(text) < 7):
        raise Refusal(f"{key} must be a whole number, not “{text}”.")
    return int(text)


def _word(request: Request, key: str, words: Collection[str], default: str) -> str:
    word = request.settings.get(key, default).lower()
    if word not in words:
        raise Refusal(f"{key} must be {' or '.join(words)}, not “{word}”.")
    return word


def _date(request: Request) -> dt.date:
    check_list_date(date := request.as_at or dt.date.today())
    return date


def _period(request: Request) -> tuple[dt.date, dt.date]:
    return request.since or twelve_months_to(_date(request)), _date(request)


def _club(db: Database, request: Request) -> str:
    known = clubs(db) if request.club else [""]
    for club in [request.club] if request.club in known else known:
        if plain(club) == plain(tidy(request.club)):
            return club
    raise Refusal(f"There is no club called {request.club}. The clubs are: {listed(known, 30) or 'none'}.")


def _view(request: Request, club: str, kind: str = "ratings") -> View:
    return View(_word(request, "list", LISTS, kind), club, _word(request, "by", ("rating", "name"), "rating") == "name")


def _list(kind: str, db: Database, request: Request) -> Report:
    return list_report(db, _view(request, _club(db, request), kind), _date(request), request.since)


def _year_end(db: Database, request: Request) -> Report:
    year = _number(request, "year", (_date(request) + dt.timedelta(days=1)).year - 1)
    if not 1900 < year <= 2200:
        raise Refusal(f"Check the year: {year}.")
    return list_report(db, _view(request, _club(db, request)), *year_end(year))


def _published(db: Database, request: Request) -> Report:
    issues = [(id, date) for id, date in publications(db) if date <= _date(request)]
    ids = [id for id, date in reversed(issues) if date == issues[0][1]]
    if not ids:
        raise Refusal(f"No list dated {_date(request)} or earlier has been published.")
    if not 1 <= (issue := _number(request, "issue", len(ids))) <= len(ids):
        raise Refusal(f"The list of {issues[0][1]} has no issue {issue}. Its last is {len(ids)}.")
    return reprint(db.get(PublishedList, ids[issue - 1]), _view(request, tidy(request.club)))


def _over_period(report: Callable[..., Report], db: Database, request: Request) -> Report:
    return report(db, *_period(request), _club(db, request), _number(request, "games"))


def _qualification(db: Database, request: Request) -> Report:
    games, majors, places = (_number(request, key) for key in ("games", "majors", "places"))
    ranked = _word(request, "ranked", ("yes", "no"), "no") == "yes"
    return qualification_report(db, Criteria(*_period(request), games, majors, ranked, places), _club(db, request))


def _awards(db: Database, request: Request) -> Report:
    return awards_report(db, [award for award in db.select(Award) if award.date <= (request.as_at or dt.date.max)])


KINDS = [
    *(_kind(kind, title, partial(_list, kind), "by") for kind, title in LISTS.items()),
    _kind("year-end", "A year-end list", _year_end, "year", "list", "by"),
    _kind("published-list", "A list as it was published", _published, "issue", "list", "by"),
    _kind("gains", "Biggest gains", partial(_over_period, gains_report), "games"),
    _kind("most-games", "Most games", partial(_over_period, most_games_report), "games"),
    _kind("qualification", "Qualification", _qualification, "games", "majors", "places", "ranked"),
    _kind("awards", "Lifetime awards", _awards),
    _kind("suggested-awards", "Suggested awards", lambda db, r: suggestions_report(db, suggest_awards(db, _date(r)))),
]
