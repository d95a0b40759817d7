"""How a grade is to be paired, and the lines of its draws with their reasons."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from tdapp.domain.names import counted
from tdapp.domain.tournaments import Game, Kind
from tdapp.errors import Refusal

MOST_PLANNED = 500
USUAL_SWINGS = (500, 700, 900)  # North America's long-standing Gibson figures


class Method(NamedTuple):
    title: str
    about: str
    options: tuple[str, ...] = ()  # the fields of `Phase` that it reads, besides its rounds
    scheduled: bool = False  # several rounds are drawn at once

    @property
    def on_standings(self) -> bool:
        return "lagged" in self.options


_USUAL = ("meetings", "lagged", "reset")
METHODS = {
    "round-robin": Method("Round robin", "Everyone plays everyone.", ("back_to_back",), True),
    "swiss": Method("Swiss", "Players on equal wins meet, with as few repeats as there can be.", _USUAL),
    "australian": Method("Australian draw", "From the top down, each plays the highest player not yet met.", _USUAL),
    "koth": Method("King of the hill", "First plays second, third plays fourth, and so on.", _USUAL),
    "factor": Method(
        "Factor pairing", "With factor 2, 1 plays 3 and 2 plays 4. The rest play Swiss.", ("factor", *_USUAL)
    ),
    "prize-aware": Method("Prize-aware", "Those who can still win a prize meet their rivals for it.", _USUAL),
    "opening-groups": Method(
        "Opening groups", "Small round robins, each with a player from every part of the seeding.", ("snake",), True
    ),
    "teams": Method("Team against team", "Everyone plays everyone in the other team.", ("back_to_back",), True),
    "promotion": Method(
        "Promotion and demotion",
        "Round robins in ranked groups. After each, the best go up and the worst go down.",
        ("group_size", "movers"),
        True,
    ),
    "knock-out": Method(
        "Knock-out finals", "The leaders play matches for the top places.", ("finalists", "best_of", "play_on")
    ),
    "mixed": Method("Fewest meetings", "Those who have met least play each other, whatever their wins.", ("meetings",)),
    "by-hand": Method("Typed by hand", "The director types the draw."),
}


class Phase(NamedTuple):
    """Some rounds paired by one method. A grade's phases run in the order of their ids."""

    grade: int = 0
    method: str = "round-robin"
    rounds: int = 0  # 0: whatever the other phases leave of the tournament's games
    meetings: int = 0  # the most times that two players may meet; 0 is no limit
    lagged: bool = False  # paired on the standings before the round in play
    reset: bool = False  # meetings before this phase no longer count
    back_to_back: bool = False
    factor: int = 0  # 0: the number of rounds left
    snake: bool = False  # groups are dealt in seed order, not drawn by lot
    group_size: int = 4
    movers: int = 1  # how many go up from each group, and how many down
    finalists: int = 2
    best_of: tuple[int, ...] = (3,)  # for each knock-out round, the last repeating
    play_on: bool = False  # those out of the knock-out keep playing
    id: int = 0

    def match_lengths(self) -> list[int]:
        """The most games in each knock-out round, the final last."""
        return [self.best_of[min(n, len(self.best_of) - 1)] for n in range((self.finalists - 1).bit_length())]


class DrawSettings(NamedTuple):
    grade: int = 0
    seed: int = 0  # for lots and coin tosses
    starts: Literal["toss", "table", "reversed"] = "toss"  # which way round a round robin's starts go
    swings: tuple[int, ...] = USUAL_SWINGS  # see `largest_swing`; empty turns Gibsonization off
    prizes: int = 3  # places that win something
    missing_tables: tuple[int, ...] = ()
    id: int = 0


class Separation(NamedTuple):
    """People to keep apart: all who share a club, household or team, or one pair."""

    tournament: int
    by: Literal["club", "household", "team", "pair"]
    never: bool = False  # otherwise they meet when it cannot be helped, or when prizes are being decided
    last_round: int | None = None
    player: int | None = None
    other: int | None = None
    id: int = 0


class Pairing(NamedTuple):
    """A line of a draft or, once it has a `game`, the record of why that game was drawn."""

    grade: int
    round: int
    player: int  # starts
    opponent: int | None
    reason: str = ""
    stage: str = ""
    kind: Kind | None = None  # with no opponent: a bye, or excused
    table: int | None = None  # only where the director chose it
    fixed: bool = False  # by the director, so pairing again keeps it
    based_on: int | None = None  # the round whose standings were used
    basis: int = 0  # a checksum of what it was made from, to tell when that has changed
    game: int | None = None
    id: int = 0

    @property
    def players(self) -> tuple[int, ...]:
        return (self.player,) if self.opponent is None else (self.player, self.opponent)

    def as_game(self, tournament: int) -> Game:
        game = Game(tournament, self.grade, self.round, self.table, self.player, self.opponent, stage=self.stage)
        return game._replace(kind=self.kind or "bye") if self.opponent is None else game._replace(started=1)


class Span(NamedTuple):
    """A phase, with its place among the rounds."""

    phase: Phase
    first: int
    last: int

    @property
    def method(self) -> Method:
        return METHODS[self.phase.method]

    @property
    def rounds(self) -> int:
        return self.last - self.first + 1

    def when(self) -> str:
        if self.phase.method == "knock-out":
            return f"From {self.first}"
        return f"{self.first} to {self.last}" if self.rounds > 1 else str(self.first)

    def describe(self) -> str:
        """'Swiss (6 rounds, lagged)'."""
        phase, details = self.phase, [counted(self.rounds, "round")]
        if phase.method == "knock-out":
            details = [f"top {phase.finalists}", f"best of {' then '.join(map(str, phase.match_lengths()))}"]
        if phase.method == "promotion":
            details.append(f"groups of {phase.group_size}, {phase.movers} up and down")
        details += ["lagged"] * phase.lagged + ["reset"] * phase.reset + ["back to back"] * phase.back_to_back
        details += [f"factor {phase.factor}"] * bool(phase.factor)
        details += [f"at most {counted(phase.meetings, 'meeting')}"] * bool(phase.meetings)
        return f"{self.method.title} ({', '.join(details)})"


@dataclass(frozen=True)
class Plan:
    games: int  # the tournament's number of games, which a phase with no rounds of its own makes up
    phases: tuple[Phase, ...] = (Phase(),)
    settings: DrawSettings = DrawSettings()  # noqa: RUF009
    separations: tuple[Separation, ...] = ()

    def spans(self) -> Iterator[Span]:
        """Knock-out finals come on top of the tournament's games, and may end before their last round."""
        spare = self.games - sum(phase.rounds for phase in self.phases if phase.method != "knock-out")
        first = 1
        for phase in self.phases:
            rounds = sum(phase.match_lengths()) if phase.method == "knock-out" else phase.rounds or spare
            if rounds > 0:
                yield Span(phase, first, first + rounds - 1)
                first += rounds

    def span_at(self, round: int) -> Span | None:
        return next((span for span in self.spans() if span.first <= round <= span.last), None)

    @property
    def rounds(self) -> int:
        return max((span.last for span in self.spans()), default=0)

    @property
    def rounds_before_finals(self) -> int:
        return max((span.last for span in self.spans() if span.phase.method != "knock-out"), default=0)

    @property
    def finalists(self) -> int:
        """How many go on to a knock-out; 0 if there is none."""
        return sum(phase.finalists for phase in self.phases if phase.method == "knock-out")

    def describe(self) -> str:
        """'Round robin (14 rounds), then king of the hill (1 round)'."""
        first, *rest = [span.describe() for span in self.spans()]
        proper = ("Swiss", "Australian")
        return ", then ".join([first, *(text if text.startswith(proper) else text.lower() for text in rest)])


def largest_swing(swings: tuple[int, ...], rounds: int) -> int:
    """The most that the gap in spread between two players is believed to close. Past the list, it grows in step."""
    return swings[rounds - 1] if rounds <= len(swings) else swings[-1] * rounds // len(swings)


def check_phase(phase: Phase) -> None:
    if phase.method not in METHODS:
        raise Refusal(f"There is no method called {phase.method}. Choose from {', '.join(METHODS)}.", "method")
    if min(phase.rounds, phase.meetings, phase.factor) < 0:
        raise Refusal("Rounds, meetings and the factor cannot be less than 0.", "rounds")
    if phase.group_size < 2 or phase.group_size % 2:
        raise Refusal("A group has an even number of players, so that nobody sits out.", "group_size")
    if not 1 <= phase.movers <= phase.group_size // 2:
        raise Refusal(
            f"In groups of {phase.group_size}, from 1 to {phase.group_size // 2} can move each way.", "movers"
        )
    if phase.finalists < 2:
        raise Refusal("A knock-out needs at least 2 players.", "finalists")
    if not phase.best_of or any(games < 1 or games % 2 == 0 for games in phase.best_of):
        raise Refusal("A match is the best of an odd number of games, such as 3 or 5.", "best_of")


def check_plan(plan: Plan) -> None:
    for phase in plan.phases:
        check_phase(phase)
    if not plan.phases:
        raise Refusal("A plan needs at least one phase.", "phases")
    if any(phase.method == "knock-out" for phase in plan.phases[:-1]):
        raise Refusal("Knock-out finals come last.", "phases")
    if any(a.method == "promotion" and b.method not in ("promotion", "knock-out") for a, b in pairwise(plan.phases)):
        raise Refusal("Promotion and demotion decides the places, so only knock-out finals can follow it.", "phases")
    if sum(not phase.rounds and phase.method != "knock-out" for phase in plan.phases) > 1:
        raise Refusal("Only one phase can take the remaining rounds. Give the others a number.", "phases")
    if plan.rounds > MOST_PLANNED:
        raise Refusal(f"That makes {plan.rounds} rounds. A plan can have at most {MOST_PLANNED}.", "phases")
    if list(plan.settings.swings) != sorted(plan.settings.swings):
        raise Refusal("With more rounds left, the swing cannot be smaller.", "swings")
