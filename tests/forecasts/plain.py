"""The forecasts written the obvious way: what the tests check against, and the benchmark races."""

import random
from statistics import NormalDist

import numpy as np


def king_of_the_hill(chances, half_wins, spreads, rounds, runs, seed=0):
    """Each player's chance of each place, for an even field."""
    dice, size = random.Random(seed), len(spreads)
    expected = [[NormalDist(0, 100).inv_cdf(chance) for chance in row] for row in chances]
    places = [[0] * size for _ in range(size)]
    win, everyone = 200_000, range(size)
    start = [wins * win // 2 + spread for wins, spread in zip(half_wins, spreads, strict=True)]
    for _ in range(runs):
        records = list(start)
        for _ in range(rounds):
            order = sorted(everyone, key=records.__getitem__, reverse=True)
            for a, b in zip(order[::2], order[1::2], strict=True):
                margin = round(dice.gauss(expected[a][b], 100))
                gain = margin + (win if margin > 0 else 0 if margin else win // 2)
                records[a] += gain
                records[b] += win - gain
        for place, player in enumerate(sorted(everyone, key=records.__getitem__, reverse=True)):
            places[player][place] += 1
    return np.array(places) / runs


def swiss_by_lexsort(players, mean, sd, rounds, scale, seed=0):
    """Everyone's rating and final wins, and each round's share and mean rating by wins."""
    dice = np.random.default_rng(seed)
    ratings, wins, groups = dice.normal(mean, sd, players), np.zeros(players, int), []
    for _ in range(rounds):
        order = np.lexsort((dice.random(players), -wins))
        first, second = order[0::2], order[1::2]
        won = dice.random(players // 2) < 1 / (1 + 10 ** ((ratings[second] - ratings[first]) / scale))
        wins[np.where(won, first, second)] += 1
        groups.append((np.bincount(wins) / players, np.bincount(wins, ratings) / np.bincount(wins).clip(1)))
    return ratings, wins, groups


def knock_out(chances, slots, best_of, runs, seed=0):
    """For each player, the share of runs in which they came through each round."""
    dice = random.Random(seed)
    through = np.zeros((len(chances), len(best_of)))

    def winner(a, b, games):
        if a is None or b is None:
            return b if a is None else a
        return a if 2 * sum(dice.random() < chances[a][b] for _ in range(games)) > games else b

    for _ in range(runs):
        left = slots
        for round, games in enumerate(best_of):
            left = [winner(a, b, games) for a, b in zip(left[::2], left[1::2], strict=True)]
            through[[player for player in left if player is not None], round] += 1
    return through / runs
