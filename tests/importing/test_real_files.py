"""Public data, through the command line."""

import csv
import datetime as dt
import json
import math
import re
from collections import Counter

import pytest

from tdapp.actions.databases import create_database
from tdapp.actions.exporting import export_list, export_tournament
from tdapp.domain.names import plain
from tdapp.domain.tournaments import Game, Tournament
from tdapp.formats.sources import Reading, read_file
from tdapp.rating.rule_sets import rulebook_named
from tdapp.store.database import Database
from tests.importing.looking import games
from tests.support import DATA, needs_data, read_csv, run

pytestmark = needs_data


def succeed(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.stderr
    return result


def by_rate(folder, options, out):
    succeed("rate", folder / "results.csv", "--ratings", folder / "list.csv", "--rules", "nzasp", *options, "-o", out)


def by_import(folder, options, out):
    file, eve = out.with_suffix(".tdapp"), dt.date.fromisoformat(folder.name) - dt.timedelta(days=1)
    succeed("new", file, "--rules", "nzasp")
    succeed("import", file, folder / "list.csv", "--date", eve)
    succeed("import", file, folder / "results.csv", "--name", "Open", *options)
    succeed("report", file, "rating-changes", "--tournament", "Open", "-o", out)


@pytest.mark.parametrize("route", [by_rate, by_import])
def test_every_official_rating(route, tmp_path):
    checked = 0
    for folder in sorted((DATA / "nzasp" / "tournaments").iterdir()):
        official, out = read_csv(folder / "official.csv"), tmp_path / f"{folder.name}.csv"
        regraded = [word for row in official if row["Regraded"] for word in ("--regraded", row["Name"])]
        route(folder, ["--date", folder.name, *regraded], out)
        ours = {row["Name"]: row["New rating"] for row in read_csv(out)}
        assert ours == {row["Name"]: row["New rating"] for row in official}, folder.name
        checked += len(ours)
    assert checked == 1797


def coco(kind):
    for results in sorted((DATA / "coco" / kind).glob("*-results.*")):
        name = results.stem.removesuffix("-results")
        yield name, results, next(results.parent.glob(f"{name}-ratings.*"))


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ","))
    return [[cell.strip() for cell in row] for row in rows[1:] if any(row)]


def check_against_the_files(results, ratings, out):
    """Wins and games for all, and the nz-2022 formula for whoever met only rated players."""
    old = {row[0]: int(row[1]) for row in table(ratings) if row[1] != "0"}
    met, wins = {}, Counter()
    for _, _, winner, high, loser, low, *_ in table(results):
        if "bye" not in (winner.lower(), loser.lower()) and int(high) >= int(low):
            met.setdefault(winner, []).append(loser)
            met.setdefault(loser, []).append(winner)
            wins.update({winner: 0.5, loser: 0.5} if high == low else {winner: 1})
    ours = {row["Name"]: row for row in read_csv(out) if row["Games"] != "0"}
    assert {name: (int(row["Games"]), float(row["Wins"])) for name, row in ours.items()} == {
        name: (len(opponents), wins[name]) for name, opponents in met.items()
    }
    for name, opponents in met.items():
        if {name, *opponents} <= old.keys():
            expected = sum(1 / (1 + math.exp((old[other] - old[name]) / 313)) for other in opponents)
            new = old[name] + (3000 - old[name]) * 0.015 * (wins[name] - expected)
            assert int(ours[name]["New rating"]) == max(0, math.floor(new + 0.5))


def test_clean_events_rate_as_they_are(tmp_path):
    events = list(coco("clean"))
    for _, results, ratings in events:
        succeed("rate", results, "--ratings", ratings, "--rules", "nz-2022", "-o", tmp_path / "out.csv")
        check_against_the_files(results, ratings, tmp_path / "out.csv")
    assert len(events) == 53


def test_mistakes_give_the_right_result_or_name_the_row(tmp_path):
    stopped = {}
    for name, results, ratings in coco("with-mistakes"):
        out = tmp_path / f"{name}.csv"
        command = "rate", results, "--ratings", ratings, "--rules", "nz-2022", "-o", out
        if (result := run(*command)).exit_code:
            assert not out.exists()
            stopped[name] = re.search(r", row \d+: .*(twice|lower score|Rating)", result.stderr)[1]
            assert ", row " in succeed(*command, "--skip-damaged").stderr
        if stopped.get(name) != "Rating":
            check_against_the_files(results, ratings, out)
    assert Counter(stopped.values()) == {"twice": 5, "lower score": 2, "Rating": 1}


def test_tou_files_in_one_command(tmp_path):
    file, sources = tmp_path / "world.tdapp", sorted((DATA / "tou").glob("*.tou"))
    succeed("new", file)
    assert "DWSC15.tou, row 17: only" in run("import", file, *sources).stderr
    succeed("import", file, *sources, "--skip-damaged", "--accept-new")
    assert "Nothing was changed" in succeed("import", file, *sources, "--skip-damaged").stdout
    succeed("report", file, "tournaments", "-o", tmp_path / "out.csv")
    assert {row["Date"]: row["Games"] for row in read_csv(tmp_path / "out.csv")} == {
        row["Date"]: row["Games with both sides recorded"] for row in read_csv(DATA / "tou" / "counts.csv")
    }


@pytest.mark.parametrize("suffix", [".tou", ".tsh", ".csv", ".tdapp"])
def test_export_then_import_changes_no_game(suffix, bring, tmp_path):
    def played(db):
        return Counter(
            (starter and plain(starter)[:20], *sorted((plain(name)[:20], score) for name, _, score in sides))
            for _, starter, *sides in games(db, kind="played").elements()
        )

    for source in [*(DATA / "tou").glob("*.tou"), *(DATA / "tsh").glob("*.t")]:
        with Database.in_memory(rulebook_named("nzasp")) as first, Database.in_memory(rulebook_named("nzasp")) as back:
            (id,) = bring(first, source, skip_damaged=True).tournaments
            export_tournament(first, id, out := tmp_path / f"{source.stem}{suffix}")
            bring(back, out)
            assert played(back) == played(first), source.name
            assert back.count(Game, kind="bye") == first.count(Game, kind="bye")
            assert back.select(Tournament)[0][1:3] == first.select(Tournament)[0][1:3]


@pytest.mark.parametrize("name", ["a.t", "b.t"])
def test_tsh_files_give_every_game(name):
    lines = [line.split(";")[0] for line in (DATA / "tsh" / name).read_text().splitlines()]
    sides = sum(number != "0" for line in lines for number in re.findall(r"\d+", line)[1:])
    contents = read_file(DATA / "tsh" / name, Reading())
    assert not contents.damage
    assert 2 * sum(game.kind == "played" for game in contents.events[0].games) == sides


def test_the_first_list_and_the_history_give_the_later_lists(bring, tmp_path):
    def rows(path):
        fields = "Rating", "Wins", "Games", "Status", "Current"
        items = json.loads(path.read_text(encoding="utf-8"))["List"]
        return {item["Name"]: ([item.get(field) for field in fields], "Ranking" in item) for item in items}

    folder = DATA / "nzasp"
    with create_database(tmp_path / "nz.tdapp", "nzasp") as db:
        bring(db, folder / "list-2017-12-31.json", folder / "history.csv", accept_new=True)
        export_list(db, tmp_path / "first.json", dt.date(2017, 12, 31))
        ours, theirs = (
            json.loads(p.read_text("utf-8")) for p in (tmp_path / "first.json", folder / "list-2017-12-31.json")
        )
        assert ours["Date"] == theirs["Date"]
        unknown = {"LastSeed": 0, "PercentText": ""}  # that year's program rounded halves up; today's does not
        assert [item | unknown for item in ours["List"]] == [item | unknown for item in theirs["List"]]
        for date in (dt.date(2022, 6, 6), dt.date(2024, 12, 31)):
            official = folder / f"list-{date}.json"
            export_list(db, tmp_path / "ours.json", date)
            ours, theirs = rows(tmp_path / "ours.json"), rows(official)
            assert {name: ours.get(name) for name in theirs} == theirs
            outcome = bring(db, official)
            assert (outcome.differences, outcome.new_players) == ([], {})
            assert outcome.missing > 0
