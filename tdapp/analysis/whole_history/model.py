"""The two whole-history models: ours, from scores, and Coulom's original, from wins alone."""

import math
from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from tdapp.analysis.games import YEAR, Floats, Games, Ints, totals
from tdapp.analysis.glicko2 import POINTS, Glicko2
from tdapp.analysis.model import Model, Ratings, setting
from tdapp.analysis.whole_history.beliefs import Appearances, Evidence, Prior, Pulls, from_points, from_wins
from tdapp.errors import Progress, unwatched

CENTRE = 1500.0
PAR_TOTAL = 780  # the two scores' usual sum when both players are rated 1500
LEAST_TOTAL = 300  # below this, as in 50-0 or 1-0, the scores only say who won
_WILD_TOTAL = 300  # a total is taken as no further than this from its field's mean
_NORMAL_TO_LOGISTIC = 1.65


class Walks(Model):
    """Strength is in each model's own units, and 0 is a rating of 1500."""

    @property
    @abstractmethod
    def points(self) -> float:
        """Rating points to one unit of strength."""

    @property
    @abstractmethod
    def unit(self) -> float:
        """The strength that is worth one unit of log odds."""

    @abstractmethod
    def step(self, days: Ints, before: Ints, after: Ints) -> tuple[Floats, Floats]:
        """The mean and variance of a change in strength over some days, and from one count of games to another."""

    @abstractmethod
    def prior(self, appearances: Appearances) -> Prior: ...

    @abstractmethod
    def evidence(self, games: Games, appearances: Appearances, prior: Prior) -> Evidence: ...

    @abstractmethod
    def chance_at(self, lead: Floats, variance: Floats, started: Floats) -> Floats:
        """`variance` includes both players' form."""

    @property
    @abstractmethod
    def newcomer(self) -> tuple[float, float]:
        """The mean and variance of a debut, from the level of its field."""

    def solve(self, games: Games, progress: Progress = unwatched) -> "Fit":
        return Fit(self, games, progress)

    def fit(self, games: Games, day: int, progress: Progress = unwatched) -> Ratings:
        return self.solve(games, progress).ratings(day)

    def history(self, games: Games, player: int, progress: Progress = unwatched) -> Ratings:
        return self.solve(games, progress).history(player)

    def walk(self, games: Games, progress: Progress = unwatched) -> Floats:
        from tdapp.analysis.whole_history.walking import leads

        appearances = Appearances.of(games)
        prior = self.prior(appearances)
        lead, variance = leads(games, appearances, prior, self.evidence(games, appearances, prior), self.unit, progress)
        return self.chance_at(lead, variance, games.started)

    def as_ratings(self, strength: Floats, variance: Floats) -> Ratings:
        return Ratings(CENTRE + self.points * strength, self.points * np.sqrt(variance))

    def steps(self, appearances: Appearances) -> tuple[Floats, Floats]:
        days = np.where(appearances.debut, 0, np.diff(appearances.day, prepend=0))
        experience = appearances.experience()
        mean, variance = self.step(days, np.roll(experience, 1), experience)
        mean[appearances.debut], variance[appearances.debut] = self.newcomer
        return mean, variance


@dataclass(frozen=True)
class WholeHistory(Walks):
    """Strength is in points of spread: a player of 30 beats a player of 0 by 30 points on average."""

    NAME = "whole-history"

    noise: float = setting(100, 30, 300, "Luck in a margin", "These settings are in points of spread.", 0.1)
    total_slope: float = setting(0.4, 0, 1, "Rise in total score", "For each point of either player's strength.", 0.3)
    total_noise: float = setting(68, 30, 1000, "Luck in a total score", leeway=0.4)
    total_shift: float = setting(10, 0, 500, "Shift in a field's totals", "From its style, word list or rules.", 1)
    starter: float = setting(11, -50, 50, "Starter's advantage", "Where it is known who started.", 3)
    form: float = setting(6, 0, 50, "Form", "How play varies from one tournament to the next.", 0.5)
    drift: float = setting(6, 0.5, 100, "Drift in a year", leeway=0.5)
    new_gap: float = setting(20, -200, 200, "Newcomers' gap", "How far they start below their first field.", 15)
    new_spread: float = setting(62, 5, 200, "Newcomers' spread", leeway=0.25)
    new_drift: float = setting(10, 0, 100, "Newcomers' extra drift in a year", leeway=0.7)
    learning: float = setting(25, -200, 200, "Gain from playing", "Over a whole career.", 20)
    growth: float = setting(0, -100, 100, "Newcomers' gain in a year", "From time alone.", 8)
    new_games: float = setting(60, 5, 2000, "Games until half as new", leeway=0.7)

    @property
    def points(self) -> float:
        return 5.0  # close to the official curve of 2017 on

    @property
    def unit(self) -> float:
        return self.noise / _NORMAL_TO_LOGISTIC

    @property
    def newcomer(self) -> tuple[float, float]:
        return -self.new_gap, self.new_spread**2

    def step(self, days: Ints, before: Ints, after: Ints) -> tuple[Floats, Floats]:
        years = days / YEAR
        was_new, still_new = (self.new_games / (self.new_games + games) for games in (before, after))
        mean = self.learning * (was_new - still_new) + self.growth * still_new * np.minimum(years, 2)
        return mean, (self.drift**2 + self.new_drift**2 * still_new) * years

    def prior(self, appearances: Appearances) -> Prior:
        from tdapp.analysis.links import groups

        fields = groups(appearances.own, appearances.other, len(appearances.player))
        return Prior(*self.steps(appearances), self.form**2, fields)

    def evidence(self, games: Games, appearances: Appearances, prior: Prior) -> Evidence:
        """Margins tell the gap between two players. Totals tell their sum, but for a shift that each field shares."""
        assert prior.field is not None
        head_start, field = self.starter * games.started, prior.field[appearances.own]
        margin, total = games.score - games.against, games.score + games.against
        scored = total >= LEAST_TOTAL
        counts = totals(field, scored.astype(float), 0)
        total = np.minimum(total, 2 * PAR_TOTAL) * scored
        usual = (totals(field, total, 0) / np.maximum(counts, 1))[field]
        total = (np.clip(total, usual - _WILD_TOTAL, usual + _WILD_TOTAL) - PAR_TOTAL) * scored / self.total_noise
        rise = scored * (self.total_slope / self.total_noise)
        common = (self.total_shift**2 / (self.total_noise**2 + counts * self.total_shift**2))[field] * scored
        both_weight, shared = rise * rise, rise * np.sqrt(common)

        def pulls(own: Floats, other: Floats, span: slice) -> Pulls:
            lead = own - other + head_start[span]
            cost, pull, weight = from_points((margin[span] - lead) / self.noise)
            pull, weight = pull / self.noise, weight / self.noise**2
            if len(bare := np.flatnonzero(~scored[span])):
                wins = from_wins(lead[bare] / self.unit, games.result[span][bare])
                cost[bare], pull[bare], weight[bare] = wins[0], wins[1] / self.unit, wins[2] / self.unit**2
            miss = total[span] - rise[span] * (own + other)
            unshared = miss - common[span] * totals(field[span], miss, 0)[field[span]]
            both, level = rise[span] * unshared, both_weight[span]
            cost_of_all = float(cost.sum() + miss @ unshared / 2)
            return Pulls(cost_of_all, both + pull, both - pull, level + weight, level - weight, shared[span])

        return pulls

    def chance_at(self, lead: Floats, variance: Floats, started: Floats) -> Floats:
        from scipy.special import ndtr

        return np.asarray(ndtr((lead + self.starter * started) / np.sqrt(self.noise**2 + variance)))

    def chance(self, own: Ratings, other: Ratings) -> Floats:
        variance = (own.deviation**2 + other.deviation**2) / self.points**2 + 2 * self.form**2
        return self.chance_at((own.rating - other.rating) / self.points, variance, np.array(0.0))

    def among(self, ratings: Ratings, played: Ints) -> Ratings:
        level = ratings.rating[played > 0].mean() if played.any() else CENTRE
        return ratings._replace(rating=np.where(played, ratings.rating, level - self.points * self.new_gap))


@dataclass(frozen=True)
class WinsOnly(Walks):
    """Coulom's Whole-History Rating (2008). Strength is in log odds, and ratings are on Elo's scale of 400."""

    NAME = "whole-history-wins"

    w2: float = setting(3, 0.01, 1000, "Drift", "The variance of a day's change in rating.", 1)
    virtual_games: float = setting(
        2, 0.1, 20, "Virtual games", "Each newcomer is given this many ties with a player rated 1500.", 0.7
    )

    @property
    def points(self) -> float:
        return POINTS

    @property
    def unit(self) -> float:
        return 1.0

    @property
    def newcomer(self) -> tuple[float, float]:
        return 0.0, 4 / self.virtual_games  # the curvature of the virtual games

    def step(self, days: Ints, before: Ints, after: Ints) -> tuple[Floats, Floats]:
        return np.zeros(len(days)), days.astype(float) * (self.w2 / POINTS**2)

    def prior(self, appearances: Appearances) -> Prior:
        return Prior(*self.steps(appearances), virtual_games=self.virtual_games)

    def evidence(self, games: Games, appearances: Appearances, prior: Prior) -> Evidence:
        def pulls(own: Floats, other: Floats, span: slice) -> Pulls:
            cost, pull, weight = from_wins(own - other, games.result[span])
            return Pulls(float(cost.sum()), pull, -pull, weight, -weight)

        return pulls

    def chance_at(self, lead: Floats, variance: Floats, started: Floats) -> Floats:
        return self.chance(self.as_ratings(lead, variance), Ratings(np.array(CENTRE), np.array(0.0)))

    def chance(self, own: Ratings, other: Ratings) -> Floats:
        return Glicko2().chance(own, other)


def _warm_the_heap() -> None:
    """On Linux, page faults would take a third of a large fit's time. These blocks are never touched.

    Freeing the first teaches glibc to keep and reuse up to 64 MB, where it would map each array afresh. The others
    then come from that heap, and NumPy asks for huge pages there, as it does only for arrays of 4 MB or more.
    """
    np.empty(33_000_000, np.uint8)
    blocks = [np.empty(32_000_000, np.uint8) for _ in range(2)]
    blocks.clear()


class Fit:
    """A whole-history model, fitted to some games."""

    def __init__(self, model: Walks, games: Games, progress: Progress) -> None:
        from tdapp.analysis.whole_history.posterior import Posterior

        _warm_the_heap()
        self.model, self.games = model, games
        self.appearances = appearances = Appearances.of(games)
        prior = model.prior(appearances)
        self.posterior = Posterior(appearances, prior, model.evidence(games, appearances, prior))
        self.mode, self.curvature = self.posterior.most_probable(1 / model.points, progress)
        self.strength: Floats = self.mode[0]
        self.latest = appearances.latest
        self.players = appearances.player[self.latest]  # all who have played

    def onward(self, day: int) -> tuple[Floats, Floats]:
        """The mean and variance of each of `players`' change since they last played."""
        before = self.appearances.experience()[self.latest]
        days = day - self.appearances.day[self.latest]
        return self.model.step(days, before, before + self.appearances.games[self.latest])

    def ratings(self, day: int) -> Ratings:
        strength, variance = (np.full(len(self.games.names), each, float) for each in self.model.newcomer)
        change, drift = self.onward(day)
        strength[self.players] = self.strength[self.latest] + change
        variance[self.players] = self.curvature.variances()[self.latest] + drift
        return self.model.as_ratings(strength, variance)

    def history(self, player: int) -> Ratings:
        own = self.appearances.player == player
        return self.model.as_ratings(self.strength[own], self.curvature.variances()[own])

    def chances(self) -> Floats:
        """For the fitted games themselves, with hindsight."""
        lead = self.strength[self.appearances.own] - self.strength[self.appearances.other]
        return self.model.chance_at(lead, np.array(2 * self.posterior.prior.form), self.games.started)

    def gap(self, these: Ints, those: Ints, day: int) -> tuple[float, float]:
        """The gap between two sets of players' mean ratings on a day, and its standard deviation."""
        shares, contrast = np.zeros(len(self.players)), np.zeros_like(self.mode)
        shares[np.searchsorted(self.players, these)] = 1 / len(these)
        shares[np.searchsorted(self.players, those)] = -1 / len(those)
        contrast[0, self.latest] = shares
        change, drift = self.onward(day)
        variance = np.vdot(contrast, self.curvature.solve(contrast, 1e-2)) + shares**2 @ drift
        gap = float(shares @ (self.strength[self.latest] + change))
        return self.model.points * gap, self.model.points * math.sqrt(variance)
