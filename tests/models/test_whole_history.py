from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize

from tdapp.analysis.whole_history import posterior, walking
from tdapp.analysis.whole_history.model import WholeHistory, WinsOnly
from tdapp.analysis.whole_history.sampling import sample
from tdapp.errors import Refusal
from tests.models.pools import START, circuit, games_of

DAY = START.toordinal()
SMALL = circuit(24, 8, 10, 5)[0]
END = int(SMALL.day[-1])


def test_wins_only_agrees_with_whr():
    base = pytest.importorskip("whr", reason="the peer is not installed: pip install whr").Base(w2=30)
    games = circuit()[0]
    for player, opponent, result, day in zip(games.player, games.opponent, games.result, games.day, strict=True):
        base.create_game(str(player), str(opponent), "WDB"[int(2 * result)], int(day))
    base.iterate(400)
    fit = WinsOnly(w2=30).solve(games)
    for name, days in base.get_ordered_ratings():
        assert fit.history(int(name)).rating - 1500 == approx([day[1] for day in days], abs=1)


def test_wins_only_is_the_top_of_couloms_posterior():
    sides = [list(zip(side.tolist(), SMALL.day.tolist(), strict=True)) for side in (SMALL.player, SMALL.opponent)]
    nodes = sorted({*sides[0], *sides[1]})
    own, other = ([nodes.index(node) for node in side] for side in sides)
    player, day = np.array(nodes).T
    same, points = np.diff(player) == 0, 400 / np.log(10)

    def cost(x):
        lead, first = x[own] - x[other], x[np.append(True, ~same)]
        walk = np.diff(x)[same] ** 2 / (2 * 30 / points**2 * np.diff(day)[same])
        return (
            (np.logaddexp(0, lead) - SMALL.result * lead).sum()
            + walk.sum()
            + (2 * np.logaddexp(0, first) - first).sum()
        )

    assert WinsOnly(w2=30).solve(SMALL).strength * points == approx(minimize(cost, 0.0 * day).x * points, abs=1)


def test_95_per_cent_intervals_hold_simulated_players_true_strength():
    held = []
    for seed in range(8):
        games, truth = circuit(seed=seed)
        rating, deviation = WholeHistory().fit(games, int(games.day[-1]))
        played = games.played() > 0
        miss = (rating - truth)[played]
        held += (abs(miss - miss.mean()) < 1.96 * deviation[played]).tolist()
    assert np.mean(held) == approx(0.95, abs=0.02)


@pytest.mark.parametrize(("model", "within"), [(WholeHistory(), 0.3), (WinsOnly(), 0.5)])
def test_sampling_agrees_with_the_fit(model, within):
    """The fit is the mode. With wins alone the posterior is skewed, and its mean lies a little further out."""
    fit = model.solve(SMALL)
    ratings, draws = fit.ratings(END).of(fit.players), sample(fit, END, 800).ratings
    relative = draws - draws.mean(axis=1, keepdims=True)
    assert (abs(relative.mean(axis=0) - ratings.rating + ratings.rating.mean()) < within * ratings.deviation).all()
    assert np.mean(relative.std(axis=0) / ratings.deviation) == approx(1, abs=0.1)
    assert fit.gap(fit.players[:1], fit.players[1:2], END)[1] == approx((draws[:, 0] - draws[:, 1]).std(), rel=0.15)


def test_sampling_the_latest_games_gives_the_chances_that_sampling_them_all_does(monkeypatch):
    games = circuit(40, 20, 16)[0]
    fit = WholeHistory().solve(games)

    def stronger():
        draws = sample(fit, int(games.day[-1]), 1000).ratings
        return (draws[:, :, None] > draws[:, None, :]).mean(axis=0)

    whole = stronger()
    monkeypatch.setattr("tdapp.analysis.whole_history.sampling.MOST_GAMES", len(games) // 2)
    apart = abs(stronger() - whole)
    assert 0 < apart.mean() < 0.02 and apart.max() < 0.12


@pytest.mark.parametrize(("model", "within"), [(WholeHistory(), 0.01), (WinsOnly(), 0.03)])
def test_walking_forward_predicts_as_a_fresh_fit_does(model, within):
    games = circuit(40, 20, 16)[0]
    last, known = games.day == games.day[-1], games.both_known()
    ratings, today = model.fit(games[~last], int(games.day[-1])), games[last & known]
    refitted = model.chance(ratings.of(today.player), ratings.of(today.opponent))
    assert model.walk(games)[last & known] == approx(refitted, abs=within)


def test_tracking_fewer_players_changes_predictions_little(monkeypatch):
    games = circuit()[0]
    whole = WholeHistory().walk(games)
    monkeypatch.setattr(walking, "MOST_TRACKED", 60)
    assert 0 < abs(WholeHistory().walk(games) - whole).mean() < 0.01


def test_later_results_revise_earlier_strength():
    first = [(0, 0, 390, 1, 390)] * 3
    alone, later = (
        WholeHistory().history(games_of(rows), 0).rating[0] for rows in (first, first + [(7, 1, 480, 2, 330)] * 20)
    )
    assert later > alone + 20


def test_margins_count_but_a_blow_out_counts_no_more_than_a_heavy_win():
    def lead(margin):
        rows = [(0, 0, 400, 1, 400)] * 5 + [(0, 0, 400 + margin // 2, 1, 400 - margin // 2)]
        return -np.diff(WholeHistory().fit(games_of(rows), DAY).rating)[0]

    assert lead(10) < lead(150) < lead(400) == approx(lead(760), abs=2)


def test_the_starter_scores_about_54_and_a_half_per_cent():
    assert WholeHistory().chance_at(np.zeros(2), np.zeros(2), np.array([1, -1])) == approx([0.545, 0.455], abs=0.002)
    level = games_of([(0, 0, 400, 1, 400)] * 4)
    starter, replier = WholeHistory().fit(replace(level, started=np.ones(4)), DAY).rating
    assert starter < replier


def test_a_fit_that_does_not_settle_says_so(monkeypatch):
    monkeypatch.setattr(posterior, "MOST_STEPS", 1)
    with pytest.raises(Refusal, match="did not settle"):
        WholeHistory().fit(SMALL, END)
