"""Draw everyone's rating from the whole-history posterior, by Metropolis-Hastings."""

from typing import NamedTuple

import numpy as np

from tdapp.analysis.games import Floats
from tdapp.analysis.whole_history.model import CENTRE, Fit
from tdapp.errors import Progress, Refusal, unwatched

DRAWS = 400
MOST_GAMES = 20_000  # in one chain: about five years in New Zealand, and five seconds of work
_WARM_UP = 30
_MOST_LEAPS = 100


class Sample(NamedTuple):
    ratings: Floats  # a row for each draw, and a column for each of the fit's `players`
    accepted: float  # the share of proposals


def sample(fit: Fit, day: int, draws: int = DRAWS, seed: int = 0, progress: Progress = unwatched) -> Sample:
    """A long history is sampled over its latest games, since the older ones bear on today only through each player's
    own rating and deviation. Those are the whole fit's."""
    if len(fit.games) <= MOST_GAMES:
        return _chain(fit, day, draws, seed, progress)
    recent = fit.model.solve(fit.games[int(np.searchsorted(fit.games.day, fit.games.day[-MOST_GAMES])) :])
    found, (rating, deviation) = _chain(recent, day, draws, seed, progress), recent.ratings(day).of(recent.players)
    strays = found.ratings - rating
    scores = np.random.default_rng(seed).standard_normal((draws, len(fit.players)))
    scores[:, np.searchsorted(fit.players, recent.players)] = (strays - strays.mean(axis=1, keepdims=True)) / deviation
    rating, deviation = fit.ratings(day).of(fit.players)
    return Sample(rating + deviation * scores, found.accepted)


def _chain(fit: Fit, day: int, draws: int, seed: int, progress: Progress) -> Sample:
    """Proposals follow Hamiltonian paths, since a blind step in thousands of unknowns is never accepted."""
    dice, posterior, curvature = np.random.default_rng(seed), fit.posterior, fit.curvature
    speed = curvature.solve_each_player  # each player's own curvature is the mass
    point = posterior.at(fit.mode + speed(_momentum(fit, dice)))
    stride, kept, accepted = min(1.5 * point.state.size**-0.25, 0.5), [], 0
    for n in range(-_WARM_UP, draws):
        progress((n + _WARM_UP) / (draws + _WARM_UP))
        momentum = _momentum(fit, dice)
        energy, trial = point.cost + np.vdot(momentum, speed(momentum)) / 2, point
        for _ in range(min(int(dice.uniform(1, 2.5) / stride), _MOST_LEAPS)):
            momentum += stride / 2 * trial.pull
            trial = posterior.at(trial.state + stride * speed(momentum))
            momentum += stride / 2 * trial.pull
        chance = np.exp(min(energy - trial.cost - np.vdot(momentum, speed(momentum)) / 2, 0))
        if dice.random() < chance:
            point, accepted = trial, accepted + (n >= 0)
        if n < 0:
            stride = min(stride * np.exp((chance - 0.8) / 3), 0.7)
        else:
            kept.append(point.state[0, fit.latest])
    if accepted < draws / 5:
        raise Refusal("Sampling did not explore enough to be trusted. Try settings nearer to the defaults.")
    change, drift = fit.onward(day)
    strengths = np.array(kept) + dice.normal(change, np.sqrt(drift), (draws, len(change)))
    return Sample(CENTRE + fit.model.points * strengths, accepted / draws)


def _momentum(fit: Fit, dice: np.random.Generator) -> Floats:
    """A normal draw whose covariance is the mass: the sum of one for each term that makes it up."""

    def draw(variance: Floats) -> Floats:
        return np.sqrt(variance) * dice.standard_normal(len(variance))

    posterior = fit.posterior
    momentum = np.tile(draw(fit.curvature.weight), (len(fit.mode), 1))
    tension = draw(posterior.links)
    momentum[0, 1:] += tension
    momentum[0, :-1] -= tension
    momentum[0, posterior.debuts] += draw(fit.curvature.point.debut_weight)
    if posterior.prior.form:
        momentum[1] += draw(np.full(posterior.size, 1 / posterior.prior.form))
    return momentum
