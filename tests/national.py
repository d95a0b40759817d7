"""An invented national history: at scale 1, 1,100 players, 800 tournaments and about 170,000 games over 40 years.

Write one with `python -m tests.national FILE [SCALE]`.
"""

import datetime as dt
import random
import sys
from itertools import product
from pathlib import Path
from typing import NamedTuple

from tdapp.domain.careers import ListEntry
from tdapp.domain.players import Player
from tdapp.domain.tournaments import Entry, Game, Grade, Tournament
from tdapp.rating.rule_sets import rulebook_named
from tdapp.store.database import Database

PLAYERS, TOURNAMENTS, DAYS = 1100, 800, 14_600
GIVEN = (
    "Aroha Basil Cleo Dougal Esme Farid Greta Hēmi Ines Jarrah Kiri Lachlan Māia Nikau Odile Piripi Quentin Rangi "
    "Sunita Tāne Ursula Viliami Wiremu Ximena Yusuf Zelda Agnes Barnaby Cordelia Desmond Eru Fenella Gideon Hester"
)
STEMS = (
    "Ash Bird Cran Dun Elder Fair Glass Hart Ink Jelli Kettle Lark Moss Nettle Oaken Pepper Quarry Rush Sallow "
    "Thistle Under Vella Wain Yarrow Amber Bracken Copper Drift Ember Fern Gorse Heather Ivory Juniper Kelp Linnet"
)
ENDINGS = "grove whistle leigh marrow kin brass pool topp pen cote field fold brook wood hay shaw thorpe bridge"
TOWNS = ["Kōwhai", "Alder", "Rimu", "Tui", "Weka", "Miro", "Kea", "Pūkeko"]
CLUBS = [f"{town} {place}" for town, place in product(TOWNS, ["Bay", "Valley", "Heights"])]
SHAPES = [(7, 8, 5), (7, 8, 4), (14, 8, 4), (15, 16, 3), (13, 14, 2), (14, 8, 4)]  # games, grade size, grades


class Person(NamedTuple):
    id: int
    strength: float
    first: float  # the part of history in which they play, from 0 to 1
    last: float


def write_national(path, scale=1.0, seed=1, rules="nzasp", today=None):
    """A larger scale has more players and more tournaments in the same years. The last ended a week ago."""
    with Database.in_memory(rulebook_named(rules)) as db:
        fill_national(db, scale, seed, today)
        db.copy_to(Path(path))
    return Path(path)


def fill_national(db, scale=1.0, seed=1, today=None):
    """Fill a database that has had no change yet. The history goes in unjournalled, which is much quicker."""
    dice, count = random.Random(seed), round(TOURNAMENTS * scale)
    start = (today or dt.date.today()) - dt.timedelta(days=DAYS + 7)
    with db.sql.atomic():
        people = _add_people(db, dice, round(PLAYERS * scale), start)
        for n in range(1, count + 1):
            rounds, size, grades = SHAPES[n % len(SHAPES)]
            date, major = start + dt.timedelta(days=DAYS * n // count), rounds == 15 and n % 4 == 1
            name = f"{dice.choice(CLUBS)} {'Championship' if major else 'Open'} {date.year}"
            event = Tournament(_uuid(dice), name, date, n, finished=True, major=major, rounds=rounds)
            active = [person for person in people if person.first <= n / count <= person.last]
            field = dice.sample(active if len(active) >= size * grades else people, min(size * grades, len(people)))
            _play(db, dice, db.insert(event), sorted(field, key=lambda person: -person.strength), size)
    db.rerate()


def _uuid(dice):
    return f"{dice.getrandbits(128):032x}"


def _add_people(db, dice, count, start):
    names = [f"{given} {stem}{ending}" for given, stem, ending in product(*map(str.split, (GIVEN, STEMS, ENDINGS)))]
    people = []
    for name in dice.sample(names, count):
        player = db.insert(Player(_uuid(dice), name, dice.choice(CLUBS)))
        middle, reach = dice.random(), dice.uniform(0.02, 0.3)
        people.append(person := Person(player.id, dice.gauss(1400, 250), middle - reach, middle + reach))
        if person.first < 0:
            games = dice.randrange(40, 400)
            db.insert(ListEntry(player.id, start, round(person.strength), games // 2, games, last_active=start))
    return people


def _play(db, dice, event, field, size):
    games = []
    for n in range(len(field) // size):
        grade, ring = db.insert(Grade(event.id, "ABCDE"[n], n, n * size // 2 + 1)), field[n * size : (n + 1) * size]
        db.insert_all([Entry(event.id, person.id, grade.id) for person in ring])
        for turn in range(1, event.rounds + 1):
            for seat in range(size // 2):
                one, other = (ring[seat], ring[-1 - seat])[:: 1 if turn % 2 else -1]
                level, margin = dice.gauss(390, 30), dice.gauss((one.strength - other.strength) / 8, 48)
                result = "played", "played", round(level + margin), round(level - margin), 1
                games.append(Game(event.id, grade.id, turn, grade.first_table + seat, one.id, other.id, *result))
            ring.insert(1, ring.pop())
    db.insert_all(games)


if __name__ == "__main__":
    write_national(sys.argv[1], *map(float, sys.argv[2:]))
