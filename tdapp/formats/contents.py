"""What a file holds, whatever its format: lists and tournaments about people who are not yet matched to players."""

import datetime as dt
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from tdapp.domain.careers import PublishedResult
from tdapp.domain.names import LONGEST_NAME, given_first, name_key, tidy
from tdapp.domain.rules import RulePeriod, RuleSet, Suspension
from tdapp.domain.slips import LIKELY_SCORES, POSSIBLE_SCORES
from tdapp.domain.tournaments import LARGEST_GRADE, Entry, Game, Grade, HighWord
from tdapp.errors import Refusal
from tdapp.formats.cells import quote
from tdapp.formats.sheets import Sheet
from tdapp.formats.text import lines_of

_MOST_DAMAGE = 10_000
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@])")


class Person(NamedTuple):
    """Someone as a file names them. Only a `.tdapp` file gives identities."""

    name: str
    club: str = ""
    nth: int = 1  # among namesakes that nothing else tells apart
    uuids: tuple[str, ...] = ()  # their own, then those of records merged into theirs
    aliases: tuple[str, ...] = ()


class Problem(NamedTuple):
    source: str
    row: int  # 0 for the file as a whole
    cause: str
    remedy: str = ""  # for damage: what becomes of it if it is not mended

    @property
    def where(self) -> str:
        return f"{self.source}, row {self.row}" if self.row else self.source

    def __str__(self) -> str:
        return f"{self.where}: {self.cause}."


class Listed(NamedTuple):
    """A row of a rating list. None is a figure that the list does not give; for the rating, an unrated player."""

    person: Person
    row: int
    rating: float | None
    wins: float | None = None
    games: int | None = None
    provisional: bool = False
    current: bool | None = None
    ranked: bool | None = None
    last_played: dt.date | None = None
    award: str = ""
    grade: str = ""
    removed_from: dt.date | None = None  # only the officer's own file says


@dataclass(eq=False)
class FileList:
    source: str
    date: dt.date | None = None
    rows: list[Listed] = field(default_factory=list)
    spare: bool = False  # it came with a tournament, and serves only a database that has no ratings


@dataclass(eq=False)
class FileEvent:
    """A tournament in the domain's values. Players and grades are numbered within it, and a game's id is its row."""

    source: str
    name: str
    date: dt.date | None = None
    named: bool = False  # by the file's contents, not after the file
    people: dict[int, Person] = field(default_factory=dict)
    rows: dict[int, int] = field(default_factory=dict)  # where each of them is first named
    grades: dict[str, Grade] = field(default_factory=dict)  # by name, in lower case
    entries: dict[int, Entry] = field(default_factory=dict)  # by player
    games: list[Game] = field(default_factory=list)
    high_words: list[HighWord] = field(default_factory=list)
    published: list[PublishedResult] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)  # other fields of `Tournament`
    written: int = 0  # see `Imported`
    _numbers: dict[tuple[str, int], int] = field(default_factory=dict)
    _sizes: Counter[int] = field(default_factory=Counter)

    def grade(self, name: str) -> int:
        """The number of a grade, which is added if it is new."""
        name, count = grade_named(name), len(self.grades)
        return self.grades.setdefault(name.casefold(), Grade(0, name, count, id=count + 1)).id

    def player(self, person: Person, row: int, grade: int | None = None) -> int:
        """Someone's number. If they are new they are added, and entered in `grade`."""
        number = self._numbers.setdefault((name_key(person.name), person.nth), len(self.people) + 1)
        if number not in self.people:
            self.people[number], self.rows[number] = person, row
            if grade is not None:
                self.entries[number] = Entry(0, number, grade)
                self._sizes[grade] += 1
                check_grade_size(self.source, self._sizes[grade])
        return number

    def describe(self, game: Game) -> str:
        """'Ana 412, Ben 389'."""
        player, *others = (self.people[each].name for each in game.players)
        if game.score is None:
            return f"{player} v {others[0]}" if others else f"{player}'s {game.kind}"
        return f"{player} {game.score}, {others[0]} {game.opponent_score}"


class Rules(NamedTuple):
    rule_sets: list[RuleSet]
    schedule: list[RulePeriod]
    suspensions: list[Suspension]


@dataclass(eq=False)
class Contents:
    """All that can be used of one file. Whatever is damaged has had its remedy, and is listed."""

    source: str
    lists: list[FileList] = field(default_factory=list)
    events: list[FileEvent] = field(default_factory=list)
    damage: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)  # odd but possible
    sheets: list[Sheet] = field(default_factory=list)  # for mapping columns and mending rows
    texts: dict[str, str] = field(default_factory=dict)  # by source, for mending lines
    others: list[Person] = field(default_factory=list)  # whom the sender knows to be other people
    rules: Rules | None = None
    joined: bool = False  # its games have become a grade of another file's tournament

    def damaged(self, source: str, row: int, cause: object, remedy: str = "Left out") -> None:
        self.damage.append(Problem(source, row, str(cause), remedy))
        if len(self.damage) > _MOST_DAMAGE:
            raise Refusal(f"{self.source} has too much wrong with it to import. The first is {self.damage[0]}")

    def cells(self, problem: Problem) -> tuple[list[str], list[str]] | None:
        """The headings and cells of the row at fault, if it can be retyped. A line of text is one cell."""
        for sheet in self.sheets:
            if sheet.source == problem.source and problem.row > sheet.heading_row:
                return sheet.headings, sheet.row(problem.row)
        if problem.source in self.texts and problem.row:
            return ["Line"], [next(islice(lines_of(self.texts[problem.source]), problem.row - 1, None)).rstrip()]
        return None

    def note(self, source: str, row: int, cause: str) -> None:
        self.notes.append(Problem(source, row, cause))

    def add_game(self, event: FileEvent, game: Game, source: str) -> None:
        """Keep a game unless it is impossible, and point out an unlikely one."""
        score, against = game.score, game.opponent_score
        if game.player == game.opponent:
            self.damaged(source, game.id, f"{event.people[game.player].name} is on both sides of the game")
            return
        if score is not None and against is not None and not (score in LIKELY_SCORES and against in LIKELY_SCORES):
            if not (score in POSSIBLE_SCORES and against in POSSIBLE_SCORES):
                self.damaged(source, game.id, f"{event.describe(game)} cannot be a game's scores")
                return
            oddity = "may be a forfeit" if score % 50 == against % 50 == 0 else "has an unusual score"
            self.note(source, game.id, f"{event.describe(game)} {oddity}; it counts as a played game")
        event.games.append(game)


def grade_named(text: str) -> str:
    """'Grade B' is B. With no name, it is A."""
    return re.sub(r"(?i)^(grade|division|div\.?) (?=\w\w?$)", "", cell_text(text))[:LONGEST_NAME] or "A"


def check_grade_size(source: str, players: int) -> None:
    if players > LARGEST_GRADE:
        raise Refusal(f"{source} has too many players in one grade: the limit is {LARGEST_GRADE:,}.")


def cell_text(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it as a formula."""
    return _FORMULA_GUARD.sub("", tidy(text))


def person_named(text: str, club: str = "") -> Person:
    """Raises ValueError for what cannot be a name."""
    if len(text.strip()) > LONGEST_NAME or ("\n" in text.strip() and text.count(",") > 1):
        raise ValueError(f"{quote(tidy(text))} is too long for a name; look for a quotation mark that is not closed")
    name = given_first(cell_text(text))
    if not name_key(name):
        raise ValueError("a name is missing")
    return Person(name, cell_text(club)[:LONGEST_NAME])
