import datetime as dt
import gc
from pathlib import Path

import click

from tdapp.actions.databases import open_database
from tdapp.actions.importing.applying import import_contents
from tdapp.actions.importing.choices import Choices
from tdapp.actions.importing.reading import read_sources
from tdapp.cli.importing import explained, reading_options, tell_notes
from tdapp.cli.options import FILE, date_option, progress_bar, warn
from tdapp.domain.names import counted
from tdapp.reports.plain import as_text


@click.command("import")
@click.argument("file", type=FILE)
@click.argument("sources", type=FILE, nargs=-1, required=True, metavar="SOURCE...")
@click.option("--name", default="", help="The tournament's name. The default is the file's own.")
@date_option("--date", help="A tournament's last day, or a list's date. The default is the file's own, or today.")
@click.option("--replace", is_flag=True, help="Replace an earlier version, or published figures for the same games.")
@click.option("--regraded", multiple=True, metavar="NAME", help="Rate this player as new. May be repeated.")
@click.option("--remove-missing", is_flag=True, help="Take off the lists whoever an imported list leaves out.")
@reading_options
def command(
    file: Path,
    sources: tuple[Path, ...],
    name: str,
    date: dt.date | None,
    replace: bool,
    regraded: tuple[str, ...],
    remove_missing: bool,
    accept_new: bool,
    skip_damaged: bool,
    day_first: bool | None,
) -> None:
    """Import rating lists, results and history: all of the sources, or none.

    A source is a spreadsheet (.csv, .tsv, .xlsx), an NZASP list (.json), a .tou, .t, .tsh or .tdapp file, or a folder.
    """
    choices = Choices(
        name, date, day_first=day_first, accept_new=accept_new, skip_damaged=skip_damaged, replace=replace,
        replace_published=replace, remove_missing=remove_missing, regraded=regraded,
    )  # fmt: skip
    gc.disable()  # every game stays in memory to the end, so the collector would only lose time
    click.get_current_context().call_on_close(gc.enable)
    with open_database(file) as db, explained(), progress_bar("Importing") as progress:
        batch = read_sources(sources, choices, progress=lambda share: progress(0.3 * share))
        outcome = import_contents(db, batch, choices, lambda share: progress(0.3 + 0.7 * share))
    tell_notes(outcome)
    if outcome.covered and not replace:
        warn(["Games that published figures already cover are kept but not rated. --replace rates them instead."])
    if outcome.missing and not remove_missing:
        missing = counted(outcome.missing, "rated player")
        warn([f"The list leaves out {missing}, unchanged here. --remove-missing takes them off the lists."])
    click.echo(as_text(outcome.report()))
    if not outcome.changed:
        click.echo("\nNothing was changed.")
