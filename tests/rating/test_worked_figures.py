"""Published examples, and figures worked out independently from the rules' formulas."""

import datetime as dt
import math
import random
from itertools import combinations
from statistics import NormalDist

import numpy as np
import pytest

from tdapp.domain.careers import NEWCOMER, Career, shown
from tdapp.domain.rules import Suspension
from tdapp.rating.curve import chance
from tdapp.rating.engine import rate
from tdapp.rating.rule_sets import BUILT_IN, NZ_1999, NZ_2017, NZ_2019, NZ_2022, rulebook_named
from tdapp.rating.status import status, window_start

TODAY = dt.date(2026, 3, 7)
SINCE = window_start(TODAY)


def career(rating, games=100, last_active=TODAY):
    return Career(rating, games / 2, games, last_active=last_active)


def series(player, opponent, wins, losses):
    return [(player, opponent, 1.0)] * wins + [(player, opponent, 0.0)] * losses


def round_robin_with(wins):
    """Any single round robin in which the players have these wins, which are all that the rating uses."""
    dice, pairs = random.Random(1), list(combinations(range(len(wins)), 2))
    while True:
        games = [(a, b, float(dice.random() < 0.5)) for a, b in pairs]
        won = [a if result else b for a, b, result in games]
        if [won.count(player) for player in range(len(wins))] == wins:
            return games


# Old rating and wins; expected wins and new rating; the same with the fifth player, Joyce, unrated.
JOYCES_GRADE = [
    (1650, 3, 4.880, 1599.23, 4.786, 1601.78),
    (1600, 5, 4.371, 1617.60, 4.272, 1620.39),
    (1560, 4, 3.946, 1561.56, 3.844, 1564.49),
    (1520, 3, 3.512, 1504.84, 3.410, 1507.86),
    (1500, 4, 3.295, 1521.16, None, 1572.70),
    (1480, 4, 3.078, 1508.03, 2.978, 1511.08),
    (1442.46, 3, 2.677, 1452.51, 2.581, 1455.52),
    (1400, 2, 2.240, 1392.31, 2.149, 1395.22),
]


@pytest.mark.parametrize("unrated", [False, True])
def test_joyces_grade_under_1999(unrated):
    before = {n: career(row[0]) for n, row in enumerate(JOYCES_GRADE)} | ({4: NEWCOMER} if unrated else {})
    rated = rate(round_robin_with([row[1] for row in JOYCES_GRADE]), before, NZ_1999)
    for n, row in enumerate(JOYCES_GRADE):
        expected, new = row[4:] if unrated else row[2:4]
        assert rated[n].expected == pytest.approx(expected, abs=0.0005)
        assert rated[n].new == pytest.approx(new, abs=0.005)
    assert rated[0].k == 27
    assert shown(rated[4].new) == (1572 if unrated else 1521)


def test_published_example_of_2017():
    before = {"A": career(1550), "B": career(1500, games=7), "C": career(450), "D": NEWCOMER}
    games = series("A", "C", 0, 1) + series("B", "D", 0, 1) + series("A", "B", 2, 0)
    games += series("A", "D", 0, 2) + series("B", "C", 0, 2) + series("C", "D", 2, 0)
    rated = rate(games, before, NZ_2017)
    assert [rated[name].wins for name in "ABCD"] == [2, 0, 5, 3]
    assert [rated[name].new for name in "ABCD"] == [1536, 1113, 523, 991]


def test_published_example_of_2022():
    rated = rate(series(1, 2, 7, 7), {1: career(1000), 2: career(900)}, NZ_2022)
    assert (rated[1].new, rated[2].new) == (967, 935)


def test_1999_keeps_chances_and_shares_within_five_per_cent():
    assert chance(NZ_1999, 2200, 800) == pytest.approx(0.95)
    rated = rate(series(1, 2, 7, 0), {1: NEWCOMER, 2: career(1000)}, NZ_1999)
    assert rated[1].new == pytest.approx(1000 + 200 * math.sqrt(2) * NormalDist().inv_cdf(0.95))


@pytest.mark.parametrize(("games", "provisional"), [(34, True), (35, False)])
def test_1999_is_provisional_until_35_games(games, provisional):
    rated = rate(series(1, 2, 2, 2), {1: career(1800, games), 2: career(1200)}, NZ_1999)
    assert (rated[1].new == 1200) is provisional


def test_1999_leaves_newcomers_out_of_a_performance():
    before = {1: career(900, games=10), 2: career(1200), 3: NEWCOMER}
    assert rate(series(1, 2, 1, 1) + series(1, 3, 5, 0), before, NZ_1999)[1].new == 1200
    assert rate(series(1, 3, 5, 0), before, NZ_1999)[1].new == 900


@pytest.mark.parametrize(
    ("own", "accelerated"),
    [(career(1000), False), (career(1000, games=29), True), (career(1000, last_active=None), True)],
)
def test_2019_accelerates_only_provisional_and_historic_players(own, accelerated):
    rated = rate(series(1, 2, 10, 0), {1: own, 2: career(1000)}, NZ_2019, SINCE)
    # K is 30. Five wins over expectancy earn 150; the 1.5 beyond 3.5 earn 45 more, and 1/20 of that goes back a game.
    assert (rated[1].new, rated[2].new) == ((1195, 873) if accelerated else (1150, 850))


def test_only_2022_rates_a_regraded_player_as_new():
    before, games = {1: career(600, games=20), 2: career(1400)}, series(1, 2, 4, 4)
    assert rate(games, before, NZ_2022, regraded=[1])[1].new == 1400
    assert rate(games, before, NZ_2019, regraded=[1])[1].new < 800


@pytest.mark.parametrize("rules", BUILT_IN.values(), ids=BUILT_IN)
def test_a_new_club_starts_from_an_entry_level(rules):
    before, games = {1: NEWCOMER, 2: NEWCOMER}, series(1, 2, 3, 3)
    bonus = 2 if rules is NZ_2017 else 0
    assert rate(games, before, rules, anyone_rated=False)[1].new == 1500 + bonus
    assert rate(games, before, rules, anyone_rated=True)[1].new == 500 + bonus
    assert rate(games, before, rules, entry_levels={1: 800, 2: 800})[1].new == 800 + bonus


def test_a_weakly_tied_group_stands_at_its_opponents_mean():
    before = {1: NEWCOMER, 2: NEWCOMER, 3: NEWCOMER, 4: career(1000), 5: career(1300)}
    games = series(1, 2, 2, 2) + series(2, 3, 2, 2) + series(1, 4, 1, 0) + series(1, 5, 0, 1)
    rated = rate(games, before, NZ_2022)
    assert [rated[n].new for n in (1, 2, 3)] == [1150] * 3
    assert rated[1].performance.basis == "entry level"


def test_ratings_stay_between_0_and_2999():
    assert rate(series(1, 2, 0, 14), {1: NEWCOMER, 2: career(10)}, NZ_2022)[1].new == 0
    assert rate(series(1, 2, 14, 0), {1: NEWCOMER, 2: career(2900)}, NZ_2022)[1].new == 2999


def random_event(dice):
    size = dice.randrange(4, 30)
    kinds = [lambda: NEWCOMER, lambda: career(dice.randrange(2200), 10), lambda: career(dice.randrange(2200))]
    games = [(*dice.sample(range(size), 2), dice.choice([0.0, 0.5, 1.0, 1.0])) for _ in range(5 * size)]
    return games, {player: dice.choice(kinds)() for player in range(size)}


@pytest.mark.parametrize("rules", BUILT_IN.values(), ids=BUILT_IN)
def test_the_order_of_games_and_of_sides_changes_nothing(rules):
    dice = random.Random(2)
    for _ in range(60):
        games, before = random_event(dice)
        turned = [(b, a, 1 - result) for a, b, result in dice.sample(games, len(games))]
        one, other = rate(games, before, rules), rate(turned, before, rules)
        assert {p: r.new for p, r in one.items()} == pytest.approx({p: r.new for p, r in other.items()}, abs=1e-6)


def test_linked_performances_match_a_direct_solution():
    dice, checked = random.Random(3), 0
    for _ in range(60):
        games, before = random_event(dice)
        rated = rate(games, before, NZ_2022)
        if any(r.performance and r.performance.basis != "opponents" for r in rated.values()):
            continue
        met = np.zeros((len(before), len(before)))
        for a, b, _ in games:
            met[a, b] += 1
            met[b, a] += 1
        matrix, constants = np.eye(len(before)), np.array([c.rating or 0.0 for c in before.values()])
        for player in (p for p in rated if before[p].rating is None):
            w, g = rated[player].wins, met[player].sum()
            share = ((w - g / 2) * (g - 2) / g + g / 2) / g if g > 2 else 0.5
            matrix[player] -= met[player] / g
            constants[player] = 313 * math.log(share / (1 - share))
        solution = np.linalg.solve(matrix, constants)
        assert [rated[p].as_opponent for p in rated] == pytest.approx([solution[p] for p in rated], abs=1e-6)
        checked += 1
    assert checked > 40


def test_the_nzasp_schedule_changes_on_new_years_day():
    days = ["1988-07-01", "2016-12-31", "2017-01-01", "2018-12-31", "2019-01-01", "2021-12-31", "2022-01-01"]
    years = [rulebook_named("nzasp").in_force(dt.date.fromisoformat(day)).name[3:] for day in days]
    assert years == ["1999", "1999", "2017", "2017", "2019", "2019", "2022"]


def test_the_window_leaves_out_suspended_weeks():
    assert window_start(dt.date(2024, 2, 29)) == dt.date(2022, 2, 28)
    suspensions = rulebook_named("nzasp").suspensions
    # The 2021 suspension takes the start back to 2 September 2020, which brings in the next, but not the first.
    assert window_start(dt.date(2022, 12, 2), suspensions) == dt.date(2020, 12, 2) - dt.timedelta(weeks=18)
    assert window_start(dt.date(2019, 1, 1), [Suspension(dt.date(2020, 7, 1), 14)]) == dt.date(2017, 1, 1)


def test_statuses():
    before = SINCE - dt.timedelta(days=1)
    careers = [NEWCOMER, career(9, 29), career(9, 30, SINCE), career(9, 30, before), career(0, 5, before)]
    assert [status(each, NZ_2022, SINCE) for each in careers] == ["new", "prov", "", "hist", "prov/hist"]
