"""Draws as a director makes them."""

from collections import Counter

import pytest

from tdapp.actions.catalogue import Request, build_report
from tdapp.actions.drafts import discard_draft, fix_games, move_game, swap_players, type_draw
from tdapp.actions.draws import (
    draft_draw,
    draw_round_robin,
    drawing,
    keep_draw,
    make_draws,
    publish_draw,
    redraw,
    rounds_planned,
    stale_round,
    take_back,
)
from tdapp.actions.entries import change_entry, enter_new_player
from tdapp.actions.field import join_late, withdraw
from tdapp.actions.grades import cut_grades
from tdapp.actions.plans import keep_apart, set_plan
from tdapp.domain.plans import DrawSettings, Phase, Separation
from tdapp.domain.tournaments import Entry, Game
from tdapp.errors import Refusal
from tdapp.pairing.field import NoDraw
from tdapp.pairing.situation import ResultsOut
from tdapp.reports.plain import as_text
from tests.draws.helpers import NAMES, desk_with, draft_pairs, games_of, meetings, order, pairs, play_out, play_rounds

SWISS, KOTH = Phase(method="swiss"), Phase(method="koth", rounds=1)
NO_GIBSON = DrawSettings(swings=())


def sheet(desk, kind="draw", **request):
    return as_text(build_report(desk.db, kind, Request(desk.id, **request)))


def refused(db, message, action, *arguments, kind=Refusal):
    """It is refused in these words, and nothing changes."""
    revision = db.revision
    with pytest.raises(kind, match=message) as refusal:
        action(db, *arguments)
    assert db.revision == revision
    return refusal.value


def test_everyone_has_one_bye_and_then_the_lowest_has_a_second(db):
    desk = desk_with(db, 5, SWISS, settings=NO_GIBSON, rounds=6)
    play_rounds(desk, 5)
    assert sorted(game.player for game in db.select(Game, kind="bye")) == sorted(desk.ids.values())
    lowest = order(desk)[-1]
    make_draws(db, desk.grades)
    assert frozenset([lowest]) in pairs(desk, 6)


@pytest.mark.parametrize(("size", "rounds", "counts"), [(8, 14, {7}), (6, 15, {7, 8})])
def test_starts_are_shared(db, size, rounds, counts):
    desk = desk_with(db, size, rounds=rounds)
    draw_round_robin(db, desk.grade)
    games = desk.event.games
    assert set(Counter(game.starter for game in games).values()) == counts
    assert len({(game.starter, game.other(game.starter)) for game in games}) == size * (size - 1)


def test_a_household_is_apart_until_the_final_round(db):
    desk = desk_with(db, 12, SWISS, KOTH, settings=NO_GIBSON, rounds=4)
    couple = {desk.ids["Ana"], desk.ids["Gus"]}  # seeds 1 and 7 would meet in round 1
    keep_apart(db, Separation(desk.id, "pair", True, 3, *couple))
    play_rounds(desk, 3, lambda game: 200 if game.player in couple else -200 if game.opponent in couple else 5)
    assert not meetings(desk.event.games)[frozenset(couple)]
    assert set(order(desk)[:2]) == {"Ana", "Gus"}
    make_draws(db, desk.grades)
    assert frozenset(["Ana", "Gus"]) in pairs(desk, 4)


def test_households_are_kept_apart_unasked_but_a_blank_club_is_no_club(db):
    desk = desk_with(db, 4, SWISS, rounds=3)
    keep_apart(db, Separation(desk.id, "club", never=True))
    for name in ("Ana", "Cal"):
        change_entry(db, desk.entry(name).id, household="Rewi")
    draft_draw(db, desk.grade)
    assert frozenset(["Ana", "Cal"]) not in draft_pairs(desk)


def test_fixed_tables_change_no_opponent_and_say_who_moves(db):
    desk = desk_with(db, 8, SWISS)
    draft_draw(db, desk.grade)
    free = draft_pairs(desk)
    for name, table in [("Dee", 1), ("Hine", 4), ("Ana", 3)]:
        change_entry(db, desk.entry(name).id, fixed_table=table)
    make_draws(db, desk.grades)
    assert pairs(desk, 1) == free
    assert [desk.game(1, name).table for name in ("Dee", "Hine", "Ana", "Ben", "Cal")] == [1, 1, 3, 2, 4]
    assert "Hine moves from table 4 to table 1" in sheet(desk)


def test_a_table_cannot_be_used_twice(db):
    desk = desk_with(db, 8, SWISS, sizes=[4, 4])
    for name in ("Ana", "Ben"):
        change_entry(db, desk.entry(name).id, fixed_table=2)
    refused(db, "Table 2 would be used twice in round 1: by .*Ana.*, and by .*Ben", make_draws, desk.grades)
    change_entry(db, desk.entry("Ben").id, fixed_table=None)
    make_draws(db, desk.grades)
    refused(db, "Table 3 would be used twice.*Eru.*Ana", move_game, desk.grade, 1, desk.ids["Ana"], 3)
    move_game(db, desk.grade, 1, desk.ids["Ana"], 9)
    assert desk.game(1, "Ana").table == 9


def test_a_grade_that_outgrows_its_tables_leaves_the_next_grade_its_own(db):
    desk = desk_with(db, 8, SWISS, sizes=[4, 4])
    set_plan(db, desk.grade, [SWISS], DrawSettings(missing_tables=(1,)))
    make_draws(db, desk.grades)
    assert [[game.table for game in desk.event.games_in(grade)] for grade in desk.grades] == [[2, 5], [3, 4]]


def test_a_missing_slip_stops_only_its_own_grade(db):
    desk = desk_with(db, 8, SWISS, KOTH, sizes=[4, 4], rounds=3)
    play_rounds(desk, 1)
    make_draws(db, desk.grades)
    slip = db.select(Game, round=2, table=2)[0]
    play_out(desk, but=[slip.id])
    names = " and ".join(desk.event.names[player] for player in slip.players)
    refusal = refused(db, rf"table 2 \({names}\)", draft_draw, desk.grade, kind=ResultsOut)
    make_draws(db, desk.grades[1:])
    draft_draw(db, desk.grade, refusal.complete)
    publish_draw(db, desk.grade)
    assert "round 3, based on round 1" in sheet(desk, round=3, grade=desk.grade)


def test_a_lagged_round_counts_the_games_in_play(db):
    desk = desk_with(db, 5, SWISS._replace(lagged=True))
    for _ in range(2):
        make_draws(db, desk.grades)
    assert not pairs(desk, 1) & pairs(desk, 2)
    refused(db, "round 1 has no result", draft_draw, desk.grade)


def test_someone_excused_in_advance_is_not_paired(db):
    desk = desk_with(db, 6, SWISS)
    desk.seat(1, "Ana", kind="excused")
    make_draws(db, desk.grades)
    assert pairs(desk, 1) == games_of("Ana Ben-Dee Cal-Eru Fay")


def test_fix_a_game_and_pair_the_rest_then_swap(db):
    desk = desk_with(db, 6, KOTH)
    fix_games(db, desk.grade, [(desk.ids["Fay"], desk.ids["Ana"])], as_given=True)
    refused(db, "no game for Ben, Cal, Dee and Eru", publish_draw, desk.grade)
    draft_draw(db, desk.grade)
    assert draft_pairs(desk) == games_of("Ana-Fay Ben-Cal Dee-Eru")
    swap_players(db, desk.grade, desk.ids["Cal"], desk.ids["Dee"])
    publish_draw(db, desk.grade)
    assert pairs(desk, 1) == games_of("Ana-Fay Ben-Dee Cal-Eru")
    assert desk.game(1, "Ana").starter == desk.ids["Fay"]
    assert "The director swapped Cal and Dee." in sheet(desk, "draw-reasons")
    refused(db, "Only a draft", swap_players, desk.grade, desk.ids["Cal"], desk.ids["Dee"])


@pytest.mark.parametrize("opponent", [*NAMES[1:5], None])
def test_a_game_fixed_in_a_round_robin_leaves_it_a_round_robin(db, opponent):
    desk = desk_with(db, 5, rounds=5)
    fix_games(db, desk.grade, [(desk.ids["Ana"], desk.ids.get(opponent))])
    publish_draw(db, desk.grade)
    assert frozenset(filter(None, ["Ana", opponent])) in pairs(desk, 1)
    assert list(meetings(desk.event.games).values()) == [1] * 15


def test_an_impossible_limit_has_two_ways_out(db):
    desk = desk_with(db, 4, SWISS._replace(meetings=1), settings=NO_GIBSON)
    play_rounds(desk, 3)
    no_draw = refused(
        db, "Round 4 has no draw with at most 1 meeting.*Ana against Ben", draft_draw, desk.grade, kind=NoDraw
    )
    draft_draw(db, desk.grade, meetings=no_draw.meetings)
    discard_draft(db, desk.grade)
    fix_games(db, desk.grade, no_draw.games)
    publish_draw(db, desk.grade)
    assert pairs(desk, 4) == games_of("Ana-Ben Cal-Dee")


def corrected(db):
    """Round 2 is a draft, and then Ana's win in round 1 turns out to be Cal's."""
    desk = desk_with(db, 4, SWISS)
    play_rounds(desk, 1)
    draft_draw(db, desk.grade)
    return desk, lambda: desk.play(1, "Ana", 400, "Cal", 450, correct=True)


def test_a_correction_puts_a_draft_out_of_date(db):
    desk, correct = corrected(db)
    assert not drawing(db, desk.grade).out_of_date()
    correct()
    refused(db, "have changed since", publish_draw, desk.grade)
    draft_draw(db, desk.grade)
    assert draft_pairs(desk) == games_of("Ben-Cal Ana-Dee")


def test_a_published_draw_changes_only_when_asked(db):
    desk, correct = corrected(db)
    publish_draw(db, desk.grade)
    desk.play(1, "Ana", 460, "Cal", 400, correct=True)
    assert stale_round(db, desk.grade) is None
    correct()
    assert (stale_round(db, desk.grade), pairs(desk, 2)) == (2, games_of("Ana-Ben Cal-Dee"))
    redraw(db, desk.grade, 2)
    assert (stale_round(db, desk.grade), pairs(desk, 2)) == (None, games_of("Ben-Cal Ana-Dee"))
    db.undo()
    keep_draw(db, desk.grade, 2)
    assert (stale_round(db, desk.grade), pairs(desk, 2)) == (None, games_of("Ana-Ben Cal-Dee"))


def test_a_round_that_has_begun_stands(db):
    desk, correct = corrected(db)
    publish_draw(db, desk.grade)
    desk.play(2, "Ana", 400, "Ben", 300)
    correct()
    assert stale_round(db, desk.grade) is None
    refused(db, "Round 2 has begun", redraw, desk.grade, 2)
    refused(db, "Round 2 has begun", take_back, desk.grade, 2)


def test_a_forfeit_survives_a_new_draw(db):
    desk, correct = corrected(db)
    publish_draw(db, desk.grade)
    withdraw(db, desk.entry("Dee").id)
    correct()
    redraw(db, desk.grade, 2)
    assert pairs(desk, 2) == games_of("Ben-Cal Ana Dee")
    assert [desk.game(2, name).kind for name in ("Ana", "Dee")] == ["bye", "forfeit"]


def test_a_round_robin_is_drawn_again_for_a_late_entry(db):
    desk = desk_with(db, 6, rounds=7, fixed_grades=False)
    draw_round_robin(db, desk.grade)
    for game in db.select(Game, round=1):
        desk.play(1, desk.event.names[game.player], 400, desk.event.names[game.opponent], 300)
    take_back(db, desk.grade, 2)
    late = enter_new_player(db, desk.id, "Zoe")
    join_late(db, db.select(Entry, player=late.id)[0].id, desk.grade, 2, "bye")
    refused(db, "no game for Zoe", publish_draw, desk.grade)
    make_draws(db, desk.grades)
    assert list(meetings(desk.event.games).values()) == [1] * 28


def test_grades_can_be_cut_again_under_a_draw_or_a_draft(db):
    desk = desk_with(db, 8, sizes=[4, 4], rounds=3)
    draw_round_robin(db, desk.grade)
    draft_draw(db, desk.grades[1])
    grades = [grade.id for grade in cut_grades(db, desk.id, [5, 3])]
    refused(db, "no game for", publish_draw, grades[1])
    make_draws(db, grades)
    assert len(desk.event.games) == 3 * (3 + 2)


def test_a_draw_typed_by_hand(db):
    desk = desk_with(db, 5, rounds=2)
    type_draw(db, desk.grade, "2-1, 3 v 4\n\n5–1 2-3 4-rest")
    publish_draw(db, desk.grade)
    assert [pairs(desk, 1), pairs(desk, 2)] == [games_of("Ana-Ben Cal-Dee Eru"), games_of("Ana-Eru Ben-Cal Dee")]
    assert (desk.game(1, "Ana").starter, desk.game(1, "Eru").kind, desk.game(2, "Dee").kind) == (
        desk.ids["Ben"],
        "bye",
        "excused",
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Type a line"),
        ("1-2 3-9", "no player 9"),
        ("1-2 3-4\n1-2 2-3", r"Round 2: .* Ben \(2\)"),
        ("1-1 3-4", r"Ana \(1\)"),
        ("1-2", r"no game for Cal \(3\) and Dee \(4\)"),
        ("1-2 three", "“three” is not a game"),
    ],
)
def test_a_mistyped_draw(db, text, message):
    refused(db, message, type_draw, desk_with(db, 4).grade, text)


@pytest.mark.parametrize(
    ("phases", "message"),
    [
        ([], "at least one"),
        ([SWISS, SWISS], "Only one phase"),
        ([Phase(method="knock-out"), SWISS], "come last"),
        ([Phase(method="knock-out", best_of=(2,))], "odd number"),
        ([Phase(method="promotion", movers=3)], "from 1 to 2"),
        ([Phase(method="promotion"), KOTH], "only knock-out finals can follow"),
        ([Phase(rounds=9999)], "at most 500"),
    ],
)
def test_a_plan_that_cannot_work(db, phases, message):
    refused(db, message, set_plan, desk_with(db, 4).grade, phases)


def test_team_against_team(db):
    desk = desk_with(db, 6, Phase(method="teams"), rounds=3)
    refused(db, "Give a team to Ana", make_draws, desk.grades)
    for n, name in enumerate(desk.ids):
        change_entry(db, desk.entry(name).id, team=["North", "South"][n % 2])
    make_draws(db, desk.grades)
    assert set(meetings(desk.event.games)) == {frozenset([a, b]) for a in (1, 3, 5) for b in (2, 4, 6)}


def favouring(desk, *names):
    """Results in which these players, best first, beat everyone after them."""
    rank = {desk.ids[name]: n for n, name in enumerate(dict.fromkeys([*names, *desk.ids]))}
    return lambda game: 50 if rank[game.player] < rank[game.opponent] else -50


def test_a_knock_out_decides_the_top_places(db):
    desk = desk_with(db, 6, Phase(), Phase(method="knock-out", finalists=4, best_of=(1, 3)), rounds=5)
    play_rounds(desk, 1)
    assert rounds_planned(db, desk.grade) == 9
    play_rounds(desk, 3, favouring(desk, "Dee"))
    assert [pairs(desk, n) for n in (6, 7, 8)] == [games_of("Ana-Dee Ben-Cal"), *[games_of("Ben-Dee")] * 2]
    assert desk.game(7, "Dee").starter != desk.game(8, "Dee").starter
    assert order(desk) == ["Dee", "Ben", "Ana", "Cal", "Eru", "Fay"]
    assert rounds_planned(db, desk.grade) == 8
    refused(db, "no round 9", draft_draw, desk.grade)


def test_top_seeds_wait_while_the_rest_play_on(db):
    desk = desk_with(db, 10, Phase(), Phase(method="knock-out", finalists=6, best_of=(1,), play_on=True), rounds=9)
    play_rounds(desk, 1)
    play_rounds(desk, 1, favouring(desk, "Fay"))
    assert pairs(desk, 10) == games_of("Cal-Fay Dee-Eru Gus-Hine Ivy-Joe")
    assert order(desk)[:4] == ["Ana", "Ben", "Dee", "Fay"]
    play_rounds(desk, 2, favouring(desk, "Fay", "Dee", "Ben"))
    assert pairs(desk, 11) >= games_of("Ana-Dee Ben-Fay")
    assert pairs(desk, 12) >= games_of("Dee-Fay Ana-Ben")
    assert all(sum(map(len, pairs(desk, round))) == 10 for round in (11, 12))
    assert order(desk)[:4] == ["Fay", "Dee", "Ben", "Ana"]


def test_a_finalist_who_leaves_forfeits_the_match(db):
    desk = desk_with(db, 4, Phase(), Phase(method="knock-out"), rounds=3)
    play_rounds(desk, 2)
    withdraw(db, desk.entry("Ana").id)
    play_rounds(desk, 2)
    assert order(desk)[:2] == ["Ben", "Ana"]


def test_promotion_and_demotion_place_by_the_final_group(db):
    desk = desk_with(db, 8, Phase(method="promotion"), rounds=6)
    play_rounds(desk, 1)
    play_rounds(desk, 1, favouring(desk, "Hine", "Cal"))
    assert {p for game in desk.event.games if game.stage == "Stage 2, group 1" for p in game.players} == {1, 2, 3, 5}
    assert order(desk) == ["Cal", "Ana", "Ben", "Eru", "Hine", "Dee", "Fay", "Gus"]


def test_the_sheets_show_the_published_draw_and_no_draft(db):
    desk = desk_with(db, 3, Phase(rounds=3), KOTH, settings=DrawSettings(starts="table"))
    assert "There is no draw yet" in sheet(desk)
    play_rounds(desk, 1)
    draft_draw(db, desk.grade)
    by_name = build_report(db, "draw-by-name", Request(desk.id)).tables[0]
    assert [list(row[2:]) for row in by_name.rows] == [
        ["Ana", 1, "Starts", "Ben"],
        ["Ben", 1, "Replies", "Ana"],
        ["Cal", None, "", "Bye"],
    ]
    assert build_report(db, "schedule", Request(desk.id)).tables[0].rows[0][-1] == "v2 T1 starts"
    assert "Round 4 has not been drawn" in sheet(desk, round=4)
