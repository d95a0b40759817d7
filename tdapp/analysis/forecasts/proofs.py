"""What must happen, whatever the remaining games bring. Nothing here is simulated.

Any margin is possible unless the spread is capped. The bounds are safe, but before the last round is drawn they can be
wider than the truth, since they let rivals who will meet each other both win.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from tdapp.analysis.forecasts.chances import Floats, Whole
from tdapp.analysis.forecasts.scenario import Scenario

_HALF_WIN = 1e12  # a record is one number, in which a half-win outweighs any spread
_ANY = 1e7  # a margin that no game reaches
WIN, TIE, LOSS = range(3)

Race = Literal["ahead", "spread", "behind"]
"""Where a player ends against a rival once both results are known. With "spread" they are level on wins."""


class Rival(NamedTuple):
    player: int
    if_they_win: Race
    if_they_lose: Race
    lead: int  # the rival's, in spread, before the last games


class Need(NamedTuple):
    """With one result of their own, a player must finish ahead of `to_pass` of `rivals`."""

    verdict: Literal["certain", "impossible", "depends"]
    to_pass: int = 0
    rivals: Sequence[Rival] = ()


class Finishes:
    """The lowest and highest record that each player can end with, after a win, a tie or a loss in the last game.

    While there is more than one game to go, or one that is not drawn, the three are the same.
    """

    def __init__(self, scenario: Scenario) -> None:
        size, rounds = scenario.size, scenario.rounds
        self.spreads = np.array(scenario.spreads)
        half_wins = np.array(scenario.half_wins)
        for settled in (each for round in rounds for each in round.settled):
            half_wins[settled.player] += settled.half_wins
            self.spreads[settled.player] += settled.spread
        now = half_wins * _HALF_WIN + self.spreads
        blur = 0 if scenario.spread_decides else _HALF_WIN / 4
        self.low, self.high = np.tile(now - blur, (3, 1)), np.tile(now + blur, (3, 1))
        games = [(a, b, round.cap or _ANY) for round in rounds for a, b in round.pairs]
        playing = [player for game in games for player in game[:2]]
        self.last_round = len(set(playing)) == len(playing) and not any(round.pool for round in rounds)
        self.opponents = np.arange(size)  # oneself, for nobody
        if self.last_round:
            for a, b, cap in games:
                self.opponents[[a, b]] = b, a
                self.low[:, [a, b]] += [[2 * _HALF_WIN + 1], [_HALF_WIN], [-cap]]
                self.high[:, [a, b]] += [[2 * _HALF_WIN + cap], [_HALF_WIN], [-1]]
            return
        for round in rounds:
            players, cap = [*(player for pair in round.pairs for player in pair), *round.pool], round.cap or _ANY
            played = np.bincount(players, minlength=size)
            self.low -= played * cap
            self.high += played * (2 * _HALF_WIN + max(cap, scenario.bye_spread))

    def places(self, player: int, among: Whole | None = None) -> tuple[int, int]:
        """The best place that the player might share, and the worst that they might fall to."""
        bounds = [self._places_after(player, result, among) for result in (WIN, TIE, LOSS)]
        return min(best for best, _ in bounds), max(worst for _, worst in bounds)

    def need(self, player: int, result: int, place: int) -> Need:
        """What it takes in the last round to finish in `place` or better outright, if no rival's game is tied."""
        best, worst = self._places_after(player, result, None)
        if worst <= place or best > place:
            return Need("certain" if worst <= place else "impossible")
        opponent = self.opponents[player]
        rivals, ahead = {}, 0
        for other in set(range(len(self.spreads))) - {player}:
            theirs = [LOSS - result] * 2 if other == opponent else [WIN, LOSS]
            won, lost = (self._race(player, result, other, each) for each in theirs)
            if lost == "behind":
                ahead += 1
            elif won != "ahead":
                rivals[other] = Rival(other, won, lost, int(self.spreads[other] - self.spreads[player]))
        # Of two rivals who meet, and who each need just the win, one gets ahead whatever happens.
        plain = {other for other, rival in rivals.items() if rival[1:3] == ("behind", "ahead")}
        meeting = {other for other in plain if self.opponents[other] in plain}
        left = [rival for other, rival in sorted(rivals.items()) if other not in meeting]
        count = len(left) + ahead + len(meeting) // 2 + 1 - place
        if count == len(left):  # then whoever plays a rival who has to lose will have won
            winners = {self.opponents[rival.player] for rival in left if rival.if_they_win == "behind"}
            left = [r._replace(if_they_lose=r.if_they_win) if r.player in winners else r for r in left]
        return Need("depends", count, [rival for rival in left if rival.if_they_lose != "behind"])

    def _race(self, player: int, result: int, other: int, theirs: int) -> Race:
        if self.low[result, player] > self.high[theirs, other]:
            return "ahead"
        return "behind" if self.low[theirs, other] > self.high[result, player] else "spread"

    def _places_after(self, player: int, result: int, among: Whole | None) -> tuple[int, int]:
        counted = np.zeros(len(self.spreads), bool)
        counted[slice(None) if among is None else among] = True
        counted[player] = False
        must = self._at_each_table((self.low > self.high[result, player]) & counted, player, result).min(axis=0)
        may = self._at_each_table((self.high >= self.low[result, player]) & counted, player, result).max(axis=0)
        return 1 + int(must.sum()), 1 + int(may.sum())

    def _at_each_table(self, passes: Whole, player: int, result: int) -> Floats:
        """How many at each table pass the player, by the result there. Each of a pair carries half the count."""
        both: Floats = (passes.astype(float) + passes[::-1, self.opponents]) / 2
        opponent = self.opponents[player]
        both[:, [player, opponent]] = passes[LOSS - result, opponent] / 2
        return both
