"""Gibsonization: a player whose place is certain should not decide other people's prizes."""

from tdapp.domain.names import counted
from tdapp.domain.plans import largest_swing
from tdapp.pairing.field import Contender, Field


def can_catch(chaser: Contender, leader: Contender, rounds_left: int, swings: tuple[int, ...]) -> bool:
    lead = round(2 * (leader.wins - chaser.wins))  # in half wins, so that the comparison is exact
    if lead != 2 * rounds_left:
        return lead < 2 * rounds_left
    return leader.spread - chaser.spread <= largest_swing(swings, rounds_left)


def gibsons(field: Field) -> list[Contender]:
    """From the top, those who cannot be caught. Where several go on to finals, those who are sure to."""
    table, left = field.standings, field.rounds_left
    if not field.swings or not left:
        return []
    if field.finalists:
        chasers = table[field.finalists :]
        top = table[: field.finalists] if chasers else []
        return [each for each in top if not any(can_catch(chaser, each, left, field.swings) for chaser in chasers)]
    safe = []
    for n, leader in enumerate(table[:-1]):
        if any(can_catch(chaser, leader, left, field.swings) for chaser in table[n + 1 :]):
            break
        safe.append(leader)
    return safe


def out_of_contention(field: Field) -> set[int]:
    """Those who cannot reach a prize, or the finals."""
    places, left = field.finalists or field.prizes, field.rounds_left
    if not field.swings or not left or not 0 < places < len(field.standings):
        return set()
    last_in = field.standings[places - 1]
    return {each.player for each in field.standings[places:] if not can_catch(each, last_in, left, field.swings)}


def threshold(swings: tuple[int, ...], rounds_left: int) -> str:
    """The test, in words."""
    wins, swing = counted(rounds_left, "win"), largest_swing(swings, rounds_left)
    return f"with {counted(rounds_left, 'round')} left, a lead is safe beyond {wins} and {swing} of spread"
