import datetime as dt

import pytest

from tdapp.actions.players import add_player
from tdapp.domain.players import Alias, Player
from tdapp.domain.tournaments import Entry, Game, Grade, Tournament
from tdapp.errors import Refusal
from tests.support import Desk


def test_values_come_back_as_they_went_in(db):
    given = Tournament("u", "=1+1 <b>'Māia\"", dt.date(1999, 12, 31), rated=False, spread_caps=(100, 0), bye_wins=0.5)
    with db.change("add"):
        stored = db.insert(given)
    assert db.get(Tournament, stored.id) == given._replace(id=stored.id)
    assert db.get(Tournament, stored.id).rated is False


def test_select_matches_one_value_several_or_none(db):
    day = dt.date(2026, 1, 2)
    with db.change("add"):
        db.insert_all([Player("a", "Ana"), Player("b", "Ben", removed_from=day), Player("c", "Cal")])
    assert [p.name for p in db.select(Player, removed_from=None)] == ["Ana", "Cal"]
    assert [p.name for p in db.select(Player, removed_from=[day])] == ["Ben"]
    assert db.count(Player, name={"Ana", "Ben", "Zed"}, removed_from=None) == 1
    assert db.select(Player, id=[]) == []


def test_deleting_takes_what_refers_to_the_row_and_no_more(db):
    first = Desk(db, {"Ana": 1500, "Ben": 1400})
    second = Desk(db, {"Ana": 1500, "Ben": 1400}, name="Other", known=first.ids)
    for desk in (first, second):
        desk.play(1, "Ana", 400, "Ben", 300)
    with db.change("delete"):
        db.delete(db.get(Tournament, first.id))
    assert {row.tournament for kind in (Grade, Entry, Game) for row in db.select(kind)} == {second.id}
    assert db.count(Player) == 2
    with pytest.raises(Refusal, match="That tournament is no longer"):
        db.get(Tournament, first.id)


def test_repoint_moves_every_reference(db):
    ana, ann = add_player(db, "Ana"), add_player(db, "Ann")
    with db.change("merge"):
        db.insert(Alias(ann.id, "Annie"))
        db.repoint(ann, ana)
    assert [alias.player for alias in db.select(Alias)] == [ana.id]


def test_every_table_of_facts_ends_with_an_id_that_is_never_reused(db):
    for table, columns in db.journal.columns.items():
        assert columns[-1] == "id", table
        assert "AUTOINCREMENT" in db.sql[table].schema, table
