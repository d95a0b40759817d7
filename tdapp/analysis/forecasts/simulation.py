"""Play out the rest of a grade many times, with margins, and count where everyone finishes.

A player's whole record is one integer (wins, then spread, then who it is), negated so that the leader sorts first.
A result is one addition, and the standings are one sort. Events go in batches, so memory does not grow with runs.
"""

from collections.abc import Sequence
from functools import cache
from statistics import NormalDist

import numpy as np

from tdapp.analysis.forecasts import seating
from tdapp.analysis.forecasts.bracket import seeded
from tdapp.analysis.forecasts.chances import Floats, Whole
from tdapp.analysis.forecasts.scenario import Round, Scenario
from tdapp.errors import Progress, Refusal, unwatched

LUCK = 100.0
"""The standard deviation of a margin about its expected value: the best fit to 6,818 rated tournament games."""

MOST_PLAYERS = 2000
MOST_RUNS = 10_000_000
REMATCHES_UP_TO = 160  # players; in a larger grade they are too rare to be worth the memory
MOST_MEETINGS = 64  # more than this are not counted
_STEPS = 1 << 14  # equally likely amounts of luck
_WIDEST = 1023  # no simulated margin is wider
_BATCH = 1 << 14  # records: few enough to stay in the processor's cache
_NONE = np.zeros(0, int), np.zeros(0, int)


@cache
def _luck() -> Floats:
    lower = np.array([NormalDist(0, LUCK).inv_cdf((step + 0.5) / _STEPS) for step in range(_STEPS // 2)])
    return np.concatenate([lower, -lower[::-1]])


def expected_margins(chances: Floats) -> Whole:
    """The margins that, with luck added, give these chances."""
    return np.rint(np.interp(chances, (np.arange(_STEPS) + 0.5) / _STEPS, _luck())).astype(np.int16)


def check_runs(runs: int) -> None:
    if not 1 <= runs <= MOST_RUNS:
        raise Refusal(f"Ask for from 1 to {MOST_RUNS:,} runs.", "runs")


def simulate(
    scenario: Scenario,
    runs: int,
    seed: int = 0,
    classes: Sequence[Sequence[int]] = (),
    unbeaten: int | None = None,
    progress: Progress = unwatched,
) -> list[Floats]:
    """Each player's chance of each place: in the grade, then within each of `classes`. Exact ties are split by lot.

    `unbeaten` is a player who is made to win every game.
    """
    check_runs(runs)
    size = scenario.size
    events = _Events(scenario, seed, unbeaten)
    members = [np.isin(np.arange(size), each) for each in classes]
    tallies = [np.zeros(size * count, np.int64) for count in (size, *map(len, classes))]
    together = max(_BATCH // size, 1024 if events.minds_rematches else 256)
    for done in range(0, runs, together):
        progress(done / runs)
        order = events.play(min(together, runs - done))
        orders = [order, *(order[member[order]].reshape(len(order), -1) for member in members)]
        for tally, each in zip(tallies, orders, strict=True):
            cells = each + np.arange(0, len(tally), size, dtype=each.dtype)
            tally += np.bincount(cells.ravel(), minlength=len(tally))
    return [tally.reshape(-1, size).T / runs for tally in tallies]


def _reorder(rows: Whole, seats: Whole) -> Whole:
    """As take_along_axis, in a third of the time."""
    return rows.take(seats + np.arange(0, rows.size, rows.shape[1])[:, None])


class _Events:
    def __init__(self, scenario: Scenario, seed: int, unbeaten: int | None) -> None:
        self.scenario, self.unbeaten = scenario, unbeaten
        self.dice = np.random.Generator(np.random.SFC64(seed))
        size, rounds = scenario.size, scenario.rounds
        self.who = (1 << (size - 1).bit_length()) - 1
        swing = max((round.swing for round in rounds), default=0)
        swing += sum(max([_WIDEST, abs(scenario.bye_spread), *(abs(s.spread) for s in r.settled)]) for r in rounds)
        self.point = self.who + 1
        self.half_win = self.point << (2 * (max(map(abs, scenario.spreads)) + swing) + 1).bit_length()
        most = (max(scenario.half_wins) + 2 * len(rounds) + 2) * self.half_win
        self.kind = np.int32 if most < 2**31 else np.int64
        self.start = self._worth(np.array(scenario.half_wins), np.array(scenario.spreads)) + np.arange(
            size, dtype=self.kind
        )
        self.margins = np.zeros((size, self.point), np.int16)
        self.margins[:, :size] = expected_margins(scenario.chances) + _WIDEST
        self.luck = np.rint(_luck()).astype(np.int16)
        self.results = {cap: self._results(cap or _WIDEST) for cap in {round.cap for round in rounds}}
        self.minds_rematches = size <= REMATCHES_UP_TO and any(round.pool and round.meetings for round in rounds)
        met = np.zeros((size, size), int)
        np.add.at(met, tuple(np.array(scenario.met, int).reshape(-1, 2).T), 1)
        self.met = np.minimum(met + met.T, MOST_MEETINGS).astype(np.uint8)

    def _worth(self, half_wins: Whole | int, spread: Whole | int) -> Whole:
        return np.asarray(-(half_wins * self.half_win + spread * self.point), self.kind)

    def _results(self, cap: int) -> Whole:
        """What each margin, from -_WIDEST up, adds to a record."""
        margins = np.arange(-_WIDEST, _WIDEST + 1)
        return self._worth(1 + np.sign(margins), margins.clip(-cap, cap))

    def play(self, runs: int) -> Whole:
        """The players in finishing order, for each event."""
        scenario, rounds = self.scenario, self.scenario.rounds
        records: Whole = np.tile(self.start, (runs, 1))
        byes = np.tile(np.bincount(scenario.byes, minlength=scenario.size).astype(np.int16), (runs, 1))
        met = np.tile(self.met, (runs * self.minds_rematches, 1, 1))
        kept = 1 + max((round.lag for round in rounds), default=0)
        earlier: list[Whole] = []
        in_order = True
        for round in rounds:
            everyone = len(round.pool) == scenario.size and kept == 1
            if not (everyone or in_order):
                records = self._by_player(records)
            earlier = [*earlier, records.copy() if kept > 1 else records][-kept:]
            if round.settled:
                players, half_wins, spreads = np.array(round.settled).T
                np.add.at(records.T, players, self._worth(half_wins, spreads)[:, None])
            if round.pairs:
                drawn = np.ravel(round.pairs)
                records[:, drawn] = self._games(records[:, drawn], round.cap)
            if everyone:
                records.sort(axis=1)
                records = self._paired(records, records, round, byes, met)
            elif round.pool:
                ranked = np.sort(earlier[max(-1 - round.lag, -len(earlier))][:, round.pool], axis=1)
                seated = self._paired(_reorder(records, ranked & self.who), ranked, round, byes, met)
                np.put_along_axis(records, seated & self.who, seated, axis=1)
            in_order = not everyone
        records.sort(axis=1)
        tied = np.flatnonzero(((records[:, 1:] ^ records[:, :-1]) & ~self.who == 0).any(axis=1))
        lots = (records[tied] | self.who) + self.dice.random((len(tied), scenario.size))
        records[tied] = _reorder(records[tied], lots.argsort(axis=1))
        records &= self.who
        if scenario.finals:
            self._play_finals(records)
        return records

    def _play_finals(self, order: Whole) -> None:
        """The leaders are seeded into a knock-out. Those who go out in the same round keep their order."""
        finalists = order[:, : self.scenario.finalists]
        count = finalists.shape[1]
        lines = np.tile([count if seed is None else seed for seed in seeded(count)], (len(order), 1))
        players = np.pad(finalists, ((0, 0), (0, 1)))
        through = np.zeros(players.shape, int)
        for chances in self.scenario.finals:
            a, b = np.minimum(lines[:, 0::2], lines[:, 1::2]), np.maximum(lines[:, 0::2], lines[:, 1::2])
            upset = self.dice.random(a.shape) >= chances[_reorder(players, a), _reorder(players, b)]
            lines = np.where(upset & (b < count), b, a)
            through[np.arange(len(order))[:, None], lines] += 1
        order[:, :count] = _reorder(players, np.argsort(-through[:, :count], axis=1, kind="stable"))

    def _by_player(self, records: Whole) -> Whole:
        ordered = np.empty_like(records)
        np.put_along_axis(ordered, records & self.who, records, axis=1)
        return ordered

    def _paired(self, records: Whole, ranked: Whole, round: Round, byes: Whole, met: Whole) -> Whole:
        """Seat and play a pool. `ranked` is the standings that the draw uses, and `records` is in the same order."""
        events = np.arange(len(records))[:, None]
        beyond = 2 * round.left * self.half_win + (round.swing + 1) * self.point
        spare, gibson = (
            seating.spare_gibsons(ranked, self.who, beyond, self.scenario.finalists) if round.left else _NONE
        )
        if records.shape[1] % 2:
            due = _reorder(byes, records & self.who)
            due[spare, gibson] = -1
            seats = seating.bye_last(due)
            records, ranked = _reorder(records, seats), _reorder(ranked, seats[:, :-1])
            alone = records[:, -1:] + self._worth(self.scenario.bye_half_wins, self.scenario.bye_spread)
            byes[events, alone & self.who] += 1
            rest = (
                [self._paired(records[:, :-1].copy(), ranked, round._replace(left=0), byes, met)] if ranked.size else []
            )
            return np.concatenate([*rest, alone], axis=1)
        if spare.size:
            table, last_prize = ranked[spare], min(self.scenario.finalists or self.scenario.prizes, ranked.shape[1]) - 1
            hopeless = (table | self.who) - table[:, last_prize, None] >= beyond
            meetings = self.met[_reorder(table, gibson[:, None]) & self.who, table & self.who]
            seats = seating.beside_gibson(gibson, hopeless, meetings)
            records[spare], ranked[spare] = _reorder(records[spare], seats), _reorder(table, seats)
            ranked = ranked.copy()
            ranked[spare, gibson + 1] = ranked[spare, gibson]  # so that the two make a score group of their own
        if round.system == "groups":
            records = _reorder(records, seating.by_groups((ranked + self.half_win // 2) // self.half_win))
        elif round.system == "factor":
            records = records[:, seating.by_factor(records.shape[1], round.factor)]
        elif round.system == "random":
            records = self.dice.permuted(records, axis=1)
        if self.minds_rematches:
            if round.meetings:
                records = _reorder(records, seating.without_rematches(records & self.who, met, round.meetings))
            players, size = records & self.who, self.scenario.size
            cells = (events * size + players) * size + players[:, np.arange(players.shape[1]) ^ 1]
            met.ravel()[cells] += 1
        return self._games(records, round.cap)

    def _games(self, seated: Whole, cap: int) -> Whole:
        """Play seat 0 against seat 1, and so on."""
        seats = seated.ravel()
        first, second = seats[0::2], seats[1::2]
        who = seats & self.who
        pairs = who[0::2] * self.point
        pairs += who[1::2]
        draws = self.dice.bit_generator.random_raw(len(pairs) // 4 + 1).view(np.uint16)[: len(pairs)]
        margins = self.margins.take(pairs, mode="wrap")
        margins += self.luck.take(draws & (_STEPS - 1), mode="wrap")
        if self.unbeaten is not None:
            for side, sign in ((who[0::2], 1), (who[1::2], -1)):
                own = side == self.unbeaten
                margins[own] = _WIDEST + sign * np.abs(margins[own] - _WIDEST).clip(1)
        gains = self.results[cap].take(margins, mode="clip")
        first += gains
        second -= gains + 2 * self.half_win
        return seats.reshape(seated.shape)
