from itertools import combinations

import pytest

from tests.draws.helpers import NAMES, games_of
from tests.support import read_csv, run


@pytest.fixture
def pair(tmp_path):
    """Runs `tdapp pair` on the first `size` names. Gives the rows, or the error."""

    def pair(size, results, *options, header="Round,Player,Score,Opponent,Opponent score"):
        ratings, played, out = (tmp_path / name for name in ("list.csv", "results.csv", "draw.csv"))
        ratings.write_text("Name,Rating\n" + "".join(f"{name},{1900 - n}\n" for n, name in enumerate(NAMES[:size])))
        played.write_text("\n".join([header, *results]))
        out.unlink(missing_ok=True)
        done = run("pair", played, "--ratings", ratings, "-o", out, "--method", *options)
        assert out.exists() == (done.exit_code == 0)
        return read_csv(out) if out.exists() else done.stderr

    return pair


def games(rows):
    return {frozenset([row["Player"], row["Opponent"]]) for row in rows}


def test_a_header_alone_gives_round_one(pair):
    rows = pair(5, [], "swiss")
    assert games(rows) == games_of("Ana-Cal Ben-Dee Eru-Bye")
    assert [row["Table"] for row in rows] == ["1", "2", ""]


@pytest.mark.parametrize(
    "method", ["australian", "koth", "factor", "prize-aware", "opening-groups", "mixed", "lagged-swiss"]
)
def test_every_method_seats_everyone(pair, method):
    rows = pair(7, [], method, "--rounds", 6)
    assert sorted(name for game in games(rows) for name in game) == sorted([*NAMES[:7], "Bye"])


@pytest.mark.parametrize("first", [[], ["1,Ana,400,Ben,300", "1,Cal,400,Dee,300", "1,Eru,400,Fay,300"]])
def test_a_round_robin_round_by_round(pair, first):
    results = list(first)
    for round in range(1 + bool(first), 6):
        results += [f"{round},{row['Player']},400,{row['Opponent']},300" for row in pair(6, results, "round-robin")]
    assert {frozenset(line.split(",")[1::2]) for line in results} == set(map(frozenset, combinations(NAMES[:6], 2)))
    assert "no round 6" in pair(6, results, "round-robin", "--rounds", 5)
    assert "--meetings 2" in pair(6, results, "round-robin", "--meetings", 1)


def test_starts_follow_the_started_column(pair):
    results = ["1,Ana,400,Cal,300,Ana", "1,Ben,400,Dee,300,Dee"]
    rows = pair(4, results, "swiss", header="Round,Player,Score,Opponent,Opponent score,Started")
    assert [(row["Player"], row["Opponent"]) for row in rows] == [("Ben", "Ana"), ("Cal", "Dee")]


def test_a_file_with_no_rounds(pair):
    rows = pair(4, ["Ana,400,Cal,300", "Ben,400,Dee,350"], "koth", header="Player,Score,Opponent,Opponent score")
    assert games(rows) == games_of("Ana-Ben Cal-Dee")


def test_whoever_is_off_the_list_has_left(pair):
    rows = pair(3, ["1,Ana,400,Cal,300", "1,Dee,400,Ben,350"], "koth", "--accept-new")
    assert games(rows) == games_of("Ana-Ben Cal-Bye")


def test_a_gibson_needs_the_length_of_the_event(pair):
    results = ["1,Ana,700,Ben,200", "1,Cal,410,Dee,400", "2,Ana,700,Cal,200", "2,Ben,410,Dee,400"]
    assert games(pair(4, results, "koth")) == games_of("Ana-Ben Cal-Dee")
    assert games(pair(4, results, "koth", "--rounds", 3)) == games_of("Ana-Dee Ben-Cal")
    assert games(pair(4, results, "koth", "--rounds", 3, "--gibson", "off")) == games_of("Ana-Ben Cal-Dee")


def test_refusals_name_the_players(pair):
    assert "Ben and Dee" in pair(4, ["1,Ana,400,Cal,300", "1,Ben,,Dee,"], "swiss")
    assert "Ana against Ben" in pair(2, ["1,Ana,400,Ben,300"], "koth", "--meetings", 1)
    assert "--rounds" in pair(4, [], "prize-aware")
    assert "two players" in pair(1, [], "swiss")
