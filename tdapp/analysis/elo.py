"""Elo: after each game the winner takes K times the surprise from the loser."""

import math
from dataclasses import dataclass

import numpy as np

from tdapp.analysis.games import Floats, Games, Ints
from tdapp.analysis.model import Ratings, Stepwise, logistic, setting


@dataclass(frozen=True)
class Elo(Stepwise):
    NAME = "elo"
    UNCERTAIN = False

    scale: float = setting(400, 50, 5000, "Scale", "A lead of this many points makes the odds 10 to 1.")
    start: float = setting(1500, 0, 3000, "Starting rating")
    k: float = setting(12, 0, 400, "K", "The most that one game can move a rating.", 0.7)
    new_k: float = setting(35, 0, 400, "K for new players", leeway=0.7)
    new_games: float = setting(30, 0, 1000, "Games as a new player")

    def begin(self, players: int) -> "_Table":
        return _Table(self, players)

    def chance(self, own: Ratings, other: Ratings) -> Floats:
        return logistic((own.rating - other.rating) * math.log(10) / self.scale)


class _Table:
    """Strengths are kept in half log odds, where a game's expectancy, from -1 to 1, is one call of tanh."""

    def __init__(self, model: Elo, players: int) -> None:
        self._model = model
        self._points = 2 * model.scale / math.log(10)
        self._strengths = [0.0] * players
        self._new_games_left = [int(model.new_games)] * players

    def play(self, games: Games) -> None:
        strengths, left, tanh = self._strengths, self._new_games_left, math.tanh
        k, new_k = self._model.k / 2 / self._points, self._model.new_k / 2 / self._points
        for player, opponent, result in zip(
            games.player.data, games.opponent.data, (2 * games.result - 1).data, strict=True
        ):
            own = strengths[player]
            other = strengths[opponent]
            surprise = result - tanh(own - other)
            if left[player]:
                left[player] -= 1
                strengths[player] = own + new_k * surprise
            else:
                strengths[player] = own + k * surprise
            if left[opponent]:
                left[opponent] -= 1
                strengths[opponent] = other - new_k * surprise
            else:
                strengths[opponent] = other - k * surprise

    def ratings(self, players: Ints, day: int) -> Ratings:
        strengths = np.array([self._strengths[player] for player in players.tolist()])
        return Ratings(self._model.start + self._points * strengths, np.zeros(len(players)))
