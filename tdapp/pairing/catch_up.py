"""Finish a round robin whose rounds so far did not follow the usual table."""

from dataclasses import replace

import numpy as np

from tdapp.domain.tournaments import Game
from tdapp.pairing.field import Field
from tdapp.pairing.matching import Numbers, Pairs, best_matching
from tdapp.pairing.pool import Pool
from tdapp.pairing.starts import Pair, starter_first

_EFFORT = 600_000  # pairs weighed, over all tries: about half a second


def rounds_to_come(field: Field, rounds: int) -> list[list[Pair]]:
    """Rounds that even out meetings and byes.

    A round with no repeat can leave a later one impossible, so whole schedules are tried until one comes out even.
    """
    pool = Pool(field, field.standings)
    met = pool.meetings.astype(np.int64)
    if pool.size > pool.bye:
        met[:, pool.bye] = pool.byes
    lots = np.random.default_rng(field.seed)
    best: tuple[int, list[Pairs]] | None = None
    for _ in range(min(200, 1 + _EFFORT // (rounds * pool.size**2))):
        schedule, counts = _one_try(met.copy(), rounds, lots)
        if best is None or (counts**2).sum() < best[0]:
            best = int((counts**2).sum()), schedule
        if counts.max() - counts.min() <= 1:
            break
    assert best is not None
    players = [contender.player for contender in pool.players]
    drawn: list[list[Pair]] = []
    for round, pairs in enumerate(best[1], field.round):
        games = [
            starter_first(field.history, players[a], players[b], field.seed, round) for a, b in pairs if b != pool.bye
        ]
        drawn.append([*games, *((players[a], None) for a, b in pairs if b == pool.bye)])
        field = replace(field, games=[*field.games, *(Game(0, 0, round, None, a, b, started=1) for a, b in games)])
    return drawn


def _one_try(met: Numbers, rounds: int, lots: np.random.Generator) -> tuple[list[Pairs], Numbers]:
    schedule = []
    for _ in range(rounds):
        pairs = best_matching(len(met), lambda a, b: [met[a, b] ** 2, lots.integers(100, size=len(a))])
        assert pairs is not None
        met[tuple(np.array(pairs).T)] += 1
        schedule.append(pairs)
    return schedule, met[np.triu_indices(len(met), 1)]
