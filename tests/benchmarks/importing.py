"""Importing a national history: time that grows in step with size, and memory. `--large` adds ten times that size."""

import csv
import os
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from tests.benchmarks.timing import show


def tdapp(*arguments):
    """CPU seconds and peak megabytes of a whole command."""
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    assert status == 0, arguments
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def write_sources(folder, scale):
    """One spreadsheet of every game, and a TOU file for each tournament."""
    from tdapp.actions.exporting import export_tournament
    from tdapp.rating.rule_sets import rulebook_named
    from tdapp.reports.games import games_report
    from tdapp.store.database import Database
    from tdapp.store.events import load_event, tournaments
    from tests.national import fill_national

    (folder / "tou").mkdir(parents=True)
    with (
        Database.in_memory(rulebook_named("nzasp")) as db,
        (folder / "games.csv").open("w", encoding="utf-8", newline="") as file,
    ):
        fill_national(db, scale)
        for n, tournament in enumerate(t for t in reversed(tournaments(db)) if t.finished):
            (table,) = games_report(load_event(db, tournament.id), [], []).tables
            csv.writer(file).writerows([[column.heading for column in table.columns]] * (n == 0) + list(table.rows))
            export_tournament(db, tournament.id, folder / "tou" / f"{n:05}.tou")


def main():
    scales = [0.1, 1, 10][: 3 if "--large" in sys.argv else 2]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TDAPP_HOME"] = scratch
        figures = {}
        for scale in scales:
            # In another process, since a child's peak memory starts from its parent's.
            tdapp("-m", "tests.benchmarks.importing", "--write", folder := Path(scratch, str(scale)), scale)
            for source in ("games.csv", "tou"):
                file = folder / f"{source}.tdapp"
                start, _ = tdapp("-m", "tdapp", "new", file, "--rules", "nzasp")
                seconds, megabytes = tdapp("-m", "tdapp", "import", file, folder / source, "--accept-new")
                figures[source, scale] = seconds, seconds - start, megabytes
    for source, what in {"games.csv": "one spreadsheet", "tou": "a TOU file a tournament"}.items():
        seconds, _, megabytes = figures[source, 1]
        show(f"National history as {what}", f"{seconds:.1f} s CPU, {megabytes:.0f} MB", "under 400 MB", megabytes < 400)
        for small, large in pairwise(scales):
            ratio = figures[source, large][1] / figures[source, small][1]
            show(f"  time at {large} times national size over {small}", f"{ratio:.1f}×", "about 10×", ratio < 13)


if __name__ == "__main__":
    write_sources(Path(sys.argv[2]), float(sys.argv[3])) if "--write" in sys.argv else main()
