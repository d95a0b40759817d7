"""The Analysis section, through its real widgets."""

import pytest

from tdapp.actions.models import saved_model
from tdapp.actions.results import enter_slip
from tdapp.analysis.elo import Elo
from tdapp.domain.players import Player
from tdapp.domain.slips import Slip
from tdapp.domain.tournaments import Game
from tdapp.gui.workspace import Workspace
from tests.driving import cells, choose, click, dialog, fill, find, pick_player, words


@pytest.fixture
def open_tab(open_window):
    return lambda db, title: open_window(db).findChild(Workspace).section("Analysis").tabs.page(title)


@pytest.fixture
def finished(qtbot):
    def wait(tab):
        qtbot.waitUntil(lambda: not tab.jobs.running, timeout=60_000)
        return tab.report()

    return wait


def test_a_models_list_stands_beside_the_official_one_and_follows_its_settings(demo, open_tab, finished):
    tab = open_tab(demo, "Ratings")
    choose(tab, "Model", "Elo")
    assert finished(tab).title == "Elo ratings" and "top 10 by official rating" in words(tab)
    click(tab, "Settings")
    fill(dialog(tab), "Starting rating", "-4")
    click(dialog(tab), "Save")
    assert "must be from 0 to 3000" in words(dialog(tab))
    fill(dialog(tab), "Starting rating", "100")
    click(dialog(tab), "Save")
    finished(tab)
    first = cells(tab.view.tables[0])[0]
    assert int(first["Rating"]) < 600 < int(first["Official rating"])


def test_the_live_table_moves_with_a_result_at_once(demo, open_tab, finished):
    tab, game = open_tab(demo, "Live table"), demo.select(Game, kind=None)[0]
    before = finished(tab)
    enter_slip(tab.session.db, game.id, Slip(game.player, 500, game.opponent, 300))
    assert not tab.jobs.running and tab.report() != before


def test_head_to_head_and_history(demo, open_tab, finished):
    one, other = (demo.get(Player, player).name for player in demo.select(Game, kind="played")[0].players)
    tab = open_tab(demo, "Head to head")
    pick_player(tab, "Player", one)
    pick_player(tab, "Opponent", other)
    assert len(finished(tab).tables[0].rows) == 3 and f"{one} has won" in words(tab)
    tab = open_tab(demo, "History")
    pick_player(tab, "Player", one)
    [line] = finished(tab).sections[0].series
    assert line.low[0] < line.y[0] < line.high[0]


def test_ranks_have_intervals(demo, open_tab, finished):
    tab = open_tab(demo, "Ranks")
    click(tab, "Work out the ranks")
    assert all(best <= rank <= worst for rank, _, _, best, worst, *_ in finished(tab).tables[0].rows)


def test_a_tuned_back_test_can_be_cancelled_or_kept(demo, open_tab, finished):
    tab = open_tab(demo, "Back-test")
    find(tab, "Tune on earlier games").click()
    click(tab, "Run the back-test")
    tab.jobs.cancel()
    assert tab.report() is None
    click(tab, "Run the back-test")
    assert "predicted best" in finished(tab).tables[0].lead and saved_model(demo, "elo") == Elo()
    click(tab, "Keep the tuned settings")
    assert saved_model(demo, "elo") != Elo()


@pytest.mark.parametrize(
    ("title", "message"), [("Ratings", "no played games"), ("Live table", "Nobody has played"), ("Health", "no played")]
)
def test_an_empty_database_is_explained(file_db, open_tab, finished, title, message):
    tab = open_tab(file_db, title)
    assert finished(tab) is None and message in words(tab)
