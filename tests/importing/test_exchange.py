"""The files that pass between the ratings officer and directors."""

import datetime as dt
import sqlite3
from contextlib import ExitStack, closing

import pytest

from tdapp.actions.databases import create_database, open_database
from tdapp.actions.exporting import export_list, export_tournament
from tdapp.actions.importing.choices import Unsettled
from tdapp.actions.merging import merge_players
from tdapp.actions.players import add_player, adjust_rating, change_player, remove_from_lists
from tdapp.actions.tournaments import change_tournament, finish_tournament
from tdapp.domain.players import Player
from tdapp.domain.tournaments import Game, Tournament
from tdapp.errors import Refusal
from tdapp.rating.rule_sets import rulebook_named
from tdapp.store.careers import load_rulebook
from tdapp.store.database import Database
from tests.importing.looking import careers, games, ids, ratings
from tests.support import DAY, Desk, run

LISTED = dt.date(2026, 1, 1)


@pytest.fixture
def officer(tmp_path):
    with create_database(tmp_path / "nz.tdapp", "nz-1999") as db:
        for name, rating in {"Ana Reid": 1500.75, "Ben Shaw": 1500.75, "Mary Lee": 1400, "M Lee": 1300}.items():
            add_player(db, name, "Kea Bay", rating, 100, 50, LISTED)
        yield db


@pytest.fixture
def director(officer, bring, tmp_path):
    """Gives a new director's database, with the officer's list in it."""
    with ExitStack() as stack:

        def director():
            db = stack.enter_context(Database.in_memory(rulebook_named("nz-2022")))
            export_list(officer, tmp_path / "list.tdapp")
            bring(db, tmp_path / "list.tdapp")
            return db

        yield director


def hold(db, path, winner, loser, **settings):
    desk = Desk(db, dict.fromkeys([winner, loser]), known=ids(db), **settings)
    desk.play(1, winner, 400, loser, 300)
    finish_tournament(db, desk.id)
    export_tournament(db, desk.id, path)
    return desk


def test_the_list_carries_identities_rules_and_fractions(officer, director, tmp_path):
    remove_from_lists(officer, ids(officer)["M Lee"], DAY)
    theirs = director()
    assert theirs.select(Player) == officer.select(Player)
    assert load_rulebook(theirs).describe() == load_rulebook(officer).describe()
    assert careers(theirs) == careers(officer)
    with open_database(tmp_path / "list.tdapp") as opened:
        assert careers(opened) == careers(officer)


def test_a_tournament_is_rated_from_the_officer_s_own_ledger(officer, director, bring, tmp_path):
    theirs = director()
    hold(theirs, tmp_path / "t.tdapp", "Ana Reid", "Ben Shaw", bye_spread=75)
    for name in ("Ana Reid", "Ben Shaw"):
        adjust_rating(officer, ids(officer)[name], 1000, DAY - dt.timedelta(days=5))
    bring(officer, tmp_path / "t.tdapp")
    assert (ratings(officer)["Ana Reid"], ratings(officer)["Ben Shaw"]) == (1020, 980)  # K is 40
    assert games(officer) == games(theirs)
    assert officer.select(Tournament, name="Test Open")[0][:-1] == theirs.select(Tournament)[0][:-1]


def test_a_corrected_file_replaces_the_first_and_the_first_cannot_come_back(officer, director, bring, tmp_path):
    theirs = director()
    desk = hold(theirs, tmp_path / "1.tdapp", "Ana Reid", "Ben Shaw")
    (id,) = bring(officer, tmp_path / "1.tdapp").tournaments
    change_tournament(officer, id, major=True)
    desk.play(1, "Ana Reid", 300, "Ben Shaw", 400, correct=True)
    change_tournament(theirs, desk.id, name="Autumn Open", date=DAY + dt.timedelta(days=1))
    export_tournament(theirs, desk.id, tmp_path / "2.tdapp")
    bring(officer, tmp_path / "2.tdapp")
    assert not bring(officer, tmp_path / "1.tdapp").changed
    assert [(t.name, t.date.day, t.major) for t in officer.select(Tournament)] == [("Autumn Open", 8, True)]
    assert ratings(officer) == ratings(theirs)


def test_an_older_file_that_arrives_late_needs_leave(officer, director, bring, tmp_path):
    theirs = director()
    desk = hold(theirs, old := tmp_path / "1.tdapp", "Ana Reid", "Ben Shaw")
    with closing(sqlite3.connect(old)) as file, file:
        file.execute("UPDATE _journal SET at = '2026-03-07 18:00:00+13:00'")
    desk.play(1, "Ana Reid", 300, "Ben Shaw", 400, correct=True)
    export_tournament(theirs, desk.id, tmp_path / "2.tdapp")
    bring(officer, tmp_path / "2.tdapp")
    with pytest.raises(Unsettled, match=r"from 2\.tdapp, which is newer"):
        bring(officer, old)
    bring(officer, old, replace=True)
    assert officer.journal.latest().reason == (
        "Test Open had Ana Reid 300, Ben Shaw 400. In its place it has Ana Reid 400, Ben Shaw 300."
    )


def test_a_rename_and_a_merge_in_between(officer, director, bring, tmp_path):
    theirs, known = director(), ids(officer)
    hold(theirs, tmp_path / "t.tdapp", "Ana Reid", "M Lee")
    change_player(officer, known["Ana Reid"], "Ana Tait", "Kea Bay")
    add_player(officer, "Ana Reid")
    merge_players(officer, known["Mary Lee"], known["M Lee"])
    bring(officer, tmp_path / "t.tdapp")
    assert officer.select(Game)[0].players == (known["Ana Reid"], known["Mary Lee"])

    export_list(officer, tmp_path / "list.tdapp")
    bring(theirs, tmp_path / "list.tdapp")
    assert (ids(theirs).keys(), ratings(theirs)) == (ids(officer).keys(), ratings(officer))
    assert games(theirs) == games(officer)


def test_two_directors_add_the_same_newcomer(officer, director, bring, tmp_path):
    first, second = director(), director()
    hold(first, tmp_path / "1.tdapp", "Nell Newman", "Ana Reid")
    hold(second, tmp_path / "2.tdapp", "Nell Newman", "Ben Shaw", date=DAY + dt.timedelta(days=7))
    bring(officer, tmp_path / "1.tdapp")
    assert "taken as the same person" in bring(officer, tmp_path / "2.tdapp").notes[0]
    assert (officer.count(Player), careers(officer)["Nell Newman"].games) == (5, 2)

    change_player(officer, ids(officer)["Nell Newman"], "Nell Oldham", "")
    export_list(officer, tmp_path / "list.tdapp")
    bring(second, tmp_path / "list.tdapp")
    assert ratings(second) == ratings(officer)


def test_a_newcomer_from_another_club_is_asked_about(officer, director, bring, tmp_path):
    theirs = director()
    add_player(theirs, "Nell Newman", "Tui Heights")
    add_player(officer, "Nell Newman", "Kea Bay")
    hold(theirs, tmp_path / "t.tdapp", "Nell Newman", "Ana Reid")
    with pytest.raises(Unsettled, match=r"Nell Newman of Tui Heights may or may not be Nell Newman \(Kea Bay\)"):
        bring(officer, tmp_path / "t.tdapp")


def test_a_namesake_whom_the_director_added_on_purpose_stays_apart(officer, director, bring, tmp_path):
    theirs = director()
    add_player(theirs, "Ana Reid", "Tui Heights")
    hold(theirs, tmp_path / "t.tdapp", "Ana Reid (Tui Heights)", "Ben Shaw")
    bring(officer, tmp_path / "t.tdapp")
    assert games(officer) == games(theirs)
    assert ratings(officer)["Ana Reid (Kea Bay)"] == 1500.75


def test_a_club_s_own_history_keeps_its_rules(officer, db, bring, tmp_path):
    add_player(db, "Cal Tait", rating=1200, as_at=LISTED)
    hold(db, tmp_path / "t.tdapp", "Cal Tait", "Dee Dunn")
    before = ratings(db)
    export_list(officer, tmp_path / "list.tdapp")
    bring(db, tmp_path / "list.tdapp")
    assert [load_rulebook(db).in_force(DAY + dt.timedelta(days=n)).name for n in (0, 1)] == ["nz-2022", "nz-1999"]
    assert ratings(db).items() >= before.items()


def test_an_export_never_overwrites_a_working_database(officer, file_db):
    add_player(file_db, "Cal Tait")
    for target, words in [(officer.path, "the database itself"), (file_db.path, "with work in it")]:
        assert words in run("export", officer.path, "--list", "-o", target).stderr
    assert (officer.count(Player), file_db.count(Player)) == (4, 1)


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE game SET player = 999",
        "UPDATE game SET score = 'many'",
        "UPDATE game SET started = 7",
        "UPDATE game SET kind = 'won', score = NULL, opponent_score = NULL",
        "UPDATE tournament SET date = 'soon'",
        "UPDATE tournament SET tie_breaks = '[[1]]'",
        "UPDATE player SET name = x'00ff'",
        "UPDATE list_entry SET rating = 9e999",
        "UPDATE rule_period SET rules = 'none such'",
        "DROP TABLE alias",
        "DROP TABLE alias; CREATE VIEW alias AS SELECT 1 AS player, 'Al' AS name, 1 AS id",
        "PRAGMA user_version = 99",
    ],
)
def test_a_file_that_was_altered_is_refused_untouched(officer, director, bring, tmp_path, change):
    hold(director(), path := tmp_path / "t.tdapp", "Ana Reid", "Ben Shaw")
    with closing(sqlite3.connect(path)) as file:
        file.executescript(change)
    content, revision = path.read_bytes(), officer.revision
    with pytest.raises(Refusal, match=r"t\.tdapp"):
        bring(officer, path)
    assert (path.read_bytes(), officer.revision) == (content, revision)
