import pytest

from tdapp.actions.draws import draw_round_robin
from tdapp.actions.grades import NeedsRegrading, cut_grades, move_to_grade
from tdapp.actions.players import add_player
from tdapp.errors import Refusal
from tdapp.pairing.grading import grade_name, splits
from tdapp.rating.events import rate_event
from tdapp.rating.rule_sets import rulebook_named
from tdapp.store.database import Database
from tests.support import DAY, Desk

FIELD = {"Dee": 1300, "Ana": 1900, "New": None, "Cal": 1500, "Ben": 1700, "Eru": 1100}


@pytest.mark.parametrize(
    ("players", "games", "sizes"),
    [(24, 7, (8, 8, 8)), (23, 14, (8, 8, 7)), (24, 15, (6, 6, 6, 6)), (24, 23, (24,)), (2, 5, (2,)), (10, 15, (6, 4))],
)
def test_the_planner_finds_the_usual_shapes(players, games, sizes):
    assert splits(players, games)[0].sizes == sizes


def test_the_planner_has_the_fewest_byes_of_any_whole_round_robins():
    for games in range(3, 25):
        whole = [n for n in range(3, games + 2) if games % (n if n % 2 else n - 1) == 0]
        fewest = {0: 0}
        for players in range(3, 90):
            if ways := [fewest[players - n] + games * (n % 2) for n in whole if players - n in fewest]:
                fewest[players] = min(ways)
            offered = splits(players, games)
            assert all(sum(split.sizes) == players for split in offered)
            if players in fewest:
                assert (offered[0].part_cycles, offered[0].byes) == (0, fewest[players]), (players, games)


def test_grade_names_go_on_past_z():
    assert [grade_name(n) for n in (0, 25, 26, 27)] == ["A", "Z", "AA", "AB"]


def names_in(desk, grade):
    return [desk.event.names[entry.player] for entry in desk.event.field(desk.grades[grade])]


def test_grades_go_in_rating_order_and_newcomers_anywhere(db):
    desk = Desk(db, FIELD, [3, 3])
    assert (names_in(desk, 0), names_in(desk, 1)) == (["Ana", "Ben", "Cal"], ["Dee", "Eru", "New"])
    move_to_grade(db, desk.entry("New").id, desk.grades[0])
    move_to_grade(db, desk.entry("Cal").id, desk.grades[1])
    with pytest.raises(Refusal, match=r"Eru \(1100\) cannot play above Cal \(1500\)"):
        move_to_grade(db, desk.entry("Eru").id, desk.grades[0], regrade=True)
    with pytest.raises(Refusal, match=r"Ana \(1900\) cannot play below Ben \(1700\)"):
        move_to_grade(db, desk.entry("Ana").id, desk.grades[1])
    assert names_in(desk, 0) == ["Ana", "Ben", "New"]


@pytest.mark.parametrize("settings", [{"rated": False}, {"fixed_grades": False}])
def test_other_events_are_graded_freely(db, settings):
    desk = Desk(db, FIELD, [3, 3], **settings)
    move_to_grade(db, desk.entry("Eru").id, desk.grades[0])
    assert "Eru" in names_in(desk, 0)


@pytest.mark.parametrize("rules", ["nz-2022", "nz-1999"])
def test_only_2022_lets_a_provisional_player_be_regraded(rules):
    with Database.in_memory(rulebook_named(rules)) as db:
        eru = add_player(db, "Eru", "", 1100, 12, 6, DAY.replace(month=1)).id
        desk = Desk(db, FIELD, [3, 3], known={"Eru": eru})
        with pytest.raises(Refusal) as refusal:
            move_to_grade(db, desk.entry("Eru").id, desk.grades[0], regrade=rules == "nz-1999")
        assert isinstance(refusal.value, NeedsRegrading) is (rules == "nz-2022")
        if rules == "nz-2022":
            move_to_grade(db, desk.entry("Eru").id, desk.grades[0], regrade=True)
            desk.play(1, "Eru", 400, "Ben", 300)
            assert rate_event(desk.event)[eru].new == 1700
            db.undo(), db.undo()
            move_to_grade(db, desk.entry("Eru").id, desk.grades[1])
            assert not desk.entry("Eru").regraded


def test_grades_can_be_cut_again_until_play_begins(db):
    desk = Desk(db, FIELD, [3, 3])
    draw_round_robin(db, desk.grade)
    with pytest.raises(Refusal, match="hold 5 players, but 6"):
        cut_grades(db, desk.id, [3, 2])
    cut_grades(db, desk.id, [6])
    assert (len(desk.event.grades), len(desk.event.field(desk.grade)), desk.event.games) == (1, 6, ())
    desk.play(1, "Ana", 400, "Ben", 300)
    with pytest.raises(Refusal, match="have been played"):
        cut_grades(db, desk.id, [3, 3])


def test_where_no_cut_is_whole_the_fewest_byes_come_first():
    assert splits(26, 11)[0].byes == 0
