"""Options and output that several commands share."""

import datetime as dt
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from tdapp.errors import Progress, Refusal, unwatched
from tdapp.reports.model import Report
from tdapp.reports.plain import as_text
from tdapp.reports.writing import Paper, write_report

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(path_type=Path)


def date_option(*names: str, help: str, required: bool = False) -> Callable[[Command], Command]:
    """Gives a date, or None."""

    def as_date(ctx: click.Context, param: click.Parameter, value: dt.datetime | None) -> dt.date | None:
        return value.date() if value else None

    kind = click.DateTime(["%Y-%m-%d"])
    return click.option(*names, type=kind, metavar="YYYY-MM-DD", callback=as_date, help=help, required=required)


def settings_option(help: str) -> Callable[[Command], Command]:
    """`--set KEY=VALUE`, any number of times. Gives `settings`, a dict."""

    def as_dict(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
        if not all("=" in value for value in values):
            raise click.BadParameter("write it as KEY=VALUE.")
        return {key.strip(): value.strip() for key, _, value in (each.partition("=") for each in values)}

    return click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", callback=as_dict, help=help)


def output_options(command: Command) -> Command:
    """Gives `out` and `paper`, for `deliver`."""
    paper = click.Choice(["A4", "Letter"], case_sensitive=False)
    command = click.option("--paper", type=paper, default="A4", show_default=True, help="For PDF and Excel.")(command)
    return click.option("-o", "--out", type=FILE, help="Write a .xlsx, .pdf, .csv, .html or .txt file.")(command)


def deliver(report: Report, out: Path | None, paper: Paper) -> None:
    if out is None:
        click.echo(as_text(report))
    else:
        check_output(out)
        warn(write_report(report, out, paper))


def check_output(out: Path) -> None:
    """Refuse to write over another of the command's files, such as its results."""
    given = [path for path in click.get_current_context().params.values() if isinstance(path, Path) and path is not out]
    if any(
        path.resolve() == out.resolve() or (path.exists() and out.exists() and path.samefile(out)) for path in given
    ):
        raise Refusal(f"{out.name} is another of this command's files, and would be lost. Give a new name.")


def warn(warnings: list[str]) -> None:
    for warning in warnings:
        click.echo(f"Note: {warning}", err=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Shown only on a terminal."""
    if not sys.stderr.isatty():
        yield unwatched
        return
    with click.progressbar(length=1000, label=label, file=sys.stderr) as bar:
        yield lambda share: bar.update(round(share * 1000) - bar.pos)
