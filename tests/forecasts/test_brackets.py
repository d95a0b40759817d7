"""Knock-out odds."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

from tdapp.analysis.forecasts.bracket import filled, knock_out, match_chance, rounds_for, seeded
from tdapp.analysis.forecasts.chances import logistic_chances
from tests.forecasts import plain
from tests.support import read_csv, run


def listed(tmp_path, *rows):
    path = tmp_path / "draw.csv"
    path.write_text("\n".join(["Name,Rating", *rows]), encoding="utf-8")
    return path


def odds(tmp_path, rows, *options):
    result = run("forecast", "bracket", listed(tmp_path, *rows), *options, "-o", tmp_path / "out.csv")
    assert result.exit_code == 0, result.stderr
    return {row["Name"]: row for row in read_csv(tmp_path / "out.csv")}


@pytest.mark.parametrize("best_of", [1, 3, 7, 99])
def test_a_match_goes_to_whoever_would_win_most_of_its_games(best_of):
    games = np.array([0, 0.01, 0.4, 0.5, 0.6, 1])
    assert match_chance(games, best_of) == pytest.approx(binom.sf(best_of // 2, best_of, games))


def test_exact_odds_agree_with_plain_simulation():
    chances, slots = logistic_chances(np.linspace(1900, 1400, 11), 400), seeded(11)
    exact = knock_out(chances, slots, [3, 3, 5, 7])
    simulated = plain.knock_out(chances.tolist(), slots, [3, 3, 5, 7], 15_000)
    assert exact[[slots.index(player) for player in range(11)], 1:] == pytest.approx(simulated, abs=0.017)


@settings(max_examples=40)
@given(st.lists(st.none() | st.integers(0, 2999), min_size=8, max_size=8).filter(any))
def test_any_bracket_has_one_champion(lines):
    slots = [None if rating is None else n for n, rating in enumerate(lines)]
    through = knock_out(logistic_chances([rating or 0 for rating in lines], 400), slots, [1, 3, 5])
    assert through[:, -1].sum() == pytest.approx(1)
    assert (np.diff(through) <= 1e-12).all()


def test_the_usual_draw_and_byes():
    assert seeded(6) == [0, None, 3, 4, 1, None, 2, 5]
    assert filled(range(3)) == [0, None, 1, 2]
    assert [rounds_for(n) for n in (2, 3, 4, 5, 1024)] == [1, 2, 2, 3, 10]


def test_the_command_takes_the_list_in_draw_order(tmp_path):
    """400 points at a scale of 400 is ten wins to one."""
    rows = ["Ana,1500", "Ben,1900", "Bye,", "Cal,1500"]
    found = odds(tmp_path, rows, "--best-of", "1,3", "--scale", 400)
    p = 10 / 11
    assert list(found["Ana"]) == ["Name", "Rating", "Final", "Champion"]
    assert [float(row["Final"]) for row in found.values()] == pytest.approx([1 - p, p, 1])
    assert float(found["Ben"]["Champion"]) == pytest.approx(p * p**2 * (3 - 2 * p))


def test_an_unrated_player_is_level_with_the_lowest(tmp_path):
    assert float(odds(tmp_path, ["Ana,1500", "Māia,"])["Māia"]["Champion"]) == pytest.approx(0.5)
    assert "lowest rated: Māia" in run("forecast", "bracket", tmp_path / "draw.csv").stdout


def test_only_a_bye_is_certain(tmp_path):
    text = run("forecast", "bracket", listed(tmp_path, "Ana,2900", "Ben,2800", "Cal,200"), "--scale", 10).stdout
    assert text.count("certain") == 1
    assert ">99.9%" in text
    assert "1 player given a bye" in text


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (["Ana,1500", "Ben,1400"], ["--best-of", "4"], "The best of 4 can end level"),
        (["Ana,1500", "Ben,1400"], ["--best-of", "3,5"], "has 1 round"),
        (["Ana,1500", "Ben,1400"], ["--best-of", "-1"], "best of 1 to 99"),
        (["Ana,1500", "Ben,1400"], ["--best-of", "three"], "not a valid integer"),
        (["Ana,1500", "Ben,1400"], ["--scale", "nan"], "The scale must be"),
        (["Ana,1500", "Bye,"], [], "at least two players"),
        (["Ana,1500", "Bye,", "Ben,1400"], [], "Add 1 more bye"),
        (["Ana,1500", "Ben,high"], [], "draw.csv, row 3"),
        (["Ana,1500", "Ben,1400", "Ana,1500", "Cal,1300"], [], "Ana is in the list twice"),
        ([f"Player {n},1500" for n in range(1025)], [], "at most 1,024"),
    ],
)
def test_bad_input_is_refused(tmp_path, rows, options, message):
    result = run("forecast", "bracket", listed(tmp_path, *rows), *options, "-o", tmp_path / "out.csv")
    assert result.exit_code != 0
    assert message in result.stderr
    assert not (tmp_path / "out.csv").exists()
