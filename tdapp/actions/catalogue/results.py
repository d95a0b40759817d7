"""Reports of a tournament's results and ratings."""

from tdapp.actions.catalogue import Kind, Request, requested_event, sheet_kind
from tdapp.domain.prizes import Prize
from tdapp.reports.explanation import explanation
from tdapp.reports.field import entries_report, grades_report
from tdapp.reports.model import Report
from tdapp.reports.prizes import high_words_report, prize_list, statistics_report, teams_report
from tdapp.reports.rating_changes import expectancies_report, rating_changes
from tdapp.reports.results import latest_results, results_report
from tdapp.reports.sheets import Part
from tdapp.reports.standings import cross_table, standings_report
from tdapp.reports.tournaments import tournaments_report
from tdapp.store.database import Database


def _prizes(db: Database, request: Request) -> Report:
    event = requested_event(db, request)
    return prize_list(event, db.select(Prize, tournament=event.tournament.id), Part(request.grade))


KINDS = [
    sheet_kind("entries", "Entries", entries_report),
    sheet_kind("grades", "Grades", grades_report),
    sheet_kind("results", "Results", results_report),
    sheet_kind("latest-results", "Latest results", latest_results),
    sheet_kind("teams", "Team totals", teams_report),
    sheet_kind("statistics", "Statistics", statistics_report),
    sheet_kind("high-words", "High words", high_words_report),
    Kind("prizes", "Prizes", _prizes, of_tournament=True),
    Kind("tournaments", "Tournaments", lambda db, request: tournaments_report(db, as_at=request.as_at)),
    sheet_kind("expectancies", "Expected wins", expectancies_report),
    sheet_kind("standings", "Standings", standings_report),
    sheet_kind("cross-table", "Cross-table", cross_table),
    sheet_kind("rating-changes", "Rating changes", rating_changes),
    sheet_kind("explanation", "How the rating was worked out", explanation),
]
