"""Read a database's games in bulk, for the models."""

import datetime as dt
from itertools import chain

import numpy as np

from tdapp.analysis.games import Games
from tdapp.domain.players import Player, distinct_names
from tdapp.domain.tournaments import Tournament
from tdapp.store.database import Database

_PLAYED = "SELECT tournament, player, opponent, score, opponent_score, started FROM game WHERE score IS NOT NULL"


def load_games(db: Database) -> Games:
    """The played games of rated tournaments. Those of one still under way count as today's at the latest."""
    with db.reading():
        names = distinct_names(db.select(Player))
        tournaments = db.query(Tournament, "WHERE rated ORDER BY date, position, id")
        found = np.fromiter(chain.from_iterable(db.execute(f"{_PLAYED} ORDER BY id")), np.intp).reshape(-1, 6)
    place = np.full(max([found[:, 0].max(initial=0), *(t.id for t in tournaments)]) + 1, -1)
    place[[t.id for t in tournaments]] = range(len(tournaments))
    tournament, player, opponent, score, against, started = found[place[found[:, 0]] >= 0].T
    days = np.array(
        [(t.date if t.finished else min(t.date, dt.date.today())).toordinal() for t in tournaments], np.intp
    )
    ids = list(names)
    return Games(
        list(names.values()),
        [t.name for t in tournaments],
        place[tournament],
        days[place[tournament]],
        np.searchsorted(ids, player),
        np.searchsorted(ids, opponent),
        (np.sign(score - against) + 1) / 2,
        score.astype(float),
        against.astype(float),
        np.array([0.0, 1.0, -1.0])[started],
        ids,
    ).in_order()
