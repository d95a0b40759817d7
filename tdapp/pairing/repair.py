"""Mend the rounds still to come, after two tables of a round robin played the wrong opponents."""

from collections import Counter
from collections.abc import Sequence

Fixture = tuple[int, int | None, int]
"""Two players (None for a bye) and the round in which they are due."""

_PATIENCE = 3000  # choices tried for each set of rounds
_MOST_FIXTURES = 400  # in one search


def reschedule(fixtures: Sequence[Fixture]) -> list[int] | None:
    """A round for each fixture, so that nobody is in a round twice and few rounds change; None if none is found.

    The rounds with a clash are solved on their own first, then with one more round at a time, latest first.
    """
    seats = Counter((player, round) for a, b, round in fixtures for player in (a, b))
    clashing = {round for (_, round), count in seats.items() if count > 1}
    spare = sorted({round for *_, round in fixtures} - clashing, reverse=True)
    for extra in range(len(spare) + 1):
        rounds = clashing | set(spare[:extra])
        free = {n: fixture for n, fixture in enumerate(fixtures) if fixture[2] in rounds}
        if len(free) > _MOST_FIXTURES:
            break
        if (found := _fitted(free, rounds)) is not None:
            return [found.get(n, fixture[2]) for n, fixture in enumerate(fixtures)]
    return None


def _fitted(fixtures: dict[int, Fixture], rounds: set[int]) -> dict[int, int] | None:
    """Backtracking, most constrained fixture first, and its own round before any other."""
    open_rounds = {player: set(rounds) for a, b, _ in fixtures.values() for player in (a, b)}
    found: dict[int, int] = {}
    tries = iter(range(_PATIENCE))

    def choices(n: int) -> set[int]:
        return open_rounds[fixtures[n][0]] & open_rounds[fixtures[n][1]]

    def extend() -> bool:
        if len(found) == len(fixtures):
            return True
        n = min((n for n in fixtures if n not in found), key=lambda n: len(choices(n)))
        a, b, due = fixtures[n]
        for round in sorted(choices(n), key=lambda round: (round != due, round)):
            if next(tries, None) is None:
                break
            found[n] = round
            open_rounds[a].remove(round)
            open_rounds[b].remove(round)
            if extend():
                return True
            del found[n]
            open_rounds[a].add(round)
            open_rounds[b].add(round)
        return False

    return found if extend() else None
