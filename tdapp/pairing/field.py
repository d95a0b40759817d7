"""What one round is paired from: the standings, the games so far, and the director's rules."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tdapp.domain.tournaments import Game
from tdapp.errors import Refusal


class Contender(NamedTuple):
    player: int
    wins: float = 0
    spread: int = 0


class Match(NamedTuple):
    player: int
    opponent: int | None  # None is the bye
    reason: str = ""


class NoDraw(Refusal):
    """No draw keeps every rule. Either way out is enough: a higher limit on `meetings`, or allowing `games`."""

    def __init__(self, message: str, meetings: int | None = None, games: Sequence[tuple[int, int]] = ()) -> None:
        super().__init__(message)
        self.meetings, self.games = meetings, games


class History:
    """Meetings, byes and starts. A game that is still out counts; one that was forfeited is no meeting."""

    def __init__(self, games: Iterable[Game]) -> None:
        self.met: list[tuple[int, int, int]] = []  # two players and the round
        self.byes: Counter[int] = Counter()
        self.last_opponent: dict[int, int] = {}
        self.started_last: dict[int, bool] = {}
        starts = []
        for game in games:
            player, opponent = game.player, game.opponent
            if opponent is not None and game.kind in (None, "played"):
                self.met.append((player, opponent, game.round))
                self.last_opponent[player], self.last_opponent[opponent] = opponent, player
                if game.started:
                    first, second = (player, opponent) if game.started == 1 else (opponent, player)
                    starts.append((first, second))
                    self.started_last[first], self.started_last[second] = True, False
            else:
                kinds = zip(game.players, (game.kind, game.opponent_kind), strict=False)
                self.byes.update(who for who, kind in kinds if kind == "bye")
        self.started_against = Counter(starts)
        self.starts = Counter(first for first, _ in starts)
        self.replies = Counter(second for _, second in starts)


@dataclass(frozen=True)
class Field:
    standings: Sequence[Contender]  # best first: everyone who is still in the event
    games: Sequence[Game]  # every earlier round, oldest first, finished or not
    names: Mapping[int, str]
    round: int = 1
    rounds_left: int | None = None  # those that the standings do not count, this one included
    seed: int = 0
    most_meetings: int = 0  # 0 is no limit
    counted_from: int = 0  # meetings before this round are forgotten
    never: Sequence[Collection[int]] = ()  # groups whose members must not meet
    rather_not: Sequence[Collection[int]] = ()
    swings: tuple[int, ...] = ()  # see `plans.largest_swing`; empty for no Gibsonization
    prizes: int = 3
    finalists: int = 0  # these top places are all alike, since they lead to a knock-out
    factor: int = 0

    @cached_property
    def history(self) -> History:
        return History(self.games)

    @cached_property
    def places(self) -> dict[int, int]:
        return {contender.player: place for place, contender in enumerate(self.standings, 1)}

    @cached_property
    def level(self) -> bool:
        """Whether no result counts yet, so that the order is the seeding."""
        return not any(contender.wins or contender.spread for contender in self.standings)


def ordinal(number: int) -> str:
    return f"{number}{'th' if number // 10 % 10 == 1 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
