import datetime as dt
import random
from collections import Counter
from itertools import combinations

import pytest

from tdapp.actions.meetings import change_attendance, start_meeting
from tdapp.actions.players import add_player
from tdapp.actions.results import enter_slip
from tdapp.actions.seasons import add_new_member, delete_season, move_members, promote, save_season, start_season
from tdapp.actions.tournaments import finish_tournament
from tdapp.domain.seasons import Season
from tdapp.domain.slips import Slip
from tdapp.domain.tournaments import Entry, Game, Tournament
from tdapp.errors import Refusal
from tdapp.rating.club_ratings import club_ratings
from tdapp.store.careers import ledger_lines
from tdapp.store.seasons import load_season
from tests.support import read_csv, run

START = dt.date(2025, 2, 3)


def week(n):
    return START + dt.timedelta(weeks=n)


class Club:
    """Members are single letters, and the earlier letter always wins, 400 to 350."""

    def __init__(self, db, *grades, promotions=(), **settings):
        self.db, self.weeks = db, 0
        self.id = start_season(db, Season("Mondays", "Rimu", START, len(grades), **settings), promotions).id
        self.ids = {name: add_new_member(db, self.id, name, n).id for n, grade in enumerate(grades) for name in grade}
        self.names = {id: name for name, id in self.ids.items()}

    @property
    def state(self):
        return load_season(self.db, self.id)

    def who(self, names):
        return [self.ids[name] for name in names]

    def meet(self, names, play=True):
        meeting = start_meeting(self.db, self.id, week(self.weeks), self.who(names)).id
        self.weeks += 1
        if play:
            self.play(meeting)
            finish_tournament(self.db, meeting)
        return meeting

    def play(self, meeting, **where):
        for game in self.db.select(Game, tournament=meeting, kind=None, **where):
            winner, loser = sorted(game.players, key=self.names.get)
            enter_slip(self.db, game.id, Slip(winner, 400, loser, 350))

    def draw(self, **where):
        return ["".join(sorted(map(self.names.get, game.players))) for game in self.db.select(Game, **where)]

    def grades(self):
        members = self.state.members()
        return ["".join(self.names[p] for p in members if members[p] == n) for n in sorted(set(members.values()))]


def test_people_meet_those_they_have_met_least(db):
    club = Club(db, "ABCD", "EFGH", games=1)
    for _ in range(6):
        club.meet("ABCDEFGH")
    assert Counter(club.draw()) == {"".join(pair): 2 for grade in ("ABCD", "EFGH") for pair in combinations(grade, 2)}


def test_byes_go_round_an_odd_grade(db):
    club = Club(db, "ABCDE", games=2)
    for _ in range(5):
        club.meet("ABCDE")
    assert Counter(club.draw(kind="bye")) == dict.fromkeys("ABCDE", 2)
    assert {record.games for record in club.state.standings(0)[0]} == {8}


def test_a_grade_of_one_joins_its_odd_neighbour_and_is_placed_in_its_own(db):
    club = Club(db, "AB", "CD", "EFG")
    club.meet("ABCEFG")
    assert sorted(club.draw()) == sorted(["AB"] * 3 + ["".join(pair) for pair in combinations("CEFG", 2)])
    assert [(club.names[r.player], r.wins, r.place) for r in club.state.standings(0)[1]] == [
        ("C", 3, 1),
        ("D", 0, None),
    ]


def test_odd_grades_can_borrow_in_turn(db):
    club = Club(db, "ABC", "DEF", even_up=True)
    for _ in range(3):
        club.meet("ABCDEF")
    assert [game for game in sorted(club.draw()) if game[0] == "A" and game[1] > "C"] == ["AD", "AE", "AF"]
    assert club.draw(kind="bye") == []


def test_arriving_late_and_leaving_early_alter_only_that_grade(db):
    club = Club(db, "ABCD", "EFGH")
    meeting = club.meet("ABCEFGH", play=False)
    lower = [game for game in db.select(Game, round=[2, 3]) if club.names[game.player] > "D"]
    club.play(meeting, round=1)
    with pytest.raises(Refusal, match="result in game 1"):
        change_attendance(db, meeting, club.who("ABCDEFGH"))
    assert change_attendance(db, meeting, club.who("ABCDEFGH"), 2) == ["A"]
    assert db.select(Game, grade=lower[0].grade, round=[2, 3]) == lower
    assert len({game.table for game in db.select(Game, round=2)} - {None}) == 4
    change_attendance(db, meeting, club.who("ABCDEFG"), 3)
    assert "H" not in "".join(club.draw(round=3))
    assert db.select(Entry, player=club.ids["H"])[0].withdrawn_from == 3


def test_missed_nights_cost_nothing_but_a_place_needs_enough_of_them(db):
    club = Club(db, "ABCDE", games=1)
    for present in ("AB", "BC", "CD", "BC", "CD", "CD"):
        club.meet(present)
    table = [(club.names[r.player], r.place, r.nights, r.wins, r.spread) for r in club.state.standings(0)[0]]
    assert table == [
        ("B", 1, 3, 2, 50),
        ("C", 2, 5, 3, 50),
        ("D", 3, 3, 0, -150),
        ("A", None, 1, 1, 50),
        ("E", None, 0, 0, 0),
    ]


def test_promotion_and_demotion(db):
    club = Club(db, "ABCDZ", "EFGH", "IJKL", promotions=[week(1)], moves=1)
    club.meet("ABCDEFGHIJKL")
    meeting = club.meet("ABCDEFGHIJKL", play=False)
    with pytest.raises(Refusal, match="still to come"):
        promote(db, club.id)
    club.play(meeting)
    with pytest.raises(Refusal, match="fell due"):
        club.meet("AB")
    promote(db, club.id)
    assert club.grades() == ["ABCEZ", "DFGI", "HJKL"]
    assert not any(record.games for table in club.state.standings(1).values() for record in table)
    assert [club.names[record.player] for record in club.state.standings(0)[0]] == list("ABCDZ")
    db.undo()
    promote(db, club.id, passed_over=club.who("D"))
    assert club.grades() == ["ABCDEZ", "FGI", "HJKL"]
    following = start_season(db, Season("Next year", "rimu", week(50), 3))
    assert load_season(db, following.id).members() == club.state.members()


def test_a_stage_that_is_ended_early_ends_today(db):
    today = dt.date.today()
    club = Club(db, "AB", "CD", promotions=[today + dt.timedelta(weeks=9)])
    club.meet("ABCD")
    promote(db, club.id)
    meeting = start_meeting(db, club.id, today + dt.timedelta(weeks=1), club.who("ABCD"))
    assert set(club.draw(tournament=meeting.id)) == {"AC", "BD"}


def test_a_first_season_grades_the_clubs_players_by_rating(db):
    ids = [
        add_player(db, name, "Rimu", rating).id for name, rating in [("N", None), ("L", 900), ("H", 1700), ("M", 1200)]
    ]
    add_player(db, "Elsewhere", "Tui", 2000)
    season = start_season(db, Season("Mondays", "Rimu", START))
    assert load_season(db, season.id).members() == dict(zip(ids, [1, 1, 0, 0], strict=True))


def test_club_ratings_start_from_nothing_and_leave_the_official_ones_alone(db):
    club = Club(db, "AB", "CD", games=4, club_ratings=True)
    club.meet("ABCD")
    # Four wins in four is a share of 3/4 once damped, and 313 ln 3 is 343.9.
    ratings = {club.names[player]: career.rating for player, career in club_ratings([club.state]).items()}
    assert ratings == {"A": 1844, "B": 1156, "C": 1644, "D": 956}
    assert ledger_lines(db) == []
    save_season(db, club.state.season._replace(rated=True))
    club.meet("AB")
    assert {club.names[line.player] for line in ledger_lines(db)} == {"A", "B"}


def test_refusals_change_nothing(db):
    club = Club(db, "AB", "CD")
    club.meet("AB")
    stranger, season, revision = add_player(db, "Visitor").id, club.state.season, db.revision
    for message, action in {
        "at least two": lambda: club.meet("A"),
        "already a meeting": lambda: start_meeting(db, club.id, START, club.who("AB")),
        "does not start": lambda: start_meeting(db, club.id, week(-1), club.who("AB")),
        "Give Visitor a grade": lambda: start_meeting(db, club.id, week(1), [stranger, *club.who("AB")]),
        "still has members": lambda: save_season(db, season._replace(grades=1)),
        "too early": lambda: save_season(db, season, [START]),
        "already a season": lambda: start_season(db, season._replace(id=0)),
        "already in the top": lambda: move_members(db, club.id, club.who("CA"), -1),
        "No date": lambda: promote(db, club.id),
    }.items():
        with pytest.raises(Refusal, match=message):
            action()
    assert db.revision == revision
    delete_season(db, club.id)
    assert db.count(Tournament) == 1


@pytest.mark.parametrize("seed", range(10))
def test_whoever_is_there_is_seated_once_in_every_game(db, seed):
    dice, everyone = random.Random(seed), "ABCDEFGHIJKLMN"
    club = Club(db, "ABCDE", "FG", "HIJ", "KLMN", even_up=seed % 2 == 0)
    for _ in range(4):
        meeting = club.meet(present := dice.sample(everyone, dice.randint(2, 14)), play=False)
        for round in (1, 2, 3):
            if dice.random() < 0.5:
                change_attendance(db, meeting, club.who(present := dice.sample(everyone, dice.randint(2, 14))), round)
            assert sorted("".join(club.draw(tournament=meeting, round=round))) == sorted(present)
            tables = [game.table for game in db.select(Game, tournament=meeting, round=round) if game.opponent]
            assert len(set(tables)) == len(tables)
            assert not club.state.season.even_up or db.count(Game, tournament=meeting, round=round, kind="bye") <= 1
            club.play(meeting, round=round)
        finish_tournament(db, meeting)


def test_the_season_report_on_the_command_line(file_db, tmp_path):
    club = Club(file_db, "AB", "CD", promotions=[week(1)], club_ratings=True)
    club.meet("ABCD")
    promote(file_db, club.id)
    run("report", file_db.path, "season", "--set", "season=mondays", "-o", tmp_path / "season.csv")
    assert [(row["Grade"], row["Name"], row["Won"], row["Note"]) for row in read_csv(tmp_path / "season.csv")] == [
        ("A", "A", "1", ""),
        ("A", "B", "0", "demoted"),
        ("B", "C", "1", "promoted"),
        ("B", "D", "0", ""),
    ]
    assert "B → A" in run("report", file_db.path, "season-members").stdout
    assert "no such season" in run("report", file_db.path, "season", "--club", "Tui").stderr
