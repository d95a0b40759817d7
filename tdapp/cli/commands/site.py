from pathlib import Path

import click

from tdapp.actions.databases import open_database
from tdapp.cli.options import FILE, progress_bar


@click.command("site")
@click.argument("file", type=FILE)
@click.argument("folder", type=FILE)
def command(file: Path, folder: Path) -> None:
    """Write the lists, results and players as static web pages."""
    from tdapp.actions.site import write_site

    with open_database(file) as db, progress_bar("Writing pages") as progress:
        pages = write_site(db, folder, progress)
    click.echo(f"Wrote {pages:,} pages. Start at {folder / 'index.html'}")
