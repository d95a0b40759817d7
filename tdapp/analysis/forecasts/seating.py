"""Draws for thousands of simulated events at once. Each row is one event; each result says which rank sits where.

Seats 0 and 1 meet, then 2 and 3, and so on. In an odd pool the last seat is the bye.
"""

import numpy as np

from tdapp.analysis.forecasts.chances import Whole

_LOOK_AHEAD = 16  # seats searched for an opponent who has not been met


def bye_last(byes: Whole) -> Whole:
    """The bye goes to the lowest placed of those who have had fewest."""
    size = byes.shape[1]
    chosen = size - 1 - byes[:, ::-1].argmin(axis=1)
    seats: Whole = np.arange(size) + (np.arange(size) >= chosen[:, None])
    seats[:, -1] = chosen
    return seats


def spare_gibsons(records: Whole, who: int, beyond: int, finalists: int) -> tuple[Whole, Whole]:
    """The events with an odd number of Gibsons, and in each the rank of the lowest, who has no other to play.

    `beyond` is the least gap between two records that cannot be closed, and `who` masks what is not part of one.
    """
    if finalists:
        safe = (records[:, min(finalists, records.shape[1] - 1), None] | who) - records[:, :finalists] >= beyond
        events, count = np.arange(len(records)), safe.sum(axis=1)
    else:
        events = np.flatnonzero((records[:, min(1, records.shape[1] - 1)] | who) - records[:, 0] >= beyond)
        count = np.cumprod((records[events, 1:] | who) - records[events, :-1] >= beyond, axis=1).sum(axis=1)
    odd = count % 2 == 1
    return events[odd], count[odd] - 1


def beside_gibson(gibson: Whole, hopeless: Whole, meetings: Whole) -> Whole:
    """Of those met least, the Gibson plays the highest who can win nothing, or else the lowest placed."""
    size = hopeless.shape[1]
    ranks, next_seat = np.arange(size), gibson[:, None] + 1
    merit = (~hopeless * 256 + meetings) * 2 * size + np.where(hopeless, ranks, -ranks)
    chosen = np.where(ranks < next_seat, merit.max() + 1, merit).argmin(axis=1)[:, None]
    seats: Whole = np.where(ranks == next_seat, chosen, ranks - ((ranks > next_seat) & (ranks <= chosen)))
    return seats


def by_factor(size: int, factor: int) -> Whole:
    """Rank i meets rank i + factor at the top, and neighbours meet below."""
    factor = min(factor, size // 2)
    return np.concatenate([np.arange(2 * factor).reshape(2, -1).T.ravel(), np.arange(2 * factor, size)])


def by_groups(wins: Whole) -> Whole:
    """The top half of each score group meets its bottom half. An odd player drops to the next group."""
    scores = wins[:, 1::2]
    tables = np.arange(scores.shape[1], dtype=np.int16)
    opens = np.ones(scores.shape, bool)
    opens[:, 1:] = scores[:, 1:] != scores[:, :-1]
    closes = np.roll(opens, -1, axis=1)
    first = np.maximum.accumulate(opens * tables, axis=1)
    beyond = np.minimum.accumulate(np.where(closes, tables + 1, len(tables))[:, ::-1], axis=1)[:, ::-1]
    return np.stack([tables + first, tables + beyond], axis=2).reshape(wins.shape)


def without_rematches(players: Whole, met: Whole, limit: int) -> Whole:
    """From the top table down, swap in the nearest player who has been met least.

    This never goes back on a choice, so the last tables can keep a rematch that the real draw would avoid.
    """
    runs, size = players.shape
    everyone = met.shape[1]
    players = players.T.copy()  # a seat's players in every event lie together
    seats = np.repeat(np.arange(size)[:, None], runs, axis=1)
    offsets, meetings = np.arange(runs) * everyone, met.ravel()
    for seat in range(0, size - 2, 2):
        rows = (offsets + players[seat]) * everyone
        clashes = np.flatnonzero(meetings.take(rows + players[seat + 1]) >= limit)
        if clashes.size:
            others = meetings.take(rows[clashes] + players[seat + 1 : seat + 1 + _LOOK_AHEAD, clashes])
            better = seat + 1 + np.maximum(others, limit - 1).argmin(axis=0)
            for each in (players, seats):
                each[seat + 1, clashes], each[better, clashes] = each[better, clashes], each[seat + 1, clashes]
    return seats.T
