from pathlib import Path

import click

from tdapp.cli.options import FILE, deliver, output_options, progress_bar
from tdapp.reports.writing import Paper

_SEED = click.option("--seed", type=click.IntRange(min=0), default=0, help="The same seed gives the same answer.")
_SCALE = click.option(
    "--scale", type=float, metavar="C", help="The C in 1 / (1 + 10^(-d/C)). The default, 721, is the nz-2022 curve."
)


@click.group("forecast")
def command() -> None:
    """Work out who is likely to win."""


@command.command()
@click.argument("file", type=FILE)
@click.option("--tournament", help="Its name, date, or both. The default is the latest.")
@click.option("--grade", help="The default is every grade.")
@click.option("--runs", type=int, help="Simulated finishes. The default is up to 20,000, and fewer for a large event.")
@_SEED
@click.option("--model", default="official", help="Whose chances: official, whole-history, glicko2 or elo.")
@click.option("--places", type=click.IntRange(min=1), default=8, help="How many places to show. A CSV has them all.")
@output_options
def tournament(
    file: Path,
    tournament: str | None,
    grade: str | None,
    runs: int | None,
    seed: int,
    model: str,
    places: int,
    out: Path | None,
    paper: Paper,
) -> None:
    """Each player's chance of each place and prize, and what they need in the last round."""
    from tdapp.actions.catalogue import Request, requested_event
    from tdapp.actions.databases import open_database
    from tdapp.actions.forecasts.odds import live_odds
    from tdapp.actions.lookup import find_grade, find_tournament

    with open_database(file) as db, progress_bar("Simulating") as progress:
        event = requested_event(db, Request(find_tournament(db, tournament).id if tournament else None))
        grade_id = find_grade(db, event.tournament.id, grade).id if grade else None
        report = live_odds(db, event, grade_id, model, runs, seed, places, progress)
    deliver(report, out, paper)


@command.command()
@click.argument("list_file", metavar="LIST", type=FILE)
@click.option("--best-of", default="1", metavar="3,3,5,7", help="Games in a match: for each round, or one for all.")
@_SCALE
@output_options
def bracket(list_file: Path, best_of: str, scale: float | None, out: Path | None, paper: Paper) -> None:
    """Exact odds for a knock-out.

    LIST has names and ratings in draw order: the first meets the second, and so on. A row called Bye is a bye.
    """
    from tdapp.actions.forecasts.brackets import listed_bracket

    lengths = [click.INT(games) for games in best_of.replace(",", " ").split()]
    deliver(listed_bracket(list_file, lengths, scale), out, paper)


@command.command()
@click.option("--mean", type=float, help="The field's mean rating.")
@click.option("--sd", type=float, help="The standard deviation of its ratings.")
@click.option("--entrants", type=FILE, metavar="LIST", help="Real names and ratings, in place of --mean and --sd.")
@click.option("--rounds", type=int, required=True)
@_SCALE
@click.option("--cut", default="", metavar="ROUND:WINS", help="Only those with so many wins play on after that round.")
@click.option("--rating", type=float, help="Whose win chances to give. The default is the mean.")
@click.option("--win-rate", type=float, help="In place of --rating: the share of games won against the field, as 0.6.")
@click.option("--players", type=int, help="Simulate a field of this size. The default is exact, for a very large one.")
@_SEED
@output_options
def field(
    mean: float | None,
    sd: float | None,
    entrants: Path | None,
    rounds: int,
    scale: float | None,
    cut: str,
    rating: float | None,
    win_rate: float | None,
    players: int | None,
    seed: int,
    out: Path | None,
    paper: Paper,
) -> None:
    """The ratings on each score of a Swiss, and the chance of winning the next game from each."""
    from tdapp.actions.forecasts.entrants import listed_entrants, scale_of
    from tdapp.actions.forecasts.fields import cut_from, entrants_field, stated_field

    scale = scale_of() if scale is None else scale
    with progress_bar("Simulating") as progress:
        if entrants is None and mean is not None and sd is not None:
            studied = stated_field(mean, sd, rounds, scale, cut_from(cut), players, seed, progress)
        elif entrants is not None and (mean, sd, players) == (None, None, None):
            studied = entrants_field(listed_entrants(entrants, scale)[0], rounds, scale, cut_from(cut), seed, progress)
        else:
            raise click.UsageError("Give --mean and --sd, or else --entrants alone.")
    deliver(studied.report(rating, win_rate), out, paper)
