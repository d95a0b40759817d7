import datetime as dt
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdapp.actions import safety
from tdapp.actions.databases import open_database
from tdapp.actions.players import add_player
from tdapp.actions.tournaments import delete_tournament, finish_tournament
from tdapp.domain.players import Player
from tdapp.domain.tournaments import Tournament
from tdapp.errors import Refusal
from tdapp.files import data_folder
from tdapp.store import backups, migrations
from tdapp.store.backups import NEWEST, Backup, worth_keeping
from tdapp.store.careers import careers_as_at
from tdapp.store.checking import check
from tdapp.store.connection import Damaged
from tests.safety.support import behind_its_back, facts, overwrite, wreck_table
from tests.support import Desk, run

NOW = dt.datetime(2026, 3, 7, 17, 59)


def made(*times):
    return {Backup(at, n, "", Path()) for n, at in enumerate(sorted(times))}


def names(path):
    return [name for (name,) in behind_its_back(path, "SELECT name FROM player ORDER BY id")]


def test_old_backups_thin_to_hours_days_months_and_years():
    every_ten_minutes = [NOW - dt.timedelta(minutes=10 * n) for n in range(48)]
    every_noon = [dt.datetime(2026, 3, 6, 12) - dt.timedelta(days=n) for n in range(1000)]
    kept = sorted((b.at for b in worth_keeping(made(*every_ten_minutes, *every_noon), NOW)), reverse=True)
    assert kept[:12] == every_ten_minutes[:12]
    assert [f"{at:%H:%M}" for at in kept[12:18]] == ["15:59", "14:59", "13:59", "12:59", "11:59", "10:59"]
    assert [at.day for at in kept[18:24]] == [6, 5, 4, 3, 2, 1]
    assert [at.month for at in kept[24:36]] == [2, 1, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3]
    assert [at.date() for at in kept[36:]] == [dt.date(2024, 12, 31), dt.date(2023, 12, 31)]


@given(st.lists(st.datetimes(dt.datetime(2020, 1, 1), dt.datetime(2027, 1, 1)), max_size=60))
def test_thinning_keeps_the_newest_and_every_year_and_settles(times):
    all = made(*times, NOW)
    kept = worth_keeping(all, NOW)
    assert set(sorted(b for b in all if b.at <= NOW)[-NEWEST:]) | {b for b in all if b.at > NOW} <= kept <= all
    assert {b.at.year for b in kept} == {b.at.year for b in all}
    assert worth_keeping(kept, NOW) == kept


def test_a_backup_is_made_only_when_something_has_changed(file_db):
    file_db.back_up("first")
    file_db.back_up("needless")
    add_player(file_db, "Ana")
    file_db.back_up("second")
    assert [(b.why, names(b.path)) for b in backups.of_database(file_db.uuid)] == [("second", ["Ana"]), ("first", [])]


def test_a_spoilt_backup_does_not_count_as_the_last_one(file_db):
    file_db.back_up("a")
    backups.of_file(file_db.path)[0].path.write_bytes(b"")
    file_db.back_up("b")
    assert safety.newest_good_backup(file_db.path).why == "b"


def test_a_busy_copy_does_not_thin_the_originals_backups(file_db, tmp_path):
    file_db.back_up("precious")
    with open_database(shutil.copy(file_db.path, tmp_path / "copy.tdapp")) as copy:
        for n in range(NEWEST + 3):
            add_player(copy, f"Player {n}")
            copy.back_up("busy")
    assert len(backups.of_file(copy.path)) <= NEWEST + 1  # the hour may have turned
    assert [backup.why for backup in backups.of_file(file_db.path)] == ["precious"]


def test_work_is_backed_up_every_ten_minutes(file_db):
    file_db.back_up("on opening")
    add_player(file_db, "Ana")
    for minutes, count in [(9, 1), (11, 2)]:
        safety.back_up_if_due(file_db, dt.datetime.now() + dt.timedelta(minutes=minutes))
        assert len(backups.of_file(file_db.path)) == count


def test_a_failed_backup_is_reported_and_stops_nothing(file_db, caplog):
    (data_folder() / "backups").write_text("in the way")
    desk = Desk(file_db, {"Ana": 1500, "Ben": 1500})
    desk.play(1, "Ana", 400, "Ben", 300)
    finish_tournament(file_db, desk.id)
    assert desk.event.tournament.finished
    assert "No backup could be made" in caplog.text


def test_damage_never_reaches_the_backups(demo_path):
    wreck_table(demo_path, "game")
    with open_database(demo_path) as db:
        assert isinstance(db.back_up("on opening"), Damaged)
    assert not [path for path in data_folder().rglob("*") if path.is_file()]


def test_restore_goes_back_and_loses_nothing(demo):
    demo.back_up("then")
    [backup], then = backups.of_file(demo.path), (facts(demo), careers_as_at(demo))
    delete_tournament(demo, demo.select(Tournament)[2].id)
    add_player(demo, "Late Comer", rating=1400)
    now = facts(demo), careers_as_at(demo)

    safety.restore(demo, backup)
    assert (facts(demo), careers_as_at(demo)) == then
    assert check(demo).ratings_agree
    kept = backups.of_file(demo.path)[0]
    assert (kept.why, names(kept.path)[-1]) == ("before restoring", "Late Comer")
    with pytest.raises(Refusal, match="already just as it was"):
        safety.restore(demo, backup)
    assert demo.undo().startswith("restore of ")
    assert (facts(demo), careers_as_at(demo)) == now


def test_an_older_versions_backup_is_restored_and_stays_as_it_was(file_db, monkeypatch):
    add_player(file_db, "Ana")
    step = lambda sql: sql.conn.execute("UPDATE player SET club = 'Upgraded'")  # noqa: E731
    monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, step])
    with open_database(file_db.path) as db:
        [backup] = backups.of_file(db.path)
        before = backup.path.read_bytes()
        add_player(db, "Ben")
        safety.restore(db, backup)
        assert [(player.name, player.club) for player in db.select(Player)] == [("Ana", "Upgraded")]
    assert backup.path.read_bytes() == before


def test_a_damaged_backup_or_another_databases_is_not_restored(demo, file_db):
    before = facts(demo)
    for db in (demo, file_db):
        db.back_up("test")
    with pytest.raises(Refusal, match="another database"):
        safety.restore(demo, backups.of_file(file_db.path)[0])
    wreck_table(backups.of_file(demo.path)[0].path, "game")
    with pytest.raises(Refusal, match="Choose another"):
        safety.restore(demo, backups.of_file(demo.path)[0])
    assert facts(demo) == before


HARMS = {
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:50_000]),
    "header": lambda path: overwrite(path, 0, b"\0" * 100),
    "layout": lambda path: path.write_bytes(path.read_bytes().replace(b"TABLE player", b"\xff\xfeBLE player")),
    "table": lambda path: wreck_table(path, "player"),
    "index": lambda path: wreck_table(path, "game_by_player"),
    "text": lambda path: path.write_bytes(path.read_bytes().replace(b"Ben Rimu", b"Ben \xff\xfemu")),
    "date": lambda path: behind_its_back(path, "UPDATE list_entry SET date = '2026-13-45'"),
    "orphan": lambda path: behind_its_back(path, "DELETE FROM player"),
    "audit trail": lambda path: behind_its_back(path, "UPDATE _journal_rows SET rows = substr(rows, 1, 20)"),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_file_is_found_out_and_replaced_by_its_newest_good_backup(file_db, harm):
    for name in ("Ana", "Ben Rimu", "Cal"):
        add_player(file_db, name, rating=1500)
        file_db.back_up(f"after {name}")
    file_db.close()
    path = file_db.path
    wreck_table(backups.of_file(path)[0].path, "player")
    HARMS[harm](path)
    remains = path.read_bytes()

    result = run("report", path, "check")
    assert result.exit_code == 1
    assert "damaged" in result.stderr
    aside = safety.replace_damaged(path, safety.newest_good_backup(path))
    assert names(path) == ["Ana", "Ben Rimu"]
    assert aside.read_bytes() == remains


def test_backups_are_found_after_a_move(file_db, tmp_path):
    file_db.back_up("before the move")
    file_db.close()
    (tmp_path / "elsewhere").mkdir()
    moved = file_db.path.rename(tmp_path / "elsewhere" / file_db.name)
    moved.write_bytes(b"nonsense")
    assert safety.newest_good_backup(moved).why == "before the move"
    assert safety.newest_good_backup(tmp_path / "unknown.tdapp") is None


def test_the_check_finds_ratings_that_differ_from_a_replay(demo):
    right = careers_as_at(demo)
    assert "All is well" in run("report", demo.path, "check").stdout
    behind_its_back(demo.path, "UPDATE _ledger SET rating = rating + 7 WHERE player = 3")
    before = demo.path.read_bytes()
    assert check(demo).wrong == {3: (right[3].rating + 7, right[3].rating)}
    assert demo.get(Player, 3).name in run("report", demo.path, "check").stdout
    assert demo.path.read_bytes() == before
    demo.rerate()
    assert check(demo).ratings_agree
    assert careers_as_at(demo) == right


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE game SET score = opponent_score, opponent_score = score WHERE tournament = 1",
        "DELETE FROM _ledger WHERE rowid = 100",
        "DELETE FROM _latest WHERE player = 3",
    ],
)
def test_the_check_covers_the_past_and_every_cache(demo, statement):
    behind_its_back(demo.path, statement)
    assert not check(demo).ratings_agree
    demo.rerate()
    assert check(demo).ratings_agree


def test_a_copy_replaces_nothing_but_an_earlier_copy(file_db, demo, tmp_path):
    copy = tmp_path / "copy.tdapp"
    for name in ("Ana", "Ben"):
        add_player(file_db, name)
        safety.save_copy(file_db, copy)
    assert names(copy) == ["Ana", "Ben"]
    with open_database(copy) as other:
        add_player(other, "Entered on the other laptop")
    add_player(file_db, "Cal")
    (notes := tmp_path / "notes.tdapp").write_text("notes")
    for path in (copy, demo.path, notes, file_db.path):
        before = path.read_bytes()
        with pytest.raises(Refusal, match="Choose another name"):
            safety.save_copy(file_db, path)
        assert path.read_bytes() == before


def test_the_spare_copy_catches_up_when_its_stick_comes_back(file_db, tmp_path):
    stick = tmp_path / "stick"
    safety.set_spare(file_db, stick / "spare.tdapp")
    add_player(file_db, "Ana")
    assert "plugged in" in str(safety.update_spare(file_db))
    stick.mkdir()
    assert safety.update_spare(file_db) is None
    assert names(stick / "spare.tdapp") == ["Ana"]
