"""Spreadsheets of games, for one tournament or many."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import cast

from tdapp.domain.names import LONGEST_NAME, is_bye, name_key, plain, tidy
from tdapp.domain.tournaments import Game, Kind
from tdapp.formats.cells import is_nothing, quote, read_dates, whole
from tdapp.formats.contents import Contents, FileEvent, Person, cell_text, person_named
from tdapp.formats.headings import heading_key
from tdapp.formats.rounds import MOST_ROUNDS, clashes, in_turn
from tdapp.formats.sheets import Sheet, is_total

NEEDED = ("player", "score", "opponent", "opponent_score")
OPTIONAL = ("round", "grade", "started", "table", "unplayed", "date", "tournament")
_NUMBERED = re.compile(r"(?:round|rnd|rd|r|game|g)?[\s.#']*(\d{1,9})(?:[.,]0*|st|nd|rd|th)?", re.IGNORECASE)
_UNPLAYED = re.compile(r"bye|forfeit|excused")
_A_DAY = dt.timedelta(days=1)
_LONGEST_PAUSE = dt.timedelta(days=7)  # between two days of one tournament


def read_results(contents: Contents, sheets: Sequence[Sheet], name: str, day_first: bool | None = None) -> None:
    """Add the sheets' tournaments. `name` is for games that name none. Several sheets may be the grades of one."""
    events: dict[tuple[str, dt.date | None], FileEvent] = {}
    for sheet in sheets:
        sheet.require(*NEEDED)
        keys = tournament_keys(sheet, name, day_first)
        rows: dict[FileEvent, list[Game]] = {}
        reader = _Rows(contents, sheet)
        for row, cells in sheet.records(*NEEDED, *OPTIONAL):
            if not cells[2].strip() and (
                not (cells[0].strip() and (cells[1] + cells[3]).strip()) or is_total(cells[0])
            ):
                if cells[0].strip():
                    contents.note(sheet.source, row, f"{quote(tidy(cells[0]))} has no opponent, and is passed over")
                continue
            try:
                if (key := keys.get(cells[-2:])) is None:
                    raise ValueError(no_date(cells[-2]))
                if key not in events:
                    events[key] = FileEvent(contents.source, *key, named=bool(cells[-1].strip()))
                if game := reader.game(events[key], row, cells):
                    rows.setdefault(events[key], []).append(game)
            except ValueError as cause:
                contents.damaged(sheet.source, row, cause)
        for event, games in rows.items():
            for game in _in_rounds(contents, sheet, event, list(_once_each(contents, sheet, event, games))):
                contents.add_game(event, game, sheet.source)
    contents.events += [event for event in events.values() if event.games]


def no_date(text: str) -> str:
    return f"{quote(text)} is not a date" if text.strip() else "the date is missing"


def tournament_keys(
    sheet: Sheet, name: str, day_first: bool | None
) -> dict[tuple[str, ...], tuple[str, dt.date | None]]:
    """The name and last day for each pair of Date and Tournament cells.

    Days close together under one name are one tournament if the later goes on from the earlier's round. Games
    with no rounds must be on days that run together.
    """
    if not sheet.columns.keys() & {"date", "tournament"}:
        return {("", ""): (name, None)}
    rounds: dict[tuple[str, ...], set[str]] = {}
    first_seen: dict[str, str] = {}
    for row, cells in sheet.records("date", "tournament", "round", "player"):
        if cells[:2] not in rounds:
            rounds[cells[:2]] = set()
            first_seen.setdefault(cells[0], sheet.where(row))
        rounds[cells[:2]].add(cells[2])
    dates = read_dates(first_seen.items(), day_first)
    undated = not any(text.strip() for text in first_seen)
    titles: dict[str, str] = {}
    days: dict[tuple[str, dt.date], list[tuple[str, ...]]] = {}
    keys: dict[tuple[str, ...], tuple[str, dt.date | None]] = {}
    named: dict[str, set[str]] = {}  # for a name that is written on the first row alone
    for day, title in rounds:
        named.setdefault(day, set()).update(filter(None, [cell_text(title)]))
    for cells in rounds:
        others = named[cells[0]]
        title = (cell_text(cells[1]) or (min(others) if len(others) == 1 else name))[:LONGEST_NAME]
        title = titles.setdefault(plain(title), title)
        if undated:
            keys[cells] = title, None
        elif cells[0] in dates:
            days.setdefault((title, dates[cells[0]]), []).append(cells)
    following, last_day = None, dt.date.min  # the next day's title, and the earliest day that it can go on from
    for title, date in sorted(days, reverse=True):
        if not (following and following[0] == title and following[1] <= date):
            last_day = date
        keys |= dict.fromkeys(days[title, date], (title, last_day))
        numbers = {text.strip() for cells in days[title, date] for text in rounds[cells]} - {""}
        begins = any((found := _NUMBERED.fullmatch(text)) and int(found[1]) <= 1 for text in numbers)
        if numbers:
            following = None if begins else (title, date - _LONGEST_PAUSE)
        else:
            following = (title, max(date - _A_DAY, last_day - _LONGEST_PAUSE)) if "score" in sheet.columns else None
    return keys


@lru_cache(maxsize=1024)
def _round(text: str) -> tuple[int, str]:
    """A number, or a word such as Semifinal."""
    if not (found := _NUMBERED.fullmatch(text.strip())):
        return 0, "" if text.startswith("#") or is_nothing(text) else cell_text(text)[:LONGEST_NAME]
    if int(found[1]) > MOST_ROUNDS:
        raise ValueError(f"there cannot be a round {found[1]}")
    return int(found[1]), ""


@lru_cache(maxsize=1 << 14)
def _key(text: str) -> str:
    return name_key(cell_text(text))


class _Rows:
    """Reads one sheet's rows as games."""

    def __init__(self, contents: Contents, sheet: Sheet) -> None:
        self._contents, self._sheet = contents, sheet
        heading = sheet.headings[at] if (at := sheet.columns["player"]) < len(sheet.headings) else ""
        self._winner_first = heading_key(heading).startswith("winner")
        self._person = cache(lambda text: None if is_bye(text) else person_named(text))
        self._grade = cache(FileEvent.grade)
        self._numbers: dict[tuple[FileEvent, Person], int] = {}

    def game(self, event: FileEvent, row: int, cells: tuple[str, ...]) -> Game | None:
        name, score_text, other, against_text, round_text, grade_text, starter, table_text, unplayed = cells[:9]
        people = [person for person in (self._person(name), self._person(other)) if person]
        if not people:
            return None
        round, stage = _round(round_text)
        score, against = (whole(score_text), whole(against_text)) if len(people) == 2 else (None, None)
        if (score is None) != (against is None):
            raise ValueError(f"there is no score for {people[against is None].name}")

        if not grade_text.strip() and "grade" in self._sheet.columns:
            known = [self._numbers[event, person] for person in people if (event, person) in self._numbers]
            grade = (event.entries[known[0]].grade if known else None) or self._grade(event, self._sheet.title)
        else:
            grade = self._grade(event, grade_text or self._sheet.title)
        player, opponent = [*(self._number(event, person, row, grade) for person in people), None][:2]
        assert player is not None

        kinds: list[Kind | None] = ["played", "played"] if score is not None else [None, None]
        if opponent is None:
            kinds = [cast(Kind, [*_UNPLAYED.findall(unplayed.lower()), "bye"][0]), None]
        elif score is None and len(words := _UNPLAYED.findall(unplayed.lower())) == 2 and words != ["bye", "bye"]:
            kinds = words
        table = int(table_text) if table_text.strip().isdecimal() and len(table_text) < 7 else None
        started = self._started(row, starter, people) if starter.strip() and opponent else 0
        game = Game(
            0, grade, round, table, player, opponent, kinds[0], kinds[1], score, against, started, stage=stage, id=row
        )
        if self._winner_first and score is not None and against is not None and score < against:
            raise ValueError(f"the winner has the lower score: {event.describe(game)}")
        return game

    def _number(self, event: FileEvent, person: Person, row: int, grade: int) -> int:
        if (event, person) not in self._numbers:
            self._numbers[event, person] = event.player(person, row, grade)
        return self._numbers[event, person]

    def _started(self, row: int, starter: str, people: list[Person]) -> int:
        for n, person in enumerate(people, 1):
            if _key(starter) == name_key(person.name):
                return n
        self._contents.note(self._sheet.source, row, f"{quote(starter)} started, but is neither of the players")
        return 0


def _once_each(contents: Contents, sheet: Sheet, event: FileEvent, games: list[Game]) -> Iterator[Game]:
    """A sheet may give every game from both sides. Otherwise a repeat within a numbered round is a mistake."""

    def sides(game: Game) -> tuple[object, object]:
        own, other = (game.player, game.score), (game.opponent, game.opponent_score)
        return (game.round, game.stage, own, other), (game.round, game.stage, other, own)

    told = Counter([sides(game)[0] for game in games if game.score is not None])
    mirrored = sum(sides(game)[1] in told for game in games)
    both_sides = mirrored > 2 and 2 * mirrored > told.total()
    first: dict[object, Game] = {}
    for game in games:
        own, mirror = sides(game)
        if both_sides and game.opponent and mirror in first:
            del first[mirror]
        elif both_sides and game.score is not None and mirror not in told:
            contents.damaged(sheet.source, game.id, f"only one side records {event.describe(game)}")
        elif game.round and (earlier := first.get(own) or first.get(mirror)):
            cause = f"{event.describe(game)} is in round {game.round} twice (also row {earlier.id})"
            contents.damaged(sheet.source, game.id, cause, "Counted once")
        else:
            first[own] = game
            yield game


def _in_rounds(contents: Contents, sheet: Sheet, event: FileEvent, games: list[Game]) -> list[Game]:
    """Games with a word for their round follow the numbered ones. With no rounds at all, the order is the file's."""
    last = max([game.round for game in event.games + games], default=0)
    if not any(game.round or game.stage for game in games):
        return in_turn(games)
    for n, (player, other) in clashes(games).items():
        cause = f"{event.people[player].name} is in round {other.round} twice (also row {other.id})"
        contents.damaged(sheet.source, games[n].id, cause, "Kept, with no round")
        games[n] = games[n]._replace(round=0)
    return [game for game in games if not game.stage] + in_turn([game for game in games if game.stage], last)
