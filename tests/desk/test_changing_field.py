import random
from collections import Counter

import pytest

from tdapp.actions.draws import draw_round_robin
from tdapp.actions.entries import enter_new_player
from tdapp.actions.field import come_back, first_seat, join_late, remove_entries, substitute, withdraw
from tdapp.actions.mix_ups import record_wrong_opponents
from tdapp.actions.players import add_player
from tdapp.actions.results import enter_slip
from tdapp.actions.tournaments import finish_tournament
from tdapp.domain.slips import Slip
from tdapp.errors import Refusal
from tdapp.pairing.situation import to_be_seated
from tdapp.rating.rule_sets import rulebook_named
from tdapp.store.database import Database
from tests.support import Desk


def round_robin(db, size, rounds, played=0):
    desk = Desk(db, {f"P{n}": 2000 - n for n in range(size)}, rounds=rounds)
    draw_round_robin(db, desk.grade)
    for game in desk.event.outstanding():
        if game.round <= played:
            enter_slip(db, game.id, Slip(game.player, 400, game.opponent, 300))
    return desk


def meetings(event):
    return Counter(frozenset(game.players) for game in event.games)


def assert_sound(event):
    seats = Counter((game.round, player) for game in event.games for player in game.players)
    tables = Counter((game.round, game.table) for game in event.games if game.opponent)
    assert set(seats.values()) == set(tables.values()) == {1}
    assert len(seats) == len(event.entries) * event.games[-1].round
    assert all(table for _, table in tables)


def test_a_late_entry_takes_the_phantoms_slot_in_a_round_robin(db):
    desk = round_robin(db, 7, 7, played=2)
    desk.ids["Late"] = enter_new_player(db, desk.id, "Late").id
    join_late(db, desk.entry("Late").id, desk.grade, 3, "excused")
    assert_sound(desk.event)
    assert [game.round for game in desk.event.games if game.kind == "bye"] == [1, 2]
    assert [desk.game(round, "Late").kind for round in (1, 2, 3)] == ["excused", "excused", None]


def test_an_even_round_robin_has_no_room_for_a_late_entry(db):
    desk = round_robin(db, 8, 7, played=1)
    desk.ids["Late"] = enter_new_player(db, desk.id, "Late").id
    with pytest.raises(Refusal, match="no byes for Late"):
        join_late(db, desk.entry("Late").id, desk.grade, 2)


def test_two_withdrawals_give_nobody_a_win_and_both_can_be_reversed(db):
    desk = round_robin(db, 5, 5, played=1)
    games = [game[:-1] for game in desk.event.games]
    for name in ("P0", "P1"):
        withdraw(db, desk.entry(name).id, later="excused")
    assert desk.game(5, "P0")[6:8] == ("excused", "excused")
    with pytest.raises(Refusal, match="played in round 1"):
        withdraw(db, desk.entry(desk.event.names[desk.event.games[0].player]).id, 1)
    for name in ("P0", "P1"):
        come_back(db, desk.entry(name).id, 2)
    assert [game[:-1] for game in desk.event.games] == games


def test_only_someone_who_never_played_can_be_removed(db):
    desk = round_robin(db, 4, 3)
    game = desk.event.games[0]
    enter_slip(db, game.id, Slip(game.player, 400, game.opponent, 300))
    with pytest.raises(Refusal, match="Withdraw them instead"):
        remove_entries(db, [desk.event.entry_of[game.player].id])
    assert "Byes go to" in remove_entries(db, [desk.event.entry_of[desk.event.games[1].player].id])
    assert_sound(desk.event)


def test_wrong_opponents_leave_a_sound_draw_and_usually_a_whole_round_robin():
    dice, mended = random.Random(6), 0
    for _ in range(40):
        size = dice.randrange(4, 13)
        rounds = (size - 1 + size % 2) * dice.choice([1, 2])
        round = dice.randrange(1, rounds // 2 + 1)
        with Database.in_memory(rulebook_named("nz-2022")) as db:
            desk = round_robin(db, size, rounds, played=round - 1)
            before = desk.event
            one, other = (dice.choice(game.players) for game in dice.sample(before.games_in(desk.grade, round), 2))
            note = record_wrong_opponents(db, desk.id, round, one, other)
            assert_sound(desk.event)
            assert {one, other} in [set(game.players) for game in desk.event.games_in(desk.grade, round)]
            assert [g for g in desk.event.games if g.round < round] == [g for g in before.games if g.round < round]
            assert (meetings(desk.event) == meetings(before)) is note.startswith("Everyone still meets")
            mended += note.startswith("Everyone")
    assert mended >= 25


def test_a_player_gets_their_place_back_from_a_substitute(db):
    desk = round_robin(db, 6, 10, played=2)
    desk.ids["Sub"] = add_player(db, "Sub").id
    drawn = desk.event.games
    substitute(db, desk.entry("P2").id, desk.ids["Sub"], 3)
    with pytest.raises(Refusal, match="no games left for P2"):
        come_back(db, desk.entry("P2").id, 4)
    substitute(db, desk.entry("Sub").id, desk.ids["P2"], 4)
    assert [game.round for game in desk.event.games if game not in drawn] == [3]
    assert (desk.entry("P2").withdrawn_from, desk.entry("Sub").withdrawn_from) == (None, 4)


def test_a_substitute_waits_for_their_round(db):
    desk = round_robin(db, 4, 1, played=1)
    desk.ids["Sub"] = add_player(db, "Sub").id
    substitute(db, desk.entry("P2").id, desk.ids["Sub"], 4)
    due = [set(to_be_seated(desk.event, desk.grade, round)) & {desk.ids["P2"], desk.ids["Sub"]} for round in (2, 3, 4)]
    assert due == [{desk.ids["P2"]}, {desk.ids["P2"]}, {desk.ids["Sub"]}]


@pytest.mark.parametrize(("size", "round"), [(4, 2), (5, 1)])
def test_a_late_entry_starts_when_there_is_someone_to_play(db, size, round):
    desk = round_robin(db, size, 1)
    assert first_seat(desk.event, desk.grade, enter_new_player(db, desk.id, "Late").id) == round


def test_a_finished_field_does_not_change(db):
    desk = round_robin(db, 4, 3, played=3)
    finish_tournament(db, desk.id)
    for change in (lambda: enter_new_player(db, desk.id, "Late"), lambda: withdraw(db, desk.entry("P0").id)):
        with pytest.raises(Refusal, match="Reopen it"):
            change()


def test_wrong_opponents_keep_withdrawals_and_even_starts():
    dice = random.Random(3)
    for _ in range(25):
        with Database.in_memory(rulebook_named("nz-2022")) as db:
            desk = round_robin(db, 8, 14, played=1)
            starts = Counter(game.starter for game in desk.event.games)
            withdraw(db, desk.entry("P7").id, 4)
            one, other = (dice.choice(game.players) for game in dice.sample(desk.event.games_in(desk.grade, 2), 2))
            if record_wrong_opponents(db, desk.id, 2, one, other).startswith("Everyone"):
                assert Counter(game.starter for game in desk.event.games) == starts
            assert [desk.game(n, "P7").kind_for(desk.ids["P7"]) for n in range(2, 15)] == [None] * 2 + ["forfeit"] * 11
