"""Schedules and stages, when the field changes under them."""

import pytest

from tdapp.actions.draws import make_draws, take_back
from tdapp.actions.entries import change_entry
from tdapp.actions.field import come_back, substitute, withdraw
from tdapp.actions.mix_ups import record_wrong_opponents
from tdapp.actions.players import add_player
from tdapp.actions.tournaments import finish_tournament, reopen_tournament
from tdapp.domain.plans import Phase, Separation
from tdapp.domain.tournaments import Game
from tdapp.errors import Refusal
from tdapp.pairing.schedules import ranked_groups
from tdapp.reports.draws import draw_by_name
from tdapp.reports.model import text_of
from tests.draws.helpers import NAMES, desk_with, order, pairs, play_out, play_rounds


def drawn(db, size, rounds, phase, played=1):
    desk = desk_with(db, size, phase, rounds=rounds)
    for n, name in enumerate(NAMES[:size]):
        change_entry(db, desk.entry(name).id, team="NZ" if n % 2 else "Australia")
    make_draws(db, desk.grades)
    play_out(desk, but=[game.id for game in desk.event.games if game.round > played])
    desk.ids["Sub"] = add_player(db, "Sub").id
    return desk


@pytest.mark.parametrize("method", ["round-robin", "teams", "opening-groups", "promotion"])
def test_a_schedule_drawn_again_gives_the_substitute_the_same_games(db, method):
    desk = drawn(db, 8, 3, Phase(method=method))
    substitute(db, desk.entry("Ana").id, desk.ids["Sub"], 2)
    before = [pairs(desk, round) for round in (2, 3)]
    take_back(db, desk.grade, 2)
    make_draws(db, desk.grades)
    assert [pairs(desk, round) for round in (2, 3)] == before


def test_a_rest_stays_a_rest_through_a_withdrawal(db):
    desk = drawn(db, 5, 6, Phase(method="teams"))
    games = [game[:-1] for game in desk.event.games]
    withdraw(db, desk.entry("Ana").id, 2)
    come_back(db, desk.entry("Ana").id, 2)
    assert [game[:-1] for game in desk.event.games] == games


def test_the_draw_says_who_is_away(db):
    desk = drawn(db, 4, 3, Phase())
    withdraw(db, desk.entry("Ana").id, 2)
    [table] = draw_by_name(desk.event).tables
    rows = [[text_of(cell, column) for cell, column in zip(row, table.columns, strict=True)][-2:] for row in table.rows]
    assert ["No game", "Ana (away)"] in rows


@pytest.mark.parametrize(("size", "sizes"), [(7, [4, 3]), (8, [4, 4]), (11, [4, 4, 3])])
def test_a_withdrawal_does_not_merge_groups(size, sizes):
    assert list(map(len, ranked_groups(range(size), 4))) == sizes


def test_places_wait_for_a_stage_to_begin_and_no_game_crosses_groups(db):
    desk = drawn(db, 8, 6, Phase(method="promotion"), played=3)
    before = order(desk)
    make_draws(db, desk.grades)
    assert order(desk) == before
    with pytest.raises(Refusal, match="decides places"):
        record_wrong_opponents(db, desk.id, 4, desk.ids["Ana"], desk.ids["Hine"])


def test_a_finalist_has_no_substitute(db):
    desk = desk_with(db, 4, Phase(), Phase(method="knock-out"), rounds=3)
    play_rounds(desk, 2)
    with pytest.raises(Refusal, match="takes no substitutes"):
        substitute(db, desk.entry("Ana").id, add_player(db, "Sub").id, 5)


def test_opening_groups_keep_people_apart(db):
    desk = desk_with(db, 8, Phase(method="opening-groups"), rounds=3)
    with db.change("apart"):
        db.insert_all([Separation(desk.id, "pair", True, None, desk.ids["Ana"], desk.ids[n]) for n in NAMES[2:8:2]])
    make_draws(db, desk.grades)
    met = {name for round in (1, 2, 3) for pair in pairs(desk, round) if "Ana" in pair for name in pair}
    assert met == {"Ana", "Dee", "Fay", "Hine"}


def test_finishing_in_mid_round_keeps_that_rounds_games_for_a_reopening(db):
    desk = drawn(db, 6, 5, Phase(), played=2)
    play_out(desk, but=[game.id for game in desk.event.outstanding()[1:]])
    finish_tournament(db, desk.id, drop_unplayed=True)
    reopen_tournament(db, desk.id)
    assert sorted(game.kind for game in db.select(Game, round=3)) == ["excused", "excused", "played"]
