"""Knock-out finals, one game at a time, until each match is decided."""

from collections.abc import Sequence
from typing import NamedTuple

from tdapp.domain.plans import Phase
from tdapp.domain.stages import THIRD_PLACE, Records, knock_out_name, leader, matches, tally
from tdapp.domain.tournaments import Game


class Tie(NamedTuple):
    """A match that needs another game."""

    players: tuple[int, int]
    stage: str
    game: int
    best_of: int


def open_ties(phase: Phase, order: Sequence[int], games: Sequence[Game], records: Records) -> list[Tie]:
    """The matches still to be decided; none once there is a champion.

    `order` is the standings before the finals, and `games` are those since. First plays last, and a winner takes the
    better line of the two. Matches that have begun stand, even if a correction has since changed the order.
    """
    phase = phase._replace(finalists=min(phase.finalists, len(order)))
    lengths = phase.match_lengths()
    size = 2 ** len(lengths)
    begun = {player for pair in matches(games, knock_out_name(size)) for player in pair}
    through = [player for player in order if player not in begun][: max(0, phase.finalists - len(begun))]
    lines = [player for player in order if player in begun or player in through]
    beaten: list[int] = []
    for best_of in lengths:
        stage = knock_out_name(size)
        pairs = matches(games, stage) or [(lines[n], lines[size - 1 - n]) for n in range(size - len(lines), size // 2)]
        ties = [(pair, stage) for pair in pairs]
        if size == 2 and phase.play_on and len(beaten) == 2:
            ties.append((next(iter(matches(games, THIRD_PLACE)), (beaten[0], beaten[1])), THIRD_PLACE))
        if undecided := [tie for pair, name in ties if (tie := _undecided(pair, name, best_of, games, records))]:
            return undecided
        winner = {player: leader(pair, records, stage) for pair in pairs for player in pair}
        beaten = [player for player in winner if winner[player] != player]
        lines = list(dict.fromkeys([*(winner.get(player, player) for player in lines), *winner.values()]))
        size //= 2
        lines = sorted(lines, key=lambda player: player not in winner)[:size] if len(lines) > size else lines
    return []


def _undecided(pair: tuple[int, int], stage: str, best_of: int, games: Sequence[Game], records: Records) -> Tie | None:
    played = sum(game.stage == stage and set(game.players) == set(pair) for game in games)
    own, other = (tally(records.get(player, ()), stage)[0] for player in pair)
    return Tie(pair, stage, played + 1, best_of) if played < best_of and abs(own - other) <= best_of - played else None
