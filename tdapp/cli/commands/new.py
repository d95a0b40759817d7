from pathlib import Path

import click

from tdapp.actions.databases import create_database
from tdapp.cli.options import FILE
from tdapp.rating.rule_sets import CHOICES, DEFAULT_RULES
from tdapp.store.careers import load_rulebook


@click.command("new")
@click.argument("file", type=FILE)
@click.option(
    "--rules", type=click.Choice(list(CHOICES), case_sensitive=False), default=DEFAULT_RULES, show_default=True
)
def command(file: Path, rules: str) -> None:
    """Create an empty database."""
    with create_database(file, rules) as db:
        click.echo(f"Created {file}. Rules: {load_rulebook(db).describe()}.")
