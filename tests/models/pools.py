"""Games for the models' tests and benchmarks: written out by hand, or played by simulated players."""

import csv
import datetime as dt

import numpy as np

from tdapp.analysis.games import Games

START = dt.date(2020, 1, 6)  # a Monday
HEADINGS = ["Date", "Tournament", "Player", "Score", "Opponent", "Opponent score"]


def games_of(rows, players=0):
    """From (days after START, player, score, opponent, their score). Each day is a tournament."""
    day, player, score, opponent, against = np.array(rows).T.copy()
    days, tournament = np.unique(day, return_inverse=True)
    names = [f"Player {n}" for n in range(max(players, player.max() + 1, opponent.max() + 1))]
    return Games(
        names, [f"Open {n}" for n in range(len(days))], tournament, day + START.toordinal(), player, opponent,
        (np.sign(score - against) + 1) / 2, score.astype(float), against.astype(float), np.zeros(len(day)),
    ).in_order()  # fmt: skip


def _played(dice, day, player, opponent, own, other):
    margin, total = dice.normal(own - other, 100), dice.normal(780 + 0.45 * (own + other), 70)
    scores = [np.rint((total + sign * margin) / 2).astype(int) for sign in (1, -1)]
    return np.stack([np.full(len(player), day), player, scores[0], opponent, scores[1]], axis=1)


def circuit(players=120, tournaments=40, field=24, rounds=7, days_apart=28, seed=0):
    """Tournament players who drift, improve and vary in form. Gives the games, and true ratings on the last day."""
    dice = np.random.default_rng(seed)
    strength, keenness, played = dice.normal(0, 55, players), dice.uniform(0.15, 1, players) ** 2, np.zeros(players)
    rows = []
    for n in range(tournaments):
        newness = 60 / (60 + played)
        strength += dice.normal(0, np.sqrt((36 + 100 * newness) * days_apart / 365))
        entered = dice.choice(players, field, replace=False, p=keenness / keenness.sum())
        shown = strength + dice.normal(0, 6, players)
        player, opponent = np.concatenate([dice.permutation(entered) for _ in range(rounds)]).reshape(-1, 2).T
        rows.append(_played(dice, n * days_apart, player, opponent, shown[player], shown[opponent]))
        played[entered] += rounds
        strength += 20 * (newness - 60 / (60 + played))
    return games_of(np.concatenate(rows), players), 1500 + 5 * strength


def ladder(games=210_000, players=11_000, days=700, seed=0):
    """Daily play among a large pool, in which a few play a great deal."""
    dice = np.random.default_rng(seed)
    strength, keenness = dice.normal(0, 55, players), dice.lognormal(0, 1, players)
    player, opponent = dice.choice(players, (2, games), p=keenness / keenness.sum())
    opponent = np.where(player == opponent, (opponent + 1) % players, opponent)
    day = np.sort(dice.integers(days, size=games))
    return games_of(_played(dice, day, player, opponent, strength[player], strength[opponent]), players)


def write_games(games, path):
    columns = [getattr(games, name).astype(int).tolist() for name in ("day", "tournament", "player", "score")]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(HEADINGS)
        for day, event, player, score, opponent, against in zip(*columns, games.opponent, games.against, strict=True):
            own, other = games.names[player], games.names[opponent]
            writer.writerow([dt.date.fromordinal(day), games.tournaments[event], own, score, other, int(against)])
    return path
