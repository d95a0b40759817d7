"""Players and clubs. Like every stored value, each has an `id` last, which is 0 until it is stored."""

import datetime as dt
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from tdapp.domain.names import name_key


class Player(NamedTuple):
    uuid: str
    name: str
    club: str = ""
    removed_from: dt.date | None = None  # off the lists from this date on
    id: int = 0


class Club(NamedTuple):
    name: str
    id: int = 0


class Alias(NamedTuple):
    """Another name by which files know a player."""

    player: int
    name: str
    id: int = 0


class Redirect(NamedTuple):
    """The identity of a record that was merged into `player`, which other files may still carry."""

    player: int
    uuid: str
    id: int = 0


class Award(NamedTuple):
    player: int
    title: str  # "GM" or "E"
    date: dt.date
    id: int = 0


def distinct_names(players: Collection[Player]) -> dict[int, str]:
    """Names to print. Namesakes get their clubs, or a number where that does not tell them apart."""
    namesakes = Counter(name_key(player.name) for player in players)
    club_mates = Counter((name_key(player.name), player.club) for player in players)

    def name(player: Player) -> str:
        key = name_key(player.name)
        if namesakes[key] == 1:
            return player.name
        return f"{player.name} ({player.club if player.club and club_mates[key, player.club] == 1 else player.id})"

    return {player.id: name(player) for player in players}
