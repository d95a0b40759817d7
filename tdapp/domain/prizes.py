"""Prizes, and who wins them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, groupby, islice
from typing import NamedTuple

from tdapp.domain.events import Event
from tdapp.domain.standings import Side, placed, records, standings
from tdapp.domain.statistics import CONTESTS, Field, Mark, ranked

KINDS = {"place": "Place"} | {kind: contest.title for kind, contest in CONTESTS.items()} | {"spot": "Spot prize"}


class Prize(NamedTuple):
    tournament: int
    grade: int | None  # None: the whole tournament
    kind: str = "place"  # one of KINDS
    place: int = 1
    prize_class: str = ""  # only for entrants of this class
    cents: int = 0
    title: str = ""  # instead of the usual one
    exclusive: bool = False  # nobody takes two prizes that are both marked so
    first_round: int | None = None  # to count only some rounds, as for the best day
    last_round: int | None = None
    winner: int | None = None  # the director's ruling, and how a spot prize is given
    note: str = ""
    id: int = 0

    @property
    def contest(self) -> tuple[object, ...]:
        """Prizes for different places in one contest have this in common."""
        return (
            self.grade,
            self.kind,
            self.prize_class,
            self.first_round,
            self.last_round,
            self.kind == "spot" and self.id,
        )


class Awarded(NamedTuple):
    prizes: tuple[Prize, ...]  # several, where tied players pool them
    winners: tuple[Mark, ...]
    shares: Mapping[int, int]  # cents, by player
    runners_up: tuple[Mark, ...] = ()
    passed_over: tuple[Mark, ...] = ()  # placed higher, but with a better prize already


def ordinal(place: int) -> str:
    return f"{place}{'th' if place % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(place % 10, 'th')}"


def prize_title(*pooled: Prize) -> str:
    prize = pooled[0]
    places = " and ".join(ordinal(each.place) for each in pooled)
    if prize.title:
        return " and ".join(each.title or ordinal(each.place) for each in pooled)
    title = f"{places} place" if prize.kind == "place" else KINDS[prize.kind] + f", {places}" * (prize.place > 1)
    if prize.prize_class:
        title += f", class {prize.prize_class}"
    if prize.first_round or prize.last_round:
        title += f", rounds {prize.first_round or 1} to {prize.last_round or 'the end'}"
    return title


def award(event: Event, prizes: Sequence[Prize], expected: Mapping[int, float]) -> list[Awarded]:
    """Give the prizes out, the director's rulings first and then by value. They come back in reading order."""
    contests: dict[tuple[object, ...], dict[int, Prize]] = defaultdict(dict)
    for prize in prizes:
        contests[prize.contest][prize.place] = prize
    awards = []
    holders: dict[int, tuple[object, ...]] = {}  # who has an exclusive prize, and from which contest
    ruled: dict[tuple[object, ...], set[int]] = defaultdict(set)
    for prize in prizes:
        if prize.winner is not None and prize.winner in event.entry_of:
            awards.append(Awarded((prize,), (Mark((prize.winner,), 0),), {prize.winner: prize.cents}))
            ruled[prize.contest].add(prize.winner)
            holders |= {prize.winner: prize.contest} if prize.exclusive else {}
    given = {awarded.prizes[0].id for awarded in awards}
    waiting = {key: _ranking(event, next(iter(own.values())), expected) for key, own in contests.items()}
    slots = {key: _places_but({p.place for p in own.values() if p.id in given}) for key, own in contests.items()}
    for prize in sorted(prizes, key=lambda p: (-p.cents, p.kind != "place", p.prize_class != "", p.place)):
        key, passed = prize.contest, list[Mark]()
        while prize.id not in given and waiting[key]:
            level = [mark for mark in waiting[key].pop(0) if ruled[key].isdisjoint(mark.players)]
            barred = [m for m in level if prize.exclusive and any(holders.get(p, key) != key for p in m.players)]
            winners = [mark for mark in level if mark not in barred]
            passed += barred
            pooled = tuple(contests[key][n] for n in islice(slots[key], len(winners)) if n in contests[key])
            if pooled:
                shares = _shared(sum(each.cents for each in pooled), winners)
                runners_up = tuple(waiting[key][0]) if waiting[key] else ()
                awards.append(Awarded(pooled, tuple(winners), shares, runners_up, tuple(passed)))
                given |= {each.id for each in pooled}
                holders |= dict.fromkeys(shares, key) if any(each.exclusive for each in pooled) else {}
                passed = []
    awards += [Awarded((prize,), (), {}) for prize in prizes if prize.id not in given]
    return sorted(awards, key=lambda awarded: _reading_order(event, awarded.prizes[0]))


def _places_but(taken: set[int]) -> Iterator[int]:
    return (place for place in count(1) if place not in taken)


def _shared(cents: int, winners: Sequence[Mark]) -> dict[int, int]:
    """To the cent, with any odd cents going to the first named."""
    players = list(dict.fromkeys(player for mark in winners for player in mark.players))
    each, odd = divmod(cents, len(players))
    return {player: each + (n < odd) for n, player in enumerate(players)}


def _reading_order(event: Event, prize: Prize) -> tuple[object, ...]:
    """Prizes for the whole field, then the lowest grade up, each ending with its winner."""
    position = len(event.grades) if prize.grade is None else event.grade(prize.grade).position
    main = prize.kind == "place" and not (prize.prize_class or prize.first_round or prize.last_round)
    return -position, main, prize.kind == "place", list(KINDS).index(prize.kind), prize.prize_class, -prize.place


def _ranking(event: Event, prize: Prize, expected: Mapping[int, float]) -> list[list[Mark]]:
    def counts(side: Side) -> bool:
        return (prize.first_round or 0) <= side.game.round <= (prize.last_round or side.game.round)

    grades = [grade.id for grade in event.grades if prize.grade in (None, grade.id)]
    if prize.first_round or prize.last_round or (prize.kind == "place" and len(grades) > 1):
        table = placed(
            event, {p: list(filter(counts, r)) for grade in grades for p, r in records(event, grade).items()}
        )
    else:
        table = [standing for grade in grades for standing in standings(event, grade)]
    wanted = prize.prize_class.casefold()
    table = [s for s in table if s.record and wanted in ("", event.entry_of[s.player].prize_class.casefold())]
    if prize.kind != "place":
        return ranked(CONTESTS[prize.kind], Field(event, table, expected)) if prize.kind in CONTESTS else []
    return [
        [Mark((s.player,), s.wins, f"{s.spread:+}") for s in level] for _, level in groupby(table, lambda s: s.place)
    ]
