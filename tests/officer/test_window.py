"""The officer's screens, through their real widgets."""

import pytest
from PySide6.QtWidgets import QApplication

from tdapp.actions import players
from tdapp.domain.players import Player
from tdapp.gui.officer import dialogs
from tdapp.gui.officer.audit import show_audit_trail
from tdapp.gui.officer.order import order_tournaments
from tdapp.gui.officer.previews import apply_correction
from tdapp.gui.officer.rules import edit_rules
from tdapp.gui.officer.what_if import what_if
from tdapp.gui.tables import TableView
from tests.driving import cells, choose, click, dialog, fill, find, pick, press, words
from tests.officer.histories import APRIL, MARCH, march_and_april, ratings, reversing, seven_games


@pytest.fixture(autouse=True)
def _never_long(monkeypatch):
    monkeypatch.setattr(dialogs, "BLINK", 60)


def shown(parent, name):
    return cells(find(parent, name, TableView))


def test_adding_a_club_and_players(open_window, file_db):
    window = open_window(file_db)
    window.workspace.section("Players")
    click(window, "Add club")
    fill(dialog(window), "Name", "Port <b>Alder & Co")
    click(dialog(window), "Add")
    click(window, "Add player")
    form = dialog(window)
    fill(form, "Name", "Māia Pōtae")
    choose(form, "Club", "Port <b>Alder & Co")
    fill(form, "Rating", "15200")
    click(form, "Add")
    assert "15200 cannot be a rating" in words(form)
    fill(form, "Rating", "1520")
    click(form, "Add")

    click(window, "Add player")
    fill(dialog(window), "Name", "Maia Potae")
    click(dialog(window), "Add")
    assert "already has Māia Pōtae of Port <b>Alder & Co" in words(dialog(window))
    click(dialog(window), "Add")
    assert [(row["Rating"], row["Status"]) for row in shown(window, "Players")] == [("1520", ""), ("", "new")]


def test_finding_a_player_by_keyboard_and_reading_their_page(open_window, file_db):
    march_and_april(file_db)
    window = open_window(file_db)
    section = window.workspace.section("Players")
    section.setFocus()
    press("ana\n")
    assert "rated 1541" in words(window)
    for n, size in enumerate([3, None, 14, 14, 0, 0]):
        section.open.tabs.setCurrentIndex(n)
        QApplication.processEvents()
        assert [len(table.rows) for table in window.workspace.report().tables] == [size] * (size is not None)
    section.open.tabs.setCurrentIndex(0)
    find(window, "Ledger", TableView).selectRow(2)
    click(window, "Explain this change")
    assert "no working to show" in words(window)
    find(window, "Ledger", TableView).selectRow(1)
    click(window, "Explain this change")
    assert "1534" in words(dialog(window))


def test_renaming_removing_adjusting_and_deleting(open_window, file_db):
    ana = seven_games(file_db, "March", MARCH, "Ana", 5).ids["Ana"]
    idle = players.add_player(file_db, "Idle").id
    window = open_window(file_db)
    window.session.player_wanted.emit(ana)
    pick(window, "Player", "Change name or club")
    fill(dialog(window), "Name", "Ana Tan")
    click(dialog(window), "Save")
    pick(window, "Player", "Remove from the lists")
    click(dialog(window), "Remove")
    assert "Ana Tan has been removed" in words(window)
    click(window, "Put back on the lists")
    assert file_db.get(Player, ana).removed_from is None
    pick(window, "Player", "Adjust the rating")
    fill(dialog(window), "New rating", "1600")
    find(dialog(window), "At the end of").set_value(APRIL)
    click(dialog(window), "Preview")
    click(dialog(window), "Apply")
    assert shown(window, "Ledger")[0]["Change"] == "+66"
    pick(window, "Player", "Delete this player")
    assert "has games" in words(window)
    window.session.player_wanted.emit(idle)
    pick(window, "Player", "Delete this player")
    assert len(shown(window, "Players")) == 8


def test_merging_a_likely_duplicate_and_separating_it(open_window, file_db, qtbot):
    john = seven_games(file_db, "March", MARCH, "John Smith", 5).ids["John Smith"]
    jon = players.add_player(file_db, "Jon Smith").id
    seven_games(file_db, "Spring", APRIL, "Jon Smith", 4, {"Jon Smith": jon})
    window = open_window(file_db)
    section = window.workspace.section("Players")
    section.tabs.setCurrentIndex(2)
    qtbot.waitUntil(lambda: bool(shown(window, "Likely duplicates")))
    find(window, "Likely duplicates").selectRow(
        [row["Name"] for row in shown(window, "Likely duplicates")].index("John Smith")
    )
    click(window, "Merge")
    click(dialog(window), "Merge")
    click(dialog(window), "Apply")
    assert ratings(file_db, john) == [1500, 1534, 1541]

    section.show_player(john).tabs.setCurrentIndex(5)
    find(window, "Other names", TableView).selectRow(1)
    click(window, "Separate the record")
    click(dialog(window), "Apply")
    assert ratings(file_db, john) == [1500, 1534]

    section.show_player(jon)
    pick(window, "Player", "Merge with another record")
    find(dialog(window), "Other record").set_value(john)
    click(dialog(window), "Next")
    click(dialog(window), "Merge")
    click(dialog(window), "Apply")
    assert section.open.id == john


def test_a_clubs_page(open_window, demo):
    window, club = open_window(demo), players.clubs(demo)[0]
    section = window.workspace.section("Players")
    section.tabs.setCurrentIndex(1)
    find(window, "Clubs", TableView).opened.emit(0)
    assert len(shown(window, "Members")) == demo.count(Player, club=club)
    pick(window, "Club", "Rename")
    fill(dialog(window), "Name", "Renamed")
    click(dialog(window), "Save")
    section.open.tabs.setCurrentIndex(1)
    QApplication.processEvents()
    assert {row["Club"] for row in cells(section.open.tabs.currentWidget().view.tables[0])} == {"Renamed"}


@pytest.mark.parametrize("blink", [60, -1], ids=["quick", "off the main thread"])
def test_a_correction_is_previewed_then_applied_with_its_reason(open_window, file_db, qtbot, monkeypatch, blink):
    monkeypatch.setattr(dialogs, "BLINK", blink)
    march, _ = march_and_april(file_db)
    window, ana, done = open_window(file_db), march.ids["Ana"], []

    def preview():
        apply_correction(window, window.session, "Correct", reversing(march.game(5, "Ana").id), lambda: done.append(1))
        qtbot.waitUntil(lambda: isinstance(dialog(window), dialogs.Sheet))
        return dialog(window)

    click(preview(), "Cancel")
    assert (ratings(file_db, ana), done) == ([1500, 1534, 1541], [])
    sheet = preview()
    assert shown(sheet, "Latest ratings")[1] == {
        "Name": "Ana",
        "Before": "1541",
        "After": "1521",
        "Change": "-20",
        "Note": "",
    }
    fill(sheet, "Reason", "Slip reversed")
    click(sheet, "Apply")
    qtbot.waitUntil(lambda: done == [1])
    assert ratings(file_db, ana) == [1500, 1511, 1521]

    show_audit_trail(window, window.session)
    trail = dialog(window)
    assert shown(trail, "Changes")[0]["Reason"] == "Slip reversed"
    assert shown(trail, "Old and new values")[0]["New"] == "Ana 350, March E 400"
    click(trail, "Undo this change")
    qtbot.waitUntil(lambda: isinstance(dialog(trail), dialogs.Sheet))
    click(dialog(trail), "Apply")
    qtbot.waitUntil(lambda: "Undone: correction" in words(trail))
    assert ratings(file_db, ana) == [1500, 1534, 1541]


def test_rating_two_tournaments_as_one(open_window, file_db):
    ana = march_and_april(file_db)[0].ids["Ana"]
    window = open_window(file_db)
    order_tournaments(window, window.session)
    order = dialog(window)
    click(order, "Move up")
    assert "change its date" in words(order)
    order.table.selectAll()
    click(order, "Rate as one")
    click(dialog(order), "Apply")
    assert [row["Rated as one with"] for row in cells(order.table)] == ["April", "March"]
    assert ratings(file_db, ana) == [1500, 1545]


def test_copying_rules_trying_them_and_scheduling_them(open_window, file_db, qtbot):
    ana = march_and_april(file_db)[0].ids["Ana"]
    window = open_window(file_db)
    what_if(window, window.session)
    trial = dialog(window)
    choose(trial, "Rules", "nz-2022")
    click(trial, "Other numbers")
    form = dialog(trial)
    fill(form, "K multiplier", "0")
    click(form, "Save")
    assert "must be a number from 0.01" in words(form)
    fill(form, "K multiplier", "30")
    click(form, "Save")
    qtbot.waitUntil(lambda: trial.view.report is not None)
    assert (cells(trial.view.tables[0])[0]["What if"], ratings(file_db, ana)[-1]) == ("1573", 1541)
    click(trial, "Close")

    edit_rules(window, window.session)
    editor = dialog(window)
    click(editor, "Change")
    choose(dialog(editor), "Rules", "nz-2022 copy")
    click(dialog(editor), "Save")
    click(dialog(editor), "Apply")
    assert ratings(file_db, ana) == [1500, 1568, 1573]
    editor.tabs.setCurrentIndex(1)
    click(editor, "Add a suspension")
    click(dialog(editor), "Save")
    assert [row["Weeks"] for row in shown(editor, "Suspended weeks")] == ["1"]
