"""A place in a schedule, which a substitute takes over. Schedules are drawn for places, and then given to people."""

from dataclasses import replace

from tdapp.domain.events import Event
from tdapp.domain.plans import Pairing
from tdapp.domain.tournaments import Entry

_NEVER = 1 << 30


class Seats:
    def __init__(self, event: Event, grade: int) -> None:
        shared: dict[int, list[Entry]] = {}
        for entry in event.entries:
            if entry.seat and entry.grade == grade:
                shared.setdefault(entry.seat, []).append(entry)
        groups = [sorted(group, key=lambda entry: entry.id) for group in shared.values()]
        self._holders = {group[0].player: sorted(group, key=_leaving) for group in groups}
        self.event = _as_first_holders(event, groups) if groups else event

    def given_out(self, line: Pairing) -> Pairing:
        """A line drawn for `event`, with the people who hold its places in its round."""

        def holder(player: int) -> int:
            return next((e.player for e in self._holders.get(player, ()) if e.plays_in(line.round)), player)

        if not self._holders:
            return line
        return line._replace(player=holder(line.player), opponent=line.opponent and holder(line.opponent))


def _leaving(entry: Entry) -> int:
    return entry.withdrawn_from or _NEVER


def _as_first_holders(event: Event, groups: list[list[Entry]]) -> Event:
    """As if whoever first held each place had played all of its games."""
    first = {entry.player: group[0].player for group in groups for entry in group}
    lasting = {group[0].player: max(group, key=_leaving).withdrawn_from for group in groups}
    entries = tuple(
        entry._replace(withdrawn_from=lasting.get(entry.player, entry.withdrawn_from))
        for entry in event.entries
        if first.get(entry.player, entry.player) == entry.player
    )
    games = tuple(
        game._replace(player=first.get(game.player, game.player), opponent=first.get(game.opponent or 0, game.opponent))
        for game in event.games
        if game.opponent or game.kind == "bye" or game.player not in first
    )
    return replace(event, entries=entries, games=games)
