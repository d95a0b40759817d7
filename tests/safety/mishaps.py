"""What the other programs do in test_mishaps. Each runs in a process of its own."""

import os
import time

from tdapp.actions import safety
from tdapp.actions.databases import open_database
from tdapp.actions.players import add_player
from tdapp.domain.players import Player
from tdapp.errors import Refusal

NOBODY = 65534


def _refusal(attempt):
    try:
        return str(attempt())
    except Refusal as refusal:
        return str(refusal)


def without_room(path, home):
    """The system lets no file be written past half the size of the database, so a commit fails part-way."""
    import resource

    os.environ["TDAPP_HOME"] = str(home)
    _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size // 2, most))
    with open_database(path) as db:
        return [
            _refusal(lambda: db.back_up("on opening")),
            _refusal(lambda: safety.save_copy(db, path.with_name("copy.tdapp"))),
            _refusal(lambda: add_player(db, "Ana", rating=1500)),
        ]


def without_rights(path):
    if os.geteuid() == 0:  # root may write anywhere
        os.setuid(NOBODY)
    copy = path.parents[1] / "copy.tdapp"
    with open_database(path) as db:
        refusal, writable = _refusal(lambda: add_player(db, "Ana")), db.is_writable()
        safety.save_copy(db, copy)
    with open_database(copy) as db:
        add_player(db, "Ana")
        return refusal, writable, db.count(Player)


def count_up(path, tally, times):
    with open_database(path) as db:
        for _ in range(times):
            with db.change("count"):
                player = db.get(Player, tally)
                db.update(player._replace(club=str(int(player.club) + 1)))
                add_player(db, f"Player {player.club}", rating=1500)


def type_slips(path, home, tournament, slips, told):
    """In the real window. Passes on what the screen says after the last, and waits to be killed."""
    from tdapp.gui.app import start
    from tests.driving import find, press, words

    os.environ |= {"TDAPP_HOME": str(home), "QT_QPA_PLATFORM": "offscreen"}
    window = start(path)
    window.session.tournament_wanted.emit(tournament)
    window.activateWindow()
    find(window, "Table").setFocus()
    for table in range(1, slips + 1):
        press(f"{table}\n{400 + table}\n350\n")
    told.send(words(window))
    time.sleep(600)
