"""Building events and running commands, for all the tests."""

import csv
import datetime as dt
from pathlib import Path

import pytest
from click.testing import CliRunner

from tdapp.actions.entries import enter_players
from tdapp.actions.grades import cut_grades
from tdapp.actions.players import add_player
from tdapp.actions.results import enter_slip
from tdapp.actions.tournaments import create_tournament
from tdapp.cli.main import tdapp
from tdapp.domain.slips import Slip
from tdapp.domain.tournaments import Entry, Game
from tdapp.store.events import load_event

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public data is not beside this checkout, in shared/data")
DAY = dt.date(2026, 3, 7)


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def run(*arguments):
    """Run the command line in this process. Gives click's result: exit_code, stdout, stderr."""
    return CliRunner().invoke(tdapp, [str(argument) for argument in arguments], catch_exceptions=False)


class Desk:
    """A tournament whose players are known by name. `ratings` maps names to established ratings, or None."""

    def __init__(self, db, ratings, sizes=None, name="Test Open", date=DAY, known=None, **settings):
        self.db = db
        listed = date - dt.timedelta(days=30)
        with db.change("set up"):
            self.ids = dict(known or {})
            for who, rating in ratings.items():
                if who not in self.ids:
                    self.ids[who] = add_player(db, who, "", rating, None if rating is None else 100, as_at=listed).id
            self.id = create_tournament(db, name, date, **settings).id
            enter_players(db, self.id, [self.ids[who] for who in ratings])
            self.grades = [grade.id for grade in cut_grades(db, self.id, sizes or [len(ratings)])]
        self.grade = self.grades[0]

    @property
    def event(self):
        return load_event(self.db, self.id)

    def entry(self, name):
        return self.db.select(Entry, tournament=self.id, player=self.ids[name])[0]

    def game(self, round, name):
        games = self.db.select(Game, tournament=self.id, round=round)
        return next((game for game in games if self.ids[name] in game.players), None)

    def seat(self, round, name, opponent=None, kind=None):
        """Put one game on the draw; with no opponent, a bye or another `kind`."""
        table = self.db.count(Game, tournament=self.id, round=round) + 1 if opponent else None
        game = Game(self.id, self.entry(name).grade, round, table, self.ids[name], self.ids.get(opponent))
        with self.db.change("seat"):
            return self.db.insert(game._replace(started=1) if opponent else game._replace(kind=kind or "bye"))

    def play(self, round, name, score, opponent, against, **options):
        """Enter a result, seating the two first if they have no game in that round."""
        game = self.game(round, name) or self.seat(round, name, opponent)
        enter_slip(self.db, game.id, Slip(self.ids[name], score, self.ids[opponent], against), **options)
