"""Elo, Glicko-2 and the official rules as models."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq

from tdapp.analysis.choices import model_named
from tdapp.analysis.elo import Elo
from tdapp.analysis.glicko2 import POINTS, Glicko2
from tdapp.analysis.model import Ratings
from tests.models.pools import START, circuit, games_of

DAY = START.toordinal()


def rated(rating, deviation=0):
    return Ratings(np.array(float(rating)), np.array(float(deviation)))


def table_of(players, volatility, results, tau=0.5):
    """A table whose open period holds these results of player 0."""
    model = Glicko2(deviation=350, volatility=volatility, tau=tau)
    table = model.begin(len(players))
    table.mean[:] = [(rating - 1500) / POINTS for rating, _ in players]
    table.variance[:] = [(deviation / POINTS) ** 2 for _, deviation in players]
    table.enter(np.array([[0, other] for other, _ in results]), np.array([[won, 1 - won] for _, won in results]))
    return table


def now(table):
    return table.ratings(np.arange(len(table.mean)), 1)


def test_200_points_is_60_per_cent_on_a_scale_of_1136():
    assert Elo(scale=1136).chance(rated(1700), rated(1500)) == approx(0.6, abs=1e-4)


def test_elo_follows_the_textbook_with_a_higher_k_at_first():
    games = circuit(30, 6, 12)[0]
    ratings, played = [2000.0] * 30, [0] * 30
    for a, b, result in zip(games.player, games.opponent, games.result, strict=True):
        surprise = result - 1 / (1 + 10 ** ((ratings[b] - ratings[a]) / 500))
        for player, sign in ((a, 1), (b, -1)):
            ratings[player] += sign * surprise * (40 if played[player] < 10 else 20)
            played[player] += 1
    model = Elo(scale=500, start=2000, k=20, new_k=40, new_games=10)
    assert model.fit(games, DAY + 999).rating == approx(ratings, abs=1e-8)


def test_glickmans_example():
    table = table_of([(1500, 200), (1400, 30), (1550, 100), (1700, 300)], 0.06, [(1, 1), (2, 0), (3, 0)])
    assert (now(table).rating[0], now(table).deviation[0]) == approx((1464.05, 151.52), abs=0.005)
    table.open(1)
    assert math.sqrt(table.drift[0]) == approx(0.059996, abs=5e-7)


@pytest.mark.parametrize(("result", "changes"), [(1, [3, -19]), (0, [-6, 34])])
def test_the_less_certain_player_moves_further(result, changes):
    assert Glicko2().chance(rated(1600, 40), rated(1500, 100)) == approx(0.633, abs=5e-4)
    after = now(table_of([(1600, 40), (1500, 100)], 0.04, [(1, result)]))
    assert (after.rating - [1600, 1500]).round().tolist() == changes
    assert after.deviation == approx([40.37, 96.65], abs=0.005)
    assert now(table_of([(1600, 40), (1500, 100)], 1e-6, [(1, result)])).deviation == approx([39.8, 96.5], abs=0.1)


def test_a_run_of_upsets_finds_glickmans_volatility():
    table = table_of([(1200, 60), (1700, 50)], 0.1, [(1, 1)] * 12, tau=1.0)
    g = (1 + 3 * (50 / POINTS / math.pi) ** 2) ** -0.5
    chance, phi2 = 1 / (1 + math.exp(g * 500 / POINTS)), (60 / POINTS) ** 2
    v = 1 / (12 * g * g * chance * (1 - chance))
    delta = v * 12 * g * (1 - chance)

    def f(x):
        return (
            math.exp(x) * (delta**2 - phi2 - v - math.exp(x)) / (2 * (phi2 + v + math.exp(x)) ** 2) - x + math.log(0.01)
        )

    table.open(1)
    assert table.drift[0] == approx(math.exp(brentq(f, math.log(0.01), math.log(delta**2 - phi2 - v))), rel=1e-6)


def test_idle_periods_widen_a_deviation_up_to_its_starting_value():
    model, games = Glicko2(period=7, tau=0.01), games_of([(0, 0, 400, 1, 300), (0, 1, 400, 0, 300)] * 10)
    first, later = (model.fit(games, DAY + 7 * weeks).deviation[0] for weeks in (0, 30))
    assert later == approx(math.sqrt(first**2 + 30 * (0.05 * POINTS) ** 2), rel=1e-5)
    assert model.fit(games, DAY + 100_000).deviation[0] == approx(300)


def test_instant_ratings_equal_the_batch_exactly_in_any_order_and_after_corrections():
    model, games, dice = Glicko2(period=56), circuit(20, 6, 10, 4)[0], np.random.default_rng(1)
    table, everyone, periods = model.begin(20), np.arange(20), model.period_of(games.day)
    for period in np.unique(periods):
        table.open(period)
        last_day = (period + 1) * 56
        for n in dice.permutation(np.flatnonzero(periods == period)):
            sides, result = np.array([[games.player[n], games.opponent[n]]]), games.result[n]
            before = table.ratings(sides[0], last_day).rating
            table.enter(sides, np.array([[0.0, 1.0]]))
            assert table.ratings(sides[0], last_day).rating[1] != before[1]
            table.enter(sides, np.array([[0.0, 1.0]]), withdraw=True)
            table.enter(sides, np.array([[result, 1 - result]]))
        assert np.array_equal(table.ratings(everyone, last_day), model.fit(games[periods <= period], last_day))


@pytest.mark.parametrize("k", [1, 2.5])
def test_lists_rank_by_rating_less_k_deviations(k):
    assert Glicko2(k=k).ranking_score(rated(1600, 40)) == 1600 - 40 * k


def test_a_rule_set_predicts_by_its_own_ratings_and_curve():
    # Three wins in four are drawn in to 62.5%, and each player stands that far from the first level.
    games = games_of([(0, 0, 400, 1, 300)] * 3 + [(0, 1, 400, 0, 300), (7, 0, 400, 1, 300)])
    gap = 2 * round(313 * math.log(0.625 / 0.375))
    assert model_named("nz-2022").walk(games) == approx([0.5] * 4 + [1 / (1 + math.exp(-gap / 313))])
