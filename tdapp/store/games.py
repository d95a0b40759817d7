"""Read a database's games and official results in bulk, for the models."""

import datetime as dt
import json
from itertools import chain
from typing import Any

import numpy as np

from tdapp.analysis.games import Games
from tdapp.domain.players import Player, distinct_names
from tdapp.domain.tournaments import Game, Tournament
from tdapp.store.database import Database

_PLAYED = """SELECT wanted.key, player, opponent, score, opponent_score, started
             FROM json_each(?) wanted JOIN game ON tournament = wanted.value WHERE score IS NOT NULL
             ORDER BY wanted.key, round, game.id"""
_OUTINGS = """SELECT CAST(substr(date, 1, 4) AS INTEGER), tournament, coalesce(published.grade, entry.grade), player,
                     old, line.rating, established OR career_games - line.games >= ?
              FROM _ledger line LEFT JOIN entry USING (tournament, player)
                                LEFT JOIN published_result published USING (tournament, player)
              WHERE line.games ORDER BY line.rowid"""
_MOST_FOLLOWED = 50


def load_games(db: Database, since: dt.date = dt.date.min) -> Games:
    """The played games of rated tournaments. Those of one still under way count as today's at the latest."""
    with db.reading():
        names = distinct_names(db.select(Player))
        tournaments = db.query(Tournament, "WHERE rated AND date >= ? ORDER BY date, position, id", [since])
        found = db.execute(_PLAYED, [json.dumps([t.id for t in tournaments])])
        columns = np.fromiter(chain.from_iterable(found), np.intp).reshape(-1, 6).T.copy()
    tournament, player, opponent, score, against, started = columns
    dates = [t.date if t.finished else min(t.date, dt.date.today()) for t in tournaments]
    ids = list(names)
    return Games(
        list(names.values()),
        [t.name for t in tournaments],
        tournament,
        np.array([date.toordinal() for date in dates], np.intp)[tournament],
        np.searchsorted(ids, player),
        np.searchsorted(ids, opponent),
        (np.sign(score - against) + 1) / 2,
        score.astype(float),
        against.astype(float),
        np.array([0.0, 1.0, -1.0])[started],
        ids,
    ).in_order()


def only_games_changed(db: Database, revision: int, since: dt.date) -> bool:
    """Whether all the changes after `revision` were to games of tournaments from this date on."""
    if not 0 <= db.revision - revision <= _MOST_FOLLOWED:
        return False
    recent, column = {t.id for t in db.query(Tournament, "WHERE date >= ?", [since])}, Game._fields.index("tournament")
    return all(
        table == "game" and all(row[column] in recent for edit in edits["rows"] for row in edit if row)
        for entry in db.journal.entries(f"WHERE id > {revision:d}")
        for table, edits in db.journal.edits(entry).items()
    )


def outings(db: Database, established_at: int) -> list[tuple[Any, ...]]:
    """The fields of `analysis.health.Outing`, for each player in each tournament, oldest first."""
    with db.reading():
        return db.execute(_OUTINGS, [established_at]).fetchall()
