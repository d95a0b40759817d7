import datetime as dt
from pathlib import Path

import click

from tdapp.actions.catalogue import Request, build_report, kinds, requested_event
from tdapp.actions.databases import open_database
from tdapp.actions.lookup import find_grade, find_player, find_tournament
from tdapp.cli.options import FILE, date_option, deliver, output_options, settings_option
from tdapp.reports.writing import Paper


class _ListsKinds(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Kinds"):
            formatter.write_dl(sorted((kind.name, kind.title) for kind in kinds().values()))


@click.command("report", cls=_ListsKinds)
@click.argument("file", type=FILE)
@click.argument("kind")
@click.option("--tournament", help="Its name, date, or both. The default is the latest.")
@click.option("--grade")
@click.option("--round", type=click.IntRange(min=1))
@click.option("--player")
@click.option("--club", default="")
@date_option("--as-at", help="The date of a list. The default is today.")
@date_option("--from", "since", help="The start of a period.")
@settings_option("A setting of this kind of report.")
@output_options
def command(
    file: Path,
    kind: str,
    tournament: str | None,
    grade: str | None,
    round: int | None,
    player: str | None,
    club: str,
    as_at: dt.date | None,
    since: dt.date | None,
    settings: dict[str, str],
    out: Path | None,
    paper: Paper,
) -> None:
    """Show or write a report from a database."""
    with open_database(file) as db:
        request = Request(
            tournament=find_tournament(db, tournament).id if tournament else None,
            round=round,
            player=find_player(db, player).id if player else None,
            as_at=as_at,
            since=since,
            club=club,
            settings=settings,
        )
        if grade:
            request = request._replace(grade=find_grade(db, requested_event(db, request).tournament.id, grade).id)
        report = build_report(db, kind, request)
    deliver(report, out, paper)
