"""The models against riix and whr (`pip install riix whr`), on 210,000 games among 11,000 players on 700 days.

Times are CPU seconds. Add `--large` for the same command on ten times the games, and `--tune` for a tuned back-test.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from tdapp.analysis.choices import model_named
from tests.benchmarks.timing import show, side_by_side
from tests.models.pools import circuit, ladder, write_games

RIIX_SCRIPT = """
import sys, polars as pl
from riix.models.{module} import {name}
from riix.utils.data_utils import MatchupDataset
games = pl.read_csv(sys.argv[1]).with_columns(result=((pl.col("Score") - pl.col("Opponent score")).sign() + 1) / 2)
data = MatchupDataset(games, ["Player", "Opponent"], "result", "Date", rating_period="1D", verbose=False)
model = {name}(data.competitors)
model.fit_dataset(data)
pl.DataFrame({{"Name": data.competitors, "Rating": model.{ratings}}}).sort("Rating").write_csv(sys.argv[2])
"""
WHR_SCRIPT = """
import csv, datetime, sys, whr
base = whr.Base(w2={w2})
for date, _, player, score, opponent, against in list(csv.reader(open(sys.argv[1])))[1:]:
    winner = "B" if int(score) > int(against) else "W" if int(score) < int(against) else "D"
    base.create_game(player, opponent, winner, datetime.date.fromisoformat(date).toordinal())
base.iterate({rounds})
csv.writer(open(sys.argv[2], "w")).writerows([name, *days[-1][1:]] for name, days in base.get_ordered_ratings())
"""
W2 = 14


def compare(what, job, theirs, goal, runs, clock=time.process_time):
    """Ours is repeated `goal` times a turn, so that both sides' turns are about as long, and as steady."""
    ours, theirs = side_by_side(lambda: [job() for _ in range(goal)], theirs, runs=runs, clock=clock)
    ours /= goal
    show(what, f"{ours:.3f} s against {theirs:.3f} s: {theirs / ours:.1f}x", f"{goal}x", theirs >= goal * ours)


def python(*arguments):
    """Run a whole process. Gives its CPU seconds and its peak megabytes."""
    process = os.posix_spawn(sys.executable, [sys.executable, *map(str, arguments)], os.environ)
    _, status, used = os.wait4(process, 0)
    assert status == 0
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def whr_base(games):
    import whr

    base = whr.Base(w2=W2)
    for player, opponent, result, day in zip(games.player, games.opponent, games.result, games.day, strict=True):
        base.create_game(games.names[player], games.names[opponent], "WDB"[int(2 * result)], int(day))
    return base


def whr_rounds(games, model):
    """How many rounds whr needs to come within one point of where it ends, and how far we are from that."""
    base, trail = whr_base(games), []
    while len(trail) < 2 or max(abs(trail[-1][name] - rating) for name, rating in trail[-2].items()) > 0.02:
        base.iterate(5)
        trail.append({name: days[-1][1] for name, days in base.get_ordered_ratings()})
    enough = next(n for n, each in enumerate(trail, 1) if all(abs(trail[-1][k] - each[k]) < 1 for k in each))
    ours = dict(zip(games.names, model.fit(games, int(games.day[-1])).rating - 1500, strict=True))
    return 5 * enough, max(abs(ours[name] - rating) for name, rating in trail[-1].items())


def fits(games):
    import numpy as np
    from riix.models.elo import Elo
    from riix.models.glicko2 import Glicko2
    from riix.utils.data_utils import MatchupDataset

    pairs, day = np.stack([games.player, games.opponent], axis=1), int(games.day[-1])
    data = MatchupDataset.init_from_arrays(games.day - games.day[0], pairs, games.result, games.names)
    elo, glicko2 = model_named("elo"), model_named("glicko2").with_settings({"period": 1})
    compare("Elo against riix", lambda: elo.fit(games, day), lambda: Elo(games.names).fit_dataset(data), 5, 7)
    theirs = lambda: Glicko2(games.names).fit_dataset(data)  # noqa: E731
    compare("Glicko-2 against riix", lambda: glicko2.fit(games, day), theirs, 25, 3)

    wins = model_named("whole-history-wins").with_settings({"w2": W2})
    rounds, apart = whr_rounds(games, wins)
    show("Whole history, wins only: furthest from whr", f"{apart:.2f} points", "1", apart < 1)
    bases = [whr_base(games) for _ in range(3)]
    what = f"Whole history, wins only, against {rounds} rounds of whr"
    compare(what, lambda: wins.fit(games, day), lambda: bases.pop().iterate(rounds), 20, 3)
    return rounds


def estimate(source, model, *settings):
    return python("-m", "tdapp", "estimate", source, "--model", model, *settings, "-o", source.with_name("out.csv"))


def commands(source, rounds):
    def children():
        return sum(os.times()[2:4])

    whr = WHR_SCRIPT.format(w2=W2, rounds=rounds)
    for ours, script, goal in [
        (["elo"], RIIX_SCRIPT.format(module="elo", name="Elo", ratings="ratings"), 2),
        (["glicko2", "--set", "period=1"], RIIX_SCRIPT.format(module="glicko2", name="Glicko2", ratings="mus"), 2),
        (["whole-history-wins", "--set", f"w2={W2}"], whr, 3),
        (["whole-history"], whr, 3),
    ]:
        compare(
            f"tdapp estimate --model {ours[0]}, against a script",
            lambda ours=ours: estimate(source, *ours),
            lambda script=script: python("-c", script, source, source.with_name("peer.csv")),
            goal, 3, children,
        )  # fmt: skip


def sizes(folder):
    """Runs first, while this process is small, because a child's peak memory starts from its parent's."""
    write = "import sys, pathlib, tests.models.pools as p; p.write_games(p.ladder({0} * 210_000, {0} * 11_000), {1})"
    for times in (1, 10) if "--large" in sys.argv else (1,):
        python("-c", write.format(times, "pathlib.Path(sys.argv[1])"), folder / f"{times}.csv")
    for model in ("elo", "glicko2", "whole-history"):
        seconds, memory = estimate(folder / "1.csv", model)
        show(f"Memory of tdapp estimate --model {model}", f"{memory:.0f} MB", "500 MB", memory < 500)
        if "--large" in sys.argv:
            more_seconds, more_memory = estimate(folder / "10.csv", model)
            growth = more_seconds / seconds, more_memory / memory
            show(
                "  at ten times the size",
                "{:.1f}x the time, {:.1f}x the memory".format(*growth),
                "15x",
                max(growth) < 15,
            )
    if "--tune" in sys.argv:
        source = write_games(circuit(3000, 465, 50, 16, 9)[0], folder / "circuit.csv")
        seconds, memory = python(
            "-m", "tdapp", "backtest", source, "--from", "2029-06-01", "--tune", "-o", folder / "b.txt"
        )
        show(
            "backtest --tune: 186,000 games, 3,000 players", f"{seconds:.0f} s, {memory:.0f} MB", "300 s", seconds < 300
        )


def main():
    with tempfile.TemporaryDirectory() as folder:
        sizes(Path(folder))
        commands(Path(folder) / "1.csv", fits(ladder()))


if __name__ == "__main__":
    main()
