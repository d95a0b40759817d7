"""Remake the pictures in docs/images: python -m tests.screenshots (on a server, under xvfb-run)."""

import os
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest

from tdapp.actions.demo import write_demo
from tdapp.actions.entries import enter_players
from tdapp.actions.grades import cut_grades
from tdapp.domain.players import Player
from tdapp.files import DOCS
from tdapp.gui.app import start
from tdapp.store.events import tournaments
from tests.driving import click, dialog, fill, press


def save(widget, name):
    QTest.qWait(400)
    widget.grab().save(str(DOCS / "images" / f"{name}.png"), quality=0)


def main(folder):
    window = start(write_demo(folder))
    window.resize(1280, 680)
    window.activateWindow()
    section, db = window.workspace.section("Tournaments"), window.session.db
    under_way = tournaments(db)[0].id

    click(window, "New tournament")
    fill(dialog(window), "Name", "Harbour Open")
    click(dialog(window), "Create")
    new = section.open
    enter_players(db, new.tournament, [player.id for player in db.select(Player)[:23]])
    save(window, "entries")
    new.tabs.page("Grades")
    cut_grades(db, new.tournament, [8, 8, 7])
    save(window, "grades")
    new.tabs.page("Draw")
    click(window, "Make the draw")
    save(window, "draw")

    tabs = section.show_tournament(under_way).tabs
    results = tabs.page("Results")
    window.activateWindow()
    results.setFocus()
    QTest.qWaitForWindowActive(window)
    press("1\n388\n402\n2\n447\n351\n3\n412\n375")
    window.statusBar().clearMessage()
    save(window, "results")

    ratings = section.show_tournament(next(t.id for t in tournaments(db) if t.finished and t.rated)).tabs.page(
        "Ratings"
    )
    save(window, "ratings")
    ratings.view.tables[0].selectRow(0)
    click(ratings, "Explain a player's change")
    save(dialog(window), "explanation")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["TDAPP_HOME"] = home
        main(Path(home))
