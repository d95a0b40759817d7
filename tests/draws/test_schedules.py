import random
from collections import Counter
from itertools import combinations, groupby, product

import pytest

from tdapp.domain.tournaments import Game
from tdapp.pairing.catch_up import rounds_to_come
from tdapp.pairing.field import Contender, Field
from tdapp.pairing.round_robin import cycle_length, round_robin
from tdapp.pairing.schedules import opening_groups, promoted, ranked_groups, team_match


def games(rounds):
    return [pair for pairs in rounds for pair in pairs if pair[1] is not None]


def turns_of(rounds, player):
    return [a == player for a, b in games(rounds) if player in (a, b)]


def test_the_table_for_six():
    table = "5-3 4-1 2-6 | 2-4 1-5 6-3 | 3-1 5-2 4-6 | 4-5 2-3 6-1 | 1-2 3-4 5-6"
    drawn = [{f"{a}-{b}" for a, b in pairs} for pairs in round_robin(range(1, 7), 5)]
    assert drawn == [set(round.split()) for round in table.split("|")]


@pytest.mark.parametrize("size", range(2, 41))
def test_one_cycle(size):
    players = range(1, size + 1)
    rounds = round_robin(players, cycle_length(size))
    assert sorted(tuple(sorted(pair)) for pair in games(rounds)) == list(combinations(players, 2))
    assert all(sorted(p for pair in pairs for p in pair if p) == list(players) for pairs in rounds)
    assert [p for pair in rounds[-1] for p in pair if p] == list(players)
    for player in players:
        turns = turns_of(rounds, player)
        assert abs(2 * sum(turns) - len(turns)) == (size + 1) % 2
        assert max(len(list(run)) for _, run in groupby(turns)) <= 2 - size % 2
    visits = Counter((p, table) for pairs in rounds for table, pair in enumerate(pairs) if pair[1] for p in pair)
    assert max(visits.values()) <= (4 if size % 6 == 4 else 2)


def test_starts_are_balanced_for_any_number_of_rounds():
    for size, count, back_to_back in product(range(2, 13), range(1, 26), (False, True)):
        rounds = round_robin(range(1, size + 1), count, back_to_back)
        met = Counter(games(rounds))
        assert len(rounds) == count
        assert all(abs(met[a, b] - met[b, a]) <= 1 for a, b in met)
        assert all(abs(2 * sum(turns := turns_of(rounds, p)) - len(turns)) <= 1 for p in range(1, size + 1))


def test_the_coin_toss_reverses_every_start():
    assert games(round_robin(range(1, 8), 9, flip=True)) == [(b, a) for a, b in games(round_robin(range(1, 8), 9))]


def test_back_to_back_games_share_the_start():
    rounds = round_robin(range(1, 7), 10, back_to_back=True)
    assert all(rounds[n + 1] == [(b, a) for a, b in rounds[n]] for n in range(0, 10, 2))


def test_a_part_cycle_comes_first_from_the_end_of_the_table():
    rounds = [set(map(frozenset, pairs)) for pairs in round_robin(range(1, 7), 7)]
    assert rounds[:2] == rounds[5:]


def test_people_to_be_kept_apart_meet_first():
    assert {1, 2} in map(set, round_robin(range(1, 9), 7, early=[{1, 2}])[0])


def test_a_round_robin_begun_in_another_order_is_finished_without_a_repeat():
    for size, done in product(range(5, 13), (1, 2, 3)):
        players = random.Random(size + done).sample(range(1, size + 1), size)
        begun = round_robin(players, cycle_length(size))[:done]
        so_far = [
            Game(0, 0, n, None, a, b, "played" if b else "bye") for n, pairs in enumerate(begun, 1) for a, b in pairs
        ]
        field = Field([Contender(p) for p in sorted(players)], so_far, {}, done + 1)
        met = Counter(map(frozenset, games(begun + rounds_to_come(field, cycle_length(size) - done))))
        assert len(met) == size * (size - 1) // 2


def test_two_teams_of_twelve_meet_twice():
    rounds = team_match(range(1, 13), range(13, 25), 24, False, False)
    assert sorted(games(rounds)) == sorted(p for a, b in product(range(1, 13), range(13, 25)) for p in [(a, b), (b, a)])


def test_a_larger_team_rests_in_turn():
    rounds = team_match(range(1, 11), range(11, 27), 16, False, False)
    assert len(set(map(frozenset, games(rounds)))) == 160
    assert Counter(a for pairs in rounds for a, b in pairs if b is None) == dict.fromkeys(range(11, 27), 6)


@pytest.mark.parametrize(
    ("size", "sizes"),
    [(6, [6]), (7, [4, 3]), (16, [4] * 4), (17, [4, 4, 4, 5]), (18, [4, 4, 4, 6]), (19, [4] * 4 + [3])],
)
def test_opening_groups_and_their_leftovers(size, sizes):
    groups = opening_groups(range(size), 3, False, 1)
    assert [len(group) for group in groups] == sizes
    assert size % 2 == 0 or min(groups[-1]) >= size // 4


def test_opening_groups_hold_everyone_once():
    for size, rounds, snake in product(range(2, 40), range(1, 8), (False, True)):
        groups = opening_groups(range(size), rounds, snake, size)
        assert sorted(p for group in groups for p in group) == list(range(size))
        assert min(map(len, groups)) >= 2


def test_opening_groups_take_one_from_each_quarter():
    assert all([p // 4 for p in group] == [0, 1, 2, 3] for group in opening_groups(range(16), 3, False, 5))
    assert opening_groups(range(1, 9), 3, True, 0) == [[1, 4, 5, 8], [2, 3, 6, 7]]


def test_the_best_go_up_and_the_worst_go_down():
    groups = {player: (player + 3) // 4 for player in range(1, 13)}
    assert ranked_groups(promoted(groups, range(1, 13), 1), 4) == [[1, 2, 3, 5], [4, 6, 7, 9], [8, 10, 11, 12]]
    assert [[len(group) for group in ranked_groups(range(n), 4)] for n in (3, 9, 10, 13)] == [
        [3],
        [4, 5],
        [4, 6],
        [4, 4, 5],
    ]
