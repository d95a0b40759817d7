"""Whatever a director does, in any order, the draw stays sound and the event can be played to its end."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from tdapp.actions.catalogue import Request, build_report
from tdapp.actions.draws import make_draws, rounds_planned, take_back
from tdapp.actions.entries import change_entry, enter_new_player
from tdapp.actions.field import come_back, first_seat, join_late, next_round_of, open_round, substitute, withdraw
from tdapp.actions.mix_ups import record_wrong_opponents
from tdapp.actions.plans import set_plan
from tdapp.actions.players import add_player
from tdapp.actions.results import enter_unplayed
from tdapp.actions.tournaments import finish_tournament, reopen_tournament
from tdapp.errors import Refusal
from tdapp.pairing.ready_plans import ready_plans
from tdapp.pairing.situation import next_round
from tests.draws.helpers import desk_with, play_out

PLANS = [name for name in ready_plans(6, 6) if not name.startswith("Typed")]


def mishap(desk, dice):
    db, event, grade = desk.db, desk.event, desk.grade
    entry, other = dice.sample(event.field(grade), 2)
    now, name = open_round(event, grade), f"Extra {dice.random()}"

    def late():
        player = enter_new_player(db, desk.id, name).id
        change_entry(db, id := desk.event.entry_of[player].id, team=entry.team)
        join_late(db, id, grade, first_seat(event, grade, player))

    def leave():
        if sum(each.withdrawn_from is None for each in event.entries) > 4:
            withdraw(db, entry.id, None, *dice.choice([("excused", 0), ("forfeit", event.tournament.rounds)]))

    def change_of_mind():
        finish_tournament(db, desk.id, drop_unplayed=True)
        reopen_tournament(db, desk.id)

    away = next((each for each in event.entries if each.withdrawn_from), entry)
    soon = next_round_of(event, entry.player) + dice.randrange(2)
    actions = [
        late,
        leave,
        change_of_mind,
        lambda: come_back(db, away.id, first_seat(event, grade, away.player)),
        lambda: substitute(db, entry.id, dice.choice([away.player, add_player(db, name).id]), soon),
        lambda: record_wrong_opponents(db, desk.id, now, entry.player, other.player),
        lambda: take_back(db, grade, now + dice.randrange(2)),
        lambda: [enter_unplayed(db, game.id, "forfeit", "bye") for game in event.outstanding()[:1]],
    ]
    with suppress(Refusal), db.change("a mishap"):
        dice.choice(actions)()


def run_event(db, plan, seed):
    dice = random.Random(f"{plan} {seed}")
    size = dice.randint(5, 10)
    desk = desk_with(db, size, rounds=8, name=f"Open {seed}", fixed_grades=False)
    for n, entry in enumerate(desk.event.entries):
        change_entry(db, entry.id, team="AB"[n % 2])
    set_plan(db, desk.grade, ready_plans(size, 8).get(plan) or ready_plans(size, 8)["Swiss"])
    for _ in range(200):
        if out := desk.event.outstanding():
            slips = [game.id for game in out if game.round == out[0].round][: dice.choice([1, 9])]
            play_out(desk, lambda _: dice.randint(-150, 150), but={game.id for game in out} - set(slips))
        elif next_round(desk.event, desk.grade) <= rounds_planned(db, desk.grade):
            make_draws(db, desk.grades)
        else:
            break
        if dice.random() < 0.4:
            mishap(desk, dice)
        games = desk.event.games
        assert set(Counter((game.round, player) for game in games for player in game.players).values()) <= {1}
        assert set(Counter((game.round, game.table) for game in games if game.table).values()) <= {1}
    else:
        pytest.fail("the event never ends")
    finish_tournament(db, desk.id)
    for kind in ("standings", "schedule", "cross-table", "rating-changes", "player-records", "statistics"):
        assert build_report(db, kind, Request(desk.id)).tables


@pytest.mark.parametrize("plan", PLANS)
def test_any_mishaps(db, plan):
    for seed in range(3):
        run_event(db, plan, seed)
