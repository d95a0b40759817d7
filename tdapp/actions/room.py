"""What the room sees: on a projector, and as a folder of web pages."""

import datetime as dt
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from tdapp.actions.catalogue import Request, build_report
from tdapp.errors import Progress, Refusal, unwatched
from tdapp.files import replacing
from tdapp.reports.model import Report, Table
from tdapp.reports.web import web_page
from tdapp.store.database import Database

SHEETS = {
    "draw-by-name": "Draw",
    "standings": "Standings",
    "teams": "Teams",
    "latest-results": "Results",
    "rating-changes": "Ratings",
    "odds": "Odds",
    "prizes": "Prizes",
}
USUAL_SHEETS = ("draw-by-name", "standings")
# What a phone has no width for, and the back of a hall could not read.
_LEFT_OUT = {
    "standings": ("Club", "Losses", "Average"),
    "rating-changes": ("Place", "Status", "Old rating", "Games", "Against expectancy"),
    "odds": ("Place", "Wins", "Spread"),
    "prizes": ("With", "Notes"),
}
_MARK = ".tdapp-room"
_REFRESH_SECONDS = 60


def room_reports(
    db: Database, tournament: int, kinds: Collection[str], progress: Progress = unwatched
) -> dict[str, Report]:
    """A sheet that cannot be made just now says why, and does not hold up the others."""
    reports = {}
    for n, kind in enumerate(kind for kind in SHEETS if kind in kinds):
        progress(n / len(kinds))
        try:
            report = build_report(db, kind, Request(tournament, settings={"places": "3"}))
            reports[kind] = replace(report, sections=[_without(t, _LEFT_OUT.get(kind, ())) for t in report.tables])
        except Refusal as refusal:
            reports[kind] = Report(SHEETS[kind], notes=[str(refusal)])
    return reports


def _without(table: Table, headings: Collection[str]) -> Table:
    return replace(table, columns=[c._replace(only="csv") if c.heading in headings else c for c in table.columns])


def write_room_pages(reports: Mapping[str, Report], folder: Path) -> None:
    """The first sheet is index.html. Each page is replaced whole, so a phone never loads half of one."""
    if not reports:
        raise Refusal("Tick at least one sheet.")
    files = {kind: f"{kind if n else 'index'}.html" for n, kind in enumerate(reports)}
    ours = ["index.html", *(f"{kind}.html" for kind in SHEETS)]
    try:
        if not (folder / _MARK).exists() and any((folder / name).exists() for name in ours):
            raise Refusal(f"{folder} already holds other web pages. Choose another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _MARK).touch()
        for name in set(ours) - set(files.values()):
            (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(f"The pages could not be written in {folder}: {error.strerror}.") from error
    links, updated = [(SHEETS[kind], name) for kind, name in files.items()], f"Updated at {dt.datetime.now():%H:%M}."
    for kind, report in reports.items():
        page = web_page(replace(report, notes=[*report.notes, updated]), links, refresh_seconds=_REFRESH_SECONDS)
        with replacing(folder / files[kind]) as draft:
            draft.write_text(page, encoding="utf-8")
