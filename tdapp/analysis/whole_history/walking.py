"""Predict each day from the days before it, without fitting all of history again each time.

A Kalman filter. Where games have scores the model is nearly Gaussian, so its latest strengths are those of a fresh fit.
"""

import numpy as np
from scipy.linalg.blas import dgemm

from tdapp.analysis.games import Floats, Games, Ints, runs, totals
from tdapp.analysis.whole_history.beliefs import Appearances, Evidence, Prior, shared_doubt
from tdapp.errors import Progress, Refusal

MOST_TRACKED = 2500  # players whose covariances are kept: 50 MB
_WORK = 5e10  # appearances x tracked squared: a few seconds


def leads(
    games: Games, appearances: Appearances, prior: Prior, evidence: Evidence, unit: float, progress: Progress
) -> tuple[Floats, Floats]:
    """The mean and variance of the player's lead in each game. `unit` is the strength worth one unit of log odds."""
    by_day = np.argsort(appearances.day, kind="stable")
    days = [by_day[span] for span in runs(appearances.day[by_day])]
    last = np.roll(appearances.debut, -1)
    busiest = max(map(len, days))
    if busiest > MOST_TRACKED:
        raise Refusal(f"Whole history can be back-tested with at most {MOST_TRACKED:,} players on one day.")
    under_way = int(np.cumsum([appearances.debut[today].sum() - last[today].sum() for today in days]).max())
    affordable = min(int((_WORK / len(by_day)) ** 0.5), MOST_TRACKED)
    pool = _Pool(len(games.names), max(busiest, min(under_way + busiest, affordable)))

    mean, variance = np.empty(len(games)), np.empty(len(games))
    for today, span in zip(days, runs(games.day), strict=True):
        progress(span.start / len(games))
        slots = pool.seat(appearances.player[today], int(games.day[span.start]))
        new = appearances.debut[today]
        pool.mean[slots] += prior.step[today]
        pool.covariance[slots, slots] += prior.variance[today]
        fields = today if prior.field is None else prior.field[today]
        if prior.field is not None:
            for field in np.unique(fields[new]):
                pool.anchor(slots[new & (fields == field)], slots[~new & (fields == field)])
        own, other = np.searchsorted(today, appearances.own[span]), np.searchsorted(today, appearances.other[span])
        expected, rows = pool.mean[slots], pool.covariance[slots]
        doubt = rows[:, slots] + prior.form * np.eye(len(slots))
        mean[span] = expected[own] - expected[other]
        variance[span] = doubt[own, own] + doubt[other, other] - 2 * doubt[own, other]
        pool.learn(rows, *_lesson(expected, doubt, own, other, fields, evidence, span, unit))
        pool.release(slots[last[today]])
    return mean, variance


def _lesson(
    expected: Floats, doubt: Floats, own: Ints, other: Ints, fields: Ints, evidence: Evidence, span: slice, unit: float
) -> tuple[Floats, Floats]:
    """Newton's method on one day's players. Gives what moves the means, and what shrinks the covariances."""
    size, shift, pull = len(expected), np.zeros(len(expected)), np.zeros(len(expected))
    for _ in range(30):
        shown = expected + shift
        games = evidence(shown[own], shown[other], span)
        curvature = totals(own * size + other, games.coupling, size * size).reshape(size, size)
        curvature += curvature.T + np.diag(totals(own, games.weight, size) + totals(other, games.weight, size))
        if games.shared is not None:
            shared = totals(own, games.shared, size) + totals(other, games.shared, size)
            curvature -= np.outer(shared, shared) * (fields[:, None] == fields)
        system = np.eye(size) + curvature @ doubt
        downhill = totals(own, games.own, size) + totals(other, games.other, size)
        aim = np.linalg.solve(system, downhill + curvature @ shift)
        distance = abs(doubt @ aim - shift).max() / unit
        pull += (aim - pull) / max(distance / 2, 1)  # a longer step can overshoot for ever
        shift = doubt @ pull
        if distance < 0.02:
            break
    shrinkage = np.linalg.solve(system, curvature)
    return pull, (shrinkage + shrinkage.T) / 2


class _Pool:
    """The joint belief about the players in its slots. When they run out, the longest absent keep only a variance."""

    def __init__(self, players: int, slots: int) -> None:
        self.mean, self.covariance = np.zeros(slots), np.zeros((slots, slots))
        self._holder, self._used = np.full(slots, -1), np.zeros(slots, np.intp)
        self._slot = np.full(players, -1)
        self._resting = np.zeros((2, players))

    def seat(self, players: Ints, day: int) -> Ints:
        slots = self._slot[players]
        self._used[slots[slots >= 0]] = day
        if len(arriving := players[slots < 0]):
            free = np.argsort(self._used, kind="stable")[: len(arriving)]
            self.release(free[self._holder[free] >= 0])
            self.covariance[free] = self.covariance[:, free] = 0
            self.mean[free], self.covariance[free, free] = self._resting[:, arriving]
            self._slot[arriving], self._holder[free], self._used[free] = free, arriving, day
        return self._slot[players]

    def release(self, slots: Ints) -> None:
        leaving = self._holder[slots]
        self._resting[:, leaving] = self.mean[slots], self.covariance[slots, slots]
        self._slot[leaving], self._holder[slots], self._used[slots] = -1, -1, 0

    def anchor(self, newcomers: Ints, regulars: Ints) -> None:
        """Add the level of their field, and the doubt about it, to newcomers."""
        count = max(len(regulars), 1)
        level = self.covariance[regulars].sum(axis=0) / count
        shared = shared_doubt(np.array(len(regulars))) * self.covariance[newcomers[0], newcomers[0]]
        self.mean[newcomers] += self.mean[regulars].sum() / count
        self.covariance[newcomers] += level
        self.covariance[:, newcomers] += level[:, None]
        self.covariance[np.ix_(newcomers, newcomers)] += level[regulars].sum() / count + shared

    def learn(self, rows: Floats, pull: Floats, shrinkage: Floats) -> None:
        self.mean += pull @ rows
        dgemm(-1, rows.T, (shrinkage @ rows).T, 1, self.covariance.T, trans_b=True, overwrite_c=True)
