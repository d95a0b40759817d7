import os

import pytest
from PySide6.QtWidgets import QCheckBox

from tdapp.actions.databases import open_database
from tdapp.actions.draws import draw_round_robin
from tdapp.actions.players import add_player
from tdapp.actions.results import enter_slip
from tdapp.actions.safety import save_copy as save_copy_to
from tdapp.actions.safety import spare_of
from tdapp.domain.players import Player
from tdapp.domain.slips import Slip
from tdapp.domain.tournaments import Game
from tdapp.files import data_folder
from tdapp.gui import safety
from tdapp.gui.jobs import Job
from tdapp.store.checking import check
from tdapp.store.connection import Damaged
from tests.driving import cells, click, dialog, fill, find, words
from tests.safety import mishaps
from tests.safety.killing import PROCESSES
from tests.safety.support import behind_its_back, facts, wreck_table
from tests.support import Desk


@pytest.fixture
def window(open_window, demo, qtbot):
    window = open_window(demo)
    qtbot.waitUntil(lambda: not window.findChildren(Job))
    return window


def shown(qtbot, window, text):
    """The dialog that comes to say this."""
    qtbot.waitUntil(lambda: dialog(window) is not None and text in words(dialog(window)), timeout=30_000)
    return dialog(window)


def save_copy(qtbot, window, folder, name, follow=False):
    safety.save_copy(window, window.session)
    form = dialog(window)
    fill(form, "Name", name)
    fill(form, "Folder", str(folder))
    find(form, "Keep it up to date as I work", QCheckBox).setChecked(follow)
    click(form, "Save the copy")
    qtbot.waitUntil(lambda: not window.findChildren(Job), timeout=30_000)


def test_restore_and_undo(window, qtbot):
    db = window.session.db
    before = facts(db)
    add_player(db, "Late Comer")
    safety.restore(window, window.session)
    assert [row["Why"] for row in cells(find(dialog(window), "Backups"))] == ["On opening"]
    click(dialog(window), "Restore")
    qtbot.waitUntil(lambda: "Restored" in window.statusBar().currentMessage(), timeout=30_000)
    assert facts(db) == before
    window.menus.undo.trigger()
    assert db.count(Player, name="Late Comer") == 1


def test_the_check_offers_to_rebuild_wrong_ratings(window, demo, qtbot):
    behind_its_back(demo.path, "UPDATE _ledger SET rating = 2222 WHERE player = 3")
    safety.check_file(window, window.session)
    form = shown(qtbot, window, "differ from a full replay")
    [row] = cells(find(form, "Ratings that are wrong today"))
    assert (row["Name"], row["Rating held"]) == (demo.get(Player, 3).name, "2222.0")
    click(form, "Rebuild the ratings")
    click(shown(qtbot, window, "All is well"), "Close")
    assert check(demo).ratings_agree


@pytest.mark.parametrize("part", ["sqlite_master", "tournament", "high_word"])
def test_a_damaged_file_gets_the_offer_of_its_backup(open_window, demo, qtbot, part):
    """The damage shows on connecting, on the first screen, or only to the backup."""
    demo.back_up("last week")
    before = facts(demo)
    demo.close()
    demo.path.write_bytes(b"?" * 5000) if part == "sqlite_master" else wreck_table(demo.path, part)
    window = open_window()
    with qtbot.captureExceptions() as raised:
        window.open_file(demo.path)
        click(shown(qtbot, window, "newest good backup"), "Use the backup")
    assert {kind for kind, *_ in raised} <= {Damaged}
    qtbot.waitUntil(lambda: window.workspace is not None and dialog(window) is None)
    assert facts(window.session.db) == before


def test_a_damaged_file_with_no_backup_is_left_alone(open_window, tmp_path, qtbot):
    (path := tmp_path / "stranger.tdapp").write_text("a letter")
    window = open_window()
    window.open_file(path)
    shown(qtbot, window, "no backup of it")
    assert path.read_text() == "a letter"


def test_a_failing_backup_is_told(open_window, demo, qtbot):
    (data_folder() / "backups").write_text("in the way")
    window = open_window()
    window.open_file(demo.path)
    assert "Save a copy" in words(shown(qtbot, window, "No backup could be made"))


def test_the_spare_copy_follows_the_work_and_has_the_last_change(open_window, demo, tmp_path, qtbot, monkeypatch):
    monkeypatch.setattr(safety, "QUIET_MS", 10)
    window, spare = open_window(demo), tmp_path / "Spare.tdapp"
    save_copy(qtbot, window, tmp_path, "Spare", follow=True)
    add_player(window.session.db, "Ana")
    qtbot.waitUntil(lambda: bool(behind_its_back(spare, "SELECT 1 FROM player WHERE name = 'Ana'")), timeout=30_000)
    add_player(window.session.db, "Ben")
    window.close_database()
    with open_database(spare) as copy:
        assert facts(copy) == facts(demo)
    window.open_file(demo.path)
    save_copy(qtbot, window, tmp_path, "Spare", follow=False)
    assert spare_of(demo) is None


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let an open file be removed")
def test_work_goes_on_in_a_copy_of_a_removed_file(window, demo, tmp_path, qtbot):
    before = facts(demo)
    demo.path.unlink()
    save_copy(qtbot, window, tmp_path, "Rescued")
    shown(qtbot, window, "now working in the copy")
    assert (window.session.db.name, facts(window.session.db)) == ("Rescued.tdapp", before)
    add_player(window.session.db, "Ana")


def test_a_power_cut_after_the_23rd_slip_of_round_9_loses_none(file_db, tmp_path, monkeypatch):
    desk = Desk(file_db, {f"Player {n}": 1800 - n for n in range(50)}, rounds=9)
    with file_db.change("eight rounds"):
        draw_round_robin(file_db, desk.grade)
        for game in file_db.select(Game, round=list(range(1, 9))):
            enter_slip(file_db, game.id, Slip(game.player, 400, game.opponent, 350))
    heard, told = PROCESSES.Pipe(duplex=False)
    director = PROCESSES.Process(target=mishaps.type_slips, args=(file_db.path, data_folder(), desk.id, 23, told))
    director.start()
    told.close()
    with heard:
        try:
            assert "wins by" in heard.recv()
        finally:
            director.kill()
            director.join()

    with open_database(file_db.path) as restarted:
        save_copy_to(restarted, stick := tmp_path / "stick.tdapp")
    monkeypatch.setenv("TDAPP_HOME", str(tmp_path / "another computer"))
    for path in (file_db.path, stick):
        with open_database(path) as db:
            typed = {game.table: game.score for game in db.select(Game, round=9, kind="played")}
            assert typed == {table: 400 + table for table in range(1, 24)}
            assert check(db).ratings_agree
