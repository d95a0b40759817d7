"""Judge predictions against results. Nothing here depends on which player a game names first."""

import math
from typing import NamedTuple

import numpy as np

from tdapp.analysis.games import Floats, Games, Ints, totals

COIN = math.log(2)
Z95 = 1.96
BIN = 0.05
_SUREST = 1e-9  # keeps one impossible upset from making a score infinite


def bounded(chances: Floats) -> Floats:
    return np.clip(chances, _SUREST, 1 - _SUREST)


def log_losses(chances: Floats, results: Floats) -> Floats:
    chances = bounded(chances)
    return -(results * np.log(chances) + (1 - results) * np.log1p(-chances))


def for_favourite(chances: Floats, results: Floats) -> tuple[Floats, Floats]:
    """The chances and results of whoever was more likely to win. With no favourite, a game counts as half."""
    side = np.sign(chances - 0.5)
    return 0.5 + abs(chances - 0.5), 0.5 + side * (results - 0.5)


class Score(NamedTuple):
    log_loss: float
    brier: float
    accuracy: float | None  # in games that were not tied


def score(chances: Floats, results: Floats) -> Score:
    decided = for_favourite(chances, results)[1][results != 0.5]
    return Score(
        float(log_losses(chances, results).mean()),
        float(((chances - results) ** 2).mean()),
        float(decided.mean()) if len(decided) else None,
    )


def standard_error(values: Floats, tournament: Ints) -> float:
    """Of their mean. One tournament's games share their players' form, so they are not taken as independent."""
    apart = values - values.mean()
    together, events = totals(tournament, apart, 0), len(np.unique(tournament))
    return math.sqrt(max(apart @ apart, together @ together * events / max(events - 1, 1))) / len(values)


def confusion(chances: Floats, games: Games) -> Ints:
    """Rows: predicted to win, evens, to lose. Columns: won, tied, lost. For the player whose name sorts first."""
    order = np.argsort(np.argsort(np.array(games.names, object), kind="stable"))
    side = np.sign(order[games.opponent] - order[games.player])
    predicted, actual = (1 - side * np.sign(each - 0.5).astype(np.intp) for each in (chances, games.result))
    return np.bincount(3 * predicted + actual, minlength=9).reshape(3, 3)


class Bin(NamedTuple):
    predicted: float
    actual: float
    low: float
    high: float
    games: int


def calibration(chances: Floats, results: Floats) -> list[Bin]:
    """How favourites fared, in 5% bins, with Wilson's 95% intervals."""
    chances, results = for_favourite(chances, results)
    bins = np.minimum(chances / BIN + 1e-9, 1 / BIN - 1).astype(np.intp)
    found = []
    for each in np.unique(bins):
        actual, games = float(results[bins == each].mean()), int((bins == each).sum())
        pad = Z95**2 / games
        middle, reach = actual + pad / 2, math.sqrt(pad * actual * (1 - actual) + pad**2 / 4)
        low, high = (middle - reach) / (1 + pad), (middle + reach) / (1 + pad)
        found.append(Bin(float(chances[bins == each].mean()), actual, low, high, games))
    return found


class Ties(NamedTuple):
    """The chance of a tie is a + b p (1 - p), where p counts a tie as half a win."""

    a: float
    b: float

    @classmethod
    def fitted(cls, chances: Floats, results: Floats) -> "Ties":
        """By least squares. Where too few ties make closer games look less likely to tie, the rate is flat."""
        closeness, tied = chances * (1 - chances), results == 0.5
        apart = closeness - closeness.mean()
        b = min(max(apart @ tied / (apart @ apart + 1e-12), 0), tied.mean() / (closeness.mean() + 1e-12))
        return cls(float(tied.mean() - b * closeness.mean()), float(b))

    def outcomes(self, chance: float) -> tuple[float, float, float]:
        """Win, tie and loss."""
        tie = min(max(self.a + self.b * chance * (1 - chance), 0), 2 * chance, 2 - 2 * chance)
        return chance - tie / 2, tie, 1 - chance - tie / 2
