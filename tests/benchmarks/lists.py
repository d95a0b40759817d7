"""Showing a list in the window, on the demo, at national size and at ten times that."""

import datetime as dt
import os
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QApplication

from tdapp.actions.awards import suggest_awards
from tdapp.actions.demo import fill_demo
from tdapp.actions.site import write_site
from tdapp.gui.lists.ratings import RatingsTab
from tdapp.gui.lists.section import ListsSection
from tdapp.gui.session import Session
from tdapp.gui.theme import apply_theme
from tdapp.rating.rule_sets import rulebook_named
from tdapp.reports.lists import View, list_report
from tdapp.store.database import Database
from tests.benchmarks.timing import show, side_by_side
from tests.driving import choose
from tests.national import write_national

CASES = {
    "Ratings": {},
    "Rankings": {"List": "Rankings"},
    "All ratings": {"List": "All ratings"},
    "Ratings by name": {"Order": "By name"},
    "Ratings of a past year": {"When": f"End of {dt.date.today().year - 3}"},
}
USUAL = {"List": "Ratings", "Order": "By rating", "When": "As at"}


def turn_to(tab):
    """What choosing another list, club or order does."""
    tab.invalidate()
    QApplication.processEvents()


def read_again(tab):
    """What a change to the database, or a new date, does."""
    tab.session.changed.emit()
    QApplication.processEvents()


def open_lists(session):
    """What a click on Lists does: build the screen, read the list and paint it."""
    section = ListsSection(session)
    section.resize(1180, 700)
    section.show()
    QApplication.processEvents()
    section.hide()


def compare(what, job, subjects):
    demo, *others = side_by_side(*(partial(job, each) for each in subjects), runs=15, clock=time.process_time)
    for size, taken in zip(["national", "ten times"], others, strict=True):
        figure = f"{taken * 1000:.0f} ms, {taken / demo:.1f}× the demo's {demo * 1000:.0f}"
        show(f"{what}, {size}", figure, "at most 2×", taken <= 2 * demo)


def measure(paths):
    apply_theme()
    sessions = [Session(Database.open(path)) for path in paths]
    compare("Open Lists", open_lists, sessions)
    tabs = [RatingsTab(session) for session in sessions]
    for tab in tabs:
        tab.resize(1180, 620)
        tab.show()
    for case, choices in CASES.items():
        for tab in tabs:
            for control, text in (USUAL | choices).items():
                choose(tab, control, text)
        QApplication.processEvents()
        if "When" not in choices:
            compare(f"Turn to {case}", turn_to, tabs)
        if choices.keys() <= {"When"}:
            compare(f"Read {case} afresh", read_again, tabs)
    for what, job in {
        "All ratings, every row": lambda db: list_report(db, View("all-ratings"), dt.date.today()),
        "Suggest awards": suggest_awards,
    }.items():
        one, ten = side_by_side(*(partial(job, each.db) for each in sessions[1:]), runs=3, clock=time.process_time)
        show(what, f"{one:.3f} s; at ten times, {ten:.3f} s", "about linear", ten <= 15 * one)
    start, pages = time.process_time(), write_site(sessions[1].db, paths[1].with_name("site"))
    print(f"The national web site: {pages:,} pages in {time.process_time() - start:.1f} s")
    for session in sessions:
        session.close()


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QApplication([])
    with TemporaryDirectory() as folder:
        os.environ["TDAPP_HOME"] = folder
        with Database.in_memory(rulebook_named("nz-1999")) as db:
            fill_demo(db, dt.date.today())
            db.copy_to(demo := Path(folder, "demo.tdapp"))
        measure([demo, *(write_national(Path(folder, f"{scale}.tdapp"), scale) for scale in (1, 10))])


if __name__ == "__main__":
    main()
