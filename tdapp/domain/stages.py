"""Stages that decide final places: knock-out matches, and the groups of promotion and demotion.

A game's `stage` names its part in them, so places follow from the games alone, also after a substitution or in
another file.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from tdapp.domain.tournaments import Game

THIRD_PLACE = "Third place"
_ROUNDS = {2: "Final", 4: "Semifinal", 8: "Quarter-final"}
_SIZES = {name: size for size, name in _ROUNDS.items()}
_LAST = re.compile(r"Last (\d{1,4})")
_GROUP = re.compile(r"Stage (\d{1,4}), group (\d{1,4})")


class Result(Protocol):
    """What is read of a `standings.Side`."""

    @property
    def game(self) -> Game: ...
    @property
    def wins(self) -> float: ...
    @property
    def spread(self) -> int: ...


Records = Mapping[int, Sequence[Result]]


def knock_out_name(size: int) -> str:
    return _ROUNDS.get(size, f"Last {size}")


def knock_out_size(stage: str) -> int | None:
    """How many players a knock-out round has room for."""
    last = _LAST.fullmatch(stage)
    return int(last[1]) if last else _SIZES.get(stage)


def is_knock_out(stage: str) -> bool:
    return stage == THIRD_PLACE or knock_out_size(stage) is not None


def group_name(stage: int, group: int) -> str:
    return f"Stage {stage}, group {group}"


def last_groups(games: Iterable[Game]) -> tuple[int, dict[int, int]]:
    """The number of the latest stage of promotion and demotion, or 0, and each of its players' groups."""
    stages: dict[int, dict[int, int]] = defaultdict(dict)
    for game in games:
        if found := _GROUP.fullmatch(game.stage):
            stages[int(found[1])] |= dict.fromkeys(game.players, int(found[2]))
    latest = max(stages, default=0)
    return latest, stages[latest]


def tally(record: Iterable[Result], stage: str) -> tuple[float, int]:
    """Wins and spread in one stage."""
    results = [result for result in record if result.game.stage == stage]
    return sum(result.wins for result in results), sum(result.spread for result in results)


def matches(games: Iterable[Game], stage: str) -> list[tuple[int, int]]:
    """Who plays whom in a knock-out round."""
    pairs = ((game.player, game.opponent) for game in games if game.stage == stage and game.opponent is not None)
    return list(dict.fromkeys((min(pair), max(pair)) for pair in pairs))


def stage_merits(games: Sequence[Game], records: Records) -> dict[int, tuple[float, ...]]:
    """A figure for each player that goes before wins in the standings; higher is better. Empty without stages.

    `games` are the grade's, up to the round wanted. Whoever went further in a knock-out is placed higher. Below
    them, places go by the final group and the record in it.
    """
    staged = [game for game in games if game.stage]
    if not staged:
        return {}
    stage, groups = last_groups(staged)
    reached = _reached(staged, records)

    def merit(player: int) -> tuple[float, ...]:
        if player not in groups:
            return reached.get(player, float("-inf")), float("-inf")
        record = tally(records[player], group_name(stage, groups[player]))
        return reached.get(player, float("-inf")), -groups[player], *record

    return {player: merit(player) for player in records}


def _reached(games: Sequence[Game], records: Records) -> dict[int, float]:
    """Minus the worst place that each player in a knock-out can have, as the matches stand."""
    sizes = {size: stage for stage in {game.stage for game in games} if (size := knock_out_size(stage))}
    # In another program's file, "Final" may be a round that everyone plays.
    sizes = {size: stage for size, stage in sizes.items() if len(matches(games, stage)) <= size // 2}
    reached: dict[int, float] = {}

    def settle(stage: str, ahead: int, behind: int) -> None:
        for pair in matches(games, stage):
            best = leader(pair, records, stage)
            reached.update({player: -ahead if player == best else -behind for player in pair})

    for size in sorted(sizes, reverse=True):
        settle(sizes[size], size // 2, size)
    settle(THIRD_PLACE, 3, 4)
    if sizes:
        # Top seeds who sit out the first round of a knock-out are already in the second.
        first = max(sizes)
        waiting = first - 2 * len(matches(games, sizes[first]))
        if len(sizes) == 1 and waiting:
            others = [player for player in records if player not in reached]
            others.sort(key=lambda player: _match_merit(records[player], ""), reverse=True)
            reached |= dict.fromkeys(others[:waiting], -(first // 2))
    return reached


def leader(pair: tuple[int, int], records: Records, stage: str) -> int:
    """A match goes to more wins, then to spread over its games, then to the better record before the finals."""
    return max(sorted(pair), key=lambda player: _match_merit(records.get(player, ()), stage))


def _match_merit(record: Sequence[Result], stage: str) -> tuple[float, ...]:
    before = [result for result in record if not is_knock_out(result.game.stage)]
    return *tally(record, stage), sum(result.wins for result in before), sum(result.spread for result in before)
