import datetime as dt
import json
import random

import pytest

from tdapp.actions.lists import list_rows, publish_list, set_available
from tdapp.actions.players import add_player
from tdapp.actions.tournaments import change_tournament, delete_tournament
from tdapp.domain.careers import ListEntry
from tdapp.domain.lists import AWARDS
from tdapp.domain.players import Award, Player
from tdapp.domain.rules import Suspension
from tdapp.domain.tournaments import Tournament
from tdapp.errors import Refusal
from tdapp.rating.status import window_start
from tdapp.reports.lists import View, list_report
from tdapp.store.careers import ledger_lines
from tests.lists.ledgers import day, player, results, table
from tests.support import DATA, Desk, needs_data, read_csv, run


def test_the_three_lists_and_the_edges_of_the_window(db):
    results(db, "2020-03-01", Ana=(40, 1800), Ben=(39, 1900), Cal=(7, 1700))
    assert table(db, "all-ratings", "2020-02-29") == []
    columns = "Name", "Rank", "Status"
    on_the_last_day = [("Ben", None, ""), ("Ana", 1, ""), ("Cal", None, "prov")]
    assert table(db, "ratings", "2022-03-01", *columns) == on_the_last_day
    assert table(db, "rankings", "2022-03-01") == ["Ana"]
    assert table(db, "ratings", "2022-03-02") == table(db, "rankings", "2022-03-02") == []
    assert table(db, "all-ratings", "2022-03-02", "Status") == ["hist", "hist", "prov/hist"]


def test_suspended_weeks_lengthen_the_window(db):
    results(db, "2020-03-01", Ana=(40, 1800))
    with db.change("suspend"):
        db.insert(Suspension(day("2020-07-01"), 2))
    assert table(db, "rankings", "2022-03-15") == ["Ana"]
    assert table(db, "ratings", "2022-03-16") == []


def test_a_list_entry_keeps_a_player_ranked_until_it_leaves_the_window(db):
    with db.change("list"):
        db.insert(ListEntry(player(db, "Ana").id, day("2020-01-01"), 1500, 50, 100, False, day("2020-01-01"), True))
    results(db, "2021-06-01", Ana=(7, 1510))
    assert table(db, "rankings", "2022-01-01") == ["Ana"]
    assert table(db, "ratings", "2022-01-02", "Name", "Rank", "Games") == [("Ana", None, 107)]


def test_equal_ratings_changes_and_last_seeds(db):
    results(db, "2024-01-01", Ana=(7, 1400), Ben=(7, 1500), Cal=(7, 1600), Dee=(7, 1300))
    results(db, "2024-02-01", Ana=(7, 1500), Cal=(7, 1500), Dee=(7, 1300), Eru=(7, 1700))
    assert [(r.name, r.seed, r.last_seed, r.equal, r.change) for r in list_rows(db, day("2024-03-01"))] == [
        ("Eru", 1, None, 0, None),
        ("Cal", 2, 1, 1, -100),
        ("Ben", 3, 2, 2, None),
        ("Ana", 4, 3, 3, 100),
        ("Dee", 5, 4, 0, 0),
    ]


def test_changes_run_from_the_last_published_list(db):
    results(db, "2024-01-01", Ana=(7, 1400))
    publish_list(db, day("2024-01-02"))
    results(db, "2024-02-01", Ana=(7, 1410))
    results(db, "2024-02-02", Ana=(7, 1430))
    assert table(db, "ratings", "2024-02-03", "Change") == [30]
    assert table(db, "ratings", "2024-02-03", "Change", since="2024-02-01") == [20]


def test_clubs_names_removals_and_awards(db):
    for name, club in [("Zoe", "Kōwhai"), ("Ērena", "Kōwhai"), ("Max", "Rimu")]:
        player(db, name, club)
    results(db, "2024-01-01", Zoe=(40, 1600), Ērena=(40, 1400), Max=(40, 1500))
    assert table(db, "rankings", "2024-06-01", "Name", "Rank", club="kowhai", by="name") == [("Ērena", 3), ("Zoe", 1)]
    with db.change("decide"):
        db.update(player(db, "Zoe")._replace(removed_from=day("2024-07-01")))
        db.insert_all(
            [Award(player(db, "Max").id, *each) for each in [("E", day("2024-01-01")), ("GM", day("2024-07-01"))]]
        )
    assert table(db, "rankings", "2024-06-30", "Name", "Award") == [("Zoe", ""), ("Max", "E"), ("Ērena", "")]
    assert table(db, "rankings", "2024-07-01", "Rank", "Name", "Award") == [(1, "Max", "GM"), (2, "Ērena", "")]


def test_year_end(db):
    for date, rating in [("2022-12-31", 1400), ("2023-01-01", 1450), ("2023-12-31", 1470), ("2024-01-01", 1000)]:
        results(db, date, Ana=(7, rating))
    assert table(db, "year-end", None, "Rating", "Change", year="2023") == [(1470, 70)]
    assert table(db, "year-end", "2024-12-30", "Rating") == table(db, "year-end", "2023-12-31", "Rating") == [1470]


def test_gains_and_most_games(db):
    results(db, "2023-06-01", Ana=(7, 1400), Ben=(7, 1500), Cal=(7, 1600))
    results(db, "2023-06-02", Ana=(7, 1420), Ben=(14, 1550), Cal=(7, 1590), New=(20, 1800))
    results(db, "2024-06-01", Ana=(8, 1450))
    assert table(db, "gains", "2024-06-01", "Place", "Name", "Gain") == [(1, "Ben", 50), (1, "Ana", 50)]
    assert table(db, "gains", "2024-06-01", games="15") == ["Ana"]
    assert table(db, "most-games", "2024-06-01", "Name", "Games") == [("New", 20), ("Ana", 15), ("Ben", 14), ("Cal", 7)]


def test_qualification_says_why(db):
    results(db, "2024-01-01", major=True, Ana=(30, 1900), Ben=(30, 1800), Cal=(30, 1700), Dee=(30, 1600))
    results(db, "2024-02-01", Ana=(9, 1900), Ben=(10, 1800), Cal=(10, 1700), Dee=(10, 1600), Eru=(50, 2000))
    set_available(db, player(db, "Ben").id, day("2024-03-01"), False)
    needs = {"games": "40", "majors": "1", "places": "1", "ranked": "yes"}
    assert table(db, "qualification", "2024-03-01", "Name", "Place", "Outcome", "Why", **needs) == [
        ("Ben", None, "Not available", ""),
        ("Cal", 1, "Qualifies", ""),
        ("Dee", 2, "Reserve", "1 place outside the top 1"),
        ("Eru", None, "Misses", "1 major short of 1"),
        ("Ana", None, "Misses", "1 game short of 40; not ranked: under 40 recent games"),
    ]


def test_a_major_needs_a_played_game(db):
    desk = Desk(db, {"Ana": 1500, "Ben": 1400, "Cal": 1300}, major=True)
    desk.play(1, "Ana", 400, "Ben", 390)
    desk.seat(1, "Cal")
    change_tournament(db, desk.id, finished=True)
    assert table(db, "qualification", "2026-04-01", "Name", "Majors") == [("Ana", 1), ("Ben", 1), ("Cal", 0)]


def test_a_published_list_is_printed_again_as_it_went_out(file_db):
    db = file_db
    player(db, "Ana", "Rimu")
    first = results(db, "2024-01-01", Ana=(40, 1400), Ben=(7, 1500))
    results(db, "2024-02-01", Ana=(7, 1450), Cal=(7, 1450))
    assert run("publish", db.path, "--as-at", "2024-02-02").exit_code == 0

    def printed(*arguments):
        return run("report", db.path, *arguments, "--as-at", "2024-02-02").stdout.splitlines()

    live, issued = printed("ratings"), printed("published-list")
    assert [line for line in issued if not line.startswith("Published on")] == live
    with pytest.raises(Refusal, match="already published"):
        publish_list(db, day("2024-02-02"))
    with db.change("correct, rename, merge and suspend"):
        delete_tournament(db, first.id)
        db.update(player(db, "Ana")._replace(name="Anna", club="Tui"))
        db.repoint(player(db, "Cal"), player(db, "Ben"))
        db.delete(player(db, "Cal"))
        db.insert(Suspension(day("2023-01-01"), 9))
    assert printed("ratings") != live
    assert printed("published-list") == issued
    assert table(db, "published-list", "2024-05-05", club="Rimu", list="rankings") == ["Ana"]
    publish_list(db, day("2024-02-02"))
    assert "Anna" in table(db, "published-list", "2024-02-02")
    assert printed("published-list", "--set", "issue=1") == issued


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("ratings --club Nowhere", "no club called"),
        ("ratings --as-at 0001-01-01", "Check the year"),
        ("ratings --set by=age", "rating or name"),
        ("year-end --set year=0", "Check the year"),
        ("gains --from 2024-02-01 --as-at 2024-01-01", "after it ends"),
        ("qualification --set game=3", "no setting called game"),
        ("qualification --set games=many", "whole number"),
        ("published-list", "has been published"),
    ],
)
def test_bad_requests_are_refused(file_db, arguments, message):
    result = run("report", file_db.path, *arguments.split())
    assert result.exit_code != 0
    assert message in result.stderr


def test_csv_is_bare(file_db, tmp_path):
    ana = add_player(file_db, "Ana", "Rimu", 1500.9, 10, 4.5, day("2020-01-01"))
    with file_db.change("award"):
        file_db.insert(Award(ana.id, "GM", day("2020-01-01")))
    run("report", file_db.path, "all-ratings", "-o", tmp_path / "list.csv")
    assert [list(row.values()) for row in read_csv(tmp_path / "list.csv")] == [
        ["", "Ana", "Rimu", "1500", "", "prov/hist", "4.5", "10", "0.45", "GM"]
    ]


@pytest.mark.parametrize("seed", range(6))
def test_lists_match_a_plain_reading_of_the_ledger_after_any_changes(db, seed):
    dice, start = random.Random(seed), day("2015-01-01")

    def some_day():
        return start + dt.timedelta(days=30 * dice.randrange(70))

    for _ in range(40):
        step, held = dice.random(), db.select(Tournament)
        if step < 0.1 and held:
            delete_tournament(db, dice.choice(held).id)
        elif step < 0.2 and held:
            db.undo()
        elif step < 0.3:
            with db.change("list"):
                who, date = player(db, dice.choice("ABCDEF")).id, some_day()
                db.insert(ListEntry(who, date, 1500, 1, 50, False, dice.choice([date, None]), dice.random() < 0.5))
        else:
            figures = {
                name: (dice.choice([0, 10, 20]), dice.choice([0, 1500, 1600])) for name in dice.sample("ABCDEF", 3)
            }
            results(db, some_day(), **figures)
        date = dice.choice([some_day(), day("2020-10-01")])
        since, lines = window_start(date), [line for line in ledger_lines(db) if line.date <= date]
        careers, expected = {line.player: line.after for line in lines}, []
        for who, career in sorted(careers.items(), key=lambda each: each[1].list_order):
            current = (career.last_active or dt.date.min) >= since
            games = sum(line.games for line in lines if line.player == who and line.date >= since)
            expected.append((who, current, current and (games >= 40 or (career.ranked_on or dt.date.min) >= since)))
        assert [(row.player, row.current, row.rank is not None) for row in list_rows(db, date)] == expected


def test_lazy_rows_are_the_same_rows(demo):
    lazy, whole = (list_report(demo, View("all-ratings"), dt.date.today(), lazily=flag) for flag in (True, False))
    assert list(lazy.tables[0].rows) == whole.tables[0].rows
    assert 0 < len(whole.tables[0].rows) < demo.count(Player)


@needs_data
def test_the_2017_list_and_the_history_give_the_later_official_lists_and_awards(tmp_path):
    path, data = tmp_path / "nz.tdapp", DATA / "nzasp"
    run("new", path, "--rules", "nzasp")
    imported = run("import", path, data / "list-2017-12-31.json", data / "history.csv", "--accept-new")
    assert imported.exit_code == 0, imported.stderr
    for date in ("2017-12-31", "2022-06-06", "2024-12-31"):
        run("report", path, "all-ratings", "--as-at", date, "-o", tmp_path / "list.csv")
        ours = {
            row["Name"]: (int(row["Rating"]), float(row["Wins"]), int(row["Games"]), row["Status"], bool(row["Rank"]))
            for row in read_csv(tmp_path / "list.csv")
        }
        official = {
            row["Name"]: (row["Rating"], row["Wins"], row["Games"], row.get("Status", "").strip("()"), "Ranking" in row)
            for row in json.loads((data / f"list-{date}.json").read_text(encoding="utf-8"))["List"]
        }
        assert len(official) > 900
        assert {name: ours.get(name) for name in official} == official

    def awards(date):
        rows = json.loads((data / f"list-{date}.json").read_text(encoding="utf-8"))["List"]
        return {(row["Name"], AWARDS[row["LifetimeAward"].strip("()")]) for row in rows if "LifetimeAward" in row}

    run("report", path, "suggested-awards", "--as-at", "2024-12-31", "-o", tmp_path / "awards.csv")
    suggested = {(row["Name"], row["Award"]) for row in read_csv(tmp_path / "awards.csv")}
    assert suggested == awards("2024-12-31") - awards("2017-12-31") != set()
