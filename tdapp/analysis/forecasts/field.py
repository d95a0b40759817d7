"""A Swiss field: which ratings are found on each score, and so how hard each next game is."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tdapp.analysis.forecasts.chances import Floats, logistic, logistic_chances
from tdapp.domain.names import counted
from tdapp.errors import Refusal

MOST_ROUNDS = 60
_REACH = 8  # standard deviations: an unbeaten group lies far out in the tail
_MOST_POINTS = 1601


class Cut(NamedTuple):
    """After `round`, only those with at least `wins` play on."""

    round: int
    wins: int


@dataclass(frozen=True)
class Field:
    ratings: Floats
    shares: Floats  # [rounds played, wins, rating]: shares of those who started, before any cut in that round
    opponents: Floats  # the same for the next opponents of those on each score, in any unit
    scale: float
    cut: Cut | None
    smooth: bool = False  # the ratings are an even grid under a density, not particular players

    @property
    def rounds(self) -> int:
        return len(self.shares) - 1

    def mean_rating(self, round: int, wins: int | slice) -> float:
        weights = np.atleast_2d(self.shares[round, wins]).sum(axis=0)
        return float(np.average(self.ratings, weights=weights))

    @cached_property
    def groups(self) -> tuple[Floats, Floats, Floats]:
        """[rounds played, wins]: each score group's share, mean rating and standard deviation."""
        sizes = self.shares.sum(axis=2)
        weights = self.shares / np.where(sizes > 0, sizes, 1)[..., None]
        means = (weights * self.ratings).sum(axis=2)
        return sizes, means, np.sqrt((weights * (self.ratings - means[..., None]) ** 2).sum(axis=2))

    def win_chances(self, rating: float) -> Floats:
        """[rounds played, wins]: the chance of winning the next game; NaN on a score that nobody plays on."""
        total = self.opponents.sum(axis=2)
        won = (self.opponents * logistic(rating - self.ratings, self.scale)).sum(axis=2)
        chances: Floats = np.divide(won, total, out=np.full_like(total, np.nan), where=total > 0)
        return chances

    def paths(self, rating: float) -> Floats:
        """[rounds played, wins]: the chance that a player of this rating is ever on that score."""
        # Too rare a score for a simulation to have met: take the opponents to be the whole field.
        chances = self.win_chances(rating)
        chances = np.nan_to_num(chances, nan=chances[0, 0])
        reached = np.zeros_like(chances)
        reached[0, 0] = 1
        for round in range(self.rounds):
            playing = after_cut(reached[round], round, self.cut)
            reached[round + 1] = playing * (1 - chances[round]) + np.roll(playing * chances[round], 1)
        return reached

    def rating_for(self, win_rate: float, round: int = 0, wins: int = 0) -> float:
        """The rating that wins this share of games on a score; by default, against the whole field."""
        if not 0.001 <= win_rate <= 0.999:
            raise Refusal("A win rate must be between 0 and 1, such as 0.6 for 60%.", "win_rate")
        low, high = self.ratings.min() - 4 * self.scale, self.ratings.max() + 4 * self.scale
        for _ in range(50):
            middle = (low + high) / 2
            rate = np.average(logistic(middle - self.ratings, self.scale), weights=self.opponents[round, wins])
            low, high = (middle, high) if rate < win_rate else (low, middle)
        return float(middle)


def check_event(rounds: int, cut: Cut | None) -> None:
    if not 1 <= rounds <= MOST_ROUNDS:
        raise Refusal(f"A field can play from 1 to {MOST_ROUNDS} rounds.", "rounds")
    if cut and not 1 <= cut.round <= rounds:
        raise Refusal(f"The cut must come after one of rounds 1 to {rounds}.", "cut")
    if cut and cut.wins > cut.round:
        raise Refusal(
            f"Nobody would pass that cut: {counted(cut.wins, 'win')} cannot come from {counted(cut.round, 'round')}.",
            "cut",
        )


def after_cut(by_wins: Floats, round: int, cut: Cut | None) -> Floats:
    kept = by_wins.copy()
    if cut and cut.round == round:
        kept[: cut.wins] = 0
    return kept


def normal_ratings(mean: float, sd: float, scale: float) -> tuple[Floats, Floats]:
    """A grid of ratings, fine enough for both the bell curve and the curve of chances, and the share at each."""
    if not abs(mean) <= 100_000:
        raise Refusal("The mean rating must be a number up to 100,000.", "mean")
    if not 0 <= sd <= 10_000:
        raise Refusal("The standard deviation must be from 0 to 10,000.", "sd")
    to_an_sd = max(10, 16 * sd / scale) if scale >= 1 else 10
    steps = np.linspace(-_REACH, _REACH, min(2 * _REACH * round(to_an_sd) + 1, _MOST_POINTS))
    density = np.exp(-(steps**2) / 2)
    return mean + sd * steps, density / density.sum()


def large_field(mean: float, sd: float, rounds: int, scale: float, cut: Cut | None = None) -> Field:
    """Carry each score group forward. Exact where the field is so large that nobody is paired outside a group."""
    check_event(rounds, cut)
    ratings, weights = normal_ratings(mean, sd, scale)
    chances = logistic_chances(ratings, scale)
    shares = np.zeros((rounds + 1, rounds + 1, len(ratings)))
    opponents = np.zeros_like(shares)
    shares[0, 0] = weights
    for round in range(rounds + 1):
        opponents[round] = playing = after_cut(shares[round], round, cut)
        if round < rounds:
            sizes = playing.sum(axis=1, keepdims=True)
            # einsum, unlike @, adds in the same order on any number of cores.
            winners = playing * np.einsum("wj,ij->wi", playing / np.where(sizes > 0, sizes, 1), chances)
            shares[round + 1] = playing - winners + np.roll(winners, 1, axis=0)
    return Field(ratings, shares, opponents, scale, cut, smooth=sd >= 1)
