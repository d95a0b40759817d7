"""The Odds tab and the Forecasts section, in the real window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tdapp.actions.draws import draw_round_robin
from tdapp.gui.forecasts.odds import OddsTab
from tdapp.gui.pages import Tabs
from tdapp.gui.workspace import Workspace
from tdapp.store.plans import load_plan
from tests.driving import cells, choose, click, fill, find, press, words
from tests.support import Desk

SIX = {"Ana <b>": 1800, "Ben": 1700, "Cal": 1600, "Dee": 1500, "Eru": 1400, "Fay": 1300}


@pytest.fixture
def desk(file_db):
    return Desk(file_db, SIX, rounds=5)


@pytest.fixture
def settled(qtbot):
    def wait(tab):
        qtbot.waitUntil(lambda: not tab.forecast.jobs.running, timeout=60_000)
        return tab.report()

    return wait


def forecasts(window, title):
    return window.findChild(Workspace).section("Forecasts").tabs.page(title)


def test_odds_follow_the_results_in_the_background_and_rest_while_hidden(open_window, desk, settled):
    draw_round_robin(desk.db, desk.grade)
    window = open_window(desk.db)
    desk.db = window.session.db
    window.session.tournament_wanted.emit(desk.id)
    tabs = find(window, "Tournament", Tabs)
    tab: OddsTab = tabs.page("Odds")

    def first(name):
        settled(tab)
        return next(float(row["1st"][:-1]) for row in cells(tab.forecast.view.tables[0]) if row["Name"] == name)

    def win(round):
        desk.play(round, "Fay", 500, desk.event.names[desk.game(round, "Fay").other(desk.ids["Fay"])], 300)

    before = first("Fay")
    win(1)
    assert tab.forecast.jobs.running
    tabs.page("Standings")
    win(2)
    assert not tab.forecast.jobs.running
    tabs.page("Odds")
    assert first("Fay") > 3 * before


def test_a_bracket_for_a_tournament_with_its_own_draw(open_window, desk, settled):
    tab = forecasts(open_window(desk.db), "Knock-out")
    choose(tab, "Entrants", "Test Open, Mar 2026")
    assert settled(tab).sections[0].nodes[0].text == "Ana <b>\n(bye)"
    fill(tab, "Draw", "1 2 3 4 5 0 6 0")
    press("\n")
    assert settled(tab).sections[0].nodes[0].text.endswith("Ben")
    fill(tab, "Best of", "2")
    press("\n")
    assert settled(tab) is None
    assert "The best of 2 can end level" in words(tab)


def test_a_bracket_from_a_file(open_window, desk, settled, tmp_path):
    (path := tmp_path / "draw.csv").write_text("Name,Rating\nGus,1500\nHal,1600\n")
    tab = forecasts(open_window(desk.db), "Knock-out")
    tab.use_file(path)
    assert "Hal is the favourite" in settled(tab).sections[0].lead


def test_the_tree_follows_the_slider_and_the_win_rate(open_window, desk, settled):
    tab = forecasts(open_window(desk.db), "Swiss field")
    assert settled(tab).sections[0].nodes[0].text == "0–0\n50.0%"
    QTest.keyClick(tab.slider, Qt.Key.Key_PageUp)
    assert not tab.forecast.jobs.running
    assert tab.report().sections[0].heading.endswith("1600")
    assert find(tab, "Win rate").value() == 57
    find(tab, "Win rate").setValue(70)
    assert tab.report().sections[0].nodes[0].text == "0–0\n70.0%"
    choose(tab, "Entrants", "Test Open, Mar 2026")
    assert "events of 6 players" in settled(tab).notes[0]


def test_formats_start_from_the_tournaments_own_games(open_window, desk, settled):
    tab = forecasts(open_window(desk.db), "Choose a format")
    choose(tab, "Entrants", "Test Open, Mar 2026")
    assert settled(tab).subtitle.endswith("6 players, 5 games")
    assert "Round robin (5 rounds)" in [row["Plan"] for row in cells(tab.forecast.view.tables[0])]
    tab.forecast.view.tables[0].select_keys([2])
    wanted = cells(tab.forecast.view.tables[0])[2]["Plan"]
    click(tab, "Use the selected plan")
    assert load_plan(desk.db, desk.grade).describe() == wanted


@pytest.mark.parametrize("title", ["Knock-out", "Choose a format"])
def test_an_empty_database_gets_a_message(open_window, file_db, settled, title):
    tab = forecasts(open_window(file_db), title)
    assert settled(tab) is None
    assert "Nobody has a current rating yet" in words(tab)
