"""Reports of a tournament's results and ratings."""

from tdapp.actions.catalogue import Kind, sheet_kind
from tdapp.reports.explanation import explanation
from tdapp.reports.rating_changes import expectancies_report, rating_changes
from tdapp.reports.standings import cross_table, standings_report
from tdapp.reports.tournaments import tournaments_report

KINDS = [
    Kind("tournaments", "Tournaments", lambda db, _: tournaments_report(db)),
    sheet_kind("expectancies", "Expected wins", expectancies_report),
    sheet_kind("standings", "Standings", standings_report),
    sheet_kind("cross-table", "Cross-table", cross_table),
    sheet_kind("rating-changes", "Rating changes", rating_changes),
    sheet_kind("explanation", "How the rating was worked out", explanation),
]
