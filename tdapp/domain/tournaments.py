"""The facts of a tournament: its settings, grades, entries and games."""

import datetime as dt
from typing import Literal, NamedTuple

Kind = Literal["played", "bye", "forfeit", "excused"]
"""One player's part in a game. Whoever wins by the other's absence has a bye, with an opponent."""

LARGEST_GRADE = 5000


class Tournament(NamedTuple):
    """A tournament or club event. One known only from published figures has results but no games."""

    uuid: str
    name: str
    date: dt.date  # the last day
    position: int = 0  # the officer's order among tournaments of one date
    club: str = ""  # set for a club event
    rated: bool = True
    finished: bool = False
    major: bool = False
    joined: str = ""  # tournaments that share this mark are rated as one
    fixed_grades: bool = True
    rounds: int = 7  # games planned; a grade may differ
    bye_wins: float = 1.0
    bye_spread: int = 50
    forfeit_spread: int = 50  # taken from whoever forfeits
    spread_caps: tuple[int, ...] = ()  # for each round, the last repeating; 0 is no cap
    tie_breaks: tuple[str, ...] = ("spread",)  # after wins: see standings.TIE_BREAKS
    check_spread: bool = False  # ask for the spread written on the slip
    count_bonus_words: bool = False
    id: int = 0

    def spread_cap(self, round: int) -> int:
        return self.spread_caps[min(max(round, 1), len(self.spread_caps)) - 1] if self.spread_caps else 0


class Grade(NamedTuple):
    tournament: int
    name: str
    position: int = 0  # 0 is the top grade
    first_table: int = 1
    entry_level: float | None = None  # see rating.performance
    id: int = 0


class Entry(NamedTuple):
    tournament: int
    player: int
    grade: int | None = None
    regraded: bool = False
    estimate: float | None = None  # the director's guess for an unrated player; it never enters a rating
    arrived: bool = False
    withdrawn_from: int | None = None  # the first round missed
    team: str = ""
    prize_class: str = ""
    household: str = ""
    fixed_table: int | None = None
    tie_break: int = 0  # the director's ruling on an exact tie: higher goes first
    seat: int = 0  # a mark that a player shares with their substitutes
    id: int = 0

    def plays_in(self, round: int) -> bool:
        return self.withdrawn_from is None or round < self.withdrawn_from


class Game(NamedTuple):
    """One line of a published draw, with its result once that is in. Only a played game has scores."""

    tournament: int
    grade: int
    round: int  # 0 where a file did not make it clear
    table: int | None
    player: int
    opponent: int | None  # None: `player` has a bye, forfeits or is excused, alone
    kind: Kind | None = None  # None while the result is out
    opponent_kind: Kind | None = None
    score: int | None = None
    opponent_score: int | None = None
    started: int = 0  # 1: player, 2: opponent, 0: not known
    bonus_words: int | None = None
    opponent_bonus_words: int | None = None
    spread: int | None = None  # `player`'s spread for an unplayed game, where it is not the event's usual one
    stage: str = ""  # a word for the round, such as Semifinal
    id: int = 0

    @property
    def players(self) -> tuple[int, ...]:
        return (self.player,) if self.opponent is None else (self.player, self.opponent)

    @property
    def starter(self) -> int | None:
        return (None, self.player, self.opponent)[self.started]

    def kind_for(self, player: int) -> Kind | None:
        return self.kind if player == self.player else self.opponent_kind

    def other(self, player: int) -> int | None:
        return self.opponent if player == self.player else self.player

    def without_result(self) -> "Game":
        return Game(*self[:6], started=self.started, stage=self.stage, id=self.id)


class HighWord(NamedTuple):
    tournament: int
    grade: int
    player: int
    word: str
    score: int
    round: int | None = None
    id: int = 0


def share_of_win(score: int, against: int) -> float:
    """A tie is half a win."""
    return 1.0 if score > against else 0.5 if score == against else 0.0
