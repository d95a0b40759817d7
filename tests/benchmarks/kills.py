"""Kill the program at random moments, 500 unless told: `python -m tests.benchmarks.kills [TIMES [SEED]]`."""

import datetime as dt
import random
import sys
import tempfile
from pathlib import Path

from tdapp.actions.demo import fill_demo
from tdapp.rating.rule_sets import DEFAULT_RULES, rulebook_named
from tdapp.store.database import Database
from tests.safety.killing import JOBS, kill_during


def main(times=500, seed=1):
    dice = random.Random(seed)
    with tempfile.TemporaryDirectory() as top:
        with Database.in_memory(rulebook_named(DEFAULT_RULES)) as db:
            fill_demo(db, dt.date.today())
            db.copy_to(original := Path(top, "original.tdapp"))
        for job in JOBS:
            deaths = []
            for _ in range(times // len(JOBS)):
                with tempfile.TemporaryDirectory(dir=top) as folder:
                    deaths.append(kill_during(job, original, Path(folder), dice))
            confirmed, mid_write = map(sum, zip(*deaths, strict=True))
            print(f"{job:<11} {len(deaths)} kills, {mid_write} in mid-write; all {confirmed} confirmed turns were kept")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
