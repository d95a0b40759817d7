"""Small histories for the officer's tests."""

import datetime as dt

from tdapp.actions.results import enter_slip
from tdapp.actions.tournaments import finish_tournament
from tdapp.domain.slips import Slip
from tdapp.domain.tournaments import Game
from tdapp.reports.model import value_of
from tdapp.store.careers import ledger_of
from tests.support import Desk

MARCH, APRIL, MAY = (dt.date(2026, month, 7) for month in (3, 4, 5))


def seven_games(db, title, date, hero, wins, known=None):
    """The hero, rated 1500 unless already known, beats the first `wins` of seven fresh opponents rated 1500."""
    others = [f"{title} {letter}" for letter in "ABCDEFG"]
    desk = Desk(db, dict.fromkeys([hero, *others], 1500), name=title, date=date, known=known)
    for round, other in enumerate(others, 1):
        desk.play(round, hero, 400 if round <= wins else 300, other, 350)
    finish_tournament(db, desk.id)
    return desk


def march_and_april(db):
    march = seven_games(db, "March", MARCH, "Ana", 5)
    return march, seven_games(db, "April", APRIL, "Ana", 4, march.ids)


def reversing(game_id):
    """An action that swaps a game's two scores."""

    def reverse(db):
        game = db.get(Game, game_id)
        enter_slip(db, game.id, Slip(game.player, game.opponent_score, game.opponent, game.score), correct=True)

    return reverse


def ratings(db, player):
    return [line.after.rating for line in ledger_of(db, player)]


def rows(table):
    return [[value_of(cell) for cell in row] for row in table.rows]


def facts(db):
    return {table: db.execute(f"SELECT * FROM {table} ORDER BY id").fetchall() for table in db.journal.columns}
