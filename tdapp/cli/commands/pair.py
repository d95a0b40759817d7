from pathlib import Path
from typing import Any

import click

from tdapp.actions.importing.choices import Choices
from tdapp.actions.importing.scratch import event_from_files
from tdapp.actions.pair_files import FILE_METHODS, Wanted, pair_next_round
from tdapp.cli.importing import explained, reading_options, tell_notes
from tdapp.cli.options import FILE, deliver, output_options
from tdapp.domain.plans import MOST_PLANNED, USUAL_SWINGS
from tdapp.reports.writing import Paper

_COUNT = click.IntRange(1, MOST_PLANNED)


def _swings(ctx: click.Context, param: click.Parameter, value: str) -> tuple[int, ...]:
    words = [] if value == "off" else value.split(",")
    if not all(word.strip().isdecimal() and len(word) < 9 for word in words):
        raise click.BadParameter("write whole numbers with commas between them, or 'off'.")
    return tuple(map(int, words))


@click.command("pair")
@click.argument("results", type=FILE)
@click.option("--ratings", type=FILE, required=True, help="Everyone who is to be paired.")
@click.option("--method", type=click.Choice(FILE_METHODS, case_sensitive=False), required=True)
@click.option("--rounds", type=_COUNT, help="Rounds in the whole event. Without it, nobody is Gibsonized.")
@click.option("--meetings", type=_COUNT, help="The most times that two players may meet.")
@click.option("--seed", type=click.IntRange(min=0), help="For lots and coin tosses.")
@click.option("--reset", type=_COUNT, metavar="ROUND", help="Meetings before this round no longer count.")
@click.option("--factor", type=_COUNT, help="For factor pairing. The default is the rounds left.")
@click.option("--prizes", type=_COUNT, default=3, show_default=True, help="Places that win something.")
@click.option(
    "--gibson",
    "swings",
    default=",".join(map(str, USUAL_SWINGS)),
    show_default=True,
    callback=_swings,
    help="The most that a gap in spread can close in 1, 2, 3... rounds, or 'off'.",
)
@reading_options
@output_options
def command(
    results: Path,
    ratings: Path,
    accept_new: bool,
    skip_damaged: bool,
    day_first: bool | None,
    out: Path | None,
    paper: Paper,
    **wanted: Any,
) -> None:
    """Pair the next round from a results file. One with only its header gives round 1."""
    choices = Choices(accept_new=accept_new, skip_damaged=skip_damaged, day_first=day_first)
    with explained():
        found = event_from_files(results, ratings, choices, enter_all=True)
    report = pair_next_round(found.event, found.listed, Wanted(**wanted))
    tell_notes(found.notes)
    deliver(report, out, paper)
