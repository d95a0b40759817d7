import datetime as dt
from pathlib import Path

import click

from tdapp.actions.databases import open_database
from tdapp.actions.exporting import export_list, export_tournament
from tdapp.actions.lookup import find_tournament
from tdapp.cli.options import FILE, date_option, warn


@click.command("export")
@click.argument("file", type=FILE)
@click.option("--tournament", help="Its name, date, or both. Writes .tdapp, .tou, .tsh, .xlsx or .csv.")
@click.option("--list", "whole_list", is_flag=True, help="The rating list. Writes .tdapp, .json, .xlsx or .csv.")
@date_option("--as-at", help="The date of the list. The default is today.")
@click.option("-o", "--out", type=FILE, required=True, help="The file to write. Its ending picks the format.")
def command(file: Path, tournament: str | None, whole_list: bool, as_at: dt.date | None, out: Path) -> None:
    """Write a tournament or the rating list for another person or program."""
    if whole_list == (tournament is not None):
        raise click.UsageError("Give either --tournament or --list.")
    with open_database(file) as db:
        if tournament is None:
            warn(export_list(db, out, as_at))
        else:
            warn(export_tournament(db, find_tournament(db, tournament).id, out))
    click.echo(f"Wrote {out}.")
