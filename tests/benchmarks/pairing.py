"""Pairing against networkx and pairing-core: `pip install networkx pairing-core`, then run this module."""

import random
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np

from tdapp.domain.tournaments import Game
from tdapp.pairing.field import Contender, Field
from tdapp.pairing.matching import weights
from tdapp.pairing.pool import Pool
from tdapp.pairing.rounds import pair_round
from tdapp.pairing.swiss import swiss, swiss_priorities
from tdapp.pairing.top_down import australian
from tests.benchmarks.timing import show, side_by_side

CLOCK = time.process_time


def played(size, rounds, system=swiss, seed=1):
    """A field after some rounds, in which the better seed wins more often."""
    dice = random.Random(seed)
    names = {player: f"Player {player}" for player in range(1, size + 1)}
    field = Field([Contender(player) for player in names], [], names)
    for round in range(1, rounds + 1):
        table, games = {each.player: each for each in field.standings}, list(field.games)
        for a, b, _ in pair_round(field, system):
            margin = 50 if b is None else int(dice.gauss(120 * (b - a) / size, 95)) or 1
            games.append(Game(0, 0, round, None, a, b, "played", "played", 400 + margin, 400, 1))
            if b is None:
                games[-1] = Game(0, 0, round, None, a, None, "bye")
            for player, spread in ((a, margin), (b, -margin))[: 2 if b else 1]:
                table[player] = Contender(player, table[player].wins + (spread > 0), table[player].spread + spread)
        field = Field(sorted(table.values(), key=lambda each: (-each.wins, -each.spread)), games, names, round + 1)
    return field


def afresh(field, system=swiss):
    """The whole round, from counting the history to the reasons."""
    return pair_round(replace(field), system)


def against_networkx():
    import networkx

    field = played(300, 6)
    pool = Pool(field, field.standings)
    a, b = np.triu_indices(300, 1)
    graph = networkx.Graph()
    graph.add_weighted_edges_from(
        zip(a.tolist(), b.tolist(), weights(300, b, swiss_priorities(pool)(a, b)), strict=True)
    )
    found = []
    (ours,) = side_by_side(lambda: afresh(field), clock=CLOCK)
    (theirs,) = side_by_side(lambda: found.extend(networkx.max_weight_matching(graph, True)), runs=1, clock=CLOCK)
    own = [(pool.number[match.player], pool.number[match.opponent]) for match in afresh(field)]
    same = sum(graph.edges[pair]["weight"] for pair in own) == sum(graph.edges[pair]["weight"] for pair in found)
    figure = f"{theirs / ours:.0f}x ({ours:.3f} s, {theirs:.1f} s), {'same' if same else 'OTHER'} cost"
    show("Swiss round 7 of 300 players, against networkx", figure, "30x", same and theirs / ours >= 30)


def against_pairing_core(rounds):
    from pairing_core import PlayerData
    from pairing_core import pair_round as their_round

    field = played(1000, rounds)
    colours, met = dict.fromkeys(field.names, ""), {player: set() for player in field.names}
    for game in field.games:
        for player, colour in zip(game.players, "wb", strict=True):
            colours[player] += colour
            met[player].add(game.other(player))
    players = [PlayerData(p, p, 3000 - p, wins, colours[p], frozenset(met[p])) for p, wins, _ in field.standings]
    ours, theirs = side_by_side(lambda: afresh(field), lambda: their_round(players, field.round), runs=3, clock=CLOCK)
    figure = f"{theirs / ours:.1f}x ({ours:.3f} s, {theirs:.2f} s)"
    show(f"Swiss round {field.round} of 1,000 players, against pairing-core", figure, "2x", theirs / ours >= 2)


def memory():
    """In a process of its own, on Linux."""
    script = f"from {__spec__.name} import played; played(1000, 6); print(open('/proc/self/status').read())"
    status = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    peak = int(status.split("VmHWM:")[1].split()[0]) / 1024
    show("Peak memory over six Swiss rounds of 1,000 players", f"{peak:.0f} MB", "under 300 MB", peak < 300)


def dead_end(size):
    """The last player has met all but the first. Backtracking learns that only after trying every other draw."""
    names = {player: f"Player {player}" for player in range(1, size + 1)}
    games = [Game(0, 0, player - 1, None, size, player, "played", "played", 300, 400) for player in range(2, size)]
    return Field([Contender(player, size - player) for player in names], games, names, size)


def australian_growth():
    small, large = dead_end(60), dead_end(120)
    times = side_by_side(lambda: afresh(small, australian), lambda: afresh(large, australian), runs=3, clock=CLOCK)
    figure = f"{times[1] / times[0]:.1f}x ({times[0]:.3f} s, {times[1]:.3f} s)"
    show("Australian draw with a dead end, 120 players against 60", figure, "under 16x", times[1] / times[0] < 16)


if __name__ == "__main__":
    against_networkx()
    against_pairing_core(3)
    against_pairing_core(8)
    memory()
    australian_growth()
