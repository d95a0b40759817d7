"""Prize-aware pairing against Swiss with a last round of king of the hill, paired by the real systems.

Each event plays 8 Swiss rounds, and then its last 4 under both plans. Give a number of events; the default is 600.
"""

import sys
from dataclasses import replace

import numpy as np

from tdapp.analysis.forecasts.chances import logistic_chances
from tdapp.analysis.forecasts.formats import GRADE, blank_event, rounds_played
from tdapp.domain.plans import Phase, Plan
from tdapp.domain.standings import standings
from tdapp.pairing.gibson import gibsons, out_of_contention
from tdapp.pairing.situation import field_for

PLAYERS, OPENING, ROUNDS = 20, 8, 12
SWISS = Phase(method="swiss")
PLANS = [
    Plan(ROUNDS, (SWISS, Phase(method="koth", rounds=1))),
    Plan(ROUNDS, (SWISS, Phase(method="prize-aware", rounds=ROUNDS - OPENING))),
]


def finish(event, plan, chances, seed, unbeaten=None):
    def turned(game):
        lost = game.opponent and unbeaten in game.players and (game.score > 400) != (game.player == unbeaten)
        if game.round <= OPENING or not lost:
            return game
        margin = max(abs(game.score - 400), 1)
        return game._replace(score=400 + (margin if game.player == unbeaten else -margin))

    dice = np.random.default_rng(seed)
    for _ in range(OPENING, ROUNDS):
        event = next(rounds_played(event, plan, chances, dice))
        event = replace(event, games=tuple(map(turned, event.games)))
    return event


def measures(event, plan, chances, seed):
    # One of the three nearest chasers is made to win every closing game.
    chaser = standings(event, GRADE)[1 + seed % 3].player
    ended = finish(event, plan, chances, seed)
    table, closing = standings(ended, GRADE), [game for game in ended.games if game.round > OPENING]
    uneven = 0
    for round in range(OPENING + 1, ROUNDS + 1):
        field = field_for(ended, GRADE, plan, round, round - 1)
        out, safe = out_of_contention(field), {each.player for each in gibsons(field)}
        games = [game for game in ended.games_in(GRADE, round) if safe.isdisjoint(game.players)]
        uneven += sum((game.player in out) != (game.opponent in out) for game in games)
    winners = {row.player for row in table[:3]}
    pairs = [frozenset(game.players) for game in ended.games]
    return {
        "the strongest player wins (%)": 100 * (table[0].player == 1),
        "of the strongest three, those in the top 3": len(winners & {1, 2, 3}),
        "a chaser who wins every closing game is first (%)": 100
        * (standings(finish(event, plan, chances, seed, chaser), GRADE)[0].player == chaser),
        "closing games between two prize winners": sum(winners.issuperset(game.players) for game in closing),
        "games of a contender against someone out of the race": uneven,
        "repeated games": len(pairs) - len(set(pairs)),
    }


def main(events):
    blank, found = blank_event([f"Player {n}" for n in range(PLAYERS)]), []
    for seed in range(events):
        dice = np.random.default_rng([seed, 1])
        chances = logistic_chances(np.sort(dice.normal(1500, 150, PLAYERS))[::-1], 720)
        *_, opened = rounds_played(blank, Plan(OPENING, (SWISS,)), chances, dice)
        found.append([measures(opened, plan, chances, seed) for plan in PLANS])
    print(f"{events} events of {PLAYERS} players.{'':30} Swiss  prize-aware  difference (95% interval)")
    for name in found[0][0]:
        swiss, aware = np.array([[each[name] for each in both] for both in found]).T
        gain = aware - swiss
        noise = 1.96 * gain.std(ddof=1) / events**0.5
        print(f"{name:<54} {swiss.mean():6.2f} {aware.mean():12.2f}  {gain.mean():+.2f} ± {noise:.2f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 600)
