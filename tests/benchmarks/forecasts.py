"""Forecasts against their plain versions, in CPU time. About two minutes, most of it the plain versions."""

import os
import subprocess
import sys
import time
import tracemalloc
from dataclasses import replace
from functools import partial

import numpy as np

from tdapp.actions.forecasts.fields import stated_field
from tdapp.analysis.forecasts.chances import logistic_chances
from tdapp.analysis.forecasts.formats import GRADE, blank_event, rounds_played
from tdapp.analysis.forecasts.odds import grade_odds
from tdapp.analysis.forecasts.planning import scenario_for
from tdapp.analysis.forecasts.simulation import simulate
from tdapp.domain.plans import DrawSettings, Phase, Plan
from tests.benchmarks.timing import show, side_by_side
from tests.forecasts import plain

FIELD = 1554, 100, 9, 1136
PLAYERS = 10_000_000
timed = partial(side_by_side, clock=time.process_time)


def part_played(players, played):
    """A Swiss after so many rounds, and the chances among its players."""
    dice = np.random.default_rng(players)
    chances = logistic_chances(np.sort(dice.normal(1500, 200, players))[::-1], 720)
    event = blank_event([f"Player {n}" for n in range(players)])
    *_, event = rounds_played(event, Plan(played, (Phase(method="swiss"),)), chances, dice)
    return event, chances


def last_five(event, chances, method="koth", gibsons=False):
    settings = DrawSettings() if gibsons else DrawSettings(swings=())
    return scenario_for(event, GRADE, Plan(15, (Phase(method=method),), settings), chances)


def peak_megabytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def tournament():
    event, chances = part_played(30, 10)
    hill, gibsons, swiss = (last_five(event, chances, *how) for how in [(), ("koth", True), ("swiss", True)])
    slow, *quick = timed(
        lambda: plain.king_of_the_hill(chances, hill.half_wins, hill.spreads, 5, 100_000),
        *(partial(simulate, scenario, 100_000) for scenario in (hill, gibsons, swiss)),
        runs=3,
    )
    figure = f"{quick[0]:.3f} s against {slow:.1f} s: {slow / quick[0]:.0f}x"
    show("100,000 runs of 5 king-of-the-hill rounds, 30 players", figure, "40x", slow / quick[0] >= 40)
    print(f"  with Gibsonization, which the plain version lacks: {quick[1]:.3f} s; as a Swiss: {quick[2]:.3f} s")
    few, many = (peak_megabytes(partial(simulate, hill, runs)) for runs in (10_000, 1_000_000))
    show("memory at 10,000 and 1,000,000 runs", f"{few:.2f} MB and {many:.2f} MB", "no growth", many < 1.05 * few)


def live_odds():
    for players in (30, 300):
        event, chances = part_played(players, 10)
        plan = Plan(15, (Phase(method="swiss"), Phase(method="koth", rounds=1)))
        [taken] = timed(lambda: grade_odds(replace(event), GRADE, plan, chances), runs=3)  # noqa: B023
        print(f"  live odds with the usual runs, {players} players, 5 rounds left: {taken:.2f} s")


def field():
    slow, simulated, grid = timed(
        lambda: plain.swiss_by_lexsort(PLAYERS, *FIELD),
        lambda: stated_field(*FIELD, players=PLAYERS).report(),
        lambda: stated_field(*FIELD).report(),
        runs=1,
    )
    for what, taken, goal in [("10,000,000-player Swiss, 9 rounds", simulated, 8), ("the same on a grid", grid, 1000)]:
        show(what, f"{taken:.3f} s against {slow:.1f} s: {slow / taken:,.0f}x", f"{goal:,}x", slow / taken >= goal)


def command(*options, cores=None):
    """The whole command's output, and its peak memory in MB."""
    words = ["forecast", "field", "--mean", "1554", "--sd", "100", "--rounds", "9", *options]
    limit = partial(os.sched_setaffinity, 0, cores) if cores else None
    with subprocess.Popen([sys.executable, "-m", "tdapp", *words], stdout=subprocess.PIPE, preexec_fn=limit) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return output, usage.ru_maxrss / 1000


def whole_commands():
    everywhere, megabytes = command("--players", str(PLAYERS))
    show("memory of the whole command, 10,000,000 players", f"{megabytes:.0f} MB", "under 400 MB", megabytes < 400)
    cores = os.sched_getaffinity(0)
    same = command("--players", str(PLAYERS), cores={min(cores)})[0] == everywhere
    show(f"the same seed on 1 core and on {len(cores)}", "the same" if same else "different", "the same", same)


if __name__ == "__main__":
    if sys.platform == "linux":
        whole_commands()  # first, since a child's peak memory starts from its parent's
    tournament()
    live_odds()
    field()
