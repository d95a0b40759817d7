"""Find the settings under which a model would best have predicted some games."""

import math

import numpy as np

from tdapp.analysis.backtest import bounded, log_losses
from tdapp.analysis.games import Floats, Games
from tdapp.analysis.model import Model, logistic
from tdapp.errors import Progress, unwatched

_ROUNDS = 4
_STRIDES = (1, 0.4)
_NUDGE = 0.1  # in leeways


def tuned(model: Model, games: Games, progress: Progress = unwatched) -> Model:
    """Gauss-Newton steps on the walk-forward log loss, each costing one walk a setting.

    A setting pays half the square of how many leeways it moves, so that a few games cannot drag it far.
    """
    start, settings = model.values(), model.settings()
    keys = [key for key, each in settings.items() if each.leeway and (each.least < 0 or start[key])]
    scored = games.both_known()
    scored[: len(games) // 4] = False  # at first even veterans are newcomers, which later games will not be like
    if not keys or not scored.any():
        return model
    results, walks, most_walks = games.result[scored], 0, 1 + _ROUNDS * (len(keys) + len(_STRIDES))

    def moved(by: Floats) -> Model:
        values = {}
        for key, leeways in zip(keys, by.tolist(), strict=True):
            _, least, most, _, leeway = settings[key]
            value = start[key] + leeways * leeway if least < 0 else start[key] * math.exp(leeways * leeway)
            values[key] = min(max(value, least), most)
        return model.with_settings(values)

    def odds_at(by: Floats) -> Floats:
        nonlocal walks
        chances = bounded(moved(by).walk(games, lambda share: progress((walks + share) / most_walks))[scored])
        walks += 1
        return np.log(chances / (1 - chances))

    def cost(by: Floats, odds: Floats) -> float:
        return float(log_losses(logistic(odds), results).sum() + by @ by / 2)

    best, each_way = np.zeros(len(keys)), np.eye(len(keys))
    odds = odds_at(best)
    for _ in range(_ROUNDS):
        slopes = np.array([odds_at(best + _NUDGE * way) - odds for way in each_way]) / _NUDGE
        chances, before = logistic(odds), cost(best, odds)
        curvature = (slopes * chances * (1 - chances)) @ slopes.T + each_way
        step = np.linalg.solve(curvature, slopes @ (results - chances) - best)
        step /= max(abs(step).max() / 2, 1)
        for stride in _STRIDES:
            trial = best + stride * step
            if cost(trial, trial_odds := odds_at(trial)) < before:
                best, odds = trial, trial_odds
                break
        if before - cost(best, odds) < 0.5 + 1e-5 * len(results):
            break
    return model.with_settings(
        {key: float(f"{value:.3g}") for key, value in moved(best).values().items() if key in keys}
    )
