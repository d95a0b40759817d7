"""A club's season: its members' grades, standings that allow for missed nights, and who goes up and down."""

import datetime as dt
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from tdapp.domain.names import plain
from tdapp.domain.standings import Side, sides
from tdapp.domain.tournaments import Game, Tournament


class Season(NamedTuple):
    name: str
    club: str
    start: dt.date
    grades: int = 2
    games: int = 3  # at each meeting
    moves: int = 2  # up, and as many down, between each two grades
    least_share: float = 0.5  # of a stage's nights, to be placed
    even_up: bool = False  # an odd grade borrows a player from the next, rather than have byes
    club_ratings: bool = False
    rated: bool = False  # meetings count towards the official ratings
    id: int = 0


class Promotion(NamedTuple):
    """The last day of a stage. The next stage begins once the moves are `made`."""

    season: int
    date: dt.date
    made: bool = False
    id: int = 0


class Placement(NamedTuple):
    """A member's grade from a stage on. Stages and grades count from 0."""

    season: int
    player: int
    stage: int
    grade: int | None  # None: has left
    why: Literal["placed", "promoted", "demoted"] = "placed"
    id: int = 0


class Meeting(NamedTuple):
    season: int
    tournament: int
    id: int = 0


class Night(NamedTuple):
    """A meeting with its draw."""

    tournament: Tournament
    games: Sequence[Game]


class Record(NamedTuple):
    player: int
    nights: int = 0
    games: int = 0
    wins: float = 0.0
    spread: int = 0
    place: int | None = None  # None with too few nights
    shared: bool = False

    @property
    def merit(self) -> tuple[float, float]:
        """The share of games won, then the spread a game: neither suffers from a night missed."""
        return (self.wins / self.games, self.spread / self.games) if self.games else (-1.0, 0.0)


@dataclass(frozen=True, eq=False)
class ClubSeason:
    """Everything about one season at one moment."""

    season: Season
    promotions: Sequence[Promotion]  # by date
    placements: Sequence[Placement]  # oldest first
    nights: Sequence[Night]  # oldest first
    names: Mapping[int, str]

    @cached_property
    def stage(self) -> int:
        """The one under way."""
        return sum(promotion.made for promotion in self.promotions)

    @property
    def next_promotion(self) -> Promotion | None:
        return next((promotion for promotion in self.promotions if not promotion.made), None)

    def last_day(self, promotion: Promotion, today: dt.date) -> dt.date:
        """Of a stage that is ended now: early if its date has not come, but never before a meeting that was held."""
        return max([min(promotion.date, today), *(night.tournament.date for night in self.nights)])

    def stage_on(self, date: dt.date) -> int:
        return sum(promotion.made and promotion.date < date for promotion in self.promotions)

    def nights_in(self, stage: int) -> list[Night]:
        return [night for night in self.nights if self.stage_on(night.tournament.date) == stage]

    def members(self, stage: int | None = None) -> dict[int, int]:
        """Each member's grade, by grade and then name; by default, in the stage under way."""
        stage = self.stage if stage is None else stage
        latest = {p.player: p.grade for p in sorted(self.placements, key=lambda p: p.stage) if p.stage <= stage}
        graded = [(player, grade) for player, grade in latest.items() if grade is not None]
        return dict(sorted(graded, key=lambda member: (member[1], plain(self.names[member[0]]))))

    def nights_held(self, stage: int) -> int:
        return sum(any(game.kind == "played" for game in night.games) for night in self.nights_in(stage))

    def nights_needed(self, stage: int) -> int:
        return max(1, math.ceil(round(self.season.least_share * self.nights_held(stage), 6)))

    def standings(self, stage: int) -> dict[int, list[Record]]:
        """Each grade that has members, top grade first."""
        found, needed = records(self.nights_in(stage)), self.nights_needed(stage)
        grades: dict[int, list[Record]] = defaultdict(list)
        for player, grade in self.members(stage).items():
            grades[grade].append(found.get(player, Record(player)))
        return {grade: _placed(each, needed) for grade, each in grades.items()}

    def moves(self) -> list[Placement]:
        """Who would go up and down if the stage ended now. As many go each way, so that grades keep their sizes."""
        tables = self.standings(self.stage)
        placed = {grade: [record.player for record in table if record.place] for grade, table in tables.items()}
        moves, id, stage = [], self.season.id, self.stage + 1
        for upper, lower in pairwise(placed):
            # Only the top half of a grade can go up and only the bottom half down, so nobody is due both.
            count = min(self.season.moves, len(placed[upper]) // 2, (len(placed[lower]) + 1) // 2)
            moves += [Placement(id, player, stage, upper, "promoted") for player in placed[lower][:count]]
            moves += [Placement(id, player, stage, lower, "demoted") for player in placed[upper][::-1][:count]]
        return moves


def records(nights: Iterable[Night]) -> dict[int, Record]:
    """Played games and forfeits count. A bye does not, since only luck decides who has one."""
    counting: dict[int, list[Side]] = defaultdict(list)
    for tournament, games in nights:
        for side in (side for game in games for side in sides(game, tournament)):
            if side.kind in ("played", "forfeit"):
                counting[side.player].append(side)
    return {
        player: Record(
            player,
            len({side.game.tournament for side in record if side.kind == "played"}),
            len(record),
            sum(side.wins for side in record),
            sum(side.spread for side in record),
        )
        for player, record in counting.items()
    }


def _placed(grade: Iterable[Record], needed: int) -> list[Record]:
    table = sorted(grade, key=lambda record: (record.nights >= needed, record.merit, record.games), reverse=True)
    merits = [record.merit for record in table if record.nights >= needed]
    places = [(merits.index(merit) + 1, merits.count(merit) > 1) for merit in merits]
    return [Record(*record[:5], *place) for record, place in zip(table, places, strict=False)] + table[len(merits) :]
