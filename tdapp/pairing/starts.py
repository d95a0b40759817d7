"""Who goes first."""

from collections import Counter, defaultdict
from random import Random

from tdapp.pairing.field import History

Pair = tuple[int, int | None]
"""Who starts, and who replies; or a player and None, for a bye."""


def starter_first(history: History, player: int, opponent: int, seed: int, round: int) -> tuple[int, int]:
    """Fewer starts goes first; then more replies, fewer starts between the two, whoever replied last, and a coin."""

    def claim(who: int, other: int) -> tuple[int, ...]:
        between = history.started_against[who, other]
        return history.starts[who], -history.replies[who], between, history.started_last.get(who, False)

    own, other = claim(player, opponent), claim(opponent, player)
    if own == other:
        low, high = sorted((player, opponent))
        return (low, high) if Random(f"{seed} {round} {low} {high}").random() < 0.5 else (high, low)
    return (player, opponent) if own < other else (opponent, player)


def even_starts(rounds: list[list[Pair]]) -> list[list[Pair]]:
    """Turn as few chains of games round as leave everyone's starts within one of their replies."""
    games = {(r, n): (a, b) for r, pairs in enumerate(rounds) for n, (a, b) in enumerate(pairs) if b is not None}
    excess = Counter(a for a, _ in games.values())
    excess.subtract(b for _, b in games.values())
    for player in list(excess):
        while abs(excess[player]) > 1:
            sign = 1 if excess[player] > 0 else -1
            end, chain = _chain(games, excess, player, sign)
            for r, n in chain:
                a, b = games[r, n]
                rounds[r][n] = games[r, n] = b, a
            excess[player] -= 2 * sign
            excess[end] += 2 * sign
    return rounds


def _chain(
    games: dict[tuple[int, int], tuple[int, int]], excess: Counter[int], player: int, sign: int
) -> tuple[int, list[tuple[int, int]]]:
    """The shortest run of games that passes a start between `player` and someone who is out the other way."""
    count = Counter(games.values())
    onward = defaultdict(list)
    for at, (a, b) in games.items():
        if count[a, b] > count[b, a]:  # a pair that has shared its starts equally stays so
            onward[a if sign > 0 else b].append((b if sign > 0 else a, at))
    chains: dict[int, list[tuple[int, int]]] = {player: []}
    queue = [player]
    for who in queue:
        if excess[who] * sign < 0:
            break
        for other, at in onward[who]:
            if other not in chains:
                chains[other] = [*chains[who], at]
                queue.append(other)
    return who, chains[who]
