"""Live odds, from a database to the words on the page."""

import numpy as np
import pytest
from scipy.stats import norm

from tdapp.actions.catalogue import Request, build_report
from tdapp.actions.draws import draw_round_robin, make_draws
from tdapp.actions.field import withdraw
from tdapp.actions.prizes import save_prize
from tdapp.actions.tournaments import create_tournament
from tdapp.analysis.forecasts.chances import logistic_chances
from tdapp.analysis.forecasts.formats import GRADE, blank_event, rounds_played, usual_plans
from tdapp.analysis.forecasts.odds import grade_odds
from tdapp.analysis.forecasts.planning import scenario_for
from tdapp.analysis.forecasts.simulation import simulate
from tdapp.domain.plans import Phase, Plan
from tdapp.domain.prizes import Prize
from tdapp.domain.standings import standings
from tdapp.domain.tournaments import Grade, Tournament
from tdapp.reports.model import text_of, value_of
from tdapp.reports.plain import as_text
from tests.support import DAY, Desk, read_csv, run

FOUR = {"Ana": 1700, "Ben": 1600, "Cal": 1500, "Dee": 1400}


def report(desk, **settings):
    return build_report(desk.db, "odds", Request(desk.id, settings={k: str(v) for k, v in settings.items()}))


def shown(desk):
    table = report(desk).tables[0]
    return {
        row[1]: {c.heading: text_of(cell, c) for cell, c in zip(row, table.columns, strict=True)} for row in table.rows
    }


def chances(desk, heading="1st"):
    data = report(desk, runs=40_000).data
    at = [column.heading for column in data.columns].index(heading)
    return {row[2]: value_of(row[at]) for row in data.rows}


def needs(desk):
    return {table.heading.split()[1]: table.lead for table in report(desk).tables[1:]}


def plan(desk, *phases):
    with desk.db.change("plan"):
        desk.db.insert_all([phase._replace(grade=desk.grade) for phase in phases])


def after_two_rounds(db, **settings):
    """Ana 2 +150, Ben 1 +60, Cal 1 -30, Dee 0 -180."""
    desk = Desk(db, FOUR, **{"rounds": 3} | settings)
    for result in [
        (1, "Ana", 450, "Dee", 350),
        (1, "Ben", 460, "Cal", 350),
        (2, "Ana", 450, "Ben", 400),
        (2, "Cal", 430, "Dee", 350),
    ]:
        desk.play(*result)
    return desk


def test_one_game_follows_the_official_curve(db):
    desk = Desk(db, {"Ana": 1700, "Ben": 1500}, rounds=1)
    assert chances(desk)["Ana"] == pytest.approx(1 / (1 + np.exp(-200 / 313)), abs=0.01)


def test_the_last_round_in_words(db):
    desk = after_two_rounds(db)
    desk.seat(3, "Ana", "Cal"), desk.seat(3, "Ben", "Dee")
    said = {name: [line.split(": ", 1)[-1] for line in lead.split("\n")] for name, lead in needs(desk).items()}
    assert said["Ana"] == [
        "a win is enough. A loss will do if both of these happen: Ben loses, or gains less than 90 on Ana; "
        "Ana loses by 89 or less.",
        "Certain of the top 3.",
    ]
    assert said["Ben"][0] == (
        "must win, and then gets there if both of these happen: Ana loses and Ben gains 91 or more on Ana; "
        "Cal gains less than 90 on Ben."
    )
    assert needs(desk)["Dee"].startswith("For the top 3")


def test_needs_are_given_for_a_last_round_that_is_not_yet_drawn(db):
    desk = after_two_rounds(db)
    plan(desk, Phase(method="koth"))
    text = as_text(report(desk))
    assert "What Ana needs, against Ben" in text
    assert "not published yet" in text
    assert "Approximate" not in text


@pytest.mark.parametrize(("caps", "expected"), [((), ">99.9%"), ((900, 200), "certain")])
def test_certain_is_said_only_when_proved(db, caps, expected):
    desk = Desk(db, {"Ana": 1700, "Ben": 1500}, rounds=2, spread_caps=caps)
    desk.play(1, "Ana", 1000, "Ben", 100)
    assert shown(desk)["Ana"]["1st"] == expected
    assert chances(desk)["Ana"] == 1


@pytest.mark.parametrize(("bye_wins", "bye_spread", "margin"), [(1.0, 50, 50), (1.0, 120, 120), (0.0, 500, 0)])
def test_a_bye_is_worth_what_the_event_says(db, bye_wins, bye_spread, margin):
    """Cal has the only bye, and is first if that is worth more than the game's winner gets."""
    desk = Desk(db, dict.fromkeys(["Ana", "Ben", "Cal"], 1500), rounds=1, bye_wins=bye_wins, bye_spread=bye_spread)
    plan(desk, Phase(method="swiss"))
    assert chances(desk)["Cal"] == pytest.approx(2 * norm.cdf(margin / 100) - 1, abs=0.01)


def test_a_withdrawn_player_wins_no_more_and_forfeits_count(db):
    desk = after_two_rounds(db, forfeit_spread=300)
    desk.seat(3, "Ana", "Cal"), desk.seat(3, "Ben", "Dee")
    withdraw(db, desk.entry("Ana").id)
    assert shown(desk)["Ana (withdrawn)"]["1st"] == "–"  # level on wins with Cal, but now behind on spread
    assert shown(desk)["Cal"]["Top 3"] == "certain"


def test_a_withdrawn_player_is_left_out_of_later_draws(db):
    desk = after_two_rounds(db, rounds=9)
    plan(desk, Phase(method="koth"))
    withdraw(db, desk.entry("Ana").id)
    assert shown(desk)["Ana (withdrawn)"]["1st"] == "<0.1%"
    assert chances(desk)["Ana"] == 0


def test_prizes_and_classes_have_columns(db):
    desk = Desk(db, FOUR, rounds=3)
    with db.change("classes"):
        db.update(*(desk.entry(name)._replace(prize_class="B") for name in ("Cal", "Dee")))
    for prize in [Prize(desk.id, desk.grade, place=2), Prize(desk.id, desk.grade, prize_class="b")]:
        save_prize(db, prize)
    in_class = chances(desk, "1st in class b")
    assert in_class["Ana"] is None
    assert in_class["Cal"] > in_class["Dee"] == pytest.approx(1 - in_class["Cal"])
    assert sum(chances(desk, "Top 2").values()) == pytest.approx(2)


def test_a_final_that_has_begun(db):
    desk = after_two_rounds(db, rounds=2)
    plan(desk, Phase(method="koth"), Phase(method="knock-out", finalists=2, best_of=(3,)))
    p = 1 / (1 + np.exp(-100 / 313))
    assert chances(desk)["Ana"] == pytest.approx(p**2 * (3 - 2 * p), abs=0.01)
    assert [row["Finals"] for row in shown(desk).values()] == ["certain", "certain", "–", "–"]
    make_draws(db, [desk.grade])
    desk.play(3, "Ben", 400, "Ana", 390)
    assert chances(desk)["Ana"] == pytest.approx(p**2, abs=0.01)


@pytest.mark.parametrize("method", ["swiss", "australian"])
def test_the_stand_in_is_close_to_the_real_system(method):
    event, rules = blank_event(list("ABCDEFGHIJ")), Plan(4, (Phase(method=method),))
    odds, dice = logistic_chances(np.linspace(1900, 1300, 10), 720), np.random.default_rng(1)
    ends = [standings([*rounds_played(event, rules, odds, dice)][-1], GRADE) for _ in range(250)]
    real = np.array([[row.player for row in table] for table in ends]).argsort(axis=1).mean(axis=0)
    quick = simulate(scenario_for(event, GRADE, rules, odds), 10_000)[0] @ np.arange(10)
    assert quick == pytest.approx(real, abs=0.5)


def test_approximations_are_labelled(db):
    desk = Desk(db, FOUR, rounds=3, tie_breaks=("head to head", "spread"))
    plan(desk, Phase(method="swiss"))
    notes = report(desk).tables[0].notes[0]
    assert "(Swiss) are paired by a quick stand-in" in notes
    assert "not by this event's first tie-break" in notes


def test_a_finished_grade_gives_its_places(db):
    desk = after_two_rounds(db, rounds=2)
    assert [row["2nd"] for row in shown(desk).values()] == ["–", "certain", "–", "–"]
    assert "finished" in report(desk).tables[0].lead


def test_grades_with_no_odds_say_why(db):
    empty = create_tournament(db, "Empty", DAY)
    assert "until the entrants are in grades" in as_text(build_report(db, "odds", Request(empty.id)))
    desk = Desk(db, FOUR, rounds=3)
    with db.change("an empty grade"):
        db.insert(Grade(desk.id, "B", 1))
    assert "at least two players" in report(desk).tables[1].lead
    plan(desk, Phase(method="promotion"))
    assert "no odds for promotion" in report(desk).tables[0].lead


def test_an_unrated_player_is_judged_by_their_games(db):
    desk = Desk(db, FOUR | {"Eru": None, "Fay": 1450}, rounds=5)
    draw_round_robin(db, desk.grade)
    assert "level with the lowest rated: Eru" in report(desk).tables[0].notes[0]
    for round in (1, 2, 3):
        other = desk.event.names[desk.game(round, "Eru").other(desk.ids["Eru"])]
        desk.play(round, "Eru", 450, other, 350)
    assert 1400 < int(report(desk).tables[0].notes[0].split("Eru ")[1][:4]) < 1700


def test_the_command_writes_every_place_and_repeats_itself(demo_path, tmp_path):
    def forecast(*options):
        result = run("forecast", "tournament", demo_path, "--tournament", "Kōwhai Bay Open", "--grade", "A",
                     "--runs", 2000, *options, "-o", tmp_path / "odds.csv")  # fmt: skip
        assert result.exit_code == 0, result.stderr
        return read_csv(tmp_path / "odds.csv")

    rows = forecast("--seed", 7)
    assert sum(float(row["1st"]) for row in rows) == pytest.approx(1)
    assert sum(float(row["8th"]) for row in rows) == pytest.approx(1)
    assert rows == forecast("--seed", 7) != forecast("--seed", 8)
    assert rows != forecast("--seed", 7, "--model", "elo")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--runs", 0], "1 to 10,000,000 runs"),
        (["--model", "tea"], "no model called tea"),
        (["--grade", "Z"], "no grade Z"),
    ],
)
def test_bad_options_are_refused(demo_path, options, message):
    result = run("forecast", "tournament", demo_path, "--tournament", "Kōwhai Bay Open", *options)
    assert result.exit_code != 0
    assert message in result.stderr


def test_formats_are_compared_by_the_real_systems_repeats_and_byes(db):
    desk = Desk(db, FOUR | {"Eru": 1300}, rounds=5)
    table = build_report(db, "formats", Request(desk.id)).tables[0]
    rows = {row[0]: [value_of(cell) for cell in row[1:]] for row in table.rows}
    assert rows["Round robin (5 rounds)"][2:] == [0, 5]
    assert rows["Round robin (5 rounds)"][0] == pytest.approx(chances(desk)["Ana"], abs=0.015)
    assert rows["King of the hill (5 rounds)"][2] > 1
    assert [row[0] for row in rows.values()] == sorted((row[0] for row in rows.values()), reverse=True)


@pytest.mark.parametrize("players", [2, 3, 6, 7])
def test_under_every_plan_real_finishes_stay_within_what_was_called_proved(players):
    rules = [*usual_plans(players, 6), Plan(6, (Phase(method="opening-groups", rounds=3), Phase(method="mixed")))]
    rules.append(Plan(3, (Phase(method="swiss"), Phase(method="knock-out", finalists=4, play_on=True))))
    settings = Tournament("", "", DAY, spread_caps=(60,), bye_spread=80)
    odds, dice = logistic_chances(np.linspace(1900, 1300, players), 400), np.random.default_rng(players)
    for each in rules:
        start = blank_event(list("ABCDEFG")[:players], settings)
        stages = [start, *rounds_played(start, each, odds, dice)]
        final = {row.player: row.place for row in standings(stages[-1], GRADE)}
        for event in stages:
            found = grade_odds(event, GRADE, each, odds, runs=20).overall
            assert all(best <= final[n + 1] <= worst for n, (best, worst) in found.bounds.items()), each.describe()
            assert found.chances.sum(axis=0) == pytest.approx(1)
