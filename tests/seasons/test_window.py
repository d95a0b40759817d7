import datetime as dt

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tdapp.actions.meetings import start_meeting
from tdapp.actions.players import add_player
from tdapp.actions.seasons import start_season
from tdapp.domain.players import Player
from tdapp.domain.seasons import Season
from tdapp.domain.tournaments import Game
from tdapp.gui.tables import TableView
from tdapp.store.careers import ledger_lines
from tests.driving import cells, choose, click, dialog, fill, find, pick, press, words


def test_a_club_night_from_a_new_season_to_promotion(open_window, file_db, qtbot):
    for name, rating in [("Ana", 1800), ("Ben", 1700), ("Cal", 1600), ("Dee", 1200), ("Eru", 1100), ("Fay", None)]:
        add_player(file_db, name, "Rimu", rating)
    official, window = ledger_lines(file_db), open_window(file_db)
    seasons = window.workspace.section("Club seasons")
    click(seasons, "New season")
    form = dialog(window)
    find(form, "Games a night").setValue(1)
    click(form, "Keep club ratings")
    click(form, "Create")
    assert "Type a name for the club" in words(form)
    choose(form, "Club", "Rimu")
    click(form, "Create")
    members = find(seasons, "Members", TableView)
    assert [row["Grade"] for row in cells(members)] == list("AAABBB")
    members.selectRow(2)
    click(seasons, "Move down")
    assert [row["Grade"] for row in cells(members)] == list("AABBBB")

    click(seasons, "Start a meeting")
    form = dialog(window)
    ticks = find(form, "Who is here")
    for row in (0, 1, 3):
        ticks.setCurrentRow(row)
        QTest.keyClick(ticks, Qt.Key.Key_Space)
    fill(form, "Add a member", "Gwen")
    click(form, "Add")
    click(form, "Add as a new player")
    assert "4 players: 2 in A and 2 in B" in words(form)
    click(form, "Make the draw")

    tabs = window.workspace.section("Tournaments").open.tabs
    assert "Gwen" in str([cells(view) for view in tabs.page("Draw").findChildren(TableView)])
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    tabs.page("Results").setFocus()
    for game in file_db.select(Game):
        press(f"{game.table}\n400\n350\n")
    assert [game.score for game in file_db.select(Game)] == [400, 400]
    top, lower = ([file_db.get(Player, p).name for p in game.players] for game in file_db.select(Game))

    window.workspace.section("Club seasons")
    click(seasons, "Finish it")
    seasons.tabs.page("Standings")
    first = cells(find(seasons, "Grade B", TableView))[0]
    assert (first["Name"], first["Won"], first["Note"]) == (lower[0], "100.0%", "going up")
    pick(seasons, "This season", "Promote and demote")
    click(dialog(window), "End the stage")
    assert {row["Name"] for row in cells(find(seasons, "Grade A", TableView))} == {top[0], lower[0]}
    seasons.tabs.page("Season report")
    assert len([row["Club rating"] for row in cells(find(seasons, "Everyone's season", TableView))]) == 4
    assert seasons.report().title == "Season report"
    assert ledger_lines(file_db) == official

    pick(seasons, "This season", "Delete this season")
    assert "Start with New season" in words(seasons)


def test_someone_arrives_late(open_window, file_db):
    ids = [add_player(file_db, name, "Rimu").id for name in ("Ana", "Ben", "Cal", "Dee")]
    season = start_season(file_db, Season("Mondays", "Rimu", dt.date.today(), grades=1))
    start_meeting(file_db, season.id, dt.date.today(), ids[:3])
    window = open_window(file_db)
    click(window.workspace.section("Club seasons"), "Change who is here")
    click(dialog(window), "Tick everyone")
    choose(dialog(window), "From", "game 2")
    click(dialog(window), "Change the draw")
    assert [game.round for game in file_db.select(Game) if ids[3] in game.players] == [2, 3]
