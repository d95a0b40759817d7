import os
import random
import shutil
import sqlite3
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from tdapp.actions import safety
from tdapp.actions.databases import open_database
from tdapp.actions.players import add_player
from tdapp.actions.results import enter_slip
from tdapp.domain.players import Player
from tdapp.domain.slips import Slip
from tdapp.errors import Refusal
from tdapp.store.checking import check
from tests.safety import mishaps
from tests.safety.killing import JOBS, PROCESSES, kill_during
from tests.safety.support import facts
from tests.support import Desk

posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has other rules for files")


@pytest.mark.parametrize("job", JOBS)
def test_a_kill_loses_nothing_that_was_confirmed(job, demo_path, tmp_path):
    for seed in range(2):
        (folder := tmp_path / str(seed)).mkdir()
        assert kill_during(job, demo_path, folder, random.Random(seed)).confirmed >= 2


def in_other_programs(job, *arguments):
    with ProcessPoolExecutor(len(arguments[0]), PROCESSES) as pool:
        return list(pool.map(job, *arguments))


def test_a_full_disk_refuses_the_change_and_work_goes_on_once_there_is_room(demo):
    before = facts(demo)
    demo.execute("PRAGMA max_page_count = 1")  # SQLite's own way of running out of room: it may not grow
    with pytest.raises(Refusal, match=r"is full.*Nothing was changed"), demo.change("many"):
        for n in range(2000):
            add_player(demo, f"Player {n}", rating=1500)
    assert facts(demo) == before
    demo.execute("PRAGMA max_page_count = 1000000")
    add_player(demo, "Ana")
    assert check(demo).ratings_agree


@posix_only
def test_a_disk_that_takes_no_more_leaves_the_file_whole_and_no_half_copies(demo, tmp_path):
    before = facts(demo)
    [refusals] = in_other_programs(mishaps.without_room, [demo.path], [tmp_path / "home"])
    assert len(refusals) == 3
    assert all("full" in refusal for refusal in refusals), refusals
    assert facts(demo) == before
    assert check(demo).ratings_agree
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [demo.path]


@posix_only
@pytest.mark.parametrize("file_mode", [0o444, 0o666])
def test_a_read_only_folder_can_be_read_and_copied_from(demo, file_mode):
    with tempfile.TemporaryDirectory() as top:  # pytest's own folders are closed to other users
        Path(top).chmod(0o777)
        (folder := Path(top, "locked")).mkdir()
        path = shutil.copy(demo.path, folder / "demo.tdapp")
        path.chmod(file_mode)
        folder.chmod(0o555)
        [(refusal, writable, copied)] = in_other_programs(mishaps.without_rights, [path])
        assert "read-only" in refusal
        assert not writable
        assert copied == demo.count(Player) + 1
        assert path.read_bytes() == demo.path.read_bytes()


@posix_only
def test_a_file_removed_while_open_takes_no_more_results_and_can_still_be_saved(demo, tmp_path):
    before = facts(demo)
    demo.path.unlink()
    with pytest.raises(Refusal, match="moved, replaced or deleted"):
        add_player(demo, "Ana")
    assert not demo.is_writable()
    safety.save_copy(demo, demo.path)
    with open_database(demo.path) as saved:
        assert facts(saved) == before


def test_two_programs_on_one_file_lose_no_write(file_db):
    tally = add_player(file_db, "Tally", "0")
    in_other_programs(mishaps.count_up, [file_db.path] * 2, [tally.id] * 2, [40] * 2)
    assert file_db.get(Player, tally.id).club == "80"
    assert (file_db.count(Player), len(file_db.journal.entries())) == (81, 81)
    assert check(file_db).ratings_agree


def test_a_second_program_cannot_overwrite_a_result_unawares(file_db):
    desk = Desk(file_db, {"Ana": 1500, "Ben": 1500})
    game = desk.seat(1, "Ana", "Ben")
    with open_database(file_db.path) as other:
        seen = other.data_version()
        desk.play(1, "Ana", 400, "Ben", 300)
        assert other.data_version() != seen
        with pytest.raises(Refusal, match="already in"):
            enter_slip(other, game.id, Slip(game.player, 300, game.opponent, 400))


def test_a_program_that_hogs_the_file_gives_refusals_not_a_hang(file_db, tmp_path):
    file_db.execute("PRAGMA busy_timeout = 20")
    with closing(sqlite3.connect(file_db.path, isolation_level=None)) as hog:
        hog.execute("BEGIN EXCLUSIVE")
        for attempt in (lambda: add_player(file_db, "Ana"), lambda: file_db.copy_to(tmp_path / "copy.tdapp")):
            with pytest.raises(Refusal, match="Another program is busy"):
                attempt()
        assert file_db.data_version() is None
    assert add_player(file_db, "Ana").id == 1
