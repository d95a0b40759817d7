"""Tables are given out after the pairing, so that a fixed table never changes an opponent."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, count

from tdapp.domain.events import Event
from tdapp.domain.names import listed
from tdapp.domain.tournaments import Game
from tdapp.errors import Refusal


def seat(event: Event, games: Sequence[Game], missing: Collection[int] = ()) -> list[Game]:
    """One round of one grade, at its tables. Games that have a table keep it, and the rest sit in order.

    When two players with fixed tables meet, they use the lower number.
    """
    seated = [game._replace(table=game.table or _fixed_table(event, game)) if game.opponent else game for game in games]
    check_tables(event, seated)
    taken = {game.table for game in [*seated, *_elsewhere(event, games[0])]}
    taken |= {entry.fixed_table for entry in event.entries if entry.grade != games[0].grade}
    free = (table for table in _tables_of(event, games[0].grade) if table not in taken and table not in missing)
    return [game._replace(table=next(free)) if game.opponent and not game.table else game for game in seated]


def check_tables(event: Event, games: Sequence[Game]) -> None:
    """Refuse a round of one grade that would use a table twice, counting other grades' games."""
    at = {game.table: game for game in _elsewhere(event, games[0])}
    for game in games:
        if game.table and game.table in at:
            one, other = (listed([event.names[player] for player in each.players]) for each in (at[game.table], game))
            raise Refusal(
                f"Table {game.table} would be used twice in round {game.round}: by {one}, and by {other}.", "table"
            )
        at[game.table] = game


def _fixed_table(event: Event, game: Game) -> int | None:
    return min(filter(None, (event.entry_of[player].fixed_table for player in game.players)), default=None)


def _elsewhere(event: Event, game: Game) -> list[Game]:
    """Other grades' games that may be on at the same time."""
    others = [grade.id for grade in event.grades if grade.id != game.grade]
    return [each for grade in others for each in event.games_in(grade, game.round) if each.table and each.kind is None]


def _tables_of(event: Event, grade: int) -> Iterator[int]:
    """Its own, up to the next grade's first. If it outgrows those, tables beyond every other grade's."""
    first = event.grade(grade).first_table
    later = [each for each in event.grades if each.first_table > first]
    if not later:
        return count(first)
    beyond = max(each.first_table + (len(event.field(each.id)) + 1) // 2 for each in later)
    return chain(range(first, min(each.first_table for each in later)), count(beyond))
