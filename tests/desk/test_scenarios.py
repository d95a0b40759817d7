"""Situations at the desk that other programs have got wrong. Pairing, files and history have theirs elsewhere."""

import pytest

from tdapp.actions.corrections import correction_effects
from tdapp.actions.databases import open_database
from tdapp.actions.draws import draw_round_robin, make_draws, redraw, stale_round
from tdapp.actions.entries import enter_new_player
from tdapp.actions.field import come_back, join_late, substitute, withdraw
from tdapp.actions.players import add_player
from tdapp.actions.results import enter_slip, enter_unplayed
from tdapp.actions.tournaments import finish_tournament
from tdapp.domain.plans import Phase
from tdapp.domain.slips import Slip, with_slip
from tdapp.domain.standings import standings
from tdapp.domain.statistics import CONTESTS, Field, ranked
from tdapp.errors import Refusal
from tdapp.reports.results import results_report
from tdapp.reports.standings import cross_table, standings_report
from tdapp.store.careers import careers_as_at
from tdapp.store.events import load_event
from tdapp.store.people import Directory
from tests.support import Desk

NAMES = ["Ana", "Ben", "Cal", "Dee", "Eru", "Fay", "Gus", "Hine"]


def desk_of(db, size, method=None, **settings):
    desk = Desk(db, dict.fromkeys(NAMES[:size], 1500), **settings)
    if method:
        with db.change("plan"):
            db.insert(Phase(desk.grade, method))
    return desk


def line(desk, name):
    return next(s for s in standings(desk.event, desk.grade) if s.player == desk.ids[name])


def best(desk, contest):
    return ranked(CONTESTS[contest], Field(desk.event, standings(desk.event, desk.grade), {}))[0][0].figure


def play_round(desk, round):
    event = desk.event
    for game in (game for game in event.outstanding() if game.round == round):
        desk.play(round, event.names[game.player], 400 + 10 * game.table, event.names[game.opponent], 350)


def test_a_bye_an_excuse_and_a_forfeit_survive_reopening(file_db):
    desk = desk_of(file_db, 5, "swiss")
    for a, b in [("Ana", "Ben"), ("Cal", "Dee")]:
        desk.play(1, b, 450, a, 300)
    desk.seat(1, "Eru")
    desk.play(2, "Dee", 400, "Eru", 390)
    for name, kind in [("Ana", "bye"), ("Ben", "excused"), ("Cal", "forfeit")]:
        desk.seat(2, name, kind=kind)
    with open_database(file_db.path) as again:
        kinds = {game.player: game.kind for game in load_event(again, desk.id).games_in(desk.grade, 2)}
        make_draws(again, [desk.grade])
    assert [kinds[desk.ids[name]] for name in NAMES[:3]] == ["bye", "excused", "forfeit"]
    assert desk.game(3, "Ana").opponent is not None


def test_a_late_entry_takes_away_the_bye_at_once(db):
    desk = desk_of(db, 5)
    desk.play(1, "Ana", 400, "Ben", 300)
    desk.seat(1, "Cal", "Dee")
    desk.seat(1, "Eru")
    assert (line(desk, "Eru").wins, line(desk, "Eru").spread) == (1, 50)
    desk.ids["Hine"] = enter_new_player(db, desk.id, "Hine").id
    join_late(db, desk.entry("Hine").id, desk.grade, 1)
    eru = line(desk, "Eru")
    assert (eru.wins, eru.spread, eru.byes) == (0, 0, 0)
    assert (desk.game(1, "Hine").other(desk.ids["Hine"]), desk.game(1, "Hine").table) == (desk.ids["Eru"], 3)


def test_a_bye_does_not_distort_statistics(db):
    desk = desk_of(db, 2)
    for round, score in enumerate([371, 429, 400, 400, 390, 410], 1):
        desk.play(round, "Ana", score, "Ben", 300)
    desk.seat(7, "Ana")
    assert (line(desk, "Ana").wins, line(desk, "Ana").average, best(desk, "low-win")) == (7, 400, 371)


def test_going_home_after_the_draw_is_posted(db):
    desk = desk_of(db, 8, "swiss")
    for round in range(1, 5):
        make_draws(db, [desk.grade])
        if round < 4:
            play_round(desk, round)
    posted, theirs = desk.event.games_in(desk.grade, 4), desk.game(4, "Cal")
    opponent = desk.event.names[theirs.other(desk.ids["Cal"])]
    withdraw(db, desk.entry("Cal").id)
    assert [game for game in desk.event.games_in(desk.grade, 4) if game not in posted] == [desk.game(4, "Cal")]
    assert desk.game(4, "Cal").table == theirs.table
    play_round(desk, 4)
    assert [line(desk, name).record[3].spread for name in ("Cal", opponent)] == [-50, 50]
    make_draws(db, [desk.grade])
    assert desk.game(5, "Cal") is None
    assert sum(len(game.players) for game in desk.event.games_in(desk.grade, 5)) == 7


def test_a_forfeit_win_counts_in_the_standings_but_not_the_rating(db):
    desk = desk_of(db, 2)
    for round in range(1, 7):
        desk.play(round, "Ana", 300 + 200 * (round % 2), "Ben", 400)
    enter_unplayed(db, desk.seat(7, "Ana", "Ben").id, "bye", "forfeit")
    finish_tournament(db, desk.id)
    career = careers_as_at(db)[desk.ids["Ana"]]
    assert (line(desk, "Ana").wins, career.rating, career.games) == (4, 1500, 106)


@pytest.mark.parametrize("until", [0, 7])
@pytest.mark.parametrize("method", ["swiss", "round-robin"])
def test_missing_two_rounds_and_coming_back(db, method, until):
    desk = desk_of(db, 8, method)
    for round in range(1, 8):
        if round == 5:
            withdraw(db, desk.entry("Gus").id, 5, forfeits_until=until)
        if round == 7:
            come_back(db, desk.entry("Gus").id, 7)
        if desk.event.rounds_drawn(desk.grade) < round:
            make_draws(db, [desk.grade])
        play_round(desk, round)
    assert [side.kind for side in line(desk, "Gus").record] == ["played"] * 4 + ["forfeit"] * 2 + ["played"]


def test_a_substitute_is_a_separate_person_everywhere(db):
    desk = desk_of(db, 8)
    draw_round_robin(db, desk.grade)
    desk.ids["Ivy"] = add_player(db, "Ivy").id
    for round in range(1, 8):
        if round == 4:
            substitute(db, desk.entry("Cal").id, desk.ids["Ivy"], 4)
        play_round(desk, round)
    finish_tournament(db, desk.id)
    results, cross = results_report(desk.event).tables[0], cross_table(desk.event).tables[0]
    for name, rounds, career_games in [("Cal", [1, 2, 3], 103), ("Ivy", [4, 5, 6, 7], 4)]:
        assert [row[1] for row in results.rows if name in row] == rounds
        assert [n for n, cell in enumerate(cross.rows[cross.keys.index(desk.ids[name])][6:], 1) if cell] == rounds
        assert careers_as_at(db)[desk.ids[name]].games == career_games


@pytest.mark.parametrize("wrong", ["Ana", "Cal"])
def test_a_result_for_two_who_are_not_paired_is_refused(db, wrong):
    desk = desk_of(db, 4)
    other, game = desk.seat(1, "Cal", "Dee"), desk.seat(1, "Ana", "Ben")
    revision = db.revision
    for each in (game, other):
        with pytest.raises(Refusal, match="Ana plays Ben at table 2"):
            enter_slip(db, each.id, Slip(desk.ids["Ana"], 350, desk.ids[wrong], 300))
    assert (db.revision, len(desk.event.outstanding())) == (revision, 2)


def test_impossible_figures_are_refused_in_their_own_field(db):
    desk = desk_of(db, 2)
    with pytest.raises(Refusal) as rating:
        add_player(db, "Dee", rating=15200)
    with pytest.raises(Refusal) as score:
        desk.play(1, "Ana", 400, "Ben", 4120)
    assert (rating.value.field, score.value.field) == ("rating", "opponent_score")
    desk.play(1, "Ana", 721, "Ben", -12)
    assert line(desk, "Ana").spread == 733


def test_a_reversed_result_is_corrected_after_the_next_draw(db):
    desk = desk_of(db, 4, "koth")
    desk.play(1, "Ana", 389, "Ben", 412)
    desk.play(1, "Cal", 500, "Dee", 300)
    make_draws(db, [desk.grade])
    with pytest.raises(Refusal, match="already in"):
        desk.play(1, "Ana", 412, "Ben", 389)
    effects = correction_effects(db, with_slip(desk.game(1, "Ana"), Slip(desk.ids["Ana"], 412, desk.ids["Ben"], 389)))
    assert effects[:2] == ["Places: Ana 3rd to 2nd and Ben 2nd to 3rd.", "Round 2 would be paired differently."]
    assert line(desk, "Ana").spread == -23

    desk.play(1, "Ana", 412, "Ben", 389, correct=True)
    assert [(line(desk, name).wins, line(desk, name).spread) for name in ("Ana", "Ben")] == [(1, 23), (0, -23)]
    assert stale_round(db, desk.grade) == 2
    redraw(db, desk.grade, 2)
    assert desk.game(2, "Ana") == desk.game(2, "Cal")
    db.undo()
    play_round(desk, 2)
    assert stale_round(db, desk.grade) is None
    assert desk.game(2, "Ben") == desk.game(2, "Cal")


def test_a_spread_cap_touches_only_the_standings(db):
    desk = desk_of(db, 5, spread_caps=(150, 0))
    desk.play(1, "Cal", 560, "Eru", 250)
    assert (line(desk, "Cal").spread, line(desk, "Eru").spread) == (150, -150)
    assert (best(desk, "high-game"), best(desk, "high-margin")) == (560, 310)
    assert "High game: 560, Cal." in standings_report(desk.event).tables[0].notes[0]
    desk.play(2, "Cal", 500, "Eru", 300)
    assert line(desk, "Cal").spread == 350


def test_a_name_with_macrons_is_found_without_them(db):
    maia = add_player(db, "Māia O'Brien-Pōtae", "Whangārei")
    add_player(db, "Amaia Brien")
    assert Directory(db).search("maia")[0] == maia
    assert Directory(db).search("potae, MA") == [maia]
