import pytest
from PySide6.QtWidgets import QPlainTextEdit

from tdapp.domain.plans import Phase
from tdapp.gui.pages import Tabs
from tdapp.store.plans import load_plan
from tests.draws.helpers import desk_with, draft_pairs, games_of, pairs, play_out, play_rounds
from tests.driving import cells, choose, click, dialog, fill, find, pick, words


@pytest.fixture
def show(open_window):
    """The Draw tab for a desk, which from then on works through the window's own connection."""

    def show(desk):
        window = open_window(desk.db)
        desk.db = window.session.db
        window.session.tournament_wanted.emit(desk.id)
        return find(window, "Tournament", Tabs).page("Draw")

    return show


def test_one_button_draws_every_grade(file_db, show):
    tab = show(desk := desk_with(file_db, 11, sizes=[6, 5], rounds=7))
    assert "2 of them will have one bye more" in words(tab)
    click(tab, "Make the draw")
    assert [desk.event.rounds_drawn(grade) for grade in desk.grades] == [7, 7]
    assert [len(cells(view)) for view in tab.view.tables] == [6, 5]
    choose(tab, "Show", "Expected wins")
    assert sum(float(row["Expected wins"]) for row in cells(tab.view.tables[0])) == pytest.approx(21, abs=0.05)
    assert tab.report().title == "Expected wins"
    choose(tab, "Show", "By name")
    assert [row["Name"] for row in cells(tab.view.tables[1])] == ["Gus", "Hine", "Ivy", "Joe", "Kiri"]
    desk.db.undo()
    assert not desk.event.games


def test_a_plan_is_cut_to_each_grade_and_can_be_changed(file_db, show):
    tab = show(desk := desk_with(file_db, 10, sizes=[6, 4]))
    click(tab, "Plan")
    choose(dialog(tab), "Ready-made plan", "Double round robin, then king of the hill")
    fill(dialog(tab), "Gibson threshold", "600 400")
    click(dialog(tab), "Save")
    assert "cannot be smaller" in words(dialog(tab))
    fill(dialog(tab), "Gibson threshold", "600")
    click(dialog(tab), "Save")
    assert [load_plan(desk.db, grade).rounds for grade in desk.grades] == [11, 7]
    choose(tab, "Grade", "Grade B")
    click(tab, "Plan")
    form = dialog(tab)
    find(form, "Phases").selectRow(1)
    click(form, "Add a phase")
    choose(dialog(form), "Method", "Knock-out finals")
    click(dialog(form), "Use this phase")
    click(form, "Save")
    assert [load_plan(desk.db, grade).finalists for grade in desk.grades] == [0, 2]


def test_draft_change_and_publish(file_db, show):
    tab = show(desk := desk_with(file_db, 6, Phase(method="koth")))
    pick(tab, "Change", "Keep people apart")
    rules = dialog(tab)
    click(rules, "Add a rule")
    choose(dialog(rules), "And", "Ben")
    click(dialog(rules), "Add")
    assert cells(find(rules, "Rules")) == [{"Who": "Ana and Ben", "Kept apart": "If possible", "Up to": "The end"}]
    click(rules, "Close")
    click(tab, "Pair round 1")
    assert draft_pairs(desk) == games_of("Ana-Cal Ben-Dee Eru-Fay")
    assert "(draft)" in words(tab)
    pick(tab, "Change", "Fix a game")
    choose(dialog(tab), "Opponent", "Fay")
    click(dialog(tab), "Fix")
    pick(tab, "Change", "Swap two players")
    choose(dialog(tab), "Player", "Cal")
    choose(dialog(tab), "Swaps with", "Eru")
    click(dialog(tab), "Swap")
    assert not desk.event.games
    click(tab, "Publish round 1")
    assert pairs(desk, 1) == games_of("Ana-Fay Ben-Eru Cal-Dee")
    pick(tab, "Change", "Take back a published round")
    click(dialog(tab), "Take back")
    assert (desk.event.games, draft_pairs(desk)) == ((), games_of("Ana-Fay Ben-Eru Cal-Dee"))


def test_typing_a_draw(file_db, show):
    tab = show(desk := desk_with(file_db, 4, rounds=2))
    pick(tab, "Change", "Type the draw by hand")
    find(dialog(tab), "Draw", QPlainTextEdit).setPlainText("1-2 3-5")
    click(dialog(tab), "Make a draft")
    assert "no player 5" in words(dialog(tab))
    find(dialog(tab), "Draw", QPlainTextEdit).setPlainText("1-2 3-4\n4-1 2-3")
    click(dialog(tab), "Make a draft")
    click(tab, "Publish rounds 1 to 2")
    assert pairs(desk, 2) == games_of("Ana-Dee Ben-Cal")


@pytest.mark.parametrize("way_out", ["Allow 2 meetings this round", "Allow those games"])
def test_ways_out_are_offered(file_db, show, way_out):
    desk = desk_with(file_db, 4, Phase(method="swiss", meetings=1))
    play_rounds(desk, 2)
    tab = show(desk)
    click(tab, "Pair round 3")
    click(tab, "Publish round 3")
    click(tab, "Pair round 4")
    assert "round 3 has no result from table 1" in words(tab)
    click(tab, "Lagged draw, on round 2")
    assert "smallest way out" in words(tab)
    click(tab, way_out)
    play_out(desk)
    click(tab, "Publish round 4")
    assert len(pairs(desk, 4)) == 2


def test_a_correction_offers_a_new_draw(file_db, show):
    desk = desk_with(file_db, 4, Phase(method="swiss"))
    play_rounds(desk, 1)
    tab = show(desk)
    click(tab, "Pair round 2")
    click(tab, "Publish round 2")
    desk.play(1, "Ana", 300, "Cal", 400, correct=True)
    assert "A result has changed since round 2 was published" in words(tab)
    click(tab, "Pair it again")
    assert pairs(desk, 2) == games_of("Ben-Cal Ana-Dee")


def test_a_simulated_round_is_paired_off_the_main_thread(file_db, show, qtbot):
    tab = show(desk_with(file_db, 6, Phase(method="prize-aware"), rounds=2))
    click(tab, "Pair round 1")
    qtbot.waitUntil(lambda: "This is a draft of round 1" in words(tab), timeout=20_000)
