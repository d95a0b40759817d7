import os
import sys
from collections.abc import Callable
from pathlib import Path

import click

from tdapp.actions.demo import write_demo
from tdapp.cli.options import FILE


def _has_screen() -> bool:
    if os.environ.get("QT_QPA_PLATFORM") in ("offscreen", "minimal"):
        return False
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


@click.command("demo")
@click.argument("folder", type=FILE, default="tdapp-demo")
@click.option("--no-window", is_flag=True, help="Only write the files.")
@click.pass_obj
def command(open_window: Callable[[Path], None], folder: Path, no_window: bool) -> None:
    """Write a sample database and its reports, and open it if there is a screen."""
    path = write_demo(folder)
    click.echo(f"The sample database is {path}. Its Excel and PDF reports are beside it.")
    if _has_screen() and not no_window:
        open_window(path)
