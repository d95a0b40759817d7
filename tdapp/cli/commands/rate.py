import datetime as dt
from pathlib import Path

import click

from tdapp.actions.importing.choices import Choices
from tdapp.actions.importing.scratch import event_from_files
from tdapp.cli.importing import explained, reading_options, tell_notes
from tdapp.cli.options import FILE, date_option, deliver, output_options
from tdapp.rating.rule_sets import CHOICES, DEFAULT_RULES
from tdapp.reports.rating_changes import rating_changes
from tdapp.reports.writing import Paper


@click.command("rate")
@click.argument("results", type=FILE)
@click.option("--ratings", type=FILE, metavar="LIST", help="The ratings before play. Anyone not on it is new.")
@click.option("--rules", type=click.Choice(list(CHOICES), case_sensitive=False), help=f"[default: {DEFAULT_RULES}]")
@date_option("--date", help="The last day. The default is the file's own date, or today.")
@click.option("--regraded", multiple=True, metavar="NAME", help="Rate this player as new. May be repeated.")
@reading_options
@output_options
def command(
    results: Path,
    ratings: Path | None,
    rules: str | None,
    date: dt.date | None,
    regraded: tuple[str, ...],
    accept_new: bool,
    skip_damaged: bool,
    day_first: bool | None,
    out: Path | None,
    paper: Paper,
) -> None:
    """Rate one tournament, with no database."""
    choices = Choices(
        date=date, day_first=day_first, accept_new=accept_new, skip_damaged=skip_damaged, regraded=regraded
    )
    with explained():
        found = event_from_files(results, ratings, choices, rules)
    tell_notes(found.notes)
    deliver(rating_changes(found.event), out, paper)
