"""Glicko-2, from Glickman's "Example of the Glicko-2 system", with instant ratings inside the open period."""

import math
from dataclasses import dataclass

import numpy as np

from tdapp.analysis.games import Floats, Games, Ints, runs
from tdapp.analysis.model import Ratings, Stepwise, logistic, setting

POINTS = 400 / math.log(10)  # rating points to one unit of log odds
_DAMPING = 3 / math.pi**2
_GRID = 4096.0  # adding and then subtracting this rounds a term to a multiple of 2^-41


@dataclass(frozen=True)
class Glicko2(Stepwise):
    NAME = "glicko2"

    start: float = setting(1500, 0, 3000, "Starting rating")
    deviation: float = setting(300, 10, 1000, "Starting deviation", "No deviation grows beyond this.", 0.5)
    volatility: float = setting(0.05, 0.001, 0.5, "Starting volatility", "How fast strength changes.", 0.7)
    tau: float = setting(0.5, 0.01, 2, "Tau", "How fast volatility changes.")
    period: float = setting(28, 1, 366, "Days in a rating period")
    k: float = setting(1, 0, 5, "Deviations taken off", "Lists rank by the rating less this many deviations.")

    def begin(self, players: int) -> "InstantTable":
        return InstantTable(self, players)

    def chance(self, own: Ratings, other: Ratings) -> Floats:
        doubt = own.deviation**2 + other.deviation**2
        return logistic((own.rating - other.rating) / np.sqrt(POINTS**2 + _DAMPING * doubt))

    def ranking_score(self, ratings: Ratings) -> Floats:
        return ratings.rating - self.k * ratings.deviation

    def period_of(self, day: Ints) -> Ints:
        """Periods count from the calendar's first day, a Monday, so that an earlier game never moves them."""
        return (day - 1) // int(self.period)

    def period_start(self, day: int) -> int:
        return day - (day - 1) % int(self.period)


class InstantTable:
    """Each player's figures at the start of the open period, and two running sums for their games in it."""

    def __init__(self, model: Glicko2, players: int) -> None:
        self._model = model
        self._widest = (model.deviation / POINTS) ** 2
        self.mean = np.zeros(players)  # Glickman's mu, phi squared and sigma squared
        self.variance = np.full(players, self._widest)
        self.drift = np.full(players, model.volatility**2)
        self._since = np.zeros(players)  # the period at whose start those figures stand
        self._information = np.zeros(players)  # 1 / v
        self._surprise = np.zeros(players)  # delta / v
        self._period = 0
        self._entered: list[Ints] = []

    def play(self, games: Games) -> None:
        periods = self._model.period_of(games.day)
        sides = np.stack([games.player, games.opponent], axis=1)
        results = np.stack([games.result, 1 - games.result], axis=1)
        for span in runs(periods):
            self.open(int(periods[span.start]))
            self.enter(sides[span], results[span])

    def enter(self, sides: Ints, results: Floats, withdraw: bool = False) -> None:
        """Add games to the open period, or take them out: a row for each, with a column for each player."""
        players, opponents = sides.ravel(), sides[:, ::-1].ravel()
        self.variance[players] = self._variance_at(players, self._period)
        self._since[players] = self._period
        half_weight = (4 + 4 * _DAMPING * self.variance[opponents]) ** -0.5
        edge = np.tanh(half_weight * (self.mean[players] - self.mean[opponents]))
        information = half_weight * half_weight * (1 - edge * edge)
        surprise = half_weight * (2 * results.ravel() - 1 - edge)
        # Terms on a grid add up exactly, so neither their order nor a correction leaves a trace.
        record = np.subtract.at if withdraw else np.add.at
        record(self._information, players, information + _GRID - _GRID)
        record(self._surprise, players, surprise + _GRID - _GRID)
        self._entered.append(players)

    def open(self, period: int) -> None:
        """Move on to a period, closing the one that is open."""
        if period > self._period and self._entered:
            players = np.concatenate(self._entered)
            closed = self._if_closed(players, self.variance[players])
            self.mean[players], self.variance[players], self.drift[players] = closed
            self._since[players] = self._period + 1
            self._information[players] = self._surprise[players] = 0
            self._entered = []
        self._period = max(period, self._period)

    def ratings(self, players: Ints, day: int) -> Ratings:
        """What these players would have if the period of `day` closed now."""
        self.open(int(self._model.period_of(np.array(day))))
        mean, variance, _ = self._if_closed(players, self._variance_at(players, self._period))
        return Ratings(self._model.start + POINTS * mean, POINTS * np.sqrt(variance))

    def _variance_at(self, players: Ints, period: int) -> Floats:
        idle = period - self._since[players]
        return np.asarray(np.minimum(self.variance[players] + idle * self.drift[players], self._widest))

    def _if_closed(self, players: Ints, variance: Floats) -> tuple[Floats, Floats, Floats]:
        information, surprise = self._information[players], self._surprise[players]
        drift = _new_drift(self.drift[players], variance, information, surprise, self._model.tau)
        variance = 1 / (1 / (variance + drift) + information)
        return self.mean[players] + variance * surprise, np.minimum(variance, self._widest), drift


def _new_drift(old: Floats, variance: Floats, information: Floats, surprise: Floats, tau: float) -> Floats:
    """Glickman's step 5: the root of ln(new / old) = push(new), multiplied through so that no games is no change."""

    def push(drift: Floats, which: slice | Ints = slice(None)) -> Floats:
        spread = 1 + information[which] * (variance[which] + drift)
        return (tau * tau / 2) * drift * (surprise[which] ** 2 / spread - information[which]) / spread

    # The push is nearly always tiny, so two substitutions are well inside Glickman's tolerance of a millionth.
    first = np.minimum(push(old), 1)
    second = push(old * np.exp(first))
    if len(wild := np.flatnonzero(abs(second - first) > 1e-5)):
        low = np.full(len(wild), -tau * tau / 2)
        high = np.log1p((surprise[wild] / (information[wild] + 1e-12)) ** 2 / old[wild])
        for _ in range(32):
            middle = (low + high) / 2
            below = push(old[wild] * np.exp(middle), wild) > middle
            low, high = np.where(below, middle, low), np.where(below, high, middle)
        second[wild] = low
    return old * np.exp(second)
