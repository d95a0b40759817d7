"""The check of the file, as a report."""

from tdapp.actions.catalogue import Kind
from tdapp.reports.checking import check_report
from tdapp.store.checking import check

KINDS = [Kind("check", "Check of the file", lambda db, _: check_report(db, check(db)))]
