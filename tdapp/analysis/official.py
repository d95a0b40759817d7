"""An official rule set as a model, so that it can be tested on the same games as the others."""

import datetime as dt
from dataclasses import dataclass, field, replace

import numpy as np

from tdapp.analysis.games import Floats, Games, Ints, runs
from tdapp.analysis.model import Model, Ratings, Stepwise
from tdapp.domain.careers import Career
from tdapp.rating.curve import chance
from tdapp.rating.ledger import Step, replay
from tdapp.rating.rule_sets import Rulebook

_UNRATED = -1.0


@dataclass(frozen=True)
class Official(Stepwise):
    """Everyone starts unrated, as under the other models: lists, regrading and entry levels play no part."""

    UNCERTAIN = False

    called: str
    rulebook: Rulebook = field(hash=False)
    date: dt.date = dt.date.max  # picks the curve from a schedule of rules

    @property
    def name(self) -> str:
        return self.called

    def begin(self, players: int) -> "_Ledger":
        return _Ledger(self.rulebook)

    def chance(self, own: Ratings, other: Ratings) -> Floats:
        rules = self.rulebook.in_force(self.date)
        pairs = np.broadcast(own.rating, other.rating)
        chances = [0.5 if _UNRATED in pair else chance(rules, *pair) for pair in pairs]
        return np.reshape(chances, pairs.shape)

    def _on_the_day(self, day: int) -> Model:
        return replace(self, date=dt.date.fromordinal(day))


class _Ledger:
    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self._careers: dict[int, Career] = {}

    def play(self, games: Games) -> None:
        played = list(zip(games.player.tolist(), games.opponent.tolist(), games.result.tolist(), strict=True))
        steps = (Step(dt.date.fromordinal(games.day[s.start]), 0, None, played[s]) for s in runs(games.tournament))
        self._careers |= {line.player: line.after for line in replay(steps, self._rulebook, self._careers)}

    def ratings(self, players: Ints, day: int) -> Ratings:
        found = [career.rating if career else _UNRATED for career in map(self._careers.get, players.tolist())]
        return Ratings(np.array(found, float), np.zeros(len(players)))
