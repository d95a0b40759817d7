import datetime as dt
from pathlib import Path

import click

from tdapp.cli.importing import explained, reading_options
from tdapp.cli.options import FILE, date_option, deliver, output_options, progress_bar, settings_option, warn
from tdapp.domain.models import MODEL_TITLES
from tdapp.reports.writing import Paper


@click.command("estimate")
@click.argument("source", type=FILE)
@click.option("--model", "name", required=True, type=click.Choice(list(MODEL_TITLES)))
@date_option("--as-at", help="Leave out later games. The default is today.")
@settings_option("A setting of the model; or years=N for recent players, or core=K for a k-core.")
@reading_options
@output_options
def command(
    source: Path,
    name: str,
    as_at: dt.date | None,
    settings: dict[str, str],
    accept_new: bool,
    skip_damaged: bool,
    day_first: bool | None,
    out: Path | None,
    paper: Paper,
) -> None:
    """Rate a database or a games file with another model."""
    from tdapp.actions.models import estimate, read_source, scope_of

    scope, settings = scope_of(as_at or dt.date.today(), settings)
    with explained():
        found = read_source(source, scope.as_at, skip_damaged, day_first)
    with progress_bar("Rating") as progress:
        report = estimate(found, found.model(name).with_settings(settings), scope, progress)
    deliver(report, out, paper)
    warn([*found.notes, *(report.notes[1:] if out else ())])
