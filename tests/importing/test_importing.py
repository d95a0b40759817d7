"""Names, lists, and never counting anything twice."""

import datetime as dt
import json

import pytest

from tdapp.actions.exporting import export_list
from tdapp.actions.importing.applying import preview
from tdapp.actions.importing.choices import Choices, Unsettled
from tdapp.actions.importing.reading import read_sources
from tdapp.actions.merging import merge_players
from tdapp.actions.players import add_player, change_player
from tdapp.domain.careers import ListEntry, PublishedResult
from tdapp.domain.players import Player
from tdapp.domain.tournaments import Game, Grade, Tournament
from tdapp.errors import Refusal
from tdapp.files import data_folder
from tests.importing.looking import RESULTS, careers, ids, ratings
from tests.support import DAY, read_csv, run

EVE = DAY - dt.timedelta(days=1)
LIST = ["Name,Rating,Wins,Games", "Ana Reid,1000,50,100", "Ben Shaw,900,50,100"]
# The published example for nz-2022: 1000 and 900 share 14 games equally, and become 967 and 935.
MATCH = [RESULTS, *(f"{n},Ana Reid,{400 + n},Ben Shaw,{450 if n % 2 else 350}" for n in range(1, 15))]
AFTER = {"Ana Reid": 967, "Ben Shaw": 935}
HISTORY = [
    "Date,Tournament,Name,Games,Wins,New rating",
    f"{DAY},Cup,Ana Reid,14,7,970",
    f"{DAY},Cup,Ben Shaw,14,7,930",
]


@pytest.fixture
def listed(db, bring, write):
    bring(db, write("list.csv", *LIST), date=EVE)
    return db


def tou(title, *players, score=400):
    rows = [f"{name} {2000 + score} {n + 2}" if n % 2 == 0 else f"{name} 300 {n}" for n, name in enumerate(players)]
    return [f"*M07.03.2026 {title}", "*A", "0", *rows]


def test_rate_uses_its_list_whatever_the_list_s_date(write, tmp_path):
    ratings = write("l.csv", "Ratings as at 31 December 2030", *LIST)
    result = run("rate", write("r.csv", *MATCH), "--ratings", ratings, "--rules", "nz-2022", "-o", tmp_path / "o.csv")
    assert (result.exit_code, result.stderr) == (0, "")
    assert {row["Name"]: int(row["New rating"]) for row in read_csv(tmp_path / "o.csv")} == AFTER


def test_rate_names_whoever_is_not_on_the_list_and_checks_regrading(write):
    command = "rate", write("r.csv", *MATCH, "15,Cal Tait,400,Ana Reid,300"), "--ratings", write("l.csv", *LIST)
    assert "not in l.csv, so taken as new and unrated: Cal Tait (row 16)" in run(*command).stderr
    assert "nz-1999 rules have no regrading" in run(*command, "--regraded", "Ana Reid").stderr
    assert "Dee is not in the results" in run(*command, "--rules", "nz-2022", "--regraded", "Dee").stderr


def test_a_list_and_results_together_are_one_undoable_step(db, bring, write):
    bring(db, write("r.csv", *MATCH), write("l.csv", *LIST), date=DAY, name="Match")
    assert ratings(db) == AFTER
    assert db.undo() == "import of 2 files"
    assert db.count(Player) == db.count(Tournament) == 0


def test_a_date_that_the_results_do_not_need_is_the_list_s(db, bring, write):
    bring(db, write("h.csv", *HISTORY), write("l.csv", *LIST), date=dt.date(2025, 12, 31))
    assert {entry.date for entry in db.select(ListEntry)} == {dt.date(2025, 12, 31)}


def test_a_name_misspelt_in_one_round_is_queried_and_can_be_merged_later(listed, bring, write):
    path = write("r.csv", *MATCH[:-1], MATCH[-1].replace("Ana Reid", "Ana Ried"))
    with pytest.raises(Unsettled, match="Ana Ried is not a known name, but is close to Ana Reid"):
        bring(listed, path, date=DAY)
    bring(listed, path, date=DAY, accept_new=True)
    merge_players(listed, ids(listed)["Ana Reid"], ids(listed)["Ana Ried"])
    assert ratings(listed) == AFTER


def test_a_date_that_has_not_come_is_pointed_out(listed, bring, write):
    assert "has not come yet" in bring(listed, write("r.csv", *MATCH), date=dt.date(2152, 7, 6)).notes[0]


def test_an_open_quotation_mark_is_refused_at_its_row(listed, bring, write):
    with pytest.raises(Refusal, match="row 3: a quotation mark is not closed"):
        bring(listed, write("r.csv", MATCH[0] + ",Notes", MATCH[1], MATCH[2] + ',"late', *MATCH[3:]), date=DAY)


def test_a_wrong_date_or_name_is_put_right_and_never_counts_twice(listed, bring, write):
    path, later = write("r.csv", *MATCH), DAY + dt.timedelta(days=1)
    bring(listed, path, name="Opne", date=DAY)
    assert not bring(listed, path, name="Opne", date=later).changed
    bring(listed, path, name="Opne", date=later, replace=True)
    bring(listed, path, name="Open", date=later, replace=True)
    assert ([(t.name, t.date) for t in listed.select(Tournament)], ratings(listed)) == ([("Open", later)], AFTER)


def test_two_days_with_no_rounds_and_a_name_on_the_first_row_are_one_tournament(db, bring, write):
    rows = ["2026-03-07,Cup,Ana,400,Ben,300", "2026-03-07,,Ana,401,Ben,300", "2026-03-08,Cup,Ana,402,Ben,300"]
    bring(db, write("r.csv", "Date,Tournament,Player,Score,Opponent,Opponent score", *rows))
    assert ([(t.name, t.date.day) for t in db.select(Tournament)], db.count(Game)) == ([("Cup", 8)], 3)


@pytest.mark.parametrize(("status", "provisional"), [("(Prov)", True), ("Approved", False), ("not provisional", False)])
def test_a_status_is_read_by_its_words(db, bring, write, status, provisional):
    bring(db, write("l.csv", "Name,Rating,Status", f"Ana Reid,1500,{status}"), date=EVE)
    assert db.select(ListEntry)[0].provisional is provisional


def test_output_never_replaces_input(write):
    path = write("r.csv", *MATCH)
    before = path.read_bytes()
    assert "would be lost" in run("rate", path, "-o", path).stderr
    assert path.read_bytes() == before


def test_regrading_can_be_added_and_outlives_a_correction(listed, bring, write):
    bring(listed, path := write("r.csv", *MATCH), date=DAY)
    bring(listed, path, date=DAY, replace=True, regraded=["Ana Reid"])
    assert ratings(listed)["Ana Reid"] == 900  # half her games against a 900
    bring(listed, write("r.csv", *MATCH[:-1], "14,Ana Reid,499,Ben Shaw,350"), date=DAY, replace=True)
    assert (ratings(listed)["Ana Reid"], listed.count(Game, score=499)) == (900, 1)


def test_results_that_their_list_does_not_feed_are_pointed_out(db, bring, write):
    bring(db, write("l.csv", *LIST), date=DAY)
    assert "needs an earlier date" in bring(db, write("r.csv", *MATCH), date=DAY).notes[0]


def test_all_of_the_sources_or_none(file_db, write, tmp_path):
    good, bad = write("l.csv", *LIST), write("r.csv", RESULTS, "1,Ana Reid,4x0,Ben Shaw,300")
    result = run("import", file_db.path, good, bad)
    assert (result.exit_code, file_db.count(Player)) == (1, 0)
    assert "r.csv, row 2: “4x0” is not a number." in result.stderr
    assert "--skip-damaged" in result.stderr


def test_a_backup_is_made_first(file_db, bring, write):
    bring(file_db, write("l.csv", *LIST))
    assert [path for path in data_folder().rglob("*.tdapp") if "before an import" in path.name]


def test_a_preview_shows_the_effects_and_changes_nothing(listed, write):
    choices, revision = Choices(date=DAY), listed.revision
    outcome, effects = preview(listed, read_sources([write("r.csv", *MATCH)], choices), choices)
    assert (outcome.changed, listed.revision) == (True, revision)
    assert [row[:3] for row in effects.tables[0].rows] == [["Ben Shaw", 900, 935], ["Ana Reid", 1000, 967]]


@pytest.mark.parametrize(
    "spelling", ["MAIA O’BRIEN-POTAE-SMITH", '"O\'Brien-Pōtae-Smith, Māia (E)"', "Maia O'Brien-Potae-S"]
)
def test_spellings_of_one_name(db, bring, write, spelling):
    add_player(db, "Māia O'Brien-Pōtae-Smith")
    bring(db, write("r.csv", RESULTS, f"1,{spelling},400,Ben,300"))
    assert set(ids(db)) == {"Māia O'Brien-Pōtae-Smith", "Ben"}


def test_a_name_first_known_cut_short_is_found_by_the_whole(db, bring, write):
    bring(db, write("a.tou", *tou("Open", "Alexandra Feathersto", "Ben")))
    bring(db, write("r.csv", RESULTS, "1,Alexandra Featherstone,410,Ben,300"))
    assert db.count(Player) == 2


def test_a_near_name_is_asked_about_and_the_answer_remembered(db, bring, write):
    john, mary = add_player(db, "John Smith"), add_player(db, "Mary Lee")
    change_player(db, mary.id, "Mary Tan", "")
    path = write("r.csv", RESULTS, "1,Jon Smith,400,Mary Lee,300")
    with pytest.raises(Unsettled, match=r"r\.csv, row 2: Jon Smith .* close to John Smith") as stop:
        bring(db, path, date=DAY)
    assert db.count(Player) == 2
    bring(db, path, date=DAY, answers={stop.value.questions[0].key: john.id})
    bring(db, write("s.csv", RESULTS, "1,Jon Smith,410,Mary Tan,300"))
    assert {game.players for game in db.select(Game)} == {(john.id, mary.id)}


def test_a_near_name_is_new_if_accepted_or_if_the_other_is_in_the_file(db, bring, write):
    add_player(db, "John Smith")
    bring(db, write("r.csv", RESULTS, "1,Joan Smith,400,John Smith,300"))
    bring(db, write("s.csv", RESULTS, "1,Jon Smith,400,June Ward (IND),300"), accept_new=True)
    assert set(ids(db)) == {"John Smith", "Joan Smith", "Jon Smith", "June Ward (IND)"}


def test_near_names_within_one_import_are_asked_about(db, bring, write):
    paths = write("a.tou", *tou("Cup", "John Smith", "Ben")), write("b.tou", *tou("Open", "Jon Smith", "Cal"))
    with pytest.raises(Unsettled, match=r"b\.tou, row 4: Jon Smith") as stop:
        bring(db, *paths)
    (question,) = stop.value.questions
    bring(db, *paths, answers={question.key: next(iter(question.options))})
    assert set(ids(db)) == {"John Smith", "Ben", "Cal"}


def test_namesakes_are_told_apart_by_club_and_never_guessed(db, bring, write):
    lines = ["Name,Club,Rating", "John Smith,Kea Bay,1500", "John Smith,Tui Heights,900"]
    bring(db, write("l.csv", *lines), date=EVE)
    bring(db, write("m.csv", lines[0], "John Smith,Tui Heights,910", lines[1]), date=DAY)
    assert ratings(db) == {"John Smith (Kea Bay)": 1500, "John Smith (Tui Heights)": 910}
    with pytest.raises(Unsettled, match=r"could be John Smith \(Kea Bay\) or John Smith \(Tui Heights\)"):
        bring(db, write("r.csv", RESULTS, "1,John Smith,400,Ben,300"), accept_new=True)
    bring(db, write("r.csv", RESULTS, "1,John Smith (Tui Heights),400,John Smith (Kea Bay),300"))
    assert db.select(Game)[0].players == (2, 1)


def test_two_names_of_one_player_cannot_meet(db, bring, write):
    change_player(db, add_player(db, "Mary Lee").id, "Mary Tan", "")
    with pytest.raises(Refusal, match="Mary Lee and Mary Tan both play"):
        bring(db, write("r.csv", RESULTS, "1,Mary Lee,400,Mary Tan,300"))


def test_the_same_content_is_skipped_and_other_content_needs_leave(listed, bring, write):
    bring(listed, write("r.csv", *MATCH), date=DAY, name="Match")
    turned = [RESULTS, *(",".join(line.split(",")[n] for n in (0, 3, 4, 1, 2)) for line in MATCH[1:])]
    for again in (write("copy.csv", *MATCH), write("turned.csv", *turned)):
        assert not bring(listed, again, date=DAY).changed
    assert not bring(listed, write("undated.csv", *MATCH), write("list.csv", *LIST)).changed
    corrected = write("r2.csv", *MATCH[:-1], "14,Ana Reid,300,Ben Shaw,350")
    with pytest.raises(Unsettled, match="Match, 2026-03-07, is already here"):
        bring(listed, corrected, date=DAY)
    assert ratings(listed) == AFTER
    bring(listed, corrected, date=DAY, replace=True)
    assert [tournament.name for tournament in listed.select(Tournament)] == ["Match"]
    assert (ratings(listed)["Ana Reid"], careers(listed)["Ana Reid"].games) == (967 - 30, 114)


def test_files_of_one_import_may_share_a_title_and_date(db, bring, write):
    paths = [write("am.tou", *tou("Open", "Ana", "Ben")), write("pm.tou", *tou("Open", "Ana", "Ben", score=450))]
    bring(db, *paths, write("copy.tou", *tou("Copy", "Ana", "Ben")))
    assert [tournament.name for tournament in db.select(Tournament)] == ["Open", "Open (pm)"]
    assert not bring(db, *paths, replace=True).changed


def test_the_fuller_of_two_versions_in_one_import_is_kept(db, bring, write):
    paths = write("part.tou", *tou("Open", "Ana", "Ben")), write("all.tou", *tou("Open", "Ana", "Ben", "Cal", "Dee"))
    with pytest.raises(Unsettled, match=r"part\.tou: most of its results are also in all\.tou"):
        bring(db, *paths)
    bring(db, *paths, skip_damaged=True)
    assert (db.count(Tournament), db.count(Game)) == (1, 2)


def test_files_given_one_name_are_its_grades(db, bring, write):
    bring(db, write("A.csv", RESULTS, "1,Ana,400,Ben,300"), write("B.csv", RESULTS, "1,Cal,400,Dee,300"), name="Open")
    assert ([t.name for t in db.select(Tournament)], [g.name for g in db.select(Grade)]) == (["Open"], ["A", "B"])


@pytest.mark.parametrize("name", ["Cup", "Another title"])
@pytest.mark.parametrize("history_first", [True, False])
def test_published_figures_stand_until_the_officer_replaces_them(listed, bring, write, name, history_first):
    steps = [(write("h.csv", *HISTORY), {}), (write("r.csv", *MATCH), {"name": name, "date": DAY})]
    for path, choices in steps if history_first else reversed(steps):
        bring(listed, path, **choices)
    assert (ratings(listed), listed.count(Game)) == ({"Ana Reid": 970, "Ben Shaw": 930}, 14)
    assert careers(listed)["Ana Reid"].games == 114
    bring(listed, steps[1][0], **steps[1][1], replace_published=True)
    assert (ratings(listed), careers(listed)["Ana Reid"].games) == (AFTER, 114)
    assert (listed.count(PublishedResult), listed.count(Tournament)) == (0, 1)


def test_replacing_one_grade_s_published_figures_keeps_the_rest(listed, bring, write):
    bring(listed, write("h.csv", *HISTORY, f"{DAY},Cup,Cal Tait,7,3,600"))
    bring(listed, write("r.csv", *MATCH), name="Cup", date=DAY, replace_published=True)
    assert ratings(listed) == AFTER | {"Cal Tait": 600}


def test_corrected_history_needs_leave_too(listed, bring, write):
    bring(listed, write("h.csv", *HISTORY))
    corrected = write("h2.csv", *HISTORY[:2], f"{DAY},Cup,Ben Shaw,14,7,931", "2026-04-01,Open,Ana Reid,7,4,990")
    with pytest.raises(Unsettled, match="already here"):
        bring(listed, corrected)
    bring(listed, corrected, replace=True)
    assert (ratings(listed), careers(listed)["Ben Shaw"].games) == ({"Ana Reid": 990, "Ben Shaw": 931}, 114)


def test_a_list_adds_lines_only_where_it_differs(listed, bring, write):
    later = write("m.csv", LIST[0], LIST[1], "Ben Shaw,905,50,100")
    outcome = bring(listed, later, date=DAY)
    assert [difference[1:4] for difference in outcome.differences] == [("Ben Shaw", 900, 905)]
    assert listed.count(ListEntry, date=DAY) == 1
    with pytest.raises(Unsettled, match="a list for 2026-03-07 is already here"):
        bring(listed, write("n.csv", LIST[0], "Ana Reid,1001,50,100"), date=DAY)
    outcome = bring(listed, write("n.csv", LIST[0], "Ana Reid,1001,50,100"), date=DAY, replace=True)
    assert (ratings(listed), outcome.missing) == ({"Ana Reid": 1001, "Ben Shaw": 900}, 1)
    bring(listed, write("n.csv", LIST[0], "Ana Reid,1001,50,100"), date=DAY, remove_missing=True)
    assert [player.removed_from for player in listed.select(Player)] == [None, DAY]


def test_an_nzasp_list_is_written_back_as_it_came(db, bring, write, tmp_path):
    items = [
        {"Name": "Māia Pōtae", "LifetimeAward": "(GM)", "Rating": 1900, "Seed": 1, "LastSeed": 9999, "Current": True,
         "Ranking": 1, "Wins": 60.5, "Games": 100, "PercentText": "60%", "Club": "Whangārei"},
        {"Name": "Ben Shaw", "Rating": 0, "Seed": 2, "LastSeed": 9999, "EqualSeed": "(=1)", "Status": "(prov/hist)",
         "Current": False, "Wins": 1, "Games": 8, "PercentText": "12%"},
        {"Name": "Ana Reid", "Rating": 0, "Seed": 3, "LastSeed": 9999, "EqualSeed": "(=2)", "Current": True,
         "Wins": 4, "Games": 40, "PercentText": "10%"},
    ]  # fmt: skip
    content = {"Date": "as at Saturday, 7 March 2026", "List": items}
    bring(db, write("l.json", json.dumps(content)))
    assert export_list(db, tmp_path / "out.json", DAY) == []
    assert json.loads((tmp_path / "out.json").read_text(encoding="utf-8")) == content


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json"])
def test_our_own_list_comes_back_with_no_difference(demo, bring, tmp_path, suffix):
    export_list(demo, tmp_path / f"list{suffix}")
    outcome = bring(demo, tmp_path / f"list{suffix}")
    assert (outcome.differences, outcome.new_players, outcome.missing) == ([], {}, 0)


def test_a_name_like_a_formula_survives_a_csv(db, bring, write, tmp_path):
    bring(db, write("l.csv", "Name,Rating", "=1+1,1500", "<b>Ann</b>,1400"), date=DAY)
    export_list(db, tmp_path / "out.csv")
    assert not bring(db, tmp_path / "out.csv").new_players
    assert set(ids(db)) == {"=1+1", "<b>Ann</b>"}
