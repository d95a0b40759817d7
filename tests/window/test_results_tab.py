import pytest
from PySide6.QtWidgets import QFileDialog

from tdapp.actions.draws import draw_round_robin
from tdapp.actions.room import SHEETS, room_reports
from tdapp.actions.tournaments import change_tournament
from tdapp.gui.room.display import MOST_ROWS, slides_of
from tdapp.store.events import load_event, tournaments
from tests.driving import cells, choose, click, dialog, fill, pick, press, words
from tests.support import Desk


@pytest.fixture
def desk(file_db):
    desk = Desk(file_db, {"=1+1": 1500, "<b>Ben</b>": 1400, "Cal & Co": 1300, "Māia": 1200}, rounds=3)
    draw_round_robin(file_db, desk.grade)
    return desk


@pytest.fixture
def tab(desk, open_window, qtbot):
    window = open_window(desk.db)
    tab = window.workspace.section("Tournaments").show_tournament(desk.id).tabs.page("Results")
    qtbot.waitUntil(tab.pad.table.hasFocus)
    yield tab  # not returned, so that the window lives on


def scores(desk, n=0):
    return desk.event.games[n].score, desk.event.games[n].opponent_score


def test_a_slip_names_the_winner_before_it_is_saved(desk, tab):
    starter = desk.event.names[desk.event.games[1].player]
    assert "tables 1 and 2" in words(tab)
    press("2\n412\n375")
    assert f"{starter} wins by 37" in words(tab)
    assert scores(desk, 1) == (None, None)
    press("\n")
    assert scores(desk, 1) == (412, 375)
    assert "table 1." in words(tab)
    assert cells(tab.standings)[0]["Name"] == starter


def test_unlikely_scores_are_queried_and_impossible_ones_refused(desk, tab):
    press("1\n4120\n\n")
    assert "4120 cannot be a score" in words(tab)
    press("721\n")
    assert "721 is unusually high" in words(tab)
    press("\n-12\n")
    assert scores(desk) == (None, None)
    press("\n")
    assert scores(desk) == (721, -12)


def test_names_can_be_swapped_and_a_later_round_named(desk, tab):
    press("2.1\n/400\n300\n")
    assert scores(desk, 2) == (300, 400)
    press("9\n")
    assert "no table 9" in words(tab)


def test_a_result_is_never_overwritten_silently(desk, tab):
    press("1\n400\n300\n1\n")
    assert "already in" in words(tab)
    press("300\n400\n")
    assert ("Places:" in words(tab), scores(desk)) == (True, (400, 300))
    press("\n")
    assert scores(desk) == (300, 400)


def test_undo_and_redo_survive_a_restart(desk, tab, open_window):
    press("1\n400\n300\n")
    tab.window().close()
    window = open_window(desk.db)
    assert window.menus.undo.text() == "&Undo result, round 1, table 1"
    window.menus.undo.trigger()
    assert scores(desk) == (None, None)
    window.close()
    open_window(desk.db).menus.redo.trigger()
    assert scores(desk) == (400, 300)


def test_a_forfeit_and_clearing_it(desk, tab):
    press("1\n*")
    form = dialog(tab.window())
    form.fields["kind"].setCurrentIndex(1)
    click(form, "Save")
    assert desk.event.games[0][6:10] == ("bye", "forfeit", None, None)
    pick(tab, "More", "Clear the result")
    assert desk.event.games[0].kind is None


def test_the_spread_check_and_bonus_words(desk, tab):
    change_tournament(tab.session.db, desk.id, check_spread=True, count_bonus_words=True)
    press("1\n412\n389\n33\n2\n1\n")
    assert "differ by 23, but the slip says 33" in words(tab)
    press("23\n\n\n")
    game = desk.event.games[0]
    assert (game.score, game.bonus_words, game.opponent_bonus_words) == (412, 2, 1)


def test_the_screen_follows_a_second_program_and_agrees_with_the_file(desk, tab):
    press("1\n400\n")
    game = desk.event.games[0]
    desk.play(1, desk.event.names[game.player], 333, desk.event.names[game.opponent], 444)
    tab.session.look_for_changes()
    assert "just changed" in words(tab)
    press("2\n400\n300\n")
    assert tab.current.games == load_event(desk.db, desk.id).games


def test_correcting_a_finished_tournament_shows_the_ratings_first(desk, tab, qtbot):
    press("1\n400\n300\n2\n400\n300\n" * 3)
    window = tab.window()
    click(tab, "Go to Ratings")
    click(window, "Finish the tournament")
    tab.go_to("Results")
    choose(tab, "Round", "Round 1")
    press("1\n300\n400\n\n")
    qtbot.waitUntil(lambda: "Nothing has been changed yet" in words(dialog(window) or window))
    assert scores(desk) == (400, 300)
    click(dialog(window), "Apply")
    qtbot.waitUntil(lambda: scores(desk) == (300, 400))


def test_the_room_follows_each_result(desk, tab, qtbot, tmp_path, monkeypatch):
    window, page = tab.window(), tmp_path / "room" / "standings.html"
    tab.go_to("Room")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(page.parent))
    click(window, "Rewrite them after each result")
    click(window, "Write the pages")
    click(window, "Show the display")
    display = window.workspace.section("Tournaments").open.tabs.page("Room").keeper.display
    qtbot.waitUntil(lambda: len(display.slides) == 2 and page.exists())
    assert all(len(slide.rows) <= MOST_ROWS + 1 for slide in display.slides)

    window.activateWindow()
    tab.go_to("Results")
    qtbot.waitUntil(tab.pad.table.hasFocus)
    press("1\n517\n300\n")
    qtbot.waitUntil(lambda: "+217" in display.slides[1].rows[1])
    html = page.read_text(encoding="utf-8")
    assert ("+217" in html, "&lt;b&gt;Ben" in html, "<b>Ben" in html) == (True, True, False)
    qtbot.keyClick(display, " ")
    assert not display.timer.isActive()


def test_the_room_gets_the_latest_round_and_few_columns(demo):
    sheets = room_reports(demo, tournaments(demo)[0].id, SHEETS)
    assert all(len(slide.rows[0]) <= 5 for slide in slides_of(sheets.values()))
    assert [table.heading for table in sheets["latest-results"].tables] == [f"Grade {g}, round 4" for g in "ABC"]


def test_the_rooms_pages_leave_other_pages_alone(desk, tab, qtbot, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    tab.go_to("Room")
    fill(tab.window(), "Folder for the web pages", str(tmp_path))
    click(tab.window(), "Write the pages")
    qtbot.waitUntil(lambda: "already holds other web pages" in words(tab.window()))
    assert (tmp_path / "index.html").read_text() == "mine"
