"""Seeded events with late entries, withdrawals and corrections."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from tdapp.actions.draws import draft_draw, publish_draw, redraw, rounds_planned, stale_round
from tdapp.actions.entries import enter_new_player
from tdapp.actions.field import come_back, join_late, withdraw
from tdapp.actions.plans import set_plan
from tdapp.domain.plans import DrawSettings, Pairing, Phase, Plan
from tdapp.domain.tournaments import Entry, Game
from tdapp.pairing.draws import as_games, draw_next
from tdapp.pairing.ready_plans import ready_plans
from tdapp.pairing.situation import next_round
from tests.draws.helpers import desk_with, meetings, play_out


def clean_draw_exists(players, met):
    if not players:
        return True
    first, *rest = players
    return any(not met[frozenset([first, p])] and clean_draw_exists([q for q in rest if q != p], met) for p in rest)


def check_round(event, lines, games, round):
    present = [entry.player for entry in event.entries if entry.plays_in(round)]
    assert sorted(p for game in games for p in game.players) == sorted(present)
    tables = [game.table for game in games if game.opponent]
    assert sorted(tables) == list(range(1, len(present) // 2 + 1))
    assert all(line.reason.endswith(".") for line in lines)
    starts = Counter(game.starter for game in event.games if game.kind == "played")
    assert all(starts[game.player] <= starts[game.opponent] for game in games if game.opponent)
    met = meetings(event.games)
    gibsons = {p for line in lines if "Gibsonized" in line.reason for p in line.players}
    rest = [p for p in present if p not in gibsons]
    if any(met[frozenset([game.player, game.opponent])] for game in games if game.player not in gibsons):
        assert not clean_draw_exists(rest + [None] * (len(rest) % 2), met)


def result(game, dice):
    if game.opponent is None:
        return game
    if dice.random() < 0.04:
        return game.without_result()._replace(kind="bye", opponent_kind="forfeit")
    return game._replace(
        kind="played", opponent_kind="played", score=400 + 60 * dice.randint(-4, 4), opponent_score=400
    )


@pytest.mark.parametrize("method", ["swiss", "australian"])
def test_a_thousand_events(db, method):
    blank = desk_with(db, 12).event
    grade = blank.grades[0].id
    for seed in range(1000):
        dice = random.Random(seed)
        size, rounds = dice.randint(3, 9), dice.randint(2, 5)
        plan = Plan(rounds, (Phase(grade, method, lagged=dice.random() < 0.3),), DrawSettings(seed=seed))
        entries, games = list(blank.entries[:size]), []
        for round in range(1, rounds + 1):
            if dice.random() < 0.2 and len(entries) < 12:
                entries.append(blank.entries[len(entries)])
            if dice.random() < 0.2 and sum(entry.plays_in(round) for entry in entries) > 2:
                at = dice.randrange(len(entries))
                entries[at] = entries[at]._replace(withdrawn_from=None if entries[at].withdrawn_from else round)
            if games and dice.random() < 0.3:
                at = dice.randrange(len(games))
                games[at] = result(games[at], dice)
            event = replace(blank, entries=tuple(entries), games=tuple(games))
            lines = draw_next(event, grade, plan)
            new = as_games(event, plan, lines)
            check_round(event, lines, new, round)
            assert seed % 20 or draw_next(event, grade, plan) == lines
            games += [result(game, dice) for game in new]


@pytest.mark.parametrize("name", [name for name in ready_plans(6, 6) if not name.startswith(("Team", "Typed"))])
def test_every_ready_plan_survives_a_changing_field(db, name):
    for seed in range(2):
        dice = random.Random(f"{name} {seed}")
        size = dice.randint(5, 7)
        desk = desk_with(db, size, rounds=8, name=f"Open {seed}", fixed_grades=False)
        set_plan(db, desk.grade, ready_plans(size, 8)[name])
        while (round := next_round(desk.event, desk.grade)) <= rounds_planned(db, desk.grade):
            draft_draw(db, desk.grade)
            publish_draw(db, desk.grade)
            disturb(desk, round, dice)
            play_out(desk, lambda game, dice=dice: dice.randint(-150, 150))
        event = desk.event
        assert max(Counter((game.round, p) for game in event.games for p in game.players).values()) == 1
        assert max(Counter((game.round, game.table) for game in event.games if game.table).values()) == 1
        for n in range(1, round):
            games = event.games_in(desk.grade, n)
            if not any(game.stage == "Final" for game in games):
                assert {e.player for e in event.entries if e.plays_in(n)} <= {p for g in games for p in g.players}
        assert not db.count(Pairing, game=None)


def disturb(desk, round, dice):
    db, event, chance = desk.db, desk.event, dice.random()
    away = [entry for entry in event.entries if entry.withdrawn_from]
    if chance < 0.25 and not away:
        withdraw(db, dice.choice(event.entries).id, round)
    elif chance < 0.25:
        come_back(db, away[0].id, round)
    elif chance < 0.4 and event.rounds_drawn(desk.grade) == round:
        player = enter_new_player(db, desk.id, f"Late {desk.id} {round}")
        join_late(db, db.select(Entry, tournament=desk.id, player=player.id)[0].id, desk.grade, round + 1)
    elif played := db.select(Game, tournament=desk.id, kind="played", stage=""):
        game = dice.choice(played)
        with db.change("correction"):
            db.update(game._replace(score=game.opponent_score, opponent_score=game.score))
        assert desk.event.games_in(desk.grade, round) == event.games_in(desk.grade, round)
        if stale := stale_round(db, desk.grade):
            redraw(db, desk.grade, stale)
            assert stale_round(db, desk.grade) is None
