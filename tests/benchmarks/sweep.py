"""Every screen, dialog and report, at national size and at ten times that: python -m tests.benchmarks.sweep

Each file also has a 200-player tournament in its last round. Give `--all` to list more than the slowest few.
"""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QMenu

from tdapp.actions.catalogue import Request, build_report, kinds
from tdapp.domain.players import Player
from tdapp.errors import Refusal
from tdapp.gui.app import start
from tdapp.gui.jobs import Job
from tdapp.reports.writing import write_report
from tdapp.store.database import Database
from tdapp.store.events import load_event, tournaments
from tests.benchmarks.timing import show
from tests.benchmarks.window import big_event
from tests.driving import dialog, screens
from tests.national import write_national

BLINK = 0.3  # seconds
DIALOGS = ["Audit trail", "Rules and suspended weeks", "What if", "Order of tournaments", "Restore from a backup",
           "Check this file", "Manual"]  # fmt: skip


def longest_stall(window, started):
    """The longest that the window goes without answering, from `started` until its background work is done."""
    longest, last, calm = 0, started, 0
    while calm < 5:
        QApplication.processEvents()
        now = time.perf_counter()
        longest, last = max(longest, now - last), now
        calm = 0 if any(job.running for job in window.findChildren(Job)) else calm + 1
        time.sleep(0.002)
    return longest


def turns(window, player):
    yield from screens(window)
    window.session.player_wanted.emit(player)
    yield "A player's page"
    actions = {a.text().replace("&", "").rstrip("…"): a for menu in window.findChildren(QMenu) for a in menu.actions()}
    for name in DIALOGS:
        actions[name].trigger()
        yield name
        while opened := dialog(window):
            opened.close()


def stalls(path, player):
    window, found = start(path), {}
    longest_stall(window, time.perf_counter())
    started = time.perf_counter()
    for name in turns(window, player):
        found[name] = longest_stall(window, started)
        started = time.perf_counter()
    window.close()
    return found


def reports(path, player):
    """Building each kind and writing it as a PDF."""
    found = {}
    with Database.open(path) as db:
        settings = {"matchup": {"opponent": db.get(Player, player + 1).name}}
        for name in kinds():
            request = Request(tournaments(db)[1].id, player=player, settings=settings.get(name, {}))
            started = time.process_time()
            try:
                write_report(build_report(db, name, request), path.with_suffix(".pdf"))
            except Refusal as refusal:
                print(f"Not timed: {name}. {refusal}")
            else:
                found[name] = time.process_time() - started
    return found


def measure(path):
    with Database.open(path) as db:
        player = load_event(db, tournaments(db)[0].id).entries[0].player
        big_event(db)
    return stalls(path, player), reports(path, player)


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    qInstallMessageHandler(lambda *_: None)
    most = None if "--all" in sys.argv else 6
    with TemporaryDirectory() as folder:
        os.environ["TDAPP_HOME"] = folder
        (stalled, built), (stalled_10, built_10) = (
            measure(write_national(Path(folder, f"{scale}.tdapp"), scale)) for scale in (1, 10)
        )
    for name in sorted(stalled, key=stalled.get, reverse=True)[:most]:
        figure = f"{stalled[name]:.2f} s; at ten times, {stalled_10.get(name, float('nan')):.2f} s"
        show(f"Longest stall of {len(stalled)}: {name}", figure, f"{BLINK} s", stalled[name] <= BLINK)
    for name in sorted(built, key=built_10.get, reverse=True)[:most]:
        one, ten = built[name], built_10[name]
        show(
            f"Slowest report of {len(built)}: {name}", f"{one:.2f} s; at ten times, {ten:.2f} s", "15×", ten <= 15 * one
        )


if __name__ == "__main__":
    main()
