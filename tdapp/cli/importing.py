"""What the commands that read other people's files share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from tdapp.cli.options import Command, warn
from tdapp.errors import Refusal
from tdapp.formats.cells import AmbiguousDate
from tdapp.formats.sheets import NeedsHeadings

if TYPE_CHECKING:  # commands that only read a games file should not wait for every format to load
    from tdapp.actions.importing.choices import Outcome

_MOST_ODDITIES = 25


def reading_options(command: Command) -> Command:
    """Gives `accept_new`, `skip_damaged` and `day_first`."""
    for option in (
        click.option("--day-first/--month-first", default=None, help="How to read a date such as 3/4/2026."),
        click.option("--skip-damaged", is_flag=True, help="Leave out, and list, whatever is in doubt."),
        click.option("--accept-new", is_flag=True, help="Take a name that is close to a known one as a new player."),
    ):
        command = option(command)
    return command


@contextmanager
def explained() -> Iterator[None]:
    """Add to a refusal the options that would settle it."""
    try:
        yield
    except AmbiguousDate as refusal:
        raise Refusal(f"{refusal} Say which with --day-first or --month-first.") from refusal
    except NeedsHeadings as refusal:
        raise Refusal(f"{refusal} Change the headings, or import it in the window and choose the columns.") from refusal
    except Refusal as refusal:
        from tdapp.actions.importing.choices import Unsettled

        if not isinstance(refusal, Unsettled):
            raise
        advice = {
            "Mend the damage, or use --skip-damaged to leave out what is in doubt.": refusal.damage,
            "Correct the spelling, or use --accept-new if these are new players.": [
                question for question in refusal.questions if not question.namesakes
            ],
            "Write a namesake's name as it is shown here, or import the file in the window and choose.": [
                question for question in refusal.questions if question.namesakes
            ],
            "Use --replace to replace what is here.": refusal.conflicts,
        }
        raise Refusal("\n".join([str(refusal), *(line for line, cases in advice.items() if cases)])) from refusal


def tell_notes(outcome: "Outcome") -> None:
    warn([f"{problem} {problem.remedy}." for problem in outcome.damage])
    warn([f"{question.problem} Accepted as it is." for question in outcome.questions])
    warn([str(problem) for problem in outcome.oddities[:_MOST_ODDITIES]])
    if (more := len(outcome.oddities) - _MOST_ODDITIES) > 0:
        warn([f"There are {more:,} more oddities, all kept."])
    warn(outcome.notes)
