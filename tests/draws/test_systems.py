import random
from dataclasses import replace

import numpy as np
import pytest

from tdapp.domain.plans import USUAL_SWINGS, largest_swing
from tdapp.domain.tournaments import Game
from tdapp.pairing import matching
from tdapp.pairing.field import Contender, History, Match, NoDraw
from tdapp.pairing.gibson import gibsons
from tdapp.pairing.pool import Pool
from tdapp.pairing.rounds import SYSTEMS, pair_round
from tdapp.pairing.starts import starter_first
from tdapp.pairing.swiss import swiss_priorities
from tests.benchmarks.pairing import dead_end, played
from tests.draws.helpers import every_draw, field_of, letters, meetings


def drawn(method, *records, fixed=(), **options):
    return letters(pair_round(field_of(records, **options), SYSTEMS[method], fixed))


def random_field(dice):
    size = dice.randint(2, 9)
    records = sorted(((dice.randint(0, 8) / 2, dice.randint(-400, 400)) for _ in range(size)), reverse=True)
    everyone = [chr(65 + n) for n in range(size)]
    met = " ".join("".join(dice.sample(everyone, 2)) for _ in range(dice.randint(0, size * size // 2)))
    return field_of(records, met, dice.sample(everyone, dice.randrange(size)))


def test_the_solver_keeps_priorities_in_order():
    dice = np.random.default_rng(1)
    for _ in range(60):
        tiers = [dice.integers(-top, top, (8, 8)) for top in (1, 2, 10**9, 3, 10**9)]

        def cost(pairs, tiers=tiers):
            return [sum(int(tier[pair]) for pair in pairs) for tier in tiers]

        best = matching.best_matching(8, lambda a, b, tiers=tiers: [tier[a, b] for tier in tiers])
        assert cost(best) == min(map(cost, every_draw(list(range(8)))))


def test_a_narrow_band_is_widened_until_everyone_is_seated():
    pairs = matching.best_matching(320, lambda a, b: [b - a], lambda a, b: a + b == 319)
    assert pairs == [(n, 319 - n) for n in range(160)]


def test_a_large_swiss_round_is_as_close_as_one_weighed_in_full(monkeypatch):
    field = played(161, 5)
    pool = Pool(field, field.standings)

    def costs():
        pairs = [
            sorted((pool.number[a], pool.number.get(b, pool.bye))) for a, b, _ in pair_round(field, SYSTEMS["swiss"])
        ]
        return [int(cost.sum()) for cost in swiss_priorities(pool)(*np.array(pairs).T)[:5]]

    in_full = costs()
    monkeypatch.setattr(matching, "LARGEST_DENSE", 20)
    monkeypatch.setattr("tdapp.pairing.swiss.LARGEST_DENSE", 20)
    assert costs() == in_full


def test_swiss_matches_brute_force():
    dice = random.Random(1)
    for _ in range(400):
        field = random_field(dice)
        met, record = meetings(field.games), {each.player: each for each in field.standings}
        last = History(field.games).last_opponent

        def cost(draw, met=met, record=record, last=last):
            games = [(record[a], record[b]) for a, b, *_ in draw if b]
            out = next((a for a, b, *_ in draw if b is None), 0)
            return (
                met[frozenset([out, None])],
                sum(met[frozenset([a.player, b.player])] for a, b in games),
                -out,
                sum((a.wins - b.wins) ** 2 for a, b in games),
                sum(last.get(a.player) == b.player and last.get(b.player) == a.player for a, b in games),
                sum(abs(a.spread - b.spread) * (-1 if a.wins == b.wins else 1) for a, b in games),
            )

        assert cost(pair_round(field, SYSTEMS["swiss"])) == min(map(cost, every_draw(list(record))))


def backtrack(field, limit, since=0):
    """The first draw from the top that keeps the limit, with the bye to someone who has had fewest."""
    met, byes = meetings(g for g in field.games if g.round >= since), meetings(field.games)
    players = [each.player for each in field.standings]
    fewest = min(byes[frozenset([p, None])] for p in players)
    for draw in every_draw(players):
        if all(met[frozenset(p)] < limit if p[1] else byes[frozenset(p)] == fewest for p in draw):
            return letters(draw)
    return None


def test_king_of_the_hill_and_the_australian_draw_match_backtracking():
    dice = random.Random(2)
    for _ in range(300):
        field, limit = random_field(dice), dice.randint(1, 2)
        if expected := backtrack(field, limit):
            assert letters(pair_round(replace(field, most_meetings=limit), SYSTEMS["koth"])) == expected
        elif len(field.standings) % 2 == 0:
            with pytest.raises(NoDraw):
                pair_round(replace(field, most_meetings=limit), SYSTEMS["koth"])
        expected = next(filter(None, (backtrack(field, 1, since) for since in range(99))))
        assert letters(pair_round(field, SYSTEMS["australian"])) == expected


def test_close_scores_meet():
    assert drawn("swiss", 3.5, 3, 2.5, 2) == "AB CD"


@pytest.mark.parametrize("method", ["swiss", "australian"])
def test_round_one_is_top_half_against_bottom_half(method):
    assert drawn(method, *[0] * 9) == "AE BF CG DH I"


def test_a_group_on_equal_wins_plays_top_half_against_bottom_half():
    assert drawn("swiss", (1, 90), (1, 70), (1, 30), (1, 5), (0, -5), (0, -30), (0, -70), (0, -90)) == "AC BD EG FH"


def test_the_australian_draw_looks_ahead():
    assert drawn("australian", 6, 5, 4, 3, 2, 1, met="AB EF") == "AC BE DF"


def test_a_reset_forgets_earlier_meetings():
    assert drawn("australian", 4, 3, 2, 1, met="AB AC", counted_from=2) == "AB CD"


def test_a_dead_end_at_the_foot_of_a_large_field_is_seen_at_once():
    assert {1, 60} in [set(match[:2]) for match in pair_round(dead_end(60), SYSTEMS["australian"])]


def test_king_of_the_hill_repeats_unless_limited():
    assert drawn("koth", 4, 3, 2, 1, met="AB AB") == "AB CD"
    assert drawn("koth", 4, 3, 2, 1, met="AB AB", most_meetings=2) == "AC BD"


def test_factor_pairing():
    assert drawn("factor", *range(8, 0, -1), factor=3) == "AD BE CF GH"
    assert drawn("factor", *range(9, 0, -1), rounds_left=2) == "AC BD EF GH I"


def test_fewest_meetings_ignores_wins():
    assert drawn("mixed", 4, 4, 0, 0, met="AB AC AB BD") == "AD BC"


@pytest.mark.parametrize("method", SYSTEMS)
def test_people_are_kept_apart_as_far_as_can_be(method):
    games = drawn(method, 6, 5, 4, 3, 2, 1, rather_not=[{1, 2, 3, 4}]).split()
    assert sum(set(game) <= set("ABCD") for game in games) == 1
    assert "AB" not in drawn(method, 6, 5, 4, 3, 2, 1, never=[{1, 2}])


@pytest.mark.parametrize("method", SYSTEMS)
def test_a_fixed_game_stands_against_any_rule(method):
    assert drawn(method, 4, 3, 2, 1, met="AD", most_meetings=1, fixed=[Match(1, 4)]) == "AD BC"


def test_no_draw_names_the_smallest_way_out():
    with pytest.raises(NoDraw, match=r"allow A against B \(who have met once\)\. A limit of 2") as refusal:
        drawn("koth", 4, 3, 2, 1, met="AB AC AD AC AD", most_meetings=1)
    assert (refusal.value.meetings, refusal.value.games) == (2, [(1, 2)])
    with pytest.raises(NoDraw, match="who are kept apart") as refusal:
        drawn("swiss", 4, 3, 2, 1, never=[{1, 2, 3}])
    assert refusal.value.meetings is None
    assert len(refusal.value.games) == 1


@pytest.mark.parametrize(
    ("leader", "chaser", "left", "swings", "safe"),
    [
        ((12, 900), (11, 399), 1, USUAL_SWINGS, True),
        ((12, 900), (11, 400), 1, USUAL_SWINGS, False),
        ((12, -900), (10.5, 2000), 1, USUAL_SWINGS, True),
        ((11, 900), (9, 150), 2, USUAL_SWINGS, True),
        ((11, 900), (9, 150), 2, (1000,), False),
        ((11, 900), (9, 150), 2, (500, 900, 1300), False),
        ((12, 900), (5, 0), 1, (), False),
    ],
)
def test_the_gibson_threshold(leader, chaser, left, swings, safe):
    assert gibsons(field_of([leader, chaser], rounds_left=left, swings=swings)) == [Contender(1, *leader)] * safe


def test_the_swing_grows_with_the_rounds_left():
    assert [largest_swing(USUAL_SWINGS, left) for left in range(1, 6)] == [500, 700, 900, 1200, 1500]


def test_whom_gibsons_play():
    last = {"rounds_left": 1, "swings": USUAL_SWINGS}
    assert drawn("koth", 9, 6, 6, 6, 3, 2, **last) == "AE BC DF"  # the highest who cannot reach a prize
    assert drawn("koth", 9, 6, 6, 6, 3, 2, met="AE", **last) == "AF BC DE"
    assert drawn("koth", 9, 6, 6, 6, 6, 6, **last) == "AF BC DE"  # all can, so the lowest
    assert drawn("koth", 9, 6, 6, 6, 3, byes="A", **last) == "A BC DE"
    assert drawn("swiss", 11, 9, 6, 6, 6, 6, met="AB", **last).startswith("AB")
    assert drawn("koth", 9, 6, 6, 2, finalists=2, **last) == "AD BC"


def test_who_starts():
    def starter(*games):
        history = History(Game(0, 0, 1, None, a, b, started=1) for a, b in games)
        return {starter_first(history, *pair, seed, 5)[0] for pair in [(1, 2), (2, 1)] for seed in range(12)}

    assert starter((1, 3)) == {2}
    assert starter((3, 1)) == {1}
    assert starter((1, 3), (3, 2), (3, 1), (2, 3)) == {1}
    assert starter() == {1, 2}
