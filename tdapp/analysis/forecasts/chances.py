"""The chance of winning one game, in the forms that forecasts take it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tdapp.domain.careers import shown
from tdapp.domain.names import listed
from tdapp.domain.rules import RuleSet
from tdapp.errors import Refusal
from tdapp.rating.curve import chance

Floats = NDArray[np.float64]
Whole = NDArray[Any]  # integers, as narrow as will do


class Entrants(NamedTuple):
    """Who a forecast is about."""

    title: str
    names: Sequence[str]
    ratings: Sequence[float | None]
    chances: Floats  # that each beats each other
    notes: Sequence[str] = ()  # where the chances come from

    def rating_shown(self, player: int) -> int | None:
        return shown(self.ratings[player])


def assumed_ratings(ratings: Sequence[float | None]) -> Floats:
    """Whoever has no rating is taken to be level with the lowest who has."""
    lowest = min((rating for rating in ratings if rating is not None), default=0)
    return np.array([lowest if rating is None else rating for rating in ratings], float)


def unrated_notes(names: Sequence[str], ratings: Sequence[float | None]) -> list[str]:
    unrated = [name for name, rating in zip(names, ratings, strict=True) if rating is None]
    if len(unrated) == len(names):
        return ["Nobody has a rating, so every game is taken to be even."]
    return [f"Unrated, and taken to be level with the lowest rated: {listed(unrated)}."] if unrated else []


def official_chances(ratings: Floats, rules: RuleSet) -> Floats:
    """By the rules' own curve, read at each whole point of difference."""
    reach = math.ceil(np.ptp(ratings)) if len(ratings) else 0
    differences = np.arange(-reach, reach + 1)
    curve = [chance(rules, difference, 0) for difference in differences.tolist()]
    return np.interp(np.subtract.outer(ratings, ratings), differences, curve)


def logistic(difference: ArrayLike, scale: float) -> Floats:
    """1 / (1 + 10^(-difference / scale)), in a form that cannot overflow."""
    edge: Floats = np.tanh(np.asarray(difference, float) * (math.log(10) / 2 / scale))
    return 0.5 + 0.5 * edge


def logistic_chances(ratings: ArrayLike, scale: float) -> Floats:
    """The chance that each player beats each other."""
    if not 1 <= scale <= 100_000:
        raise Refusal("The scale must be from 1 to 100,000.", "scale")
    return logistic(np.subtract.outer(ratings, ratings), scale)
