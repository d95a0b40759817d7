import datetime as dt
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from tdapp.actions import players
from tdapp.actions.entries import enter_players
from tdapp.actions.lookup import find_player
from tdapp.actions.merging import mark_different, merge_players, unmerge
from tdapp.actions.tournaments import create_tournament, finish_tournament
from tdapp.domain import duplicates
from tdapp.domain.careers import ListEntry
from tdapp.domain.players import Alias, Award, Player, Redirect
from tdapp.domain.tournaments import Entry, Tournament
from tdapp.errors import Refusal
from tdapp.reports.people import clubs_report, likely_duplicates
from tdapp.reports.player import Record
from tdapp.reports.standings import standings_report
from tdapp.store.merges import merges_into
from tdapp.store.people import Directory
from tests.officer.histories import APRIL, MARCH, MAY, facts, march_and_april, ratings, reversing, rows, seven_games
from tests.support import Desk, read_csv, run


def two_marys(db):
    """Mary Lee plays in March, and is taken for a newcomer in April."""
    march = seven_games(db, "March", MARCH, "Mary Lee", 5)
    tan = players.add_player(db, "Mary Tan", "Weka Flat")
    return march, seven_games(db, "April", APRIL, "Mary Tan", 4, {"Mary Tan": tan.id}), march.ids["Mary Lee"], tan.id


def test_namesakes_stay_apart_and_print_with_their_clubs(db):
    smiths = {club: players.add_player(db, "John Smith", club).id for club in ("Port Alder", "Weka Flat")}
    desk = Desk(db, dict.fromkeys(smiths), known=smiths)
    desk.play(1, "Port Alder", 400, "Weka Flat", 300)
    printed = str(rows(standings_report(desk.event).tables[0]))
    assert "John Smith (Port Alder)" in printed and "John Smith (Weka Flat)" in printed
    assert likely_duplicates(db) == []
    with pytest.raises(Refusal, match="cannot be one person: both played in Test Open"):
        merge_players(db, *smiths.values())


def test_a_renamed_player_keeps_her_history_and_answers_to_both_names(db):
    mary = seven_games(db, "March", MARCH, "Mary Lee", 5).ids["Mary Lee"]
    players.change_player(db, mary, "Mary Tan", "")
    assert find_player(db, "Lee, Mary").id == find_player(db, "mary tan").id == mary
    assert ratings(db, mary) == [1500, 1534]
    players.change_player(db, mary, "Mary Lee", "")
    assert [alias.name for alias in db.select(Alias)] == ["Mary Tan"]


def test_searching_ignores_accents_and_finds_aliases(db):
    names = ["Zoe Maiden", "Ōtene Amaia", "Māia O’Brien-Pōtae", "Mary Tan"]
    zoe, otene, maia, mary = (players.add_player(db, name).id for name in names)
    players.add_alias(db, mary, "Maia")
    directory = Directory(db)
    assert directory.everyone == [maia, mary, otene, zoe]
    assert directory.ids("MAIA") == [mary, maia, otene]
    assert [player.id for player in directory.search("potae, o'b")] == [maia]


def test_an_alias_cannot_stand_for_two_people(db):
    ana, ben = players.add_player(db, "Ana Rewi"), players.add_player(db, "Ben Rewi")
    players.add_alias(db, ana.id, "Annie Rewi")
    for name, words in [("annie rewi", "already stands for Ana Rewi"), ("Ben Rewi", "already known"), (" ", "Type a")]:
        with pytest.raises(Refusal, match=words):
            players.add_alias(db, ben.id, name)


def test_clubs_are_renamed_joined_and_deleted(db):
    players.add_club(db, "Weka Flat")
    ana, ben = players.add_player(db, "Ana", "weka flat"), players.add_player(db, "Ben", "Weka")
    night = create_tournament(db, "Club night", MAY, club="Weka")
    with pytest.raises(Refusal, match="has 1 member"):
        players.delete_club(db, "Weka")
    assert players.rename_club(db, "Weka", "WEKA FLAT") == "Weka Flat"
    players.rename_club(db, "Weka Flat", "Wēka Flat")
    assert {db.get(Player, ana.id).club, db.get(Player, ben.id).club, db.get(Tournament, night.id).club} == {
        "Wēka Flat"
    }
    assert [row[:2] for row in rows(clubs_report(db).tables[0])] == [["Wēka Flat", 2]]
    players.add_club(db, "Empty")
    players.delete_club(db, "Empty")
    assert players.clubs(db) == ["Wēka Flat"]


def test_only_someone_who_never_played_can_be_deleted(db):
    march = seven_games(db, "March", MARCH, "Ana", 5)
    before, idle = facts(db), players.add_player(db, "Idle", rating=1200, as_at=MARCH)
    players.adjust_rating(db, idle.id, 1300, APRIL)
    players.delete_player(db, idle.id)
    assert facts(db) == before
    with pytest.raises(Refusal, match="has games"):
        players.delete_player(db, march.ids["March A"])


def test_a_merge_joins_two_histories_and_redirects_the_identity(db):
    _, _, lee, tan = two_marys(db)
    uuid, before = db.get(Player, tan).uuid, facts(db)
    merge_players(db, lee, tan)
    assert ratings(db, lee) == [1500, 1534, 1541]
    assert (find_player(db, "Mary Tan").id, db.get(Player, lee).club) == (lee, "Weka Flat")
    assert [redirect[:2] for redirect in db.select(Redirect)] == [(lee, uuid)]
    unmerge(db, lee, tan)
    assert facts(db) == before


def test_a_merge_keeps_one_of_what_a_person_can_have_only_once(db):
    one, other = (players.add_player(db, "Ana", rating=rating, as_at=MARCH).id for rating in (1500, 1200))
    desk = Desk(db, {"Ana": None, "Ben": 1500}, date=APRIL, known={"Ana": other})
    desk.play(1, "Ana", 400, "Ben", 300)
    enter_players(db, desk.id, [one])
    with db.change("awards"):
        db.insert_all([Award(one, "E", MAY), Award(other, "E", MARCH)])
    before = facts(db)
    merge_players(db, one, other)
    assert [entry.grade for entry in db.select(Entry, player=one)] == [desk.grade]
    assert [entry.rating for entry in db.select(ListEntry, player=one)] == [1500]
    assert [award.date for award in db.select(Award)] == [MARCH]
    unmerge(db, one, other)
    assert facts(db) == before


def test_a_merge_is_taken_apart_long_afterwards(db):
    _, april, lee, tan = two_marys(db)
    merge_players(db, lee, tan)
    merge = db.journal.next_undo()
    april.ids["Mary Tan"] = lee
    reversing(april.game(5, "Mary Tan").id)(db)
    seven_games(db, "May", MAY, "Mary Lee", 4, {"Mary Lee": lee})
    players.change_player(db, lee, "Mary Wu", "Port Alder")
    third = players.add_player(db, "M Wu").id
    merge_players(db, third, lee)
    with pytest.raises(Refusal, match="later changes"):
        db.undo(merge)

    unmerge(db, third, tan)
    # A newcomer with the corrected 5 of 7: s = (1.5 x 5/7 + 3.5) / 7, and 1500 + 313 ln(s / (1 - s)) = 1697.98.
    assert (db.get(Player, tan).name, ratings(db, tan)) == ("Mary Tan", [1698])
    unmerge(db, third, lee)
    assert (ratings(db, lee), ratings(db, third), merges_into(db, lee)) == ([1500, 1534, 1541], [], [])
    assert (db.get(Player, lee).club, [alias[:2] for alias in db.select(Alias)]) == ("Port Alder", [(lee, "Mary Lee")])


def test_rounds_played_after_a_merge_go_back_with_the_entry(db):
    kept = players.add_player(db, "Ana Rewi").id
    desk = Desk(db, {"Ana": 1500, "Ben": 1500})
    desk.play(1, "Ana", 400, "Ben", 300)
    merged = desk.ids["Ana"]
    merge_players(db, kept, merged)
    desk.ids["Ana"] = kept
    desk.play(2, "Ben", 300, "Ana", 400)
    finish_tournament(db, desk.id)
    unmerge(db, kept, merged)
    assert [merged in game.players for game in desk.event.games] == [True, True]


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        ("Tāne Pōtae", "Potae, Tane", duplicates.SAME),
        ("John Smith", "Jon Smith", duplicates.SPELLING),
        ("Brian Mossop", "Brain Mossop", duplicates.SPELLING),
        ("Wei Chen", "Chen Wei", duplicates.TURNED),
        ("Chris Inkpen", "Christopher Inkpen", duplicates.SHORTENED),
        ("Mary Lee", "Mary Lee-Tan", duplicates.SHORTENED),
        ("M. Lee", "Mary Ann Lee", duplicates.SHORTENED),
        ("Steven Brown", "Stephen Brown", duplicates.RESPELT),
        ("Ann MacDonnell", "Ann McDonell", duplicates.RESPELT),
        ("Hine Rewi", "Hemi Rewi", None),
        ("Mary Lee", "Mary Tan", None),
    ],
)
def test_similar_names(one, other, reason):
    assert duplicates.similar_names([(1, one), (2, other)]).get((1, 2)) == reason


@given(st.lists(st.text("abc", min_size=2, max_size=5), max_size=6))
def test_no_pair_within_one_edit_is_missed(names):
    near = {(i, j) for (i, a), (j, b) in combinations(enumerate(names), 2) if OSA.distance(a, b) <= 1}
    assert set(duplicates.similar_names(enumerate(names))) == near


def test_a_crowd_of_namesakes_does_not_give_every_pair():
    assert 499 <= len(duplicates.similar_names((n, "John Smith") for n in range(500))) <= 5 * 500


def test_two_people_are_not_suggested_again(db):
    john, jon = (players.add_player(db, name).id for name in ("John Smith", "Jon Smith"))
    assert [(pair.one.id, pair.other.id) for pair in likely_duplicates(db)] == [(john, jon)]
    mark_different(db, jon, john)
    assert likely_duplicates(db) == []


def test_a_players_page(db):
    march, _ = march_and_april(db)
    again = Desk(
        db, {"Ana": None, "March A": None}, name="Friendly", date=MAY, known=march.ids, rated=False, spread_caps=(10,)
    )
    again.play(1, "March A", 500, "Ana", 300)
    again.play(2, "Ana", 333, "March A", 333)
    again.seat(3, "Ana")
    record = Record(db, march.ids["Ana"])
    assert rows(record.ledger())[1:] == [
        [MARCH, "March", "games", 7, 5, 3.5, 1500, 1534, 34],
        [dt.date(2026, 2, 5), "List entry", "list", None, None, None, None, 1500, None],
    ]
    assert [row[2:] for row in rows(record.games())[:3]] == [
        [3, "", "bye", None, None, None],
        [2, "March A", "tied", 333, 333, 0],
        [1, "March A", "lost", 300, 500, -200],
    ]
    assert rows(record.head_to_head())[0] == ["March A", 3, 1, 1, 1, 0.5, -150, MAY]
    assert list(record.charts()[0].series[0].y) == [1500, 1534, 1541]


def test_the_reports_on_the_command_line(file_db, tmp_path):
    march_and_april(file_db)
    players.add_player(file_db, "Anna", "=1+1")

    def report(*arguments):
        result = run("report", file_db.path, *arguments, "-o", tmp_path / "out.csv")
        assert result.exit_code == 0, result.stderr
        return read_csv(tmp_path / "out.csv")

    assert [row["New rating"] for row in report("player", "--player", "ana")] == ["1541", "1534", "1500"]
    sizes = {"ledger": 3, "games": 14, "head-to-head": 14, "players": 16, "clubs": 1, "order": 2}
    assert ["Ana", "Anna"] in [[row["Name"], row["Other name"]] for row in report("duplicates")]
    assert {kind: len(report(kind, "--player", "Ana")) for kind in sizes} == sizes
    assert [row["Name"] for row in report("players", "--club", "=1+1")] == ["Anna"]
    assert report("audit", "--set", "find=anna")[0]["Change"] == "Add player Anna"
    assert report("rules")[0]["Rules"] == "nz-2022"
    assert report("what-if", "--set", "k_games=30", "--player", "Ana")[1]["What if"] == "1568"  # 45 x 1.5
    assert run("report", file_db.path, "player", "--player", "Anna", "-o", tmp_path / "new.pdf").exit_code == 0
    for arguments, words in [
        (["games"], "--player"),
        (["players", "--club", "Nowhere"], "no club called"),
        (["what-if"], "Say which rules"),
        (["what-if", "--set", "scale=nan"], "from 10 to 5,000"),
        (["what-if", "--set", "colour=red"], "no setting called"),
    ]:
        result = run("report", file_db.path, *arguments)
        assert result.exit_code != 0 and words in result.stderr
