"""Databases written by released versions. A failure here calls for a migration, not for a new file."""

import json
import shutil

import pytest

from tdapp.actions.databases import open_database
from tdapp.domain.players import Player
from tdapp.store import migrations
from tdapp.store.checking import check
from tests.safety.release import RELEASED, ratings_of, rows_of
from tests.safety.support import facts


@pytest.fixture(params=range(1, len(migrations.STEPS) + 1))
def released(request, tmp_path):
    path = RELEASED / f"layout-{request.param}.tdapp"
    with open_database(shutil.copy(path, tmp_path / path.name)) as db:
        yield db, json.loads(path.with_suffix(".json").read_text("utf-8"))


def test_it_opens_with_every_fact_and_rating(released):
    db, expected = released
    ratings, changes = expected.pop("ratings"), expected.pop("changes")
    for table, contents in expected.items():
        assert rows_of(db, table, contents["columns"]) == contents["rows"], table
    assert [entry.label for entry in db.journal.entries()] == changes
    assert ratings_of(db) == ratings
    db.rerate()
    assert ratings_of(db) == ratings


def test_it_ends_up_with_the_layout_of_a_new_database(released, db):
    def layout(db):
        return {
            table.name: (table.columns, sorted(table.foreign_keys, key=str), sorted(i.columns for i in table.indexes))
            for table in db.sql.tables
        }

    assert layout(released[0]) == layout(db)


def test_its_history_can_still_be_undone_and_redone(released):
    db, _ = released
    db.redo()
    last = facts(db)
    while db.journal.next_undo():
        db.undo()
    assert db.count(Player) == 0
    while db.journal.next_redo():
        db.redo()
    assert facts(db) == last
    assert check(db).ratings_agree
