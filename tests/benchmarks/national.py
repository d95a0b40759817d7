"""A national history, and one ten times as large: python -m tests.benchmarks.national"""

import datetime as dt
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from tdapp.actions.demo import fill_demo
from tdapp.actions.previews import rating_effects
from tdapp.domain.players import Player
from tdapp.domain.tournaments import Game
from tdapp.gui.app import start
from tdapp.gui.people.section import PlayersSection
from tdapp.rating.rule_sets import rulebook_named
from tdapp.reports.people import likely_duplicates
from tdapp.reports.what_if import WhatIf
from tdapp.store.database import Database
from tdapp.store.events import tournaments
from tdapp.store.replay import watching
from tests.benchmarks.timing import show, side_by_side
from tests.national import write_national
from tests.officer.histories import reversing

SIZES = ["national", "ten times"]
_ON_THIS_THREAD = partial(side_by_side, clock=time.thread_time)  # leaves out the backup that opening starts


def rerating(db, size):
    """Bare sqlite3 reads the games and writes the same rating rows, to the same indexed table, with no arithmetic."""
    with closing(sqlite3.connect(db.path)) as bare:
        bare.executescript("PRAGMA synchronous=EXTRA; PRAGMA cache_size=-32000")
        rows = bare.execute("SELECT * FROM _ledger").fetchall()

        def read_and_write():
            bare.execute("SELECT tournament, player, opponent, score, opponent_score FROM game").fetchall()
            with bare:
                bare.execute("DELETE FROM _ledger")
                bare.executemany(f"INSERT INTO _ledger VALUES ({', '.join('?' * len(rows[0]))})", rows)

        ours, least = _ON_THIS_THREAD(db.rerate, read_and_write, runs=3)
    show(
        f"Full re-rate, {size}",
        f"{ours:.2f} s, {ours / least:.1f}× bare sqlite3's {least:.2f}",
        "at most 3×",
        ours <= 3 * least,
    )


def correction(db, which):
    event = [tournament for tournament in tournaments(db) if tournament.finished][which]
    return reversing(next(g.id for g in db.select(Game, tournament=event.id) if g.score != g.opponent_score))


def correcting(db, size):
    action, days = correction(db, 0), []
    with watching(days.append):
        action(db)
    applied, previewed = _ON_THIS_THREAD(partial(action, db), partial(rating_effects, db, action), runs=9)
    figure = f"{applied * 1000:.0f} ms (preview {previewed * 1000:.0f}), {len(days)} day replayed"
    show(f"Correct the latest tournament, {size}", figure, "only its day", len(days) == 1)


def growing(databases):
    for what, job in {
        "Find likely duplicates": likely_duplicates,
        "What if": lambda db: WhatIf(db, rulebook_named("nz-2022")).report(),
        "Preview a correction of the first tournament": lambda db: rating_effects(db, correction(db, -1)),
    }.items():
        one, ten = _ON_THIS_THREAD(*(partial(job, db) for db in databases), runs=2)
        show(what, f"{one:.2f} s; at ten times, {ten:.2f} s", "about linear", ten <= 15 * one)


def against_the_demo(what, jobs, runs=15):
    demo, *others = _ON_THIS_THREAD(*jobs, runs=runs)
    for size, taken in zip(SIZES, others, strict=True):
        figure = f"{taken * 1000:.0f} ms, {taken / demo:.1f}× the demo's {demo * 1000:.0f}"
        show(f"{what}, {size}", figure, "at most 2×", taken <= 2 * demo)


def painted(job, *arguments):
    def run():
        job(*arguments)
        QApplication.processEvents()

    return run


def open_players(session):
    """What a click on Players does: build the screen, read every name and paint the table."""
    section = PlayersSection(session)
    section.resize(1180, 700)
    painted(section.show)()
    section.hide()


def searching(window):
    """Type the first letters of a name and clear them, with the table painted after each key."""
    box = window.workspace.section("Players").list.search
    names = cycle(player.name for player in window.session.db.select(Player)[:15])

    def search():
        for letter in next(names)[:8]:
            painted(box.insert, letter)()
        painted(box.clear)()

    return search


def in_the_window(paths):
    qInstallMessageHandler(lambda *_: None)  # the offscreen platform complains of every window
    windows = [start(path) for path in paths]
    against_the_demo("Open the file", [painted(w.open_file, path) for w, path in zip(windows, paths, strict=True)], 7)
    against_the_demo("Open Players", [painted(open_players, window.session) for window in windows], 7)
    searches = [searching(window) for window in windows]
    against_the_demo("Search for a player", searches)
    for window in windows:
        window.workspace.section("Lists")
    against_the_demo("Show the rating list", [painted(window.session.changed.emit) for window in windows])
    for window in windows:
        window.close()


def officers_day(path):
    """Run in a process of its own. Prints its peak memory in kilobytes."""
    window = start(Path(path))
    db = window.session.db
    QApplication.processEvents()
    searching(window)()
    painted(window.workspace.section, "Lists")()
    page = window.workspace.section("Players").show_player(1)
    for tab in range(page.tabs.count()):
        painted(page.tabs.setCurrentIndex, tab)()
    kept = rating_effects(db, correction(db, -1)), WhatIf(db, rulebook_named("nz-2022")), likely_duplicates(db)
    db.rerate()
    assert kept[0].sections
    print(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    window.close()


def memory(path):
    code = "import sys; from tests.benchmarks.national import officers_day; officers_day(sys.argv[1])"
    megabytes = int(subprocess.check_output([sys.executable, "-c", code, path])) / 1024
    show("Peak memory of the window, national", f"{megabytes:.0f} MB", "under 400 MB", megabytes < 400)


def measure(demo, *paths):
    in_the_window([demo, *paths])
    with Database.open(paths[0]) as one, Database.open(paths[1]) as ten:
        for db, size in zip([one, ten], SIZES, strict=True):
            correcting(db, size)
            rerating(db, size)
        growing([one, ten])
    if sys.platform == "linux":
        memory(paths[0])


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with TemporaryDirectory() as folder:
        os.environ["TDAPP_HOME"] = folder
        with Database.in_memory(rulebook_named("nz-1999")) as db:
            fill_demo(db, dt.date.today())
            db.copy_to(demo := Path(folder, "demo.tdapp"))
        measure(demo, *(write_national(Path(folder, f"{scale}.tdapp"), scale) for scale in (1, 10)))


if __name__ == "__main__":
    main()
