"""TOU and tsh files, read and written."""

import datetime as dt
import random

import pytest

from tdapp.actions.exporting import export_tournament
from tdapp.actions.results import enter_unplayed
from tdapp.domain.tournaments import Entry, Game, HighWord, Tournament
from tdapp.errors import Refusal
from tdapp.formats.sources import Reading, read_file
from tdapp.rating.rule_sets import rulebook_named
from tdapp.store.database import Database
from tests.importing.looking import games, ids, ratings
from tests.support import Desk

TOU = [
    "*M07.03.2026 Example Open",
    "*A",
    "Ann Able            QUIXOTIC        131",
    "Ann Able             2450  +2 1400   3 2001   1",
    "Bob Baker             390   1 2001   2  350  +3",
    "Cy Cole              2001   3 1400  +1 2410   2",
    "*** END OF FILE ***",
]
TSH = [
    'config event_name = "Tom\\"s Open"  # a comment',
    "config event_date = 'March 6-7, 2026'",
    "config other = system('date')",
    "division a A.t",
    "#begin_file name=A.t",
    "Able, Ann   1850 2 3 0 2; 450 400 75; p12 1 2 0 1; board 1 1 0 1; lifeg 12; password secret; team Red",
    "# a comment",
    "Baker, Bob     0 1 0 3 1; 0 -50 350; p12 2 0 1 2",
    "Cole, Cy    1400 0 1 2; 0 400 410; p12 0 1 2; off -50",
    "#end_file name=A.t",
]


def told(write, *rows):
    contents = read_file(write("x.tou", "*M07.03.2026 Open", "*A", *rows), Reading())
    event = contents.events[0]
    return sorted((game.round, event.describe(game)) for game in event.games), [p.cause for p in contents.damage]


def test_a_tou_file_is_read_and_written_back(db, bring, write, tmp_path):
    (id,) = bring(db, write("x.tou", *TOU)).tournaments
    assert db.get(Tournament, id)[1:3] == ("Example Open", dt.date(2026, 3, 7))
    assert games(db, round=1) == {
        (1, "Ann Able", ("Ann Able", "played", 450), ("Bob Baker", "played", 390)): 1,
        (1, None, ("Cy Cole", "bye", None)): 1,
    }
    assert [word[3:5] for word in db.select(HighWord)] == [("QUIXOTIC", 131)]
    export_tournament(db, id, tmp_path / "out.tou")
    lines = (tmp_path / "out.tou").read_bytes().decode("ascii").split("\r\n")
    assert lines[2].split() == TOU[2].split()
    assert lines[:2] + lines[3:] == TOU[:2] + TOU[3:] + [""]


@pytest.mark.parametrize("first", [[], [""], ["      0      0"], ["Ann Able QI 60"], ["", "   0"], ["none"]])
def test_the_high_word_line_is_not_a_player(write, first):
    assert told(write, *first, "Ann Able 2450+2", "Ben @5 390 1") == ([(1, "Ann Able 450, Ben 390")], [])


def test_negative_scores_and_ties(write):
    found, damage = told(write, "0", "Ann 2-10 2 1990 2 1350 2", "Ben -20 1 -30 1 1350 1")
    assert (found, damage) == ([(1, "Ann -10, Ben -20"), (2, "Ann -10, Ben -30"), (3, "Ann 350, Ben 350")], [])


def test_byes_of_every_kind(write):
    rows = "Ann 2100 1 1000 1 2 0 2400 3 2400 2", "Byers 0 2 1350 2 2350 2 2001 0 300 1", "Zz Bye 2 3 2 3 2 3 300 1"
    found, damage = told(write, "0", *rows)
    assert [text.removeprefix("Ann's ") for _, text in found if text.startswith("Ann")] == [
        "bye", "excused", "forfeit", "bye", "Ann 400, Byers 300"
    ]  # fmt: skip
    assert (len(found), damage) == (9, [])


def test_short_rows_and_one_sided_games(write):
    found, damage = told(write, "0", "Ann 2400 2 2410 3 2420 3", "Ben 300 1 2001 2 2500 3", "Cal 310 1 320 1")
    assert [game for game in found if "bye" not in game[1]] == [
        (1, "Ann 400, Ben 300"), (2, "Ann 410, Cal 310"), (3, "Ann 420, Cal 320")
    ]  # fmt: skip
    assert damage == ["only Ben records their game in round 3 against Cal"]


def test_a_number_in_a_name_and_a_row_cut_short(write):
    found, damage = told(write, "0", "Team 7 2400 2 2410 2", "Ben 300 1 310")
    assert found == [(1, "Team 7 400, Ben 300")]
    assert damage[0] == "round 2 of Ben is not a score and an opponent's number"


def test_a_header_repeated_before_each_grade(db, bring, write):
    bring(db, write("x.tou", *TOU[:-1], TOU[0], "*B", "0", "Dee 2400 2", "Eru 300 1", TOU[-1], "Sent from my phone"))
    assert (db.count(Tournament), db.count(Entry), db.count(Game, kind="played")) == (1, 5, 4)


def test_a_final_has_the_same_players_but_a_namesake_is_another(db, bring, write):
    grades = ["*A", "0", "Jo Smith 2400 2", "Ben 300 1", "*B", "0", "Jo Smith 2410 2", "Cal 310 1"]
    bring(db, write("x.tou", "*M07.03.2026 Open", *grades, "*Final", "0", "Ben 2420 2", "Cal 320 1"))
    assert set(ids(db)) == {"Jo Smith", "Jo Smith (2)", "Ben", "Cal"}
    assert games(db, round=2) == {(2, None, ("Ben", "played", 420), ("Cal", "played", 320)): 1}


def test_a_tsh_archive(db, bring, write):
    (id,) = bring(db, write("x.tsh", *TSH)).tournaments
    tournament = db.get(Tournament, id)
    assert (tournament.name, tournament.date, tournament.finished) == ('Tom"s Open', dt.date(2026, 3, 7), False)
    assert games(db, round=1) == {
        (1, "Ann Able", ("Ann Able", "played", 450), ("Bob Baker", "played", 0)): 1,
        (1, None, ("Cy Cole", "excused", None)): 1,
    }
    unplayed = {(game.round, game.kind, game.spread) for game in db.select(Game, score=None)}
    assert unplayed == {(1, "excused", None), (2, "forfeit", None), (3, "bye", 75), (4, None, None)}
    assert [(entry.team, entry.withdrawn_from) for entry in db.select(Entry)] == [("Red", None), ("", None), ("", 4)]
    assert ratings(db) == {"Ann Able": 1850, "Cy Cole": 1400}
    assert "secret" not in "".join(db.sql.conn.iterdump())


def test_a_tsh_folder_reads_only_its_own_files(db, bring, write):
    write("cup/A.T", *TSH[5:9])
    outside = write("b.t", *TSH[5:9])
    config = write("cup/config.tsh", "division a a.t", "division b ../b.t")
    with pytest.raises(Refusal, match="not in the same folder"):
        bring(db, config.parent)
    write("cup/config.tsh", "division a a.t")
    assert bring(db, config.parent).items[0].what == "cup"
    assert bring(db, outside).items[0].result.startswith("Skipped")


def test_ratings_in_a_tsh_file_never_overrule_the_ledger(db, bring, write):
    Desk(db, {"Ann Able": 1200, "Dee": 1300}, date=dt.date(2026, 1, 1))
    bring(db, write("x.tsh", *TSH))
    assert ratings(db) == {"Ann Able": 1200, "Dee": 1300}


@pytest.fixture
def mixed(db):
    """Round 2 has a bye, an excused absence, and a forfeit against an opponent."""
    desk = Desk(db, {"Māia O'Brien-Pōtae": 1600, "Ben": 1500, "Cal": 0, "Dee": None}, spread_caps=(150,))
    desk.play(1, "Cal", 560, "Māia O'Brien-Pōtae", 250)
    desk.play(1, "Ben", -5, "Dee", -12)
    desk.seat(2, "Māia O'Brien-Pōtae")
    desk.seat(2, "Ben", kind="excused")
    enter_unplayed(db, desk.seat(2, "Cal", "Dee").id, "forfeit", "bye")
    return desk


@pytest.mark.parametrize("suffix", [".tdapp", ".csv", ".xlsx"])
def test_formats_that_keep_every_kind_and_name(db, mixed, bring, tmp_path, suffix):
    warnings = export_tournament(db, mixed.id, tmp_path / f"x{suffix}")
    with Database.in_memory(rulebook_named("nz-2022")) as back:
        bring(back, tmp_path / f"x{suffix}")
        assert games(back) == games(db)
    assert [warning for warning in warnings if "not finished" not in warning] == []
    if suffix == ".csv":  # Excel needs the mark to show macrons
        assert (tmp_path / "x.csv").read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize(
    ("suffix", "said"),
    [(".tou", ["Pōtae as Maia O'Brien-Potae", "no marks for forfeits", "2 or less"]), (".tsh", ["Cal is", "opponent"])],
)
def test_formats_that_lose_something_say_so(db, mixed, bring, tmp_path, suffix, said):
    warnings = export_tournament(db, mixed.id, tmp_path / f"x{suffix}")
    assert [words in warning for words, warning in zip(said, warnings, strict=True)] == [True] * len(said)
    with Database.in_memory(rulebook_named("nz-2022")) as back:
        bring(back, tmp_path / f"x{suffix}")
        scores = sorted(sorted((g.score, g.opponent_score)) for g in back.select(Game, kind="played"))
        assert scores == [[-12, -5], [250, 560]]
        assert sorted(game.kind for game in back.select(Game, round=2)) == ["bye", "bye", "excused", "forfeit"]


def test_two_names_that_tou_makes_one_are_refused(db, tmp_path):
    desk = Desk(db, {"Alexandra Featherstone": 1500, "Alexandra Featherstonehaugh": 1400})
    desk.play(1, "Alexandra Featherstone", 400, "Alexandra Featherstonehaugh", 300)
    with pytest.raises(Refusal, match="would both be Alexandra Feathersto"):
        export_tournament(db, desk.id, tmp_path / "x.tou")
    assert not (tmp_path / "x.tou").exists()


PIECES = [
    *"0123456789+-*;#@,. \t\n\"'\\",
    "00",
    "999999999",
    "9" * 5000,
    "Bye",
    "\n*B\n",
    "²",
    "٣",
    "\u200b",
    "off",
    "p12",
]


def mangled(dice, lines):
    text = "\n".join(lines)
    for _ in range(dice.randrange(1, 6)):
        at = dice.randrange(len(text) + 1)
        piece = dice.choice([dice.choice(PIECES), "", text[dice.randrange(len(text) + 1) :][:50]])
        text = text[:at] + piece + text[at + dice.choice([0, 1, 1, 4, 40]) :]
    return text


@pytest.mark.parametrize(("name", "lines"), [("x.tou", TOU), ("x.tsh", TSH), ("x.t", TSH[5:9])])
def test_mangled_files_are_imported_or_refused(db, bring, write, name, lines):
    dice, imported = random.Random(7), 0
    for _ in range(250):
        path = write(name, mangled(dice, lines))
        with db.rehearsal():
            try:
                bring(db, path, skip_damaged=True, accept_new=True)
            except Refusal as refusal:
                assert name in str(refusal)
            else:
                imported += 1
                seats = [
                    (game.tournament, game.round, p) for game in db.select(Game) if game.round for p in game.players
                ]
                assert len(seats) == len(set(seats))
    assert imported > 100
