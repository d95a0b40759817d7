"""An explanation's own sums, redone as a player would with a calculator, give the rating."""

import math
import random
import re
from statistics import NormalDist, mean

import pytest

from tdapp.actions.draws import draw_round_robin
from tdapp.actions.players import add_player
from tdapp.actions.tournaments import finish_tournament
from tdapp.rating.rule_sets import BUILT_IN, rulebook_named
from tdapp.reports.explanation import explanation
from tdapp.reports.sheets import Part
from tdapp.store.careers import careers_as_at
from tdapp.store.database import Database
from tests.support import DAY, Desk

CALCULATOR = {"ln": math.log, "inverse": NormalDist().inv_cdf, "__builtins__": {}}


def calculated(working):
    return eval(working.translate(str.maketrans("×÷−", "*/-")).replace("NORM.S.INV", "inverse"), CALCULATOR)


@pytest.mark.parametrize("rules", BUILT_IN)
def test_every_step_can_be_checked(rules):
    with Database.in_memory(rulebook_named(rules)) as db:
        provisional = add_player(db, "Pat", "", 700, 12, 5, DAY.replace(month=1)).id
        ratings = {"Ana": 1700, "Ben": 1512, "Cal": 1400, "Pat": 700, "New": None}
        desk, dice = Desk(db, ratings, known={"Pat": provisional}, rounds=15), random.Random(4)
        draw_round_robin(db, desk.grade)
        event = desk.event
        for game in event.outstanding():
            a, b = sorted((event.names[player] for player in game.players), key=lambda name: name != "Pat")
            desk.play(game.round, a, 500 if a == "Pat" else dice.choice([300, 400, 500]), b, 400)
        finish_tournament(db, desk.id)
        for player, career in careers_as_at(db).items():
            games, sums = explanation(desk.event, Part(player=player)).tables
            played = [row for row in games.rows if row[7] is not None]
            figures = {step: figure for step, _, figure in sums.rows}
            assert (len(games.rows), len(played)) == (15, 12)
            for _, working, figure in sums.rows:
                if re.fullmatch(r"([\d .()×÷−+]|ln|NORM\.S\.INV)+", working):
                    assert calculated(working) == pytest.approx(figure, abs=0.02)
            if "Change" in figures:
                assert sum(row[6] for row in played) == pytest.approx(figures["Expected wins"])
                assert sum(row[8] for row in played) == pytest.approx(figures["Change"])
                total = figures["Old rating"] + figures["Change"]
            else:
                faced = mean(row[4] for row in played if row[4] is not None)
                assert faced == pytest.approx(figures["Opponents' mean rating"])
                total = figures.get("Averaged with the old rating", figures["Performance"])
            total += sum(figures.get(step, 0) for step in ("Acceleration", "Feedback", "Participation"))
            assert total == pytest.approx(career.rating, abs=1e-6 if rules == "nz-1999" else 0.5)
            assert figures["New rating"] == career.rating
