"""The pages of the ratings web site: lists, clubs, tournament results and players."""

import datetime as dt
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from tdapp.domain.names import plain
from tdapp.domain.players import Award
from tdapp.rating.lists import twelve_months_to
from tdapp.reports.awards import awards_report
from tdapp.reports.lists import View, list_report, year_end
from tdapp.reports.model import Column, Report, Table, long_date
from tdapp.reports.period_lists import gains_report, most_games_report
from tdapp.reports.player import Record
from tdapp.reports.rating_changes import rating_changes
from tdapp.reports.standings import standings_report
from tdapp.reports.tournaments import tournaments_report
from tdapp.reports.web import web_page
from tdapp.store.database import Database
from tdapp.store.events import load_event
from tdapp.store.lists import RatingList, past_years, tournaments_between

FOLDERS = ("players", "tournaments", "clubs", "years")
_NAV = {
    "index": "Ratings",
    "rankings": "Rankings",
    "all-ratings": "All ratings",
    "by-name": "By name",
    "tournaments": "Tournaments",
    "clubs": "Clubs",
    "years": "Year ends",
    "gains": "Gains",
    "most-games": "Most games",
    "awards": "Awards",
}


class Site:
    """Players who are off the lists have no page, and nor does a tournament that is not finished."""

    def __init__(self, db: Database, today: dt.date) -> None:
        found, start, years = RatingList(db, today), twelve_months_to(today), past_years(db)
        players = set(found.lists.everyone)
        clubs = dict(enumerate(sorted({row.club for row in found.rows(list(players)) if row.club}, key=plain), 1))
        finished = {tournament.id for tournament in tournaments_between(db, dt.date.min, today)}
        self.pages: dict[str, Callable[[], Report]] = {
            "index": partial(list_report, db, View("ratings"), today),
            "rankings": partial(list_report, db, View("rankings"), today),
            "all-ratings": partial(list_report, db, View("all-ratings"), today),
            "by-name": partial(list_report, db, View("all-ratings", by_name=True), today),
            "tournaments": partial(_tournaments, db, finished),
            "clubs": partial(_contents, "Clubs", "club", clubs),
            "years": partial(_contents, "Year-end lists", "year", {year: str(year) for year in years}),
            "gains": partial(gains_report, db, start, today),
            "most-games": partial(most_games_report, db, start, today),
            "awards": partial(_awards, db, players, today),
            **{f"clubs/{n}": partial(list_report, db, View("all-ratings", club), today) for n, club in clubs.items()},
            **{f"years/{year}": partial(list_report, db, View("ratings"), *year_end(year)) for year in years},
            **{f"tournaments/{id}": partial(_results, db, id) for id in finished},
            **{f"players/{id}": partial(_player, db, id) for id in players},
        }

    def html(self, page: str) -> str:
        """Links are relative, so the folder works from a disk or from anywhere on a server."""
        root = "../" * page.count("/")

        def link(opens: str, key: int) -> str | None:
            return f"{root}{opens}s/{key}.html" if f"{opens}s/{key}" in self.pages else None

        return web_page(self.pages[page](), [(text, f"{root}{name}.html") for name, text in _NAV.items()], link)


def _contents(title: str, opens: str, names: dict[int, str]) -> Report:
    rows = [[name] for name in names.values()]
    table = Table([Column(opens.title())], rows, keys=list(names), opens=opens)  # type: ignore[arg-type]
    return Report(title, sections=[table])


def _tournaments(db: Database, finished: Collection[int]) -> Report:
    report = tournaments_report(db)
    table = report.tables[0]
    kept = {key: row for key, row in zip(table.keys, table.rows, strict=True) if key in finished}
    return replace(report, sections=[replace(table, rows=list(kept.values()), keys=list(kept))])


def _awards(db: Database, players: set[int], today: dt.date) -> Report:
    awards = {award.id: award for award in db.select(Award, player=players) if award.date <= today}
    report = awards_report(db, list(awards.values()))
    table = report.tables[0]
    return replace(report, sections=[replace(table, keys=[awards[id].player for id in table.keys], opens="player")])


def _results(db: Database, id: int) -> Report:
    event = load_event(db, id)
    parts = [standings_report(event)] if event.games else []
    if event.published_results or (event.tournament.rated and not event.published):
        parts.append(rating_changes(event))
    sections = [
        replace(table, heading=": ".join(filter(None, [part.title, table.heading])))
        for part in parts
        for table in part.tables
    ]
    notes = [note for part in parts for note in part.notes]
    return Report(event.tournament.name, long_date(event.tournament.date), sections, notes)


def _player(db: Database, id: int) -> Report:
    record = Record(db, id)
    report, tournaments = record.whole(), [line.tournament or 0 for line in reversed(record.lines)]
    sections = [
        replace(section, keys=tournaments, opens="tournament")
        if isinstance(section, Table) and section.heading == "Ledger"
        else section
        for section in report.sections
    ]
    return replace(report, sections=sections)
