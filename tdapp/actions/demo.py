"""A sample database: invented people, a few seasons of history, and one tournament half played."""

import datetime as dt
import random
from pathlib import Path

from tdapp.actions.awards import confirm_awards, suggest_awards
from tdapp.actions.catalogue import Request, build_report
from tdapp.actions.draws import draw_round_robin
from tdapp.actions.entries import enter_players
from tdapp.actions.grades import cut_grades
from tdapp.actions.lists import publish_list
from tdapp.actions.meetings import start_meeting
from tdapp.actions.players import add_player
from tdapp.actions.prizes import set_place_prizes
from tdapp.actions.seasons import start_season
from tdapp.actions.tournaments import create_tournament, finish_tournament
from tdapp.domain.seasons import Season
from tdapp.domain.tournaments import Game, Tournament
from tdapp.errors import Refusal
from tdapp.pairing.grading import splits
from tdapp.rating.rule_sets import DEFAULT_RULES, rulebook_named
from tdapp.reports.writing import write_report
from tdapp.store.database import Database
from tdapp.store.events import tournaments
from tdapp.store.seasons import load_season

_GIVEN = [
    "Aroha", "Basil", "Cleo", "Dougal", "Esme", "Farid", "Greta", "Hēmi", "Ines", "Jarrah", "Kiri", "Lachlan", "Māia",
    "Nikau", "Odile", "Piripi", "Quentin", "Rangi", "Sunita", "Tāne", "Ursula", "Viliami", "Wiremu", "Ximena",
    "Yusuf", "Zelda", "Agnes", "Barnaby", "Cordelia", "Desmond", "Eru", "Fenella",
]  # fmt: skip
_SURNAMES = [
    "Ashgrove", "Birdwhistle", "Cranleigh", "Dunmarrow", "Elderkin", "Fairbrass", "Glasspool", "Hartopp", "Inkpen",
    "Jellicoe", "Kōwhai", "Larkfield", "Mossop", "Nettlefold", "O'Quill", "Pōtae", "Quarrie", "Rushbrook", "Sallow",
    "Thistlewood", "Underhay", "Vellacott", "Wainscot", "Yarrow", "Zephyr",
]  # fmt: skip
_CLUBS = ["Kōwhai Bay", "Port Alder", "Rimu Valley", "Tui Heights", "Weka Flat"]
_CALENDAR = [("Summer Open", 7), ("Autumn Classic", 14), ("Nationals", 15), ("Midwinter Cup", 7), ("Spring Open", 14)]
_SEASONS = 4
_FOUNDERS, _PLAYERS = 70, 96


def write_demo(folder: Path) -> Path:
    """Write the database and some of its reports. A demo that is already there is kept, with any changes to it."""
    path = folder / "demo.tdapp"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"The folder {folder} could not be made: {error.strerror}.") from error
    if not path.exists():
        with Database.in_memory(rulebook_named(DEFAULT_RULES)) as db:
            _add_trimmings(db, fill_demo(db, dt.date.today()))
            db.copy_to(path)
    with Database.open(path) as db:
        finished = next((t.id for t in tournaments(db) if t.finished and t.rated), None)
        for kind, tournament in [("standings", None), ("rating-changes", finished), ("ratings", None)]:
            report = build_report(db, kind, Request(tournament))
            for suffix in (".xlsx", ".pdf"):
                write_report(report, folder / f"{kind}{suffix}")
    return path


def fill_demo(db: Database, today: dt.date) -> dict[int, float]:
    """The players and their tournaments. Gives each player's true strength."""
    dice = random.Random(35)
    names = dice.sample([f"{given} {surname}" for given in _GIVEN for surname in _SURNAMES], _PLAYERS)
    events = _SEASONS * len(_CALENDAR)
    dates = [today - dt.timedelta(weeks=round(10.4 * n)) for n in range(events, 0, -1)]
    strengths: dict[int, float] = {}
    with db.change("add the first players"):
        for name in names[:_FOUNDERS]:
            strength, games = dice.gauss(1450, 230), dice.randrange(40, 900)
            rating, listed = round(strength + dice.gauss(0, 60)), dates[0] - dt.timedelta(days=30)
            wins = round(games * (0.5 + (strength - 1450) / 4000))
            strengths[add_player(db, name, dice.choice(_CLUBS), rating, games, wins, listed).id] = strength
    keenness = {player: dice.uniform(0.2, 3) for player in strengths}
    newcomers = names[_FOUNDERS:]

    def hold(name: str, date: dt.date, games: int, size: int, rounds_played: float) -> Tournament:
        with db.change(f"import {name}"):
            field = sorted(strengths, key=lambda player: dice.expovariate(keenness[player]))[: size - 1]
            field.append(add_player(db, newcomers.pop(), dice.choice(_CLUBS)).id)
            strengths[field[-1]], keenness[field[-1]] = dice.gauss(1200, 180), dice.uniform(0.5, 3)
            tournament = create_tournament(db, name, date, rounds=games, major=name.startswith("Nationals"))
            enter_players(db, tournament.id, field)
            for grade in cut_grades(db, tournament.id, splits(size, games)[0].sizes):
                draw_round_robin(db, grade.id)
            for game in db.select(Game, tournament=tournament.id, kind=None):
                if game.round + dice.random() < rounds_played + 1:
                    db.update(_played(game, strengths, dice))
            if rounds_played >= games:
                finish_tournament(db, tournament.id)
            return tournament

    for date in dates:
        title, games = _CALENDAR[(date.timetuple().tm_yday - 1) * len(_CALENDAR) // 366]
        hold(f"{title} {date.year}", date, games, 36 if games == 15 else dice.choice([24, 31, 32]), games)
        strengths |= {player: strength + dice.gauss(2, 15) for player, strength in strengths.items()}
    hold("Kōwhai Bay Open", today, 7, 24, 3.55)
    return strengths


def _add_trimmings(db: Database, strengths: dict[int, float]) -> None:
    """Prizes, awards, a published list and a club season, so that no screen is empty."""
    dice, latest = random.Random(7), tournaments(db)[0]
    confirm_awards(db, suggest_awards(db)[2:])
    publish_list(db, dt.date(latest.date.year - 1, 12, 31))
    nights = [latest.date - dt.timedelta(weeks=n) for n in range(6, 0, -1)]
    season = Season("Club grades", _CLUBS[2], nights[0], club_ratings=True)
    season = start_season(db, season, [latest.date + dt.timedelta(weeks=4)])
    members = load_season(db, season.id).members()
    for night in nights:
        with db.change(f"club night of {night}"):
            meeting = start_meeting(db, season.id, night, [player for player in members if dice.random() < 0.8])
            db.update(*(_played(game, strengths, dice) for game in db.select(Game, tournament=meeting.id, kind=None)))
            finish_tournament(db, meeting.id)
    set_place_prizes(db, latest.id, [8000, 5000, 3000], ["high-game", "expectancy"])


def _played(game: Game, strengths: dict[int, float], dice: random.Random) -> Game:
    own, other = (strengths[player] for player in game.players)
    level, margin = dice.gauss(250 + (own + other) / 21, 28), dice.gauss(12 + (own - other) / 4, 95)
    score, against = round(level + margin / 2), round(level - margin / 2)
    return game._replace(kind="played", opponent_kind="played", score=score, opponent_score=against)
