"""Set up a club's season, place its members, and promote and demote them."""

import datetime as dt
from collections.abc import Collection, Sequence

from tdapp.actions.players import add_player
from tdapp.domain.careers import NEWCOMER
from tdapp.domain.names import counted, listed, plain, required
from tdapp.domain.players import Player
from tdapp.domain.seasons import Placement, Promotion, Season
from tdapp.errors import Refusal
from tdapp.pairing.grading import grade_name
from tdapp.reports.model import long_date
from tdapp.store.careers import careers_as_at
from tdapp.store.database import Database
from tdapp.store.seasons import load_season, seasons

MOST_GRADES, MOST_GAMES, MOST_MOVES = 26, 12, 20


def save_season(db: Database, season: Season, promotions: Collection[dt.date] = ()) -> Season:
    """Create a season, or change one that has an id. `promotions` are the dates of those still to be made."""
    season = season._replace(name=required(season.name, "season"), club=required(season.club, "club", "club"))
    _check_numbers(season)
    with db.change(f"{'change' if season.id else 'create'} {season.name}"):
        if any(plain(each.name) == plain(season.name) and each.id != season.id for each in seasons(db)):
            raise Refusal(f"There is already a season called {season.name}.", "name")
        if season.id:
            db.update(season)
        else:
            season = db.insert(season)
        state = load_season(db, season.id)
        if (lowest := max(state.members().values(), default=0)) >= season.grades:
            raise Refusal(f"Grade {grade_name(lowest)} still has members. Move them first.", "grades")
        after = max([season.start, *(promotion.date for promotion in state.promotions if promotion.made)])
        if early := [date for date in promotions if date <= after]:
            raise Refusal(
                f"Promotion on {long_date(early[0])} is too early: it must follow {long_date(after)}.", "dates"
            )
        planned = {promotion.date: promotion for promotion in state.promotions if not promotion.made}
        db.delete(*(promotion for date, promotion in planned.items() if date not in promotions))
        db.insert_all([Promotion(season.id, date) for date in sorted(set(promotions) - planned.keys())])
        return season


def _check_numbers(season: Season) -> None:
    for field, least, most, words in [
        ("grades", 1, MOST_GRADES, "The number of grades"),
        ("games", 1, MOST_GAMES, "The number of games a night"),
        ("moves", 0, MOST_MOVES, "The number who go up and down"),
        ("least_share", 0, 1, "The share of nights"),
    ]:
        if not least <= getattr(season, field) <= most:
            raise Refusal(f"{words} must be from {least} to {most}.", field)


def delete_season(db: Database, id: int) -> None:
    """Its meetings stay, as club events."""
    with db.change("delete season") as change:
        db.delete(season := db.get(Season, id))
        change.label = f"delete {season.name}"


def add_member(db: Database, id: int, player: int, grade: int) -> None:
    """From the stage under way. Someone who is already a member stays in their grade."""
    with db.change("add member") as change:
        state = load_season(db, id)
        if not 0 <= grade < state.season.grades:
            raise Refusal(f"{state.season.name} has {counted(state.season.grades, 'grade')}.", "grade")
        if player not in state.members():
            db.insert(Placement(id, player, state.stage, grade))
        change.label = f"add {db.get(Player, player).name} to grade {grade_name(grade)}"


def move_members(db: Database, id: int, players: Sequence[int], step: int | None) -> None:
    """A grade up for -1, a grade down for 1, or out of the season for None."""
    with db.change(f"{'take out' if step is None else 'move'} {counted(len(players), 'member')}"):
        state = load_season(db, id)
        members = state.members()
        for player in players:
            grade = None if step is None else members[player] + step
            if grade is not None and not 0 <= grade < state.season.grades:
                raise Refusal(f"{state.names[player]} is already in the {'top' if grade < 0 else 'bottom'} grade.")
            db.insert(Placement(id, player, state.stage, grade))


def add_new_member(db: Database, id: int, name: str, grade: int) -> Player:
    """Someone who is not yet in the database."""
    with db.change("add member") as change:
        player = add_player(db, name, db.get(Season, id).club)
        add_member(db, id, player.id, grade)
        change.label = f"add {player.name}"
        return player


def start_season(db: Database, season: Season, promotions: Collection[dt.date] = ()) -> Season:
    """Create it with members: the club's last season's, in their grades, or else the club's players by rating."""
    with db.change("create season") as change:
        last = next((each for each in seasons(db) if plain(each.club) == plain(season.club)), None)
        season = save_season(db, season._replace(club=last.club) if last else season, promotions)
        members = (last and load_season(db, last.id).members()) or _graded_by_rating(db, season)
        lowest = season.grades - 1
        db.insert_all([Placement(season.id, player, 0, min(grade, lowest)) for player, grade in members.items()])
        change.label = f"create {season.name}"
        return season


def _graded_by_rating(db: Database, season: Season) -> dict[int, int]:
    players = [p.id for p in db.select(Player, removed_from=None) if plain(p.club) == plain(season.club)]
    careers = careers_as_at(db, players=players)
    players.sort(key=lambda player: careers.get(player, NEWCOMER).list_order)
    size = -(-len(players) // season.grades)
    return {player: n // size for n, player in enumerate(players)}


def promote(db: Database, id: int, passed_over: Collection[int] = ()) -> None:
    """End the stage, and make its moves, except those of the players `passed_over`."""
    with db.change("promotion and demotion"):
        state = load_season(db, id)
        if (promotion := state.next_promotion) is None:
            raise Refusal("No date is set for promotion and demotion. Add one in the season's settings.")
        nights = state.nights_in(state.stage)
        if out := [night.tournament.name for night in nights if any(game.kind is None for game in night.games)]:
            raise Refusal(f"Results are still to come from {listed(out)}. Enter them, or finish the meeting, first.")
        db.insert_all([move for move in state.moves() if move.player not in passed_over])
        db.update(promotion._replace(date=state.last_day(promotion, dt.date.today()), made=True))
