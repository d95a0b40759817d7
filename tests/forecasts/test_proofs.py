"""What is called certain, and what a player is told they need, against every way that the games can go."""

import itertools

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tdapp.analysis.forecasts.proofs import LOSS, WIN, Finishes
from tdapp.analysis.forecasts.scenario import Round, Scenario
from tdapp.analysis.forecasts.simulation import simulate

CAP = 3


def scenario_of(half_wins, spreads, rounds, **more):
    return Scenario(np.full((len(spreads),) * 2, 0.5), half_wins, spreads, rounds, **more)


def endings(scenario, margins):
    """Each player's margin in their last game, and final record, for every choice of margins."""
    pairs = [pair for round in scenario.rounds for pair in round.pairs]
    for chosen in itertools.product(margins, repeat=len(pairs)):
        records, last = list(zip(scenario.half_wins, scenario.spreads, strict=True)), [0] * scenario.size
        for pair, margin in zip(pairs, chosen, strict=True):
            for player, own in zip(pair, (margin, -margin), strict=True):
                records[player] = (records[player][0] + 1 + (own > 0) - (own < 0), records[player][1] + own)
                last[player] = own
        yield last, records


def places(records, player):
    """If every exact tie goes the player's way, and if none does."""
    return 1 + sum(r > records[player] for r in records), sum(r >= records[player] for r in records)


@st.composite
def last_rounds(draw, size=7):
    order = draw(st.permutations(range(size)))
    half_wins, spreads = (draw(st.lists(st.integers(0, n), min_size=size, max_size=size)) for n in (5, 8))
    return scenario_of(half_wins, spreads, [Round(list(zip(order[0:6:2], order[1:6:2], strict=True)), cap=CAP)])


@settings(max_examples=60)
@given(last_rounds())
def test_in_the_last_round_the_bounds_hold_and_the_best_and_worst_are_close(scenario):
    finishes, every = Finishes(scenario), list(endings(scenario, range(-CAP, CAP + 1)))
    for player in range(scenario.size):
        found = [places(records, player) for _, records in every]
        best, worst = finishes.places(player)
        assert best <= min(place for place, _ in found) <= best + 1
        assert worst >= max(place for _, place in found) >= worst - 1


@settings(max_examples=60)
@given(last_rounds(), st.integers(1, 3))
def test_a_need_is_met_exactly_when_the_player_gets_there(scenario, place):
    finishes = Finishes(scenario)
    every = list(endings(scenario, [margin for margin in range(-CAP, CAP + 1) if margin]))
    for player in np.ravel(scenario.rounds[0].pairs).tolist():
        needs = {result: finishes.need(player, result, place) for result in (WIN, LOSS)}
        for margins, records in every:
            need = needs[WIN if margins[player] > 0 else LOSS]
            passed = 0
            for rival in need.rivals:
                race = rival.if_they_win if margins[rival.player] > 0 else rival.if_they_lose
                passed += race == "ahead" or (race == "spread" and margins[player] - margins[rival.player] > rival.lead)
            met = passed >= need.to_pass if need.verdict == "depends" else need.verdict == "certain"
            assert met == (places(records, player)[1] <= place)


@settings(max_examples=40)
@given(st.lists(st.integers(0, 14), min_size=5, max_size=5), st.sampled_from([0, 20]), st.integers(0, 2))
def test_no_simulated_finish_is_outside_the_bounds(half_wins, cap, bye):
    rounds = [Round([(0, 1), (2, 3)], cap=cap), Round(pool=range(5), cap=cap)]
    scenario = scenario_of(half_wins, [0, 30, 60, 90, 120], rounds, bye_half_wins=bye)
    for player, chances in enumerate(simulate(scenario, 500)[0]):
        best, worst = Finishes(scenario).places(player)
        assert set(np.flatnonzero(chances) + 1) <= set(range(best, worst + 1))


def test_a_huge_lead_in_spread_proves_nothing_without_a_cap():
    def leader(cap, **more):
        return Finishes(scenario_of([24, 22], [2000, 0], [Round([(0, 1)], cap=cap)], **more)).places(0)

    assert leader(0) == (1, 2)
    assert leader(1000) == (1, 2)  # an exact tie
    assert leader(999) == (1, 1)
    assert leader(100, spread_decides=False) == (1, 2)


def test_rivals_who_meet_cannot_both_win():
    scenario = scenario_of([11, 10, 10, 0], [0] * 4, [Round([(1, 2), (0, 3)])])
    assert Finishes(scenario).need(0, LOSS, 1).verdict != "certain"
    assert Finishes(scenario_of([13, 12, 12, 0], [0] * 4, scenario.rounds)).need(0, LOSS, 2).to_pass == 0
