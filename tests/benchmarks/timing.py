"""What the benchmarks share. Run each as a module from the project's root: `python -m tests.benchmarks.window`."""

import compileall
import time
from pathlib import Path
from statistics import median

compileall.compile_dir(Path(__file__).parents[2] / "tdapp", quiet=1)  # as installing does, for the peers too


def side_by_side(*jobs, runs=5, clock=time.perf_counter):
    """Each job's median seconds. They take turns, so that a drift in the machine's speed falls on all alike."""
    times = [[] for _ in jobs]
    for _ in range(runs):
        for job, taken in zip(jobs, times, strict=True):
            start = clock()
            job()
            taken.append(clock() - start)
    return [median(taken) for taken in times]


def show(what, figure, goal, met):
    print(f"{what:<62} {figure:<44} goal {goal:<16} {'met' if met else 'MISSED'}")
