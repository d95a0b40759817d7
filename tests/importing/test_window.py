"""Importing, pasting entries and sending files, through the real widgets."""

import datetime as dt

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from tdapp.actions.players import add_player
from tdapp.actions.tournaments import create_tournament
from tdapp.domain.tournaments import Tournament
from tdapp.gui.importing.dialog import import_files, paste_cells, paste_entries
from tdapp.gui.importing.sending import send_list, send_tournament
from tdapp.store.events import load_event
from tests.driving import cells, choose, click, dialog, fill, find, words
from tests.importing.looking import RESULTS, games, ids, ratings
from tests.support import DAY, Desk


@pytest.fixture
def window(file_db, open_window):
    return open_window(file_db)


@pytest.fixture
def settled(qtbot, window):
    """Wait for the preview to catch up, and give it."""

    def settled():
        qtbot.waitUntil(lambda: not getattr(dialog(window), "busy", True), timeout=30_000)
        return dialog(window)

    return settled


@pytest.fixture
def confirm(qtbot, window, settled):
    def confirm(name="Import"):
        click(settled(), name)
        qtbot.waitUntil(lambda: dialog(window) is None, timeout=30_000)

    return confirm


def test_columns_dates_damage_and_names_are_settled_in_turn(window, file_db, write, settled, confirm):
    add_player(file_db, "John Smith", "Kea Bay", 1500, as_at=dt.date(2026, 1, 1))
    path = write(
        "cup.csv", "Date,Round,Winner,Score,Hoa,Opponent score", "3/4/2026,1,Jon Smith,400,Ben,300",
        "3/4/2026,2,Ben,310,Jon Smith,410", "3/4/2026,3,Ben,4x0,Jon Smith,410",
    )  # fmt: skip
    import_files(window, window.session, [path])
    click(settled(), "Choose the columns")
    choose(dialog(window), "Hoa", "Opponent")
    click(dialog(window), "Use these")
    assert "3 April 2026 or 4 March 2026" in words(settled())
    click(settled(), "The day comes first")

    assert [row["Row"] for row in cells(find(settled(), "Damage"))] == ["3", "4"]
    assert not find(settled(), "Import").isEnabled()
    click(settled(), "Mend this row")
    fill(dialog(window), "Score", "510")
    click(dialog(window), "Use this")
    assert [row["Row"] for row in cells(find(settled(), "Damage"))] == ["4"]
    click(settled(), "Go on without mending")
    click(settled(), "This is John Smith (Kea Bay)")
    fill(settled(), "Tournament", "Autumn Cup")
    assert file_db.count(Tournament) == 0
    confirm()

    assert [t[1:3] for t in file_db.select(Tournament)] == [("Autumn Cup", dt.date(2026, 4, 3))]
    assert sorted(sides for _, _, *sides in games(file_db)) == [
        [("Ben", "played", 300), ("John Smith", "played", 400)],
        [("Ben", "played", 510), ("John Smith", "played", 410)],
    ]


def test_an_undated_list_feeds_the_tournament_under_way(window, file_db, confirm):
    tournament = create_tournament(file_db, "Open", DAY)
    QApplication.clipboard().setText("Name\tRating\nAna Reid\t1500\n")
    paste_cells(window, window.session)
    click(dialog(window), "Next")
    confirm()
    paste_entries(window, window.session, tournament.id)
    click(dialog(window), "Next")
    confirm("Enter them")
    assert [career.rating for career in load_event(file_db, tournament.id).before.values()] == [1500]


def test_replacing_needs_a_word_and_a_repeat_is_nothing_new(window, file_db, write, bring, settled, confirm):
    header = f"Date,Tournament,{RESULTS}"
    bring(file_db, first := write("a.csv", header, f"{DAY},Cup,1,Ana,400,Ben,300"))
    import_files(window, window.session, [first])
    assert "nothing new" in words(settled())
    click(settled(), "Cancel")
    import_files(window, window.session, [write("b.csv", header, f"{DAY},Cup,1,Ana,300,Ben,400")])
    assert not find(settled(), "Import").isEnabled()
    click(settled(), "Replace it")
    confirm()
    assert games(file_db) == {(1, None, ("Ana", "played", 300), ("Ben", "played", 400)): 1}


@pytest.mark.parametrize(("ana", "grades"), [("A", ["A", "A", "B", "B"]), ("B", [None] * 4)])
def test_pasted_entrants(window, file_db, settled, confirm, ana, grades):
    add_player(file_db, "Ana Reid", "", 1600, as_at=dt.date(2026, 1, 1))
    tournament = create_tournament(file_db, "Open", DAY)
    paste_entries(window, window.session, tournament.id)
    text = f"Reid, Ana, 1234, {ana}\nBen Shaw, Kea Bay, 1400, A\nCal Tait, 900, B\nDee Dunn, B"
    find(dialog(window), "Names").setPlainText(text)
    click(dialog(window), "Next")
    assert "another rating for Ana Reid" in words(settled())
    confirm("Enter them")
    event = load_event(file_db, tournament.id)
    assert ratings(file_db) == {"Ana Reid": 1600, "Ben Shaw": 1400, "Cal Tait": 900}
    assert [entry.grade and event.grade(entry.grade).name for entry in event.seeded] == grades
    assert event.players[ids(file_db)["Ben Shaw"]].club == "Kea Bay"


def test_sending_says_what_a_format_alters(window, file_db, qtbot, tmp_path, monkeypatch):
    desk = Desk(file_db, {"Māia Pōtae": 1500, "Ben": 1400})
    desk.play(1, "Māia Pōtae", 400, "Ben", 300)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), ""))
    send_list(window, window.session)
    click(dialog(window), "Save")
    qtbot.waitUntil(lambda: "Saved out.tdapp" in window.statusBar().currentMessage(), timeout=30_000)
    send_tournament(window, window.session, desk.id)
    choose(dialog(window), "Kind of file", "AuPair TOU (.tou)")
    click(dialog(window), "Save")
    qtbot.waitUntil(lambda: "Māia Pōtae as Maia Potae" in words(window), timeout=30_000)
    assert b"Maia Potae           2400  +2" in (tmp_path / "out.tou").read_bytes()
