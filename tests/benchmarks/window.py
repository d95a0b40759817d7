"""The window's start, the entry of a result, and its memory: python -m tests.benchmarks.window"""

import datetime as dt
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.benchmarks.timing import show, side_by_side

EMPTY = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
app = QApplication([]); window = QMainWindow(); window.resize(1340, 700); window.show(); app.processEvents()
window.repaint(); os._exit(0)
"""
OURS = """
import os, sys, pathlib
from PySide6.QtWidgets import QApplication
from tdapp.cli.main import tdapp
from tdapp.gui.app import start
window = start(pathlib.Path(sys.argv[1])); QApplication.processEvents(); window.repaint()
assert window.workspace.section("Tournaments").list.table.table.rows
os._exit(0)
"""
PLAYERS, ROUNDS = 200, 30


def starting(path):
    def process(*arguments):
        return lambda: subprocess.run([sys.executable, "-c", *arguments], check=True)

    ours, empty = side_by_side(process(OURS, str(path)), process(EMPTY), runs=7)
    show("Window ready, on the demo", f"{ours:.2f} s, {ours / empty:.1f}× an empty one", "within 5×", ours <= 5 * empty)


def big_event(db):
    """One grade, in its last round."""
    from tdapp.actions.draws import draw_round_robin
    from tests.support import Desk

    dice = random.Random(1)
    ratings = {f"Player Number{n}": dice.randrange(600, 2100) if n % 20 else None for n in range(PLAYERS)}
    desk = Desk(db, ratings, date=dt.date.today(), rounds=ROUNDS)
    draw_round_robin(db, desk.grade)
    with db.change("results"):
        for game in (game for game in desk.event.outstanding() if game.round < ROUNDS):
            scores = {"score": dice.randrange(250, 550), "opponent_score": dice.randrange(250, 550)}
            db.update(game._replace(kind="played", opponent_kind="played", **scores))
    return desk


def entering(path):
    from PySide6.QtWidgets import QApplication

    from tdapp.gui.app import start
    from tests.driving import press

    window = start(path)
    desk = big_event(window.session.db)
    tabs = window.workspace.section("Tournaments").show_tournament(desk.id).tabs
    hidden = [tabs.page(title) for title in ("Entries", "Grades", "Standings", "Ratings")]
    tabs.page("Results").setFocus()
    window.activateWindow()
    while not window.isActiveWindow():
        QApplication.processEvents()
    tables = iter([game.table for game in desk.event.outstanding()])

    def type_slip():
        press(f"{next(tables)}\n412\n389")
        QApplication.processEvents()

    def save():
        press("\n")
        QApplication.processEvents()

    def save_and_refresh_all():
        save()
        for page in hidden[2:]:
            page.refresh()

    with closing(sqlite3.connect(path.with_name("bare.db"), isolation_level=None)) as bare:
        bare.executescript("PRAGMA synchronous=EXTRA; PRAGMA fullfsync=ON; CREATE TABLE result (score)")
        jobs = [type_slip, save, type_slip, save_and_refresh_all, lambda: bare.execute("INSERT INTO result VALUES (1)")]
        _, shown, _, everything, commit = side_by_side(*jobs, runs=41)
    assert len(desk.event.outstanding()) == PLAYERS // 2 - 82
    for what, taken in [
        ("every view on the screen repainted", shown),
        ("the Standings and Ratings tabs too", everything),
    ]:
        extra = 1000 * (taken - commit)
        show(
            f"A result among {PLAYERS} players, {what}",
            f"{extra:.0f} ms over a {1000 * commit:.1f} ms commit",
            "33 ms",
            extra <= 33,
        )
    for section in ("Players", "Lists"):
        window.workspace.section(section)
        QApplication.processEvents()
    window.close()


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TDAPP_HOME"] = folder
        subprocess.run([sys.executable, "-m", "tdapp", "demo", folder, "--no-window"], check=True, capture_output=True)
        starting(Path(folder, "demo.tdapp"))
        entering(Path(folder, "demo.tdapp"))
    if sys.platform == "linux":
        import resource

        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        show("The window's peak memory", f"{megabytes:.0f} MB", "under 250 MB", megabytes < 250)


if __name__ == "__main__":
    main()
