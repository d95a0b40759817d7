"""`tdapp estimate` and `tdapp backtest`, games files, and settings kept in a database."""

import datetime as dt
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from tdapp.actions.analysis import LiveTable
from tdapp.actions.models import chances_between, save_models, saved_model
from tdapp.actions.players import add_player
from tdapp.actions.results import clear_result, enter_slip
from tdapp.analysis.elo import Elo
from tdapp.domain.models import MODEL_TITLES
from tdapp.domain.slips import Slip
from tdapp.domain.tournaments import Game
from tdapp.formats.games_file import read_games
from tests.models.pools import HEADINGS, circuit, write_games
from tests.support import read_csv, run

GAME = "2026-03-07,Open,Ana,400,Ben,300"


@pytest.fixture
def written(tmp_path):
    def write(*lines, headings=HEADINGS):
        (path := tmp_path / "games.csv").write_text("\n".join([",".join(headings), *lines]), encoding="utf-8")
        return path

    return write


def test_estimate_gives_the_promised_columns(written, tmp_path):
    source, out = written(GAME, "2026-04-01,Cup,Ben,400,Cal,300"), tmp_path / "out.csv"
    run("estimate", source, "--model", "elo", "--set", "new_k=32", "--as-at", "2026-03-07", "-o", out)
    rows = [(row["Name"], float(row["Rating"]), row["Deviation"], row["Games"]) for row in read_csv(out)]
    assert rows == [("Ana", approx(1516), "", "1"), ("Ben", approx(1484), "", "1")]


def test_backtest_scores_the_predictions_that_it_writes(tmp_path):
    source = write_games(circuit(20, 10, 10)[0], tmp_path / "games.csv")
    out, each = tmp_path / "out.csv", tmp_path / "each.csv"
    run(
        "backtest",
        source,
        "--from",
        "2020-09-01",
        "--model",
        "elo",
        "--model",
        "nz-1999",
        "--predictions",
        each,
        "-o",
        out,
    )
    rows = read_csv(each)
    assert list(rows[0]) == ["Date", "Tournament", "Player", "Opponent", "Result", "elo", "nz-1999"]
    known = {row[side] for row in read_csv(source) if row["Date"] < "2020-09-01" for side in ("Player", "Opponent")}
    misses = [float(row["elo"]) - float(row["Result"]) for row in rows if {row["Player"], row["Opponent"]} <= known]
    [elo] = [row for row in read_csv(out) if row["Model"] == "elo"]
    assert float(elo["Brier score"]) == approx(np.mean(np.square(misses)))


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        ([], [], "has no played games"),
        (["2026-03-07,Open,Ana,50,Bye,0"], [], "has no played games"),
        (["2026-03-07,Open,Ana,400,ANA,300"], [], "row 2: “Ana” is on both sides"),
        ([GAME, "", "2026-03-07,Open,Ana,4oo,Ben,300"], [], "row 4: “4oo” is not a score"),
        ([GAME, "2026-03-07,Open,Ana,400,Ben"], [], "row 3: a score is missing"),
        ([GAME, "soon,Open,Ana,400,Ben,300"], [], "row 3: “soon” is not a date"),
        (["3/4/2026,Open,Ana,400,Ben,300"], [], "--day-first"),
        ([GAME], ["--as-at", "2020-01-01"], "no games up to 1 January 2020"),
        ([GAME], ["--set", "tau=9"], "must be from 0.01 to 2"),
        ([GAME], ["--set", "tau=nan"], "must be from 0.01 to 2"),
        ([GAME], ["--set", "tau=x"], "must be a number"),
        ([GAME], ["--set", "colour=1"], "no setting called colour"),
        ([GAME], ["--set", "core=3"], "There is no 3-core"),
    ],
)
def test_estimate_refuses_clearly_and_writes_nothing(written, tmp_path, lines, options, message):
    result = run("estimate", written(*lines), "--model", "glicko2", *options, "-o", tmp_path / "out.csv")
    assert result.exit_code and message in result.stderr
    assert not (tmp_path / "out.csv").exists()


def test_backtest_refuses_what_it_cannot_score_or_tune(written):
    source = written(GAME, "2026-04-01,Cup,Ben,400,Ana,400")
    assert "has no games from 1 May 2026" in run("backtest", source, "--from", "2026-05-01").stderr
    assert "too few games" in run("backtest", source, "--from", "2026-04-01", "--tune").stderr
    assert "no model called chess" in run("backtest", source, "--from", "2026-04-01", "--model", "chess").stderr
    assert "could be luck" in " ".join(run("backtest", source, "--from", "2026-04-01").stdout.split())


def test_damage_can_be_skipped_and_unlinked_groups_are_pointed_out(written):
    source = written(GAME, "2026-03-07,Open,Cal,400,Dee,300", "2026-03-07,Open,Ana,x,Dee,300")
    result = run("estimate", source, "--model", "whole-history", "--skip-damaged")
    assert "2 groups that no games link" in result.stdout and "Left out: games.csv, row 4" in result.stderr


def test_a_games_file_as_people_keep_it(written):
    headings = ["Event", "Date", "Winner", "Winners Score", "Loser", "Loser score", "Started"]
    rows = [
        "Cup,9 Mar 2026,tane potae,410,Ben,300,Ben",
        "",
        ",".join(headings),
        'Cup,8 Mar 2026,"Pōtae, Tāne",400,Ben,400',
    ]
    games, notes = read_games(
        written(*rows, "Cup,1 Mar 2025,Ben,350,Cal,349,Ben", "Total,,,1160,,1049", headings=headings)
    )
    assert (len(games.names), notes) == (3, [])
    assert games.day.tolist() == [dt.date(2025, 3, 1).toordinal(), *[dt.date(2026, 3, 9).toordinal()] * 2]
    assert (games.result.tolist(), games.started.tolist()) == ([1, 1, 0.5], [1, -1, 0])


def test_games_given_from_both_sides_or_without_scores(written):
    assert len(read_games(written(GAME, "2026-03-07,Open,Ben,300,Ana,400"))[0]) == 1
    games, _ = read_games(written("2026-03-07,Ana,Ben", "2026-03-07,Ben,Ana", headings=["Date", "Winner", "Loser"]))
    assert games.result.tolist() == [1, 1]


def test_a_slip_in_a_file_with_both_sides_is_damage(written):
    sides = [f"2026-03-07,Open,{row}" for n in "123" for row in (f"Ana,40{n},Ben,300", f"Ben,300,Ana,40{n}")]
    games, notes = read_games(written(*sides[:-1], sides[-1].replace("403", "430")), skip_damaged=True)
    assert (len(games), notes[0]) == (2, "Left out: games.csv, Open: only one side records Ana 403, Ben 300.")


def test_settings_are_saved_used_and_undone(demo, tmp_path):
    save_models(demo, Elo(start=1000, k=0, new_k=0))
    run("estimate", demo.path, "--model", "elo", "-o", tmp_path / "out.csv")
    assert {row["Rating"] for row in read_csv(tmp_path / "out.csv")} == {"1000"}
    demo.undo()
    assert saved_model(demo, "elo") == Elo()


@pytest.mark.parametrize("name", MODEL_TITLES)
def test_chances_between_players_add_up(demo, name):
    chances = chances_between(demo, name, dt.date.today(), [3, 1, add_player(demo, "New Comer").id])
    assert chances + chances.T == approx(np.ones((3, 3))) and chances[0, 1] != 0.5


def test_the_live_table_follows_results_and_corrections_exactly(demo):
    live, game = LiveTable(demo), demo.select(Game, kind=None)[0]
    first = live.report()
    for score in (500, 300):
        enter_slip(demo, game.id, Slip(game.player, score, game.opponent, 400), correct=True)
        assert live.follow(demo) and first != live.report() == LiveTable(demo).report()
    clear_result(demo, game.id)
    assert live.follow(demo) and live.report() == first
    old = demo.select(Game, kind="played")[0]
    enter_slip(demo, old.id, Slip(old.player, 333, old.opponent, 444), correct=True)
    assert not live.follow(demo)


@pytest.mark.parametrize("suffix", [".pdf", ".xlsx"])
def test_reports_export(demo, tmp_path, suffix):
    for command in (["report", demo.path, "pool-health"], ["backtest", demo.path, "--from", "2000-01-01"]):
        out = tmp_path / f"{command[0]}{suffix}"
        assert run(*command, "-o", out).exit_code == 0 and out.stat().st_size > 5000


def test_other_reports_do_not_load_numpy():
    script = "import sys, tdapp.actions.catalogue.models; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
