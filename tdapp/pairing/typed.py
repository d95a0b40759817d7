"""A draw as a director types it: a line for each round, such as `1-2 4-3 5-bye`, by seed and starter first."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from tdapp.domain.events import Event
from tdapp.domain.names import listed
from tdapp.domain.plans import MOST_PLANNED, Pairing
from tdapp.errors import Refusal
from tdapp.pairing.situation import to_be_seated

_JOIN = re.compile(r"\s*(?:[-–—]|vs?\.?)\s*")
_GAME = re.compile(r"([0-9]{1,4})-([0-9]{1,4}|bye|rest)")
_REASON = "The director typed this draw."


def read_typed(event: Event, grade: int, first_round: int, text: str) -> list[Pairing]:
    """One player who is left out of a round has the bye."""
    rounds = [line for line in text.lower().splitlines() if line.strip()]
    if not 0 < len(rounds) <= MOST_PLANNED:
        raise Refusal(f"Type a line for each round, up to {MOST_PLANNED}, such as 1-2 3-4.", "draw")
    return [line for round, words in enumerate(rounds, first_round) for line in _read_round(event, grade, round, words)]


def as_typed(event: Event, grade: int, lines: Sequence[Pairing]) -> str:
    seed: dict[int | None, int] = {entry.player: n for n, entry in enumerate(event.field(grade), 1)}

    def word(line: Pairing) -> str:
        return f"{seed[line.player]}-{seed.get(line.opponent, 'rest' if line.kind == 'excused' else 'bye')}"

    return "\n".join(" ".join(map(word, each)) for _, each in groupby(lines, key=lambda line: line.round))


def _read_round(event: Event, grade: int, round: int, text: str) -> list[Pairing]:
    seeds, expected = [entry.player for entry in event.field(grade)], to_be_seated(event, grade, round)

    def refusal(problem: str) -> Refusal:
        return Refusal(f"Round {round}: {problem}", "draw")

    def player(number: str) -> int:
        if not 1 <= int(number) <= len(seeds):
            raise refusal(f"there is no player {number}. They are numbered from 1 to {len(seeds)}.")
        return seeds[int(number) - 1]

    def named(players: Sequence[int]) -> str:
        return listed([f"{event.names[each]} ({seeds.index(each) + 1})" for each in players])

    lines = []
    for word in _JOIN.sub("-", text).replace(",", " ").replace(";", " ").split():
        if not (game := _GAME.fullmatch(word)):
            raise refusal(f"“{word[:20]}” is not a game. Type two numbers, such as 1-2, or 5-bye.")
        line = Pairing(
            grade, round, player(game[1]), player(game[2]) if game[2].isdigit() else None, _REASON, fixed=True
        )
        lines.append(line._replace(kind="excused") if game[2] == "rest" else line)
    seats = Counter(each for line in lines for each in line.players)
    if twice := [each for each, count in seats.items() if count > 1]:
        raise refusal(f"there is more than one place for {named(twice)}.")
    if away := sorted(seats.keys() - expected):
        raise refusal(f"{named(away)} will be away.")
    left = [each for each in expected if each not in seats]
    if len(left) > 1:
        raise refusal(f"there is no game for {named(left)}.")
    return lines + [Pairing(grade, round, each, None, _REASON, fixed=True) for each in left]
