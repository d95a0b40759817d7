import datetime as dt
from pathlib import Path

import click

from tdapp.actions.databases import open_database
from tdapp.actions.lists import publish_list
from tdapp.cli.options import FILE, date_option


@click.command("publish")
@click.argument("file", type=FILE)
@date_option("--as-at", help="The date of the list. The default is today.")
@date_option("--from", "since", help="The date that changes are measured from.")
def command(file: Path, as_at: dt.date | None, since: dt.date | None) -> None:
    """Keep the lists as they stand, to print again unchanged."""
    with open_database(file) as db:
        date = publish_list(db, as_at or dt.date.today(), since).date
    click.echo(f"Published. Print it with: tdapp report {file} published-list --as-at {date}")
