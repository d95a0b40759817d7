"""Replay history: list entries and published results are taken as they are, and games are rated."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from tdapp.domain.careers import NEWCOMER, Career, ListEntry, PublishedResult
from tdapp.rating.engine import Played, rate
from tdapp.rating.rule_sets import Rulebook
from tdapp.rating.status import window_start

END_OF_DAY = 1_000_000_000  # the position of lists, which include that day's results
_LINES_A_DAY = 100_000_000


class Step(NamedTuple):
    """One tournament, by its games or its published results, or one date's list entries."""

    date: dt.date
    position: int
    tournament: int | None
    games: Sequence[Played] = ()
    regraded: Collection[int] = ()
    entry_levels: Mapping[int, float] | None = None
    published: Sequence[PublishedResult] = ()
    listed: Sequence[ListEntry] = ()

    @property
    def players(self) -> set[int]:
        return {player for game in self.games for player in game[:2]} | {
            *(result.player for result in self.published),
            *(entry.player for entry in self.listed),
        }


class Line(NamedTuple):
    """One line of a player's ledger."""

    player: int
    date: dt.date
    position: int
    kind: Literal["list", "published", "rated"]
    tournament: int | None
    old: float | None
    games: int
    wins: float
    expected: float | None
    after: Career


def already_published(players: Collection[int], published_that_day: Collection[int]) -> bool:
    """Whether published results cover this event. Most players will do, since a name may be spelt two ways."""
    return 2 * sum(player in published_that_day for player in players) > len(players)


def after_listing(career: Career, entry: ListEntry) -> Career:
    """The figures that a list entry leaves a player with."""
    counted = entry.games is not None
    return Career(
        entry.rating,
        career.wins if entry.wins is None else entry.wins,
        career.games if entry.games is None else entry.games,
        complete=counted,
        established=not counted and not entry.provisional,
        last_active=entry.last_active,
        ranked_on=entry.date if entry.ranked else None,
        precedence=career.precedence,
    )


def replay(
    steps: Iterable[Step], rulebook: Rulebook, start: Mapping[int, Career] | None = None, anyone_rated: bool = False
) -> Iterator[Line]:
    """The ledger lines of these steps, which come in order and begin with a day's first.

    `start` may leave out those who are in none of the steps; `anyone_rated` then says whether any has a rating.
    """
    careers: dict[int, Career] = defaultdict(lambda: NEWCOMER, start or {})
    anyone_rated = anyone_rated or any(career.rating is not None for career in careers.values())
    clock = 0
    for step in steps:
        date, position, tournament = step[:3]
        clock = max(clock, date.toordinal() * _LINES_A_DAY)
        for entry in sorted(step.listed, key=lambda entry: entry.seed):
            old, clock, anyone_rated = careers[entry.player], clock + 1, True
            careers[entry.player] = new = after_listing(old, entry)._replace(precedence=clock)
            yield Line(entry.player, date, position, "list", None, old.rating, 0, 0.0, None, new)

        kind: Literal["published", "rated"] = "rated" if step.games else "published"
        outcomes: list[tuple[int, int, float, float, float | None]]
        if step.games:
            rules, since = rulebook.in_force(date), window_start(date, rulebook.suspensions)
            rated = rate(step.games, careers, rules, since, step.regraded, step.entry_levels, anyone_rated)
            outcomes = [(player, r.games, r.wins, r.new, r.expected) for player, r in rated.items()]
        else:
            outcomes = [(result.player, result.games, result.wins, result.rating, None) for result in step.published]

        # Equal ratings keep the order that they had when they last differed. So whoever falls to a rating goes
        # ahead of all who are there, and whoever rises to it goes behind; those who arrive together keep their order.
        outcomes.sort(key=lambda outcome: careers[outcome[0]].list_order)
        first, clock = clock, clock + len(outcomes)
        for n, (player, games, wins, rating, expected) in enumerate(outcomes):
            was, career_wins, career_games, complete, established, last_active, ranked_on, precedence = careers[player]
            if rating != was:
                precedence = n - clock if was is not None and rating < was else first + n + 1
            careers[player] = new = Career(
                rating, career_wins + wins, career_games + games, complete, established,
                date if games else last_active, ranked_on, precedence,
            )  # fmt: skip
            anyone_rated = True
            yield Line(player, date, position, kind, tournament, was, games, wins, expected, new)
