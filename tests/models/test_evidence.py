"""Back-tests, tuning and the health of the pool."""

import datetime as dt
import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from tdapp.actions.models import Source, backtest, read_source
from tdapp.analysis.backtest import Ties, calibration, confusion, score, standard_error
from tdapp.analysis.choices import model_named
from tdapp.analysis.elo import Elo
from tdapp.analysis.health import Outing, by_seeding, drift, transitivity
from tdapp.analysis.links import communities, cores, groups
from tdapp.analysis.tuning import tuned
from tdapp.analysis.whole_history.model import WholeHistory
from tdapp.domain.models import MODEL_TITLES
from tests.models.pools import START, circuit, games_of
from tests.support import DATA, needs_data

EVERY_MODEL = pytest.mark.parametrize("name", [*MODEL_TITLES, "nz-1999", "nz-2022", "nzasp"])
GAMES = circuit(30, 12, 12, 5, days_apart=9)[0]


def reversed_results(games, which):
    score, against = np.where(which, games.against, games.score), np.where(which, games.score + 7, games.against)
    return replace(games, score=score, against=against, result=(np.sign(score - against) + 1) / 2)


@EVERY_MODEL
def test_a_tournaments_results_cannot_change_its_own_predictions(name):
    model = model_named(name)
    before, after = model.walk(GAMES), model.walk(reversed_results(GAMES, GAMES.tournament == 7))
    assert np.array_equal(before[GAMES.tournament <= 7], after[GAMES.tournament <= 7])
    assert not np.allclose(before[GAMES.tournament > 7], after[GAMES.tournament > 7])


@EVERY_MODEL
def test_swapping_a_rows_sides_changes_nothing(name):
    games = replace(GAMES, started=np.resize([1.0, 0, -1], len(GAMES)))
    swap = np.random.default_rng(0).random(len(games)) < 0.5
    sides = {"player": games.opponent, "opponent": games.player, "score": games.against, "against": games.score}
    sides |= {"result": 1 - games.result, "started": -games.started}
    swapped = replace(games, **{key: np.where(swap, value, getattr(games, key)) for key, value in sides.items()})
    chances = model_named(name).walk(games)
    assert model_named(name).walk(swapped) == approx(np.where(swap, 1 - chances, chances), abs=1e-9)


def test_tuning_sees_only_the_games_before_the_test():
    start, names = START + dt.timedelta(days=70), ["elo", "glicko2", "whole-history"]
    changed = reversed_results(GAMES, GAMES.day >= start.toordinal())
    one, other = (list(backtest(Source("games", games), start, names, tune=True).chances) for games in (GAMES, changed))
    assert one == other
    assert not set(one) & set(map(model_named, names))


def test_tuning_mends_poor_settings():
    games, poor = circuit(tournaments=60)[0], Elo(k=90, new_k=90)
    better = tuned(poor, games)
    assert better.k < 30
    assert score(better.walk(games), games.result).log_loss < score(poor.walk(games), games.result).log_loss - 0.02


AWKWARD = {
    "one game": [(0, 0, 400, 1, 300)],
    "never lost": [(7 * n, 0, 500, 1 + n % 3, 250) for n in range(40)],
    "never lost, without scores": [(n // 60, 0, 1, 1, 0) for n in range(180)] + [(4, 1, 1, 0, 0)] * 60,
    "unconnected": [(0, 0, 400, 1, 300), (0, 2, 400, 3, 300), (9000, 0, 400, 1, 400)],
    "absurd scores": [(0, 0, 999_999_999, 1, -5), (1, 0, 0, 1, 0), (2, 1, 400, 0, 300)],
}


@pytest.mark.parametrize("rows", AWKWARD.values(), ids=AWKWARD)
@pytest.mark.parametrize("name", MODEL_TITLES)
def test_awkward_games_give_finite_answers_at_any_setting(name, rows):
    games, usual = games_of(rows), model_named(name)
    extremes = [{key: each[end] for key, each in usual.settings().items()} for end in (1, 2)]
    for model in (usual, *map(usual.with_settings, extremes)):
        assert np.isfinite(model.fit(games, int(games.day[-1]) + 9)).all()
        assert (abs(model.walk(games) - 0.5) <= 0.5).all()


def test_scores_by_hand():
    chances, results = np.array([0.8, 0.4, 0.6, 0.3]), np.array([1, 1, 0.5, 0])
    log_loss = -(math.log(0.8) + math.log(0.4) + math.log(0.24) / 2 + math.log(0.7)) / 4
    assert score(chances, results) == approx((log_loss, (0.04 + 0.36 + 0.01 + 0.09) / 4, 2 / 3))
    assert score(np.full(4, 0.5), results).log_loss == approx(0.6931, abs=5e-5)
    games = games_of([(0, 0, 2, 1, 1), (0, 0, 2, 1, 1), (0, 0, 1, 1, 1), (0, 1, 1, 0, 2)])
    assert confusion(chances, games).tolist() == [[2, 1, 0], [0, 0, 0], [1, 0, 0]]


def test_calibration_has_wilsons_interval():
    [found] = calibration(np.array([0.61] * 50 + [0.37] * 50), np.array([1.0] * 30 + [0] * 50 + [1] * 20))
    assert found == approx((0.62, 0.6, 0.502, 0.6906, 100), abs=1e-4)


def test_games_that_move_together_are_noisier():
    values = np.repeat([1.0, -1, 1, -1], 25)
    assert standard_error(values, np.arange(100)) == approx(0.1, abs=0.001)
    assert standard_error(values, np.arange(100) // 25) == approx(np.std([1, -1, 1, -1], ddof=1) / 2)


def test_ties():
    assert Ties(0.072, 0.66).outcomes(0.6) == approx((0.484, 0.231, 0.285), abs=0.001)
    assert Ties(0.072, 0.66).outcomes(0.85) == approx((0.772, 0.155, 0.073), abs=0.0012)
    assert Ties(0.072, 0.66).outcomes(1.0) == (1, 0, 0)
    dice = np.random.default_rng(0)
    chances = dice.random(200_000)
    results = np.where(dice.random(len(chances)) < 0.07 + 0.66 * chances * (1 - chances), 0.5, 1)
    assert Ties.fitted(chances, results) == approx((0.07, 0.66), abs=0.02)


@needs_data
def test_the_log_loss_goal_on_real_games():
    test = backtest(read_source(DATA / "coco" / "games.csv"), dt.date(2025, 1, 1), ["whole-history"])
    assert test.scored.sum() == 3159
    assert score(test.chances[WholeHistory()][test.scored], test.games.result[test.scored]).log_loss <= 0.644


def two_clubs(visits):
    home = [(0, club + a, 400, club + b, 380) for club in (0, 5) for a in range(5) for b in range(a)] * 4
    return games_of([*home, *[(7, n % 5, 400, 5 + n % 5, 400) for n in range(visits)], (7, 10, 400, 0, 380)])


def test_groups_cores_and_communities():
    apart, linked = two_clubs(0), two_clubs(1)
    assert groups(apart.player, apart.opponent, 11).tolist() == [0] * 5 + [1] * 5 + [0]
    assert not groups(linked.player, linked.opponent, 11).any()
    assert cores(linked).tolist() == [4] * 10 + [1]
    assert (communities(linked) == communities(linked)[0]).tolist() == [True] * 5 + [False] * 5 + [True]


def test_the_gap_between_regions_is_surer_with_more_games_between_them():
    fits = [WholeHistory().solve(two_clubs(visits)) for visits in (1, 40)]
    few, many = (fit.gap(np.arange(5), np.arange(5, 10), START.toordinal() + 7)[1] for fit in fits)
    assert many < 0.75 * few


def test_transitivity():
    order = games_of([(0, 0, 2, 1, 1), (0, 1, 2, 2, 1), (0, 0, 2, 2, 1)])
    assert transitivity(order, order.result) == (1, 1)
    assert transitivity(order, np.array([1.0, 1, 0])) == (3, 0)


def test_drift_and_seeding():
    changes = [-10, -2, 0, 2, 10]
    outings = [
        Outing(2020 + t, t, "A", p, 1900 - 100 * p, 1900 - 100 * p + changes[p], True) for t in (0, 1) for p in range(5)
    ]
    assert [(band.outings, band.change) for band in by_seeding(outings)] == [(2, change) for change in changes]
    assert drift([*outings, Outing(2021, 1, "A", 9, None, 500, False)]) == [
        (2020, 5, 1700, 0, 0),
        (2021, 6, 1500, 1, 0),
    ]
