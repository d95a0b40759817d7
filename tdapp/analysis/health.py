"""Checks on the assumptions that any one list of ratings rests on."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tdapp.analysis.backtest import Z95, standard_error
from tdapp.analysis.games import Floats, Games
from tdapp.errors import Progress, unwatched

SEEDINGS = ("Top seed", "Upper third", "Middle third", "Lower third", "Bottom seed")
_REPLAYS = 20
_SMALLEST_GRADE = 4


def transitivity(games: Games, results: Floats) -> tuple[int, int]:
    """How often A leads B and B leads C head to head, with one of A and C leading the other; and how often it is A."""
    size = len(games.names)
    edge = csr_array((results - 0.5, (games.player, games.opponent)), shape=(size, size))
    leads = (edge - edge.T > 0).astype(np.int32)
    chains = held = 0
    for start in range(0, size, 1000):  # a whole product could hold every pair of players
        rows = slice(start, start + 1000)
        paths = leads[rows] @ leads
        held += int(paths.multiply(leads[rows]).sum())
        chains += int(paths.multiply(leads[:, rows].T).sum())
    return chains + held, held


def expected_transitivity(games: Games, chances: Floats, progress: Progress = unwatched) -> tuple[float, float]:
    """The share's mean and standard deviation, when the same games are played again at these chances."""
    dice, shares = np.random.default_rng(0), []
    for n in range(_REPLAYS):
        progress(n / _REPLAYS)
        chains, held = transitivity(games, (dice.random(len(games)) < chances).astype(float))
        shares.append(held / max(chains, 1))
    return float(np.mean(shares)), float(np.std(shares, ddof=1))


class Outing(NamedTuple):
    """A player's official ratings before and after a tournament."""

    year: int
    tournament: int
    grade: int | str | None
    player: int
    old: float | None
    new: float
    established: bool  # beforehand


class Year(NamedTuple):
    year: int
    players: int
    mean: float  # of their last ratings that year
    newcomers: int
    change: float | None  # the mean over that year, for those who began it with a rating


def drift(outings: Iterable[Outing]) -> list[Year]:
    """`outings` come oldest first."""
    years: dict[int, dict[int, tuple[float | None, float]]] = defaultdict(dict)
    for year, _, _, player, old, new, _ in outings:
        years[year][player] = years[year].get(player, (old, new))[0], new
    found = []
    for year, players in years.items():
        changes = [new - old for old, new in players.values() if old is not None]
        mean, change = np.mean([new for _, new in players.values()]), float(np.mean(changes)) if changes else None
        found.append(Year(year, len(players), float(mean), len(players) - len(changes), change))
    return found


class Seeding(NamedTuple):
    name: str
    outings: int
    change: float  # the mean
    reach: float  # of its 95% interval


def by_seeding(outings: Sequence[Outing]) -> list[Seeding]:
    """Established players' rating changes, by where they stood among the rated players of their grade."""
    grades: dict[object, list[tuple[float, Outing]]] = defaultdict(list)
    for outing in outings:
        if outing.old is not None:
            grades[outing.tournament, outing.grade].append((outing.old, outing))
    changes: list[list[tuple[float, int]]] = [[] for _ in SEEDINGS]
    for field in grades.values():
        field.sort(key=lambda each: -each[0])
        for seed, (old, outing) in enumerate(field if len(field) >= _SMALLEST_GRADE else ()):
            band = 0 if seed == 0 else 4 if seed == len(field) - 1 else 1 + int(3 * (seed - 0.5) / (len(field) - 2))
            if outing.established:
                changes[band].append((outing.new - old, outing.tournament))
    found = []
    for name, each in zip(SEEDINGS, changes, strict=True):
        if len(each) > 1:
            change, tournament = np.array(each).T
            found.append(Seeding(name, len(each), change.mean(), Z95 * standard_error(change, tournament.astype(int))))
    return found
