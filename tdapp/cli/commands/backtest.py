import datetime as dt
from pathlib import Path

import click

from tdapp.cli.importing import explained, reading_options
from tdapp.cli.options import FILE, check_output, date_option, deliver, output_options, progress_bar, warn
from tdapp.domain.models import MODEL_TITLES
from tdapp.errors import Refusal
from tdapp.reports.writing import FORMATS, Paper, write_report


@click.command("backtest")
@click.argument("source", type=FILE)
@date_option("--from", "start", required=True, help="Score the tournaments from this date on.")
@click.option(
    "--model", "names", multiple=True, help=f"{', '.join(MODEL_TITLES)} or a rule set. Repeat it for several."
)
@click.option("--tune", is_flag=True, help="First tune each model on the games before that date.")
@click.option("--predictions", type=FILE, metavar="CSV", help="Write each game's chances under each model.")
@reading_options
@output_options
def command(
    source: Path,
    start: dt.date,
    names: tuple[str, ...],
    tune: bool,
    predictions: Path | None,
    accept_new: bool,
    skip_damaged: bool,
    day_first: bool | None,
    out: Path | None,
    paper: Paper,
) -> None:
    """Test how well models and rule sets predict later games."""
    from tdapp.actions.models import backtest, read_source
    from tdapp.reports.models.backtest import backtest_report, predictions_report
    from tdapp.reports.models.lists import settings_note

    for path in filter(None, [out, predictions]):  # now, rather than after minutes of tuning
        check_output(path)
        if path.suffix.lower() not in FORMATS or not path.parent.is_dir():
            raise Refusal(
                f"Cannot write {path}: give a new name in a folder that exists, ending in {', '.join(FORMATS)}."
            )
    with explained():
        found = read_source(source, skip_damaged=skip_damaged, day_first=day_first)
    with progress_bar("Tuning and testing" if tune else "Testing") as progress:
        test = backtest(found, start, names, tune, progress)
    if predictions:
        warn(write_report(predictions_report(test), predictions, paper))
    deliver(backtest_report(test), out, paper)
    warn([*found.notes, *(settings_note(model) for model in test.chances if tune and out and model.settings())])
