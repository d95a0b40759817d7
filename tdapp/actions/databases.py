"""Create and open databases."""

from pathlib import Path

from tdapp.rating.rule_sets import DEFAULT_RULES, rulebook_named
from tdapp.store.database import Database


def create_database(path: Path, rules: str = DEFAULT_RULES) -> Database:
    return Database.create(path, rulebook_named(rules))


def open_database(path: Path) -> Database:
    return Database.open(path)
