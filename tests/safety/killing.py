"""Kill a program in the middle of its work, and see what is left of the database.

Each victim repeats one job for ever, on a database of its own, and confirms each time that it has done it.
"""

import datetime as dt
import multiprocessing
import os
import shutil
import time
from contextlib import suppress
from itertools import count
from typing import NamedTuple
from unittest import mock

from tdapp.actions.results import enter_slip
from tdapp.domain.players import Player
from tdapp.domain.slips import Slip
from tdapp.domain.tournaments import Game, Tournament
from tdapp.store import backups, migrations
from tdapp.store.checking import check
from tdapp.store.database import Database
from tests.safety.support import behind_its_back
from tests.support import run

PROCESSES = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
if os.name != "nt":
    PROCESSES.set_forkserver_preload([__name__])
MARK = 900  # the nth result is entered with a score of MARK + n, which no game has to begin with
IMPORTED_GAMES = 60


def _enter(db, game, n):
    enter_slip(db, game.id, Slip(game.player, MARK + n, game.opponent, 300), correct=True)


def _games(db, finished):
    ids = [tournament.id for tournament in db.select(Tournament, finished=finished)]
    return [game for game in db.select(Game, tournament=ids) if game.opponent]


def _marks(path):
    return sorted(n for (n,) in behind_its_back(path, f"SELECT score - {MARK} FROM game WHERE score > {MARK}"))


def entering(path):
    db = Database.open(path)
    for n, game in enumerate(_games(db, finished=False), 1):
        yield _enter(db, game, n)


def rerating(path):
    """Each correction is to the first tournaments, so all of history is rated again."""
    db = Database.open(path)
    for n, game in enumerate((game for game in _games(db, True) if game.score < game.opponent_score), 1):
        yield _enter(db, game, n)


def backing_up(path):
    db = Database.open(path)
    for n, game in enumerate(_games(db, finished=False), 1):
        _enter(db, game, n)
        yield db.back_up("while working")


def importing(path):
    with Database.open(path) as db:
        names = [player.name for player in db.select(Player)][:20]
    rows = [f"{n // 10 + 1},{names[n % 10]},400,{names[10 + (n + n // 10) % 10]},350" for n in range(IMPORTED_GAMES)]
    (source := path.with_name("results.csv")).write_text(
        "\n".join(["Round,Player,Score,Opponent,Opponent score", *rows]), "utf-8"
    )
    for n in count(1):
        date = dt.date.today() - dt.timedelta(days=400 + n)
        result = run("import", path, source, "--name", f"Imported {n}", "--date", date)
        assert result.exit_code == 0, result.stderr
        yield


def _future_step(sql):
    sql.conn.execute("UPDATE game SET stage = stage || '+'")
    sql["game"].create_index(["stage", "round"], find_unique_name=True)
    sql.conn.execute("UPDATE player SET club = club || '+'")


def migrating(path):
    while True:
        migrations.STEPS.append(_future_step)
        yield Database.open(path).close()


JOBS = {job.__name__: job for job in (entering, importing, rerating, backing_up, migrating)}


def _victim(job, path, confirmations):
    os.environ["TDAPP_HOME"] = str(path.parent / "home")
    for n, _ in enumerate(JOBS[job](path), 1):
        confirmations.send(n)
    time.sleep(600)


class Death(NamedTuple):
    confirmed: int
    mid_write: bool  # it left a rollback journal or half a backup


def kill_during(job, original, folder, dice):
    """Raises AssertionError if anything is lost, half done or unsound."""
    path = shutil.copy(original, folder / "victim.tdapp")
    heard, confirmations = PROCESSES.Pipe(duplex=False)
    victim = PROCESSES.Process(target=_victim, args=(job, path, confirmations))
    victim.start()
    confirmations.close()
    with heard:
        try:
            heard.recv()
            start, confirmed = time.perf_counter(), heard.recv()
            time.sleep(dice.uniform(0, 3 * max(time.perf_counter() - start, 0.003)))  # up to three more turns
            assert victim.is_alive()
        finally:
            victim.kill()
            victim.join()
        with suppress(EOFError, BrokenPipeError):
            while True:
                confirmed = heard.recv()
    mid_write = any(folder.glob("*-journal")) or any(folder.rglob("*.part"))
    with mock.patch.dict(os.environ, TDAPP_HOME=str(folder / "home")):
        _examine(job, path, confirmed)
    return Death(confirmed, mid_write)


def _examine(job, path, confirmed):
    """The turn that was under way may have counted or not, but wholly."""
    released = len(migrations.STEPS)
    steps = migrations.STEPS + [_future_step] * (confirmed + 1 if job == "migrating" else 0)
    with mock.patch.object(migrations, "STEPS", steps):
        with Database.open(path, upgrade=False) as db:
            upgrades = migrations.version(db.sql, db.name) - released
            assert {row.stage.count("+") for row in db.select(Game)} == {upgrades}
            assert {row.club.count("+") for row in db.select(Player)} == {upgrades}
        for backup in backups.of_file(path):
            with Database.open(backup.path, upgrade=False) as copy:
                assert check(copy).ratings_agree
        with Database.open(path) as db:
            assert check(db).ratings_agree
            imported = [t.id for t in db.select(Tournament) if t.name.startswith("Imported")]
            assert all(db.count(Game, tournament=id) == IMPORTED_GAMES for id in imported)
    done = {"importing": len(imported), "migrating": upgrades}.get(job, len(_marks(path)))
    assert done in (confirmed, confirmed + 1)
    assert _marks(path) == list(range(1, len(_marks(path)) + 1))
    if job == "backing_up":
        assert len(_marks(backups.of_file(path)[0].path)) >= confirmed
