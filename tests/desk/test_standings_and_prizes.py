import random

import pytest

from tdapp.actions.draws import draw_round_robin
from tdapp.actions.entries import change_entry
from tdapp.actions.prizes import save_prize, set_place_prizes
from tdapp.actions.results import enter_slip, record_high_word
from tdapp.actions.tournaments import change_tournament, finish_tournament
from tdapp.domain.prizes import Prize, award, prize_title
from tdapp.domain.slips import Slip
from tdapp.domain.standings import standings
from tdapp.domain.statistics import team_totals
from tdapp.errors import Refusal
from tdapp.rating.events import expectancies, expected_so_far
from tests.support import Desk

FIELD = {"Ana": 1800, "Ben": 1600, "Cal": 1400, "Dee": 1200}


@pytest.fixture
def desk(db):
    """Ana 2 wins, +150. Ben and Cal 1 win and 0 each. Dee none, -150."""
    desk = Desk(db, FIELD)
    desk.play(1, "Ana", 450, "Cal", 400)
    desk.play(1, "Ben", 380, "Dee", 280)
    desk.play(2, "Ana", 500, "Ben", 400)
    desk.play(2, "Cal", 410, "Dee", 360)
    return desk


def places(desk, after=None):
    return [(desk.event.names[s.player], s.place) for s in standings(desk.event, desk.grade, after)]


def winners(desk):
    event = desk.event
    awards = award(event, desk.db.select(Prize), expected_so_far(event))
    return [(prize_title(*a.prizes), {event.names[p]: cents for p, cents in a.shares.items()}) for a in awards]


def test_exact_ties_share_a_place_until_something_breaks_them(desk):
    assert places(desk) == [("Ana", 1), ("Ben", 2), ("Cal", 2), ("Dee", 4)]
    assert places(desk, after=1) == [("Ben", 1), ("Ana", 2), ("Cal", 3), ("Dee", 4)]
    change_entry(desk.db, desk.entry("Ben").id, tie_break=1)
    assert places(desk)[1:3] == [("Ben", 2), ("Cal", 3)]
    change_tournament(desk.db, desk.id, tie_breaks=("spread", "points scored"))
    assert places(desk)[1:3] == [("Cal", 2), ("Ben", 3)]


def test_head_to_head_can_come_before_spread(db):
    desk = Desk(db, FIELD, tie_breaks=("head to head", "spread"))
    desk.play(1, "Ben", 401, "Ana", 400)
    desk.play(2, "Ana", 600, "Cal", 300)
    assert places(desk)[:2] == [("Ben", 1), ("Ana", 2)]


def test_a_bye_counts_only_once_its_round_begins(db):
    desk = Desk(db, dict(list(FIELD.items())[:3]), rounds=3, bye_wins=0.5, bye_spread=75)
    draw_round_robin(db, desk.grade)
    assert sum(s.wins for s in standings(desk.event, desk.grade)) == 0
    game = desk.event.outstanding()[0]
    enter_slip(db, game.id, Slip(game.player, 400, game.opponent, 400))
    assert [(s.wins, s.spread) for s in standings(desk.event, desk.grade)] == [(0.5, 75), (0.5, 0), (0.5, 0)]
    with pytest.raises(Refusal, match="2 results"):
        finish_tournament(db, desk.id)
    finish_tournament(db, desk.id, drop_unplayed=True)
    assert {game.round for game in desk.event.games} == {1}


def test_bonus_words_are_made_up_for_a_bye(db):
    desk = Desk(db, FIELD)
    for round, count in enumerate([1, 2, 1, 2, 1, 2], 1):
        game = desk.seat(round, "Ana", "Ben")
        enter_slip(db, game.id, Slip(game.opponent, 300, game.player, 400, 100, 0, count))
    desk.seat(7, "Ana")
    assert standings(desk.event, desk.grade)[0].bonus_words == 11  # T-Score's example


def test_the_spread_on_the_slip_is_checked(db):
    game = Desk(db, FIELD).seat(1, "Ana", "Ben")
    with pytest.raises(Refusal, match="differ by 23, but the slip says 33"):
        enter_slip(db, game.id, Slip(game.player, 412, game.opponent, 389, spread=33))


def test_there_is_no_expectancy_against_the_unrated_without_an_estimate(db):
    desk = Desk(db, {"Ana": 1500, "New": None}, rounds=4)
    draw_round_robin(db, desk.grade)
    assert expectancies(desk.event)[desk.ids["Ana"]].wins is None
    change_entry(db, desk.entry("New").id, estimate=1500)
    assert expectancies(desk.event)[desk.ids["Ana"]] == (4, 2.0, True)


def test_team_totals(desk):
    for name, team in zip(FIELD, ["Tui", "Weka", "Weka", "Tui"], strict=True):
        change_entry(desk.db, desk.entry(name).id, team=team)
    table = standings(desk.event, desk.grade)
    assert [(t.team, t.wins, t.spread) for t in team_totals(desk.event, table, 1)] == [("Weka", 1, 50), ("Tui", 1, -50)]


def test_tied_places_pool_their_money_to_the_cent_and_the_winner_is_read_last(desk):
    set_place_prizes(desk.db, desk.id, [10_000, 5_001, 2_000], ["high-game"])
    assert winners(desk) == [
        ("High game", {"Ana": 0}),
        ("2nd and 3rd place", {"Ben": 3_501, "Cal": 3_500}),
        ("1st place", {"Ana": 10_000}),
    ]


@pytest.mark.parametrize(("cents", "third", "junior"), [(1_000, "Cal", "Dee"), (3_000, "Dee", "Cal")])
def test_whoever_wins_two_exclusive_prizes_takes_the_larger(desk, cents, third, junior):
    change_entry(desk.db, desk.entry("Ben").id, tie_break=1)
    for name in ("Cal", "Dee"):
        change_entry(desk.db, desk.entry(name).id, prize_class="Junior")
    set_place_prizes(desk.db, desk.id, [10_000, 5_000, 2_000])
    save_prize(desk.db, Prize(desk.id, desk.grade, prize_class="junior", cents=cents, exclusive=True))
    won = dict(winners(desk))
    assert (won["3rd place"], won["1st place, class junior"]) == ({third: 2_000}, {junior: cents})


def test_rulings_spot_prizes_words_and_best_days(desk):
    record_high_word(desk.db, desk.entry("Dee").id, "quixotic", 131)
    for prize in [
        Prize(desk.id, desk.grade, winner=desk.ids["Dee"], cents=5),
        Prize(desk.id, desk.grade, place=2, cents=4),
        Prize(desk.id, desk.grade, last_round=1),
        Prize(desk.id, None, "high-word"),
        Prize(desk.id, None, "upset"),
        Prize(desk.id, None, "spot", title="Best bird", winner=desk.ids["Cal"]),
    ]:
        save_prize(desk.db, prize)
    assert dict(winners(desk)) == {
        "1st place": {"Dee": 5},
        "2nd place": {"Ana": 4},
        "1st place, rounds 1 to 1": {"Ben": 0},
        "High word": {"Dee": 0},
        "Biggest upset": {},
        "Best bird": {"Cal": 0},
    }


def test_no_money_is_lost_and_nobody_has_two_exclusive_prizes(db):
    dice = random.Random(5)
    desk = Desk(db, {f"Player {n}": 1000 + n for n in range(12)}, rounds=2)
    draw_round_robin(db, desk.grade)
    for game in desk.event.outstanding():
        enter_slip(db, game.id, Slip(game.player, dice.choice([350, 400]), game.opponent, dice.choice([350, 400])))
    event = desk.event
    for _ in range(200):
        contests = [(kind, place) for kind in ("place", "high-game", "average") for place in (1, 2, 3)]
        prizes = [
            Prize(desk.id, desk.grade, kind, place, cents=dice.randrange(9999), exclusive=True, id=n)
            for n, (kind, place) in enumerate(dice.sample(contests, 4), 1)
        ]
        awards = award(event, prizes, {})
        assert sorted(prize.id for each in awards for prize in each.prizes) == [1, 2, 3, 4]
        assert all(sum(a.shares.values()) == sum(p.cents for p in a.prizes) for a in awards if a.winners)
        paid = [player for each in awards for player in each.shares]
        assert len(paid) == len(set(paid))
