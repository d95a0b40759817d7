"""The `tdapp` command: finds a subcommand, or opens the window on a file."""

import importlib
import io
import pkgutil
import sys
from pathlib import Path
from typing import Any

import click

from tdapp import __version__
from tdapp.cli import commands
from tdapp.errors import Refusal


class _Commands(click.Group):
    """Loads one command's module at a time, so that each starts at once."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name.rstrip("_") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.list_commands(ctx):
            module = "import_" if cmd_name == "import" else cmd_name
            command: click.Command = importlib.import_module(f"{commands.__name__}.{module}").command
            return command
        path = Path(cmd_name)
        if path.suffix or path.is_file():
            return click.Command(cmd_name, callback=lambda: ctx.obj(path))
        return None

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # a Windows pipe has no macrons
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from refusal


@click.group(
    cls=_Commands, subcommand_metavar="[FILE | COMMAND ...]", context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, prog_name="tdapp")
def tdapp() -> None:
    """Run and rate Scrabble tournaments.

    With no command, opens the window, on FILE if one is given.
    """
