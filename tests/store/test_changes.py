import datetime as dt
import sqlite3
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdapp.actions.databases import open_database
from tdapp.actions.players import add_player
from tdapp.actions.tournaments import change_tournament, delete_tournament, finish_tournament, reopen_tournament
from tdapp.domain.players import Player
from tdapp.domain.tournaments import Game
from tdapp.errors import Refusal
from tdapp.rating.rule_sets import rulebook_named
from tdapp.store.careers import careers_as_at
from tdapp.store.checking import check
from tdapp.store.database import Database
from tests.safety.support import facts
from tests.support import DAY, Desk

PAIR = {"Ana": 1500, "Ben": 1500}


def test_a_change_is_one_entry_and_one_signal(db):
    signals = []
    db.listeners.append(lambda: signals.append(db.count(Player)))
    with db.change("both", "a reason"):
        add_player(db, "Ana")
        add_player(db, "Ben")
    assert signals == [2]
    assert [(entry.label, entry.reason) for entry in db.journal.entries()] == [("both", "a reason")]


def test_a_refused_change_leaves_nothing(db):
    before = facts(db)
    with pytest.raises(Refusal), db.change("both"):
        add_player(db, "Ana", rating=1500)
        add_player(db, "")
    assert (facts(db), db.revision, careers_as_at(db)) == (before, 0, {})


def test_a_change_that_comes_to_nothing_is_not_an_undo_step(db):
    with db.change("nothing"):
        db.delete(add_player(db, "Ana"))
    assert db.journal.next_undo() is None


def test_no_write_goes_round_the_journal(db):
    with pytest.raises(AssertionError), db.reading():
        add_player(db, "Ana")
    add_player(db, "Ben")
    with pytest.raises(sqlite3.OperationalError):
        db.insert(Player("c", "Cal"))
    assert [player.name for player in db.select(Player)] == ["Ben"]


def test_a_rehearsal_shows_ratings_and_keeps_nothing(db):
    desk = Desk(db, PAIR)
    desk.play(1, "Ana", 400, "Ben", 300)
    before = facts(db), db.revision, careers_as_at(db)
    with db.rehearsal():
        finish_tournament(db, desk.id)
        assert careers_as_at(db)[desk.ids["Ana"]].rating > 1500
    assert (facts(db), db.revision, careers_as_at(db)) == before


def test_ratings_read_in_the_middle_of_a_change_do_not_outlive_their_cause(db):
    desk = Desk(db, PAIR)
    desk.play(1, "Ana", 400, "Ben", 300)
    with db.change("there and back"):
        finish_tournament(db, desk.id)
        db.settle()
        reopen_tournament(db, desk.id)
    assert careers_as_at(db)[desk.ids["Ana"]].rating == 1500


def test_undo_and_redo_survive_a_restart(file_db):
    desk = Desk(file_db, PAIR)
    desk.seat(5, "Ana", "Ben")
    desk.play(5, "Ana", 412, "Ben", 389)
    finish_tournament(file_db, desk.id)
    finished = facts(file_db), careers_as_at(file_db)
    file_db.close()
    for label in ("finish Test Open", "result, round 5, table 1"):
        with open_database(file_db.path) as db:
            assert db.undo() == label
    with open_database(file_db.path) as db:
        assert db.select(Game)[0].kind is None
        assert careers_as_at(db)[desk.ids["Ana"]].rating == 1500
        assert [db.redo(), db.redo()] == ["result, round 5, table 1", "finish Test Open"]
        assert (facts(db), careers_as_at(db)) == finished
        assert [entry.kind for entry in db.journal.entries()[:5]] == ["redo", "redo", "undo", "undo", "do"]


def test_a_new_change_ends_redo(db):
    add_player(db, "Ana")
    db.undo()
    add_player(db, "Ben")
    with pytest.raises(Refusal, match="nothing to redo"):
        db.redo()


def test_an_older_change_is_undone_only_if_nothing_rests_on_it(db):
    ana = add_player(db, "Ana")
    add_player(db, "Loner")
    Desk(db, PAIR, known={"Ana": ana.id})
    _, loner, first = db.journal.entries()
    before = facts(db)
    with pytest.raises(Refusal, match="later changes depend on it"):
        db.undo(first)
    assert facts(db) == before
    db.undo(loner)
    assert [player.name for player in db.select(Player)] == ["Ana", "Ben"]


def test_undo_does_not_overwrite_a_later_correction(db):
    desk = Desk(db, PAIR)
    desk.play(1, "Ana", 400, "Ben", 300)
    result = db.journal.next_undo()
    desk.play(1, "Ana", 410, "Ben", 300, correct=True)
    with pytest.raises(Refusal, match="later changes depend on it"):
        db.undo(result)
    assert desk.game(1, "Ana").score == 410


def test_a_change_cannot_be_undone_twice(db):
    desk = Desk(db, PAIR)
    desk.play(1, "Ana", 400, "Ben", 300)
    result = db.journal.next_undo()
    db.undo()
    desk.play(1, "Ana", 400, "Ben", 300)
    with pytest.raises(Refusal, match="nothing to undo"):
        db.undo(result)


STEPS = {
    "play": lambda desk, n: desk.play(n + 1, "Ana", 280 + 20 * n, "Ben", 300, correct=True),
    "finish": lambda desk, _: finish_tournament(desk.db, desk.id),
    "reopen": lambda desk, _: reopen_tournament(desk.db, desk.id),
    "move": lambda desk, n: change_tournament(desk.db, desk.id, date=DAY + dt.timedelta(days=n)),
    "join": lambda desk, n: change_tournament(desk.db, desk.id, joined="x" * (n % 2)),
    "delete": lambda desk, n: n or delete_tournament(desk.db, desk.id),
    "undo": lambda desk, _: desk.db.undo(),
    "redo": lambda desk, _: desk.db.redo(),
}


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(list(STEPS)), st.integers(0, 1), st.integers(0, 2)), min_size=6, max_size=20))
def test_any_history_keeps_the_ratings_right_and_undoes_to_nothing(steps):
    with Database.in_memory(rulebook_named("nz-2022")) as db:
        empty = facts(db)
        first = Desk(db, PAIR)
        desks = [first, Desk(db, PAIR, name="Second", known=first.ids)]
        for desk in desks:
            desk.play(1, "Ana", 400, "Ben", 300)
            finish_tournament(db, desk.id)
        for step, which, n in steps:
            with suppress(Refusal, IndexError):  # the tournament may be gone
                STEPS[step](desks[which], n)
        assert check(db).ratings_agree
        last, undone = (facts(db), careers_as_at(db)), 0
        while db.journal.next_undo():
            db.undo()
            undone += 1
        assert (facts(db), careers_as_at(db)) == (empty, {})
        for _ in range(undone):
            db.redo()
        assert (facts(db), careers_as_at(db)) == last
