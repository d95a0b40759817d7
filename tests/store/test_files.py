import sqlite3
from contextlib import closing

import pytest

from tdapp.actions.databases import create_database, open_database
from tdapp.actions.players import add_player
from tdapp.domain.players import Player
from tdapp.errors import Refusal
from tdapp.store import backups, migrations
from tdapp.store.checking import check
from tests.safety.support import behind_its_back, facts


def test_creating_never_replaces_a_file(file_db):
    before = file_db.path.read_bytes()
    with pytest.raises(Refusal, match="already exists"):
        create_database(file_db.path)
    assert file_db.path.read_bytes() == before


def test_opening_never_creates_a_file(tmp_path):
    with pytest.raises(Refusal, match="no file called"):
        open_database(tmp_path / "typo.tdapp")
    assert not list(tmp_path.iterdir())


def test_an_awkward_name_is_only_a_name(tmp_path):
    with create_database(tmp_path / "Tāne's #1 [50%] & co.tdapp") as db:
        assert db.back_up('before importing "a/b?.csv"') is None
        assert [backup.why for backup in backups.of_file(db.path)] == ["before importing abcsv"]


def test_another_programs_database_is_refused_untouched(tmp_path):
    path = tmp_path / "other.tdapp"
    with closing(sqlite3.connect(path)) as other:
        other.execute("CREATE TABLE notes (text)")
    before = path.read_bytes()
    with pytest.raises(Refusal, match="not a tdapp database"):
        open_database(path)
    assert path.read_bytes() == before


def test_a_newer_versions_file_is_refused_untouched(file_db):
    behind_its_back(file_db.path, f"PRAGMA user_version = {len(migrations.STEPS) + 1}")
    before = file_db.path.read_bytes()
    with pytest.raises(Refusal, match="newer version of tdapp"):
        open_database(file_db.path)
    with pytest.raises(Refusal, match="newer version of tdapp"):
        add_player(file_db, "Opened before the upgrade")
    assert file_db.path.read_bytes() == before


def test_an_older_file_is_backed_up_and_upgraded_once(file_db, monkeypatch):
    add_player(file_db, "Ana", "Rimu")
    step = lambda sql: sql.conn.execute("UPDATE player SET club = club || ' Valley'")  # noqa: E731
    monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, step])
    for _ in range(2):
        with open_database(file_db.path) as db:
            assert db.select(Player)[0].club == "Rimu Valley"
    [backup] = backups.of_file(file_db.path)
    assert backup.why == "before upgrading"
    assert behind_its_back(backup.path, "SELECT club FROM player") == [("Rimu",)]


def test_a_failed_upgrade_changes_nothing(file_db, monkeypatch):
    add_player(file_db, "Ana")
    before = file_db.path.read_bytes()
    steps = [lambda sql: sql["player"].transform(rename={"club": "team"}), lambda sql: 1 / 0]
    monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, *steps])
    with pytest.raises(ZeroDivisionError):
        open_database(file_db.path)
    assert file_db.path.read_bytes() == before


def test_the_file_alone_holds_everything_while_it_is_open(file_db, tmp_path):
    add_player(file_db, "Ana")
    (emailed := tmp_path / "emailed.tdapp").write_bytes(file_db.path.read_bytes())
    with open_database(emailed) as copy:
        assert facts(copy) == facts(file_db)


def test_a_journal_left_by_an_earlier_file_does_not_harm_a_new_one(demo, tmp_path):
    demo.execute("PRAGMA cache_size = 1")  # so that the change spills into the file
    with demo.rehearsal():
        demo.execute("DELETE FROM _ledger")
        (tmp_path / "new.tdapp-journal").write_bytes((tmp_path / "demo.tdapp-journal").read_bytes())
    with create_database(tmp_path / "new.tdapp") as new:
        assert new.count(Player) == 0
        assert check(new).ratings_agree
