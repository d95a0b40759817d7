"""How well half-way odds match what happened in the Collins Coalition's events.

Each division is forecast from its players' ratings before the event and its first half. A round robin's later games
were known in advance, so they are used. Other draws were not, so the forecast assumes Swiss, then a last round of
king of the hill.
"""

import sys
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import rustworkx
from scipy.stats import binomtest

from tdapp.analysis.forecasts.chances import official_chances
from tdapp.analysis.forecasts.formats import GRADE, blank_event
from tdapp.analysis.forecasts.odds import grade_odds
from tdapp.domain.plans import Phase, Plan
from tdapp.domain.standings import standings
from tdapp.domain.tournaments import Game
from tdapp.pairing.round_robin import cycle_length
from tdapp.rating.rule_sets import NZ_1999, NZ_2022
from tests.support import DATA, read_csv

BINS = [0, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.9, 1.0001]
CURVES = [
    ("every game even", NZ_2022, 0),
    ("nz-1999", NZ_1999, 1),
    ("nz-2022", NZ_2022, 1),
    ("a scale of 960", NZ_2022, 0.75),  # about the best for these ratings, game by game, so not an independent test
]


def divisions():
    """Each whole event and its ratings: at least 6 rounds and 6 players, all rated and all staying, with no finals."""
    events = defaultdict(list)
    for row in read_csv(DATA / "coco" / "games.csv"):
        events[row["Tournament"]].append(row)
    for path in sorted(DATA.glob("coco/*/*-ratings.csv")):
        rating = {row["Name"].strip(): float(row.get("Rating") or 0) for row in read_csv(path)}
        rows = events[path.name.removesuffix("-ratings.csv")]
        names = sorted({row[side] for row in rows for side in ("Player", "Opponent")})
        graph = rustworkx.PyGraph()
        graph.extend_from_edge_list([(names.index(row["Player"]), names.index(row["Opponent"])) for row in rows])
        for group in rustworkx.connected_components(graph):
            players = sorted((names[n] for n in group), key=lambda name: (-rating.get(name, 0), name))
            event = as_event(players, [row for row in rows if row["Player"] in players])
            if event and len(players) >= 6 and all(rating.get(name) for name in players):
                yield event, np.array([rating[name] for name in players])


def as_event(players, rows):
    number, games = {name: n for n, name in enumerate(players, 1)}, []
    if not all(row["Round"].isdecimal() for row in rows):
        return None
    last = max(int(row["Round"]) for row in rows)
    for round in range(1, last + 1):
        played = [row for row in rows if row["Round"] == str(round)]
        seated = [number[row[side]] for row in played for side in ("Player", "Opponent")]
        if len(seated) != len(set(seated)) or len(seated) < len(players) - 1:
            return None
        for row in played:
            who, scores = (number[row["Player"]], number[row["Opponent"]]), (row["Score"], row["Opponent score"])
            games.append(Game(0, GRADE, round, 1, *who, "played", "played", *map(int, scores)))
        games += [Game(0, GRADE, round, None, player, None, "bye") for player in set(number.values()) - set(seated)]
    return replace(blank_event(players), games=tuple(games)) if last >= 6 else None


def at_half_way(event):
    rounds, cycle = event.games[-1].round, cycle_length(len(event.entries))

    def is_round_robin(last):
        meetings = Counter(frozenset(game.players) for game in event.games if game.round <= last)
        return set(meetings.values()) == {last // cycle}

    known = max(filter(is_round_robin, range(cycle, rounds + 1, cycle)), default=0)
    games = [
        game.without_result() if game.round > rounds // 2 and game.opponent else game
        for game in event.games
        if game.round <= max(known, rounds // 2)
    ]
    phases = (Phase(method="koth"),) if known else (Phase(method="swiss"), Phase(method="koth", rounds=1))
    return replace(event, games=tuple(games)), Plan(rounds, phases)


def main():
    found = list(divisions())
    places = [{row.player: row.place for row in standings(event, GRADE)} for event, _ in found]
    finished = np.array([place[player] for place in places for player in sorted(place)])
    sizes = np.repeat([len(place) for place in places], [len(place) for place in places])
    print(f"{len(found)} divisions, {len(finished)} players. Brier scores: lower is better.")
    print_scores("knowing nothing", 1 / sizes, 3 / sizes, finished)
    for name, rules, weight in CURVES:
        chances = []
        for event, ratings in found:
            half, plan = at_half_way(event)
            odds = grade_odds(half, GRADE, plan, official_chances(weight * ratings, rules), runs=5000)
            chances += odds.overall.chances[:, :3].cumsum(axis=1).tolist()
        first, _, top = np.array(chances).T
        print_scores(name, first, top, finished)
        if weight:
            calibration("first place", first, finished <= 1)
            calibration("the top 3", top, finished <= 3)


def print_scores(name, first, top, finished):
    scores = np.mean((first - (finished <= 1)) ** 2), np.mean((top - (finished <= 3)) ** 2)
    print(f"{name:<22} first {scores[0]:.4f}  top 3 {scores[1]:.4f}")


def calibration(what, chances, happened):
    print(f"  {what}: forecasts, their mean, how often it happened, and the 95% interval of that")
    for n in np.unique(bins := np.digitize(chances, BINS) - 1):
        count, times = int((bins == n).sum()), int(happened[bins == n].sum())
        low, high = binomtest(times, count).proportion_ci(method="wilson")
        figures = f"{count:4}  {chances[bins == n].mean():6.1%}  {times / count:6.1%}  {low:.1%} to {high:.1%}"
        print(f"    {BINS[n]:4.0%} to {BINS[n + 1]:4.0%}  {figures}")


if __name__ == "__main__":
    main() if DATA.is_dir() else sys.exit("The public data is not beside this checkout, in shared/data.")
