import datetime as dt

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from tdapp.actions.lists import list_rows
from tdapp.domain.players import Award, Player
from tdapp.domain.tournaments import Tournament
from tdapp.gui.tables import TableView
from tests.driving import cells, choose, click, dialog, find, words


@pytest.fixture
def lists(open_window, demo):
    return open_window(demo).workspace.section("Lists")


def test_choosing_a_list_publishing_it_and_printing_it_again(lists, demo):
    choose(lists, "List", "Rankings")
    choose(lists, "Club", "Rimu Valley")
    ranked = [row for row in list_rows(demo) if row.rank and row.club == "Rimu Valley"]
    went_out = cells(find(lists, "Rankings", TableView))
    assert [row["Rank"] for row in went_out] == [str(row.rank) for row in ranked] != []
    assert len(lists.report().tables[0].rows) == len(ranked)
    click(lists, "Publish this list")
    assert "are published" in words(lists)
    with demo.change("rename"):
        demo.update(demo.get(Player, ranked[0].player)._replace(name="Someone Else"))
        demo.update(demo.get(Player, ranked[1].player)._replace(removed_from=dt.date.today()))
    lists.session.look_for_changes()
    assert cells(find(lists, "Rankings", TableView))[0]["Name"].startswith("Someone Else")
    assert len(cells(find(lists, "Rankings", TableView))) == len(ranked) - 1
    lists.tabs.page("Published")
    choose(lists, "List", "Rankings")
    choose(lists, "Club", "Rimu Valley")
    assert cells(find(lists, "Rankings", TableView)) == went_out


def test_other_dates(lists):
    choose(lists, "When", f"End of {(year := dt.date.today().year - 2)}")
    assert lists.report().title == f"Ratings at the end of {year}"
    choose(lists, "When", "As at")
    find(lists, "As at").set_value(dt.date(1800, 1, 1))
    assert "Check the year" in words(lists)
    assert lists.report() is None


def test_gains_and_qualification(lists, demo):
    lists.tabs.page("Gains and games")
    assert cells(find(lists, "Biggest gains", TableView))[0]["Gain"].startswith("+")
    lists.tabs.page("Qualification")
    find(lists, "Places").setValue(1)
    table = find(lists, "Qualification", TableView)
    table.selectRow(0)
    click(lists, "Change availability")
    assert [row["Outcome"] for row in cells(table)[:3]] == ["Not available", "Qualifies", "Reserve"]
    majors = demo.count(Tournament, major=True)
    click(lists, "Choose the majors")
    ticks = find(dialog(lists), "Tournaments")
    item = next(ticks.item(n) for n in range(ticks.count()) if ticks.item(n).checkState() != Qt.CheckState.Checked)
    QTest.mouseClick(ticks.viewport(), Qt.MouseButton.LeftButton, pos=ticks.visualItemRect(item).center())
    click(dialog(lists), "Save")
    assert demo.count(Tournament, major=True) == majors + 1


def test_awards_are_confirmed_given_and_removed(lists, demo, qtbot):
    with demo.change("start afresh"):
        demo.delete(*demo.select(Award))
    lists.session.look_for_changes()
    table = lists.tabs.page("Awards").table
    qtbot.waitUntil(lambda: bool(cells(table)))
    table.selectRow(0)
    name = cells(table)[0]["Name"]
    click(lists, "Confirm")
    choose(lists, "Show", "Awards held")
    assert [row["Name"] for row in cells(table)] == [name]
    table.selectRow(0)
    click(lists, "Remove")
    assert cells(table) == []
    click(lists, "Give an award")
    find(dialog(lists), "Player").set_value(1)
    choose(dialog(lists), "Award", "Expert")
    click(dialog(lists), "Give")
    assert [award[:2] for award in demo.select(Award)] == [(1, "E")]


def test_the_web_site_goes_in_a_folder_of_its_own(open_window, file_db, tmp_path, monkeypatch, qtbot):
    lists = open_window(file_db).workspace.section("Lists")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    click(lists, "Write the web site")
    qtbot.waitUntil(lambda: "Wrote" in words(lists))
    assert (tmp_path / "ratings-site" / "index.html").exists()


def test_the_suspended_weeks_can_be_reached(lists):
    click(lists, "Suspended weeks")
    assert cells(find(dialog(lists.window()), "Suspended weeks", TableView)) == []
