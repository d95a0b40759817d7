"""What TOU and tsh files share: for each grade, a row a player and a column a round."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tdapp.domain.events import Event
from tdapp.domain.names import is_bye, name_key
from tdapp.domain.tournaments import Game, Grade
from tdapp.errors import Refusal
from tdapp.formats.contents import Contents, FileEvent, person_named
from tdapp.formats.rounds import MOST_ROUNDS, clashes, seating
from tdapp.formats.text import lines_of

BYE = 0  # the number of a dummy player
_LONGEST_LINE = 100 * MOST_ROUNDS


class GridRow(NamedTuple):
    line: int
    name: str
    rounds: frozenset[int]  # those in which they have an opponent


class Enrolled(NamedTuple):
    grade: int
    players: list[int | None]  # for each row: a player's number, BYE, or None if the name cannot be read
    rounds_before: int  # for a grade that follows others, as a final does


def numbered_lines(source: str, text: str, mends: Mapping[int, list[str]]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines_of(text), 1):
        if len(line) > _LONGEST_LINE:
            raise Refusal(f"{source}, row {number} is too long: the limit is {MOST_ROUNDS} rounds.")
        yield number, mends[number][0] if number in mends else line.rstrip("\r\n\x1a")


def check_rounds(source: str, line: int, rounds: int) -> None:
    if rounds > MOST_ROUNDS:
        raise Refusal(f"{source}, row {line} is too long: the limit is {MOST_ROUNDS} rounds.")


class Roll:
    """Tells, in one tournament, someone who is listed again from a namesake."""

    def __init__(self, contents: Contents, event: FileEvent) -> None:
        self.event, self._contents = event, contents
        self._busy: dict[str, list[set[int]]] = {}  # by name, the rounds of each who bears it

    def enrol(self, source: str, name: str, rows: Sequence[GridRow]) -> Enrolled:
        event, count = self.event, len(self.event.grades)
        grade = event.grade(name)
        if grade <= count:
            grade = event.grade(f"{name[:100]} {count + 1}")
        again = [self._busy[key][0] for row in rows if (key := name_key(row.name)) in self._busy]
        before = max([max(rounds, default=0) for rounds in again]) if 2 * len(again) > len(rows) else 0
        return Enrolled(grade, [self._player(source, row, grade, before) for row in rows], before)

    def _player(self, source: str, row: GridRow, grade: int, before: int) -> int | None:
        if is_bye(row.name):
            return BYE
        try:
            person = person_named(row.name)
        except ValueError as cause:
            self._contents.damaged(source, row.line, cause, "Left out, with their games")
            return None
        rounds, bearers = {before + round for round in row.rounds}, self._busy.setdefault(name_key(person.name), [])
        nth = next((n for n, busy in enumerate(bearers) if busy.isdisjoint(rounds)), len(bearers))
        if nth < len(bearers):
            bearers[nth] |= rounds
        else:
            bearers.append(rounds)
            if nth:
                twin = f"another {person.name} plays in the same rounds, so they are taken to be two people"
                self._contents.note(source, row.line, twin)
        return self.event.player(person._replace(nth=nth + 1), row.line, grade)

    def close(self) -> None:
        """Add the tournament. A game that cannot be in its round loses the round, and such an absence is dropped."""
        event = self.event
        event.games.sort(key=lambda game: game.opponent is None)
        for n in sorted(clashes(event.games), reverse=True):
            if event.games[n].opponent is None and event.games[n].kind != "bye":
                del event.games[n]
            else:
                event.games[n] = event.games[n]._replace(round=0)
        event.games = [game._replace(round=0) if game.round > MOST_ROUNDS else game for game in event.games]
        if any(game.opponent for game in event.games):
            self._contents.events.append(event)
        else:
            self._contents.damaged(event.source, 0, f"{event.name} has no games")


class Grid(NamedTuple):
    grade: Grade
    numbers: dict[int, int]  # each player's row, from 1
    rounds: int
    seats: dict[tuple[int, int], Game]  # by round and player

    def row(self, player: int) -> list[Game | None]:
        return [self.seats.get((round, player)) for round in range(1, self.rounds + 1)]


def grids(event: Event, games: Sequence[Game]) -> Iterator[Grid]:
    """For writing. Whoever played in a grade has a row in it."""
    for grade in event.grades:
        own = [game for game in games if game.grade == grade.id]
        players = [entry.player for entry in event.field(grade.id)] + [p for game in own for p in game.players]
        if players:
            seats = seating(own)
            numbers = {player: n for n, player in enumerate(dict.fromkeys(players), 1)}
            yield Grid(grade, numbers, max((round for round, _ in seats), default=0), seats)


def check_names(names: Mapping[int, str], written: Mapping[int, str], kind: str) -> list[str]:
    """Refuse two names that the format makes one. Gives a warning of those that it alters."""
    first: dict[str, int] = {}
    for player, name in written.items():
        if not name_key(name) or is_bye(name):
            raise Refusal(f"{names[player]} cannot be written in a {kind} file. Give them a name in plain letters.")
        if (other := first.setdefault(name_key(name), player)) != player:
            raise Refusal(f"In a {kind} file, {names[other]} and {names[player]} would both be {name}. Rename one.")
    altered = [f"{names[player]} as {name}" for player, name in written.items() if name != names[player]]
    return [f"A {kind} file cannot hold every name as it is. It has {'; '.join(altered)}."] if altered else []
