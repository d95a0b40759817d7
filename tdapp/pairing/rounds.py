"""Pair one round: the director's own games, then the Gibsons, then everyone else by a system."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from tdapp.domain.names import counted, listed
from tdapp.pairing.field import Field, Match, NoDraw, ordinal
from tdapp.pairing.gibson import gibsons, out_of_contention
from tdapp.pairing.matching import Pairs, best_matching
from tdapp.pairing.pool import Pool, System, pairable
from tdapp.pairing.starts import starter_first
from tdapp.pairing.swiss import factor, mixed, swiss
from tdapp.pairing.top_down import australian, king_of_the_hill

SYSTEMS: dict[str, System] = {
    "swiss": swiss,
    "australian": australian,
    "koth": king_of_the_hill,
    "factor": factor,
    "mixed": mixed,
}


def pair_round(field: Field, system: System, fixed: Sequence[Match] = (), absent: Collection[int] = ()) -> list[Match]:
    """The games by their better-placed player, starter first, and then any bye. Raises `NoDraw`.

    `fixed` games stand as they are given, whatever the rules. Those `absent` keep their places but are not paired.
    """
    seated = {player for match in fixed for player in match[:2]} | set(absent)
    pool = Pool(field, [each for each in field.standings if each.player not in seated])
    if (field.most_meetings or field.never) and not pairable(pool.open_pairs()):
        raise _way_out(pool, bool(fixed))
    matches = _pair_gibsons(pool)
    if (rest := pool.without(matches)).size:
        matches += system(rest)

    def with_start(match: Match) -> Match:
        if match.opponent is None:
            return match
        return Match(*starter_first(field.history, match.player, match.opponent, field.seed, field.round), match.reason)

    def rank(match: Match) -> tuple[bool, int]:
        return match.opponent is None, min(field.places[player] for player in match[:2] if player is not None)

    return sorted([*fixed, *map(with_start, matches)], key=rank)


def _pair_gibsons(pool: Pool) -> list[Match]:
    """They play each other, with the fewest repeats. One left over has the bye, or an opponent with nothing to win."""
    safe = [pool.number[each.player] for each in gibsons(pool.field) if each.player in pool.number]
    if not safe:
        return []
    open_pairs, hopeless = pool.open_pairs(), out_of_contention(pool.field)
    matches: list[Match] = []
    gone: list[int] = []

    def seat(a: int, b: int, reason: str) -> bool:
        if fits := bool(b not in gone and open_pairs[a, b] and pairable(open_pairs, [*gone, a, b])):
            matches.append(pool.match(a, b, reason))
            gone.extend((a, b))
        return fits

    for a, b in _among_themselves(pool, safe):
        seat(a, b, f"{pool.name(a)} and {pool.name(b)} are both Gibsonized, so they play each other")
    for a in safe:
        place = ordinal(pool.field.places[pool.players[a].player])
        sure = f"{pool.name(a)} is sure of {'the finals' if pool.field.finalists else f'{place} place'} (Gibsonized)"
        if a in gone or (pool.size > pool.bye and seat(a, pool.bye, f"{sure}, so has the bye")):
            continue

        def merit(b: int, a: int = a) -> tuple[bool, int, int]:
            out = pool.players[b].player in hopeless
            return not out, pool.meetings[a, b], b if out else -b

        for b in sorted(range(pool.bye), key=merit):
            out = pool.players[b].player in hopeless
            why = "who cannot reach a prize" if out else "the lowest placed of those met least"
            if seat(a, b, f"{sure}, so plays {pool.name(b)}, {why}"):
                break
    return matches


def _among_themselves(pool: Pool, safe: list[int]) -> Pairs:
    """Of an odd number, the lowest placed is left over."""
    among = np.array(safe[: len(safe) // 2 * 2], np.int64)
    pairs = best_matching(
        len(among), lambda a, b: [~pool.allowed(among[a], among[b]), pool.meetings[among[a], among[b]], b - a]
    )
    return [(safe[a], safe[b]) for a, b in pairs or ()]


def _way_out(pool: Pool, some_fixed: bool) -> NoDraw:
    """Why there is no draw, with the fewest games that would have to break a rule."""
    field = pool.field
    pairs = best_matching(pool.size, lambda a, b: [~pool.allowed(a, b), pool.never[a, b], pool.meetings[a, b], b - a])
    open_pairs = pool.open_pairs()
    broken = [(a, b) for a, b in pairs or () if not open_pairs[a, b]]

    def game(a: int, b: int) -> str:
        why = "who are kept apart" if pool.never[a, b] else f"who have met {_times(int(pool.meetings[a, b]))}"
        return f"{pool.name(a)} against {pool.name(b)} ({why})"

    rules = [f"at most {counted(field.most_meetings, 'meeting')}"] * bool(field.most_meetings)
    rules += ["people kept apart"] * bool(field.never) + ["the games that you fixed"] * some_fixed
    message = f"Round {field.round} has no draw with {listed(rules)}. "
    message += f"The smallest way out is to allow {listed([game(a, b) for a, b in broken], most=4)}."
    limits = range(field.most_meetings + 1, int(pool.meetings.max()) + 2) if field.most_meetings else ()
    limit = next(
        (n for n in limits if pairable(Pool(replace(field, most_meetings=n), pool.players).open_pairs())), None
    )
    if limit:
        message += f" A limit of {limit} meetings would also do."
    return NoDraw(message, limit, [(pool.players[a].player, pool.players[b].player) for a, b in broken])


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
