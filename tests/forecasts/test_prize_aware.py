"""Prize-aware pairing."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tdapp.analysis.forecasts.outlook import outlook, pair_prize_aware
from tdapp.domain.plans import USUAL_SWINGS
from tdapp.domain.tournaments import Game
from tdapp.pairing.field import Contender, Field
from tdapp.pairing.rounds import SYSTEMS, pair_round
from tests.support import read_csv, run


def field_of(records, left, met=(), **more):
    """Players are numbered from 1, in standings order."""
    table = [Contender(n, wins, spread) for n, (wins, spread) in enumerate(records, 1)]
    games = [Game(0, 0, 1, 1, a, b, None if b else "bye") for a, b in met]
    names = {each.player: f"P{each.player}" for each in table}
    return Field(table, games, names, 10, left, **{"swings": USUAL_SWINGS, "prizes": 1} | more)


def draw(field, system=pair_prize_aware):
    return {frozenset(match[:2]): match.reason for match in pair_round(field, system)}


def test_contenders_meet_even_if_they_have_met():
    field = field_of([(8, 500), (8, 400), (4, 0), (4, -100), (3, -300), (3, -500)], 2, met=[(1, 2), (1, 2)])
    assert frozenset({1, 2}) not in draw(field, SYSTEMS["swiss"])
    assert outlook(field).reach.keys() == {1, 2}
    assert frozenset({1, 2}) in draw(field)


def test_a_challenger_who_needs_the_leader_gets_the_leader():
    """Winning twice against the leader puts second a game clear. Otherwise the leader's spread is hard to catch."""
    field = field_of([(9, 900), (8, 100), (8, 50), (8, 0), (4, 0), (4, -100)], 2, met=[(1, 2), (1, 2)])
    assert outlook(field).control == (1, 2)
    assert "P2 (2nd) must play P1 (1st) now" in draw(field)[frozenset({1, 2})]


def test_with_control_in_their_own_hands_contenders_avoid_repeats():
    field = field_of([(8, 30), (8, 20), (8, 10), (8, 0), (2, 0), (2, -100)], 3, met=[(1, 2), (1, 4), (1, 5)])
    assert outlook(field).control is None
    assert draw(field).keys() == {frozenset(pair) for pair in [(1, 3), (2, 4), (5, 6)]}


def test_the_last_round_is_king_of_the_hill_among_contenders_only():
    records = [(8, 400), (8, 300), (7, 200), (7, 100), (3, 0), (3, -50), (2, -100), (2, -200)]
    found = draw(field_of(records, 1, met=[(1, 2), (3, 4), (5, 6)], prizes=3))
    assert {frozenset({1, 2}), frozenset({3, 4})} <= found.keys()
    assert frozenset({5, 6}) not in found


def test_a_gibson_leaves_the_contenders_to_each_other():
    found = draw(field_of([(12, 900), (8, 300), (8, 200), (3, 0), (3, -50), (2, -100)], 2, prizes=2))
    assert {frozenset({1, 4}), frozenset({2, 3})} <= found.keys()


def test_the_bye_goes_to_someone_out_of_the_race_who_has_had_none():
    found = draw(field_of([(8, 400), (8, 300), (3, 0), (3, -50), (2, -100)], 2, met=[(5, None)]))
    assert frozenset({4, None}) in found


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(1, 9), st.integers(-900, 900)), min_size=2, max_size=11),
    st.integers(1, 5),
    st.integers(0, 4),
    st.sampled_from([0, 2]),
)
def test_everyone_is_paired_once_and_the_same_way_each_time(records, left, prizes, finalists):
    field = field_of(sorted(records, reverse=True), left, prizes=prizes, finalists=finalists)
    found = draw(field)
    assert sorted(player for pair in found for player in pair if player) == list(range(1, len(records) + 1))
    assert found == draw(field)


def test_the_pair_command_offers_it(tmp_path):
    (ratings := tmp_path / "list.csv").write_text("Name,Rating\nAna,1700\nBen,1600\nCal,1500\nDee,1400\n")
    (results := tmp_path / "results.csv").write_text(
        "Round,Player,Score,Opponent,Opponent score\n1,Ana,450,Cal,350\n1,Ben,420,Dee,400\n"
    )
    options = ["pair", results, "--ratings", ratings, "--method", "prize-aware"]
    assert run(*options, "--rounds", 2, "-o", tmp_path / "draw.csv").exit_code == 0
    assert [{row["Player"], row["Opponent"]} for row in read_csv(tmp_path / "draw.csv")] == [
        {"Ana", "Ben"},
        {"Cal", "Dee"},
    ]
    assert "--rounds" in run(*options).stderr
