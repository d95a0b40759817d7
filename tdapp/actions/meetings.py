"""A season's meetings. Each is an ordinary club event, whose draw is made from whoever has come."""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, count

from tdapp.actions.tournaments import create_tournament
from tdapp.domain.names import LONGEST_NAME, listed
from tdapp.domain.plans import Phase
from tdapp.domain.players import Player
from tdapp.domain.seasons import ClubSeason, Meeting
from tdapp.domain.tournaments import Entry, Game, Grade, Tournament
from tdapp.errors import Refusal
from tdapp.pairing.grading import grade_name
from tdapp.reports.model import long_date
from tdapp.store.database import Database
from tdapp.store.seasons import load_season


def start_meeting(db: Database, id: int, date: dt.date, present: Collection[int]) -> Tournament:
    """Enter those who have come, and draw all of the night's games."""
    with db.change(f"meeting of {long_date(date)}"):
        state = load_season(db, id)
        season, due = state.season, state.next_promotion
        if date < season.start:
            raise Refusal(f"The season does not start until {long_date(season.start)}.", "date")
        if due and due.date < date:
            raise Refusal(f"Promotion and demotion fell due on {long_date(due.date)}. Make those moves first.", "date")
        if any(night.tournament.date == date for night in state.nights):
            raise Refusal(f"There is already a meeting on {long_date(date)}.", "date")
        name = f"{season.name[: LONGEST_NAME - 20]}, {date.day} {date:%B}"
        settings = {"club": season.club, "rounds": season.games, "rated": season.rated, "fixed_grades": False}
        tournament = create_tournament(db, name, date, **settings)
        db.insert(Meeting(id, tournament.id))
        change_attendance(db, tournament.id, present)
        return tournament


def change_attendance(db: Database, tournament: int, present: Collection[int], from_game: int = 1) -> list[str]:
    """Say who is here from a game on. Only the grades that this alters are drawn again; gives their names."""
    from tdapp.pairing.club_night import groups_for_the_night  # which loads NumPy

    with db.change("change who is here"):
        meeting = db.get(Tournament, tournament)
        if meeting.finished:
            raise Refusal(f"{meeting.name} is finished.")
        if not 1 <= from_game <= meeting.rounds:
            raise Refusal(f"This meeting has games 1 to {meeting.rounds}.", "from_game")
        state = load_season(db, db.select(Meeting, tournament=tournament)[0].season)
        earlier = [g for night in state.nights if night.tournament.date < meeting.date for g in night.games if g.kind]
        groups = groups_for_the_night(_grades_of(db, state, meeting, present), earlier, state.season.even_up)
        grades = {grade.position: grade for grade in db.select(Grade, tournament=tournament)}
        for position in sorted(groups.keys() - grades.keys()):
            grades[position] = db.insert(Grade(tournament, grade_name(position), position))
            db.insert(Phase(grades[position].id, "mixed"))
        altered = {
            grade: group
            for position, grade in sorted(grades.items())
            if _needs_a_draw(db, grade, group := groups.get(position, []), range(from_game, meeting.rounds + 1))
        }
        tables = {grade: {game.table for game in db.select(Game, grade=grade.id)} for grade in grades.values()}
        spare = count(max((table or 0 for own in tables.values() for table in own), default=0) + 1)
        for grade in altered:
            _withdraw_draw(db, grade, from_game)
        _enter(db, tournament, {p: grades[at].id for at, group in groups.items() for p in group}, from_game)
        for grade, group in altered.items():
            free = chain(sorted(filter(None, tables[grade])), spare)
            _draw(db, meeting, grade, group, earlier, from_game, free)
        return [grade.name for grade in altered]


def _grades_of(db: Database, state: ClubSeason, meeting: Tournament, present: Collection[int]) -> dict[int, int]:
    # Someone who joined in a later stage may still have been at a meeting that is entered late.
    members = state.members() | state.members(state.stage_on(meeting.date))
    if strangers := db.select(Player, id=set(present) - members.keys()):
        raise Refusal(f"Give {listed([player.name for player in strangers])} a grade in this season first.", "present")
    if len(set(present)) < 2:
        raise Refusal("Tick at least two players.", "present")
    return {player: grade for player, grade in members.items() if player in present}


def _needs_a_draw(db: Database, grade: Grade, group: Sequence[int], rounds: range) -> bool:
    seated = {
        (game.round, player) for game in db.select(Game, grade=grade.id, round=list(rounds)) for player in game.players
    }
    return seated != {(round, player) for round in rounds for player in group}


def _withdraw_draw(db: Database, grade: Grade, from_game: int) -> None:
    games = [game for game in db.select(Game, grade=grade.id) if game.round >= from_game]
    if played := [game.round for game in games if game.kind == "played"]:
        raise Refusal(f"Grade {grade.name} has a result in game {max(played)}. Choose a later game.", "from_game")
    db.delete(*games)


def _enter(db: Database, tournament: int, grade_of: dict[int, int], from_game: int) -> None:
    """Whoever has gone home is withdrawn, and whoever never came is taken off."""
    entries = {entry.player: entry for entry in db.select(Entry, tournament=tournament)}
    drawn = {player for game in db.select(Game, tournament=tournament) for player in game.players}
    db.insert_all([Entry(tournament, p, grade, arrived=True) for p, grade in grade_of.items() if p not in entries])
    for player, entry in entries.items():
        if player in grade_of:
            db.update(entry._replace(grade=grade_of[player], withdrawn_from=None))
        elif player in drawn:
            db.update(entry._replace(withdrawn_from=min(entry.withdrawn_from or from_game, from_game)))
        else:
            db.delete(entry)


def _draw(
    db: Database,
    meeting: Tournament,
    grade: Grade,
    group: Sequence[int],
    earlier: Sequence[Game],
    from_game: int,
    free: Iterator[int],
) -> None:
    from tdapp.pairing.club_night import pair_game

    if not group:
        if not db.count(Game, grade=grade.id) and not db.count(Entry, grade=grade.id):
            db.delete(grade)
        return
    tables = [next(free) for _ in range(len(group) // 2)]
    db.update(grade._replace(first_table=tables[0]))
    for round in range(from_game, meeting.rounds + 1):
        tonight, seats = db.select(Game, tournament=meeting.id), iter(tables)
        for starter, other in pair_game(group, earlier, tonight, meeting.date.toordinal()):
            game = Game(meeting.id, grade.id, round, None, starter, other)
            db.insert(game._replace(table=next(seats), started=1) if other else game._replace(kind="bye"))
