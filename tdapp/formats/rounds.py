"""Putting games into rounds where a file leaves that unclear."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from tdapp.domain.tournaments import Game

MOST_ROUNDS = 500


def clashes(games: Sequence[Game]) -> dict[int, tuple[int, Game]]:
    """By index, the games that cannot stay in their round: each with a player who has another there, and that game.

    A game whose players are both busy gives way first, since it is the likeliest to have the wrong number.
    """
    seats = Counter([(game.round, player) for game in games if game.round for player in game.players])
    crowded = {seat for seat, count in seats.items() if count > 1}
    if not crowded:
        return {}
    busy = [sum((game.round, player) in crowded for player in game.players) for game in games]
    seated: dict[tuple[int, int], Game] = {}
    found = {}
    for n in sorted((n for n in range(len(games)) if busy[n]), key=busy.__getitem__):
        game = games[n]
        if taken := [player for player in game.players if (game.round, player) in seated]:
            found[n] = taken[0], seated[game.round, taken[0]]
        else:
            seated |= {(game.round, player): game for player in game.players}
    return found


def in_turn(games: Iterable[Game], after: int = 0) -> list[Game]:
    """Each game in the round after its players' last, in the order given."""
    last: dict[int, int] = defaultdict(lambda: after)
    numbered = []
    for game in games:
        round = max([last[player] for player in game.players]) + 1
        last |= dict.fromkeys(game.players, round)
        numbered.append(game._replace(round=round if round <= MOST_ROUNDS else 0))
    return numbered


def seating(games: Sequence[Game]) -> dict[tuple[int, int], Game]:
    """By round and player, for formats with one column a round. A game with no clear round takes the first free."""
    seats: dict[tuple[int, int], Game] = {}
    for game in sorted(games, key=lambda game: not game.round):
        round = game.round or 1
        while any((round, player) in seats for player in game.players):
            round += 1
        seats |= {(round, player): game for player in game.players}
    return seats
