"""The most probable strengths at every appearance, by Newton's method, and how sure they are."""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpttrf, dpttrs
from scipy.sparse import coo_array

from tdapp.analysis.games import Floats, totals
from tdapp.analysis.model import within
from tdapp.analysis.whole_history.beliefs import Appearances, Evidence, Prior, Pulls, from_wins, shared_doubt
from tdapp.errors import Progress, Refusal, unwatched

MOST_STEPS = 60
_ACCURACY = 0.05  # of each step
_MOST_INNER_STEPS = 500
_ALL = slice(None)


class Point(NamedTuple):
    """A state of the unknowns: a row of strengths and, if the prior has form, a row of that."""

    state: Floats
    cost: float  # the negative log posterior
    pull: Floats  # its downhill gradient
    games: Pulls
    debut_weight: Floats


class Posterior:
    def __init__(self, appearances: Appearances, prior: Prior, evidence: Evidence) -> None:
        self.appearances, self.prior, self._evidence = appearances, prior, evidence
        self.size = len(appearances.player)
        self.debuts = np.flatnonzero(appearances.debut)
        self.links = np.where(appearances.debut, 0, 1 / prior.variance)[1:]  # between each appearance and the next
        self.stiffness = np.append(self.links, 0) + np.append(0, self.links)
        self._debut_weight = 1 / prior.variance[self.debuts]
        if prior.field is not None:
            self._fields = fields = int(prior.field.max()) + 1
            self._entering = prior.field[self.debuts]
            newcomers = np.bincount(self._entering, minlength=fields)
            self._regulars = np.flatnonzero(~appearances.debut & (newcomers > 0)[prior.field])
            self._hosting = prior.field[self._regulars]
            regulars = totals(self._hosting, np.ones(len(self._regulars)), fields)
            self._share = 1 / np.maximum(regulars, 1)
            self._common = 1 / (1 / shared_doubt(regulars) + newcomers)

    def at(self, state: Floats) -> Point:
        strength, shown = state[0], total(state)
        games = self._evidence(shown[self.appearances.own], shown[self.appearances.other], _ALL)
        pull = np.tile(self.appearances.sums(games.own, games.other), (len(state), 1))
        stray = np.diff(strength) - self.prior.step[1:]
        tension = stray * self.links
        pull[0, 1:] -= tension
        pull[0, :-1] += tension
        cost, weight = games.cost + stray @ tension / 2, self._debut_weight
        if self.prior.field is None:
            costs, pulls, weight = self._alone(strength[self.debuts])
            pull[0, self.debuts] += pulls
            cost += costs.sum()
        else:
            cost += self._enter(strength, self.prior.step[self.debuts], pull[0], -1)
        if self.prior.form:
            pull[1] -= state[1] / self.prior.form
            cost += state[1] @ state[1] / self.prior.form / 2
        return Point(state, float(cost), pull, games, weight)

    def most_probable(self, tolerance: float, progress: Progress = unwatched) -> tuple[Floats, "Curvature"]:
        """The top of the posterior, and the curvature at the last step before it."""
        point = self.at(self._first_guess())
        for n in range(MOST_STEPS):
            curvature = Curvature(self, point)
            step = curvature.solve(point.pull, _ACCURACY, within(progress, 1 - 0.7**n, 1 - 0.7 ** (n + 1)))
            unsolved = _ACCURACY * abs(step).max()
            while (trial := self.at(point.state + step)).cost > point.cost + 1e-9 * abs(point.cost):
                step /= 2
            point, touch = trial, curvature.solve_each_player(trial.pull)
            if max(unsolved, abs(touch).max()) < tolerance:
                return point.state + touch, curvature
            del curvature, step, touch  # a third of the fit's memory, which the next step can then use
        raise Refusal("The whole-history fit did not settle on an answer. Try settings nearer to the defaults.")

    def couple_debuts(self, strength: Floats, onto: Floats) -> None:
        """Add the curvature that ties newcomers to the rest of their fields, times `strength`."""
        if self.prior.field is not None:
            self._enter(strength, np.zeros(1), onto, 1)
            onto[self.debuts] -= self._debut_weight * strength[self.debuts]

    def _alone(self, strength: Floats) -> tuple[Floats, ...]:
        """The cost, pull and weight of the prior on debuts, leaving their fields aside."""
        if virtual := self.prior.virtual_games:
            return tuple(virtual * each for each in from_wins(strength, np.array(0.5)))
        return self._debut_weight * strength**2 / 2, -self._debut_weight * strength, self._debut_weight

    def _first_guess(self) -> Floats:
        """Roughly one strength for each whole career. That is cheap to find, and saves half of the steps."""
        player = np.cumsum(self.appearances.debut) - 1
        own, other, size = player[self.appearances.own], player[self.appearances.other], len(self.debuts)
        strength = np.zeros(size)
        for _ in range(3):
            games = self._evidence(strength[own], strength[other], _ALL)
            _, pull, weight = self._alone(strength)
            pull = pull + totals(own, games.own, size) + totals(other, games.other, size)
            strength += pull / (weight + totals(own, games.weight, size) + totals(other, games.weight, size))
        state = np.zeros((2 if self.prior.form else 1, self.size))
        state[0] = strength[player]
        return state

    def _enter(self, strength: Floats, step: Floats, onto: Floats, sign: int) -> float:
        """The cost of the debuts' strengths beside their fields' levels. Adds its gradient, times `sign`."""
        level = totals(self._hosting, strength[self._regulars], self._fields) * self._share
        stray = strength[self.debuts] - level[self._entering] - step
        together = totals(self._entering, stray, self._fields) * self._common
        tension = (stray - together[self._entering]) * self._debut_weight
        onto[self.debuts] += sign * tension
        onto[self._regulars] -= sign * (totals(self._entering, tension, self._fields) * self._share)[self._hosting]
        return float(stray @ tension / 2)


class Curvature:
    """The posterior's Hessian at a point. Each player's own part of it is tridiagonal, and so is cheap to invert."""

    def __init__(self, posterior: Posterior, point: Point) -> None:
        self._posterior, self.point = posterior, point
        appearances, games = posterior.appearances, point.games
        self.weight = appearances.sums(games.weight, games.weight)
        meetings = (games.coupling, (appearances.own, appearances.other))
        self._coupling = coo_array(meetings, shape=(posterior.size,) * 2)
        self._reverse = self._coupling.T
        self._shared = None if games.shared is None else appearances.sums(games.shared, games.shared)
        self._form = posterior.prior.form
        # The share of a day's evidence that form does not explain.
        self._trust = 1 / (1 + self._form * self.weight) if self._form else np.ones(1)
        self._factors = _factorised(self._diagonal(self.weight), -posterior.links)

    def solve(self, pull: Floats, accuracy: float, progress: Progress = unwatched) -> Floats:
        """The Hessian's inverse times `pull`, by preconditioned conjugate gradients."""
        found, residual = np.zeros_like(pull), pull.copy()
        direction = self.solve_each_player(residual)
        within_players = pull.copy()  # their own part of the Hessian times the direction, which needs no multiplying
        size = first = np.vdot(residual, direction)
        for _ in range(_MOST_INNER_STEPS):
            if size <= first * accuracy**2:
                break
            progress(0)
            image = within_players + self._between_players(total(direction))
            self._posterior.couple_debuts(direction[0], image[0])
            length = size / np.vdot(direction, image)
            image *= length
            residual -= image
            found += np.multiply(direction, length, out=image)
            del image
            scaled = self.solve_each_player(residual)
            last, size = size, np.vdot(residual, scaled)
            for old, new in ((direction, scaled), (within_players, residual)):
                old *= size / last
                old += new
            del scaled
        return found

    def solve_each_player(self, pull: Floats) -> Floats:
        """The same, as if every opponent's strength were known."""
        if not self._form:
            return np.asarray(dpttrs(*self._factors, pull[0])[0])[None]
        strength = dpttrs(*self._factors, pull[0] - (1 - self._trust) * pull[1])[0]
        return np.stack([strength, self._form * self._trust * (pull[1] - self.weight * strength)])

    def variances(self) -> Floats:
        """Each appearance's, with a game worth less the less is known of the opponent."""
        appearances, games = self._posterior.appearances, self.point.games
        shown = self._inverse_diagonal(self.weight, self._factors[0])
        if self._form:
            shown = self._trust * (self._trust * shown + self._form)
        own, other = (games.coupling**2 * shown[side] for side in (appearances.other, appearances.own))
        return self._inverse_diagonal(np.maximum(self.weight - appearances.sums(own, other), 0))

    def _between_players(self, shown: Floats) -> Floats:
        image: Floats = self._coupling @ shown + self._reverse @ shown
        if self._shared is not None and (field := self._posterior.prior.field) is not None:
            image -= self._shared * totals(field, self._shared * shown, 0)[field]
        return image

    def _diagonal(self, weight: Floats) -> Floats:
        diagonal: Floats = self._posterior.stiffness + (weight / (1 + self._form * weight) if self._form else weight)
        diagonal[self._posterior.debuts] += self.point.debut_weight
        return diagonal

    def _inverse_diagonal(self, weight: Floats, forward: Floats | None = None) -> Floats:
        """From the pivots in each direction, to which the sign beside the diagonal makes no difference."""
        diagonal, beside = self._diagonal(weight), self._posterior.links
        pivots = _factorised(diagonal[::-1], beside[::-1])[0][::-1]
        pivots += _factorised(diagonal, beside)[0] if forward is None else forward
        pivots -= diagonal
        return np.reciprocal(pivots, out=pivots)


def total(state: Floats) -> Floats:
    """The strength shown on the day."""
    return np.asarray(state[0] + state[1] if len(state) > 1 else state[0])


def _factorised(diagonal: Floats, beside: Floats) -> tuple[Floats, Floats]:
    pivots, multipliers, _ = dpttrf(diagonal, beside)
    return pivots, multipliers
