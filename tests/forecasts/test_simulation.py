"""The simulation against full enumeration, the plain version, and the real pairing systems."""

import itertools
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm

from tdapp.analysis.forecasts import seating
from tdapp.analysis.forecasts.chances import logistic_chances
from tdapp.analysis.forecasts.scenario import Round, Scenario, Settled
from tdapp.analysis.forecasts.simulation import simulate
from tdapp.domain.tournaments import Game
from tdapp.errors import Refusal
from tdapp.pairing.field import Contender, Field
from tdapp.pairing.rounds import SYSTEMS, pair_round
from tests.forecasts import plain

RUNS = 60_000
NEAR = 4.5 * 0.5 / RUNS**0.5


def scenario_of(half_wins, spreads, rounds, **more):
    return Scenario(logistic_chances(np.linspace(1750, 1400, len(spreads)), 720), half_wins, spreads, rounds, **more)


def enumerated(scenario):
    """Every way that the rounds can go, with the real pairing code. A cap of 1 leaves a game three outcomes."""
    size = scenario.size
    places = np.zeros((size, size))
    expected = 100 * norm.ppf(scenario.chances)
    wins, losses = norm.sf(0.5, expected, 100), norm.cdf(-0.5, expected, 100)
    names = {player: str(player) for player in range(size)}

    def onward(history, games, chance):
        record = history[-1].copy()
        if len(history) > len(scenario.rounds):
            for player, own in enumerate(map(tuple, record)):
                ahead, level = sum(tuple(r) > own for r in record), sum(tuple(r) == own for r in record)
                places[player, ahead : ahead + level] += chance / level
            return
        round = scenario.rounds[len(history) - 1]
        basis = history[-1 - round.lag]
        order = sorted(round.pool, key=lambda player: tuple(-basis[player]))
        table = [Contender(player, basis[player][0] / 2, basis[player][1]) for player in order]
        swings = (round.swing,) * round.left
        field = Field(table, games, names, rounds_left=round.left, swings=swings, prizes=scenario.prizes)
        draw = [*round.pairs, *(match[:2] for match in pair_round(field, SYSTEMS["koth"]))]
        pairs = [pair for pair in draw if pair[1] is not None]
        for player, *gain in round.settled:
            record[player] += gain
        for player in (a for a, b in draw if b is None):
            record[player] += scenario.bye_half_wins, scenario.bye_spread
            games = [*games, Game(0, 0, 1, None, player, None, "bye")]
        for signs in itertools.product((1, 0, -1), repeat=len(pairs)):
            after, likelihood = record.copy(), chance
            for (a, b), sign in zip(pairs, signs, strict=True):
                after[[a, b]] += (1 + sign, sign), (1 - sign, -sign)
                likelihood *= (1 - wins[a, b] - losses[a, b], wins[a, b], losses[a, b])[sign]
            onward([*history, after], games, likelihood)

    games = [Game(0, 0, 0, None, player, None, "bye") for player in scenario.byes]
    games += [Game(0, 0, 0, 1, a, b) for a, b in scenario.met]
    onward([np.array([scenario.half_wins, scenario.spreads]).T], games, 1.0)
    return places


def hill(size, **more):
    return Round(pool=range(size), cap=1, **more)


CASES = {
    "round robin": scenario_of(
        [0] * 4, [0] * 4, [Round(pairs, cap=1) for pairs in ([(0, 3), (1, 2)], [(0, 2), (1, 3)], [(0, 1), (2, 3)])]
    ),
    "king of the hill": scenario_of([4, 4, 3, 2], [3, 9, 5, -17], [hill(4)] * 3),
    "byes go round": scenario_of([4, 4, 2, 4, 2], [2, 1, 0, -1, 7], [hill(5)] * 3, byes=[2], bye_spread=3),
    "a bye worth half": scenario_of([2, 2, 2], [2, 1, 0], [hill(3)] * 3, bye_half_wins=1, bye_spread=0),
    "a round half in, then a withdrawal": scenario_of(
        [4, 4, 4, 2, 6],
        [5, 3, 1, 0, 9],
        [Round([(0, 1)], [Settled(2, 2, 50), Settled(4, 0, -50), Settled(3, 2, 50)], cap=1), hill(4), hill(4)],
    ),
    "lagged": scenario_of([2, 2, 2, 2], [4, 3, 2, 1], [Round([(0, 2), (1, 3)], cap=1), hill(4, lag=1), hill(4, lag=1)]),
    "a Gibson plays someone with nothing to win": scenario_of(
        [10, 6, 6, 6, 2, 0], [0, 5, 4, 3, 0, 0], [Round([(0, 5), (1, 2), (3, 4)], cap=1), hill(6, left=1, swing=2)],
        met=[(0, 4)], prizes=2,
    ),
    "a Gibson takes the bye": scenario_of([8, 6, 6, 6, 4], [9, 2, 1, 0, 0], [hill(5, left=n, swing=2) for n in (2, 1)]),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_simulated_odds_agree_with_full_enumeration(case):
    assert simulate(CASES[case], RUNS)[0] == pytest.approx(enumerated(CASES[case]), abs=NEAR)


def test_margins_decide_a_race_on_spread():
    """Level on wins if the chaser wins, who must also make up 101 points: a margin of 51."""
    scenario = scenario_of([4, 2], [101, 0], [Round([(1, 0)])])
    margin = norm(100 * norm.ppf(scenario.chances[1, 0]), 100)
    assert simulate(scenario, RUNS)[0][1, 0] == pytest.approx(margin.sf(50.5), abs=NEAR / 1.2)
    assert simulate(replace(scenario, rounds=[Round([(1, 0)], cap=50)]), RUNS)[0][1, 0] == 0


def test_uncapped_king_of_the_hill_agrees_with_plain_python():
    scenario = scenario_of(
        [8, 8, 6, 6, 6, 4, 4, 2], [300, 120, 200, 40, -60, 0, -250, -350], [Round(pool=range(8))] * 3
    )
    slowly = plain.king_of_the_hill(scenario.chances, scenario.half_wins, scenario.spreads, 3, 15_000)
    assert simulate(scenario, RUNS)[0] == pytest.approx(slowly, abs=0.02)


def test_huge_spreads_do_not_overflow():
    scenario = scenario_of([900, 900, 898, 0], [-(10**7), 10**7, 5 * 10**7, 0], [Round([(0, 3)]), Round([(1, 3)])])
    assert simulate(scenario, 2000)[0][2:] == pytest.approx(np.eye(4)[2:])


def test_class_places_count_only_the_class():
    scenario = scenario_of([8, 6, 2, 2], [0, 0, 0, 0], [Round([(2, 3)])])
    overall, within = simulate(scenario, 5000, classes=[[2, 3]])
    assert within == pytest.approx(overall[:, 2:] * [[0], [0], [1], [1]])


def test_finals_decide_the_top_places():
    """Three finalists: the leader has a bye, and whoever loses the semi-final is third."""
    match = np.array([[0.5, 0.6, 0.9, 1], [0.4, 0.5, 0.7, 1], [0.1, 0.3, 0.5, 1], [0, 0, 0, 0.5]])
    places = simulate(scenario_of([6, 4, 2, 0], [0] * 4, [], finalists=3, finals=[match] * 2), RUNS)[0]
    assert places[:, 0] == pytest.approx([0.7 * 0.6 + 0.3 * 0.9, 0.7 * 0.4, 0.3 * 0.1, 0], abs=NEAR)
    assert places[:, 2] == pytest.approx([0, 0.3, 0.7, 0], abs=NEAR)


def test_an_unbeaten_player_wins_every_game():
    scenario = scenario_of([2, 2, 2, 0], [0] * 4, [Round([(n, 3)]) for n in range(3)])
    assert simulate(scenario, 2000, unbeaten=3)[0][3, 0] == 1


def test_score_groups_pair_top_half_against_bottom_half():
    assert seating.by_groups(np.array([[3, 3, 3, 3, 3, 2, 2, 2, 1, 1]])).tolist() == [[0, 2, 1, 3, 4, 6, 5, 7, 8, 9]]


def test_a_rematch_is_swapped_for_the_nearest_new_opponent():
    met = np.zeros((2, 6, 6), np.uint8)
    met[0, 0, [1, 2]] = 1
    seats = seating.without_rematches(np.tile(np.arange(6), (2, 1)), met, 1)
    assert seats.tolist() == [[0, 3, 2, 1, 4, 5], [0, 1, 2, 3, 4, 5]]


@settings(max_examples=60)
@given(st.data(), st.integers(1, 9))
def test_every_place_goes_to_exactly_one_player(data, size):
    players = st.lists(st.integers(0, size - 1), unique=True).map(sorted)
    round = st.builds(
        Round,
        pool=st.just(range(size)) | players,
        system=st.sampled_from(["neighbours", "groups", "factor", "random"]),
        factor=st.integers(1, 6),
        meetings=st.integers(0, 2),
        lag=st.integers(0, 1),
        cap=st.sampled_from([0, 80]),
        left=st.integers(0, 2),
        swing=st.integers(0, 900),
        pairs=st.just(()),
        settled=st.just(()),
    )
    half_wins = data.draw(st.lists(st.integers(0, 12), min_size=size, max_size=size))
    finalists = data.draw(st.integers(0, size))
    places = simulate(
        scenario_of(half_wins, [0] * size, data.draw(st.lists(round, max_size=4)), finalists=finalists), 50
    )
    assert places[0].sum(axis=0) == pytest.approx(1)
    assert places[0].sum(axis=1) == pytest.approx(1)


def test_the_seed_fixes_the_answer():
    scenario = CASES["king of the hill"]
    assert (simulate(scenario, 500, seed=4)[0] == simulate(scenario, 500, seed=4)[0]).all()
    assert (simulate(scenario, 500, seed=4)[0] != simulate(scenario, 500, seed=5)[0]).any()


def test_memory_does_not_grow_with_runs():
    def peak(runs):
        tracemalloc.start()
        simulate(CASES["king of the hill"], runs)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(400_000) < 1.1 * peak(20_000)


@pytest.mark.parametrize("runs", [0, 10**12])
def test_a_silly_number_of_runs_is_refused(runs):
    with pytest.raises(Refusal, match="from 1 to 10,000,000 runs"):
        simulate(CASES["lagged"], runs)
