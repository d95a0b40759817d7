"""Swiss fields."""

import numpy as np
import pytest

from tdapp.actions.forecasts.fields import stated_field
from tdapp.analysis.forecasts.field import Cut, large_field
from tdapp.analysis.forecasts.field_simulation import simulated_field
from tests.forecasts import plain
from tests.support import read_csv, run

GRAND_PRIX = ["--mean", 1554, "--sd", 100, "--scale", 1136]


def groups(tmp_path, *options):
    result = run("forecast", "field", *options, "-o", tmp_path / "out.csv")
    assert result.exit_code == 0, result.stderr
    rows = read_csv(tmp_path / "out.csv")
    return {(int(row["Round"]), int(row["Wins"])): {k: float(v) for k, v in row.items() if v} for row in rows}


def test_the_known_figures_for_a_grand_prix(tmp_path):
    found = groups(tmp_path, *GRAND_PRIX, "--rounds", 9)
    passed = [found[9, wins] for wins in range(6, 10)]
    shares = [group["Share"] for group in passed]
    assert found[0, 0]["Win chance"] == pytest.approx(0.5)
    assert found[5, 5]["Win chance"] == pytest.approx(0.4756, abs=5e-5)
    assert sum(shares) == pytest.approx(0.2539, abs=5e-5)
    assert np.average([group["Mean rating"] for group in passed], weights=shares) == pytest.approx(1591.1, abs=0.05)
    assert found[9, 9]["Mean rating"] == pytest.approx(1640.1, abs=0.05)


def test_a_cut_leaves_only_those_who_pass(tmp_path):
    options = [*GRAND_PRIX, "--rounds", 15, "--cut", "9:6", "--rating", 1650]
    found = groups(tmp_path, *options)
    assert "Win chance" not in found[9, 5]
    assert (10, 5) not in found
    assert sum(found[15, wins]["Share"] for wins in range(6, 16)) == pytest.approx(130 / 512)
    assert sum(found[9, wins]["Chance of this score"] for wins in range(6, 10)) == pytest.approx(0.346, abs=5e-4)


def test_the_grid_agrees_with_plain_simulation():
    field = large_field(1500, 200, 6, 400)
    ratings, wins, by_round = plain.swiss_by_lexsort(200_000, 1500, 200, 6, 400)
    sizes, means, deviations = field.groups
    assert sizes[6] == pytest.approx(by_round[-1][0], abs=1e-4)
    assert means[6] == pytest.approx(by_round[-1][1], abs=8)
    assert deviations[6, 3] == pytest.approx(ratings[wins == 3].std(), abs=2)
    against = 1 / (1 + 10 ** ((ratings[wins == 4] - 1700) / 400))
    assert field.win_chances(1700)[6, 4] == pytest.approx(against.mean(), abs=0.004)


def test_the_simulation_agrees_with_the_grid():
    exact, simulated = (stated_field(1500, 200, 6, 400, Cut(3, 2), players).field for players in (None, 300_001))
    assert simulated.groups[0] == pytest.approx(exact.groups[0], abs=1e-4)
    assert simulated.groups[1][6] == pytest.approx(exact.groups[1][6], abs=8)
    assert simulated.win_chances(1600) == pytest.approx(exact.win_chances(1600), abs=0.01, nan_ok=True)


def test_in_a_small_field_opponents_come_from_other_scores():
    """Two players always meet each other, so the winner's next opponent is the loser."""
    field = simulated_field(np.array([1500.0, 1900.0]), np.array([1, 1]), 1, 400, runs=40_000)
    assert field.shares[1, 1] == pytest.approx([1 / 22, 10 / 22], abs=0.003)
    assert field.opponents[1, 1] / 40_000 == pytest.approx([10 / 11, 1 / 11], abs=0.006)


def test_whoever_is_left_over_has_a_bye():
    field = simulated_field(np.array([1500.0]), np.array([3]), 1, 400, runs=7)
    assert field.groups[0][1] == pytest.approx([1 / 3, 2 / 3])


@pytest.mark.parametrize(("rate", "score"), [(0.5, (0, 0)), (0.62, (0, 0)), (0.1, (4, 3))])
def test_a_win_rate_leads_back_to_its_rating(rate, score):
    field = large_field(1554, 100, 9, 1136)
    assert field.win_chances(field.rating_for(rate, *score))[score] == pytest.approx(rate)


def test_real_entrants_and_a_win_rate(tmp_path):
    (path := tmp_path / "list.csv").write_text("Name,Rating\nAna,1800\nBen,1600\nCal,1400\nDee,\n")
    start = groups(tmp_path, "--entrants", path, "--rounds", 2, "--win-rate", 0.7)[0, 0]
    assert (start["Mean rating"], start["Win chance"]) == pytest.approx((1550, 0.7))


@pytest.mark.parametrize("options", [["--sd", 0, "--rounds", 3], ["--sd", 300, "--rounds", 24, "--players", 9]])
def test_unusual_fields_can_be_drawn(tmp_path, options):
    assert run("forecast", "field", "--mean", 1500, *options, "-o", tmp_path / "out.html").exit_code == 0
    assert (tmp_path / "out.html").read_text(encoding="utf-8").count("<svg") >= 2


def test_a_cut_that_this_field_cannot_pass_is_said():
    """Of two equal players who keep meeting, one in 2^59 events is unbeaten."""
    text = run("forecast", "field", *GRAND_PRIX, "--rounds", 60, "--players", 2, "--cut", "60:60").stdout
    assert "Nobody in this field reaches 60 wins" in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--cut", "5:6"], "Nobody would pass that cut"),
        (["--cut", "12:6"], "one of rounds 1 to 9"),
        (["--cut", "six"], "such as 9:6"),
        (["--sd", -1], "standard deviation must be"),
        (["--mean", "inf"], "mean rating must be"),
        (["--rating", "nan"], "rating must be"),
        (["--scale", 0], "scale must be"),
        (["--rounds", 10**9], "1 to 60 rounds"),
        (["--players", 10**12], "2 to 20,000,000 players"),
        (["--win-rate", 60], "such as 0.6"),
        (["--win-rate", 0.6, "--rating", 1600], "not both"),
        (["--entrants", "list.csv"], "or else --entrants alone"),
    ],
)
def test_bad_input_is_refused(options, message):
    result = run("forecast", "field", *GRAND_PRIX, "--rounds", 9, *options)
    assert result.exit_code != 0
    assert message in result.stderr
