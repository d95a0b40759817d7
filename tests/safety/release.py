"""Make the database that every later version must open whole: `python -m tests.safety.release`.

Run it once for each new layout, when that is released. The files of earlier layouts stay as they are.
"""

import datetime as dt
import json
import random
from pathlib import Path

from tdapp.actions.awards import give_award
from tdapp.actions.draws import draft_draw, draw_round_robin, publish_draw
from tdapp.actions.lists import publish_list, set_available
from tdapp.actions.meetings import start_meeting
from tdapp.actions.merging import mark_different, merge_players
from tdapp.actions.players import add_club, add_player
from tdapp.actions.results import enter_slip, enter_unplayed
from tdapp.actions.seasons import add_member, save_season
from tdapp.actions.tournaments import create_tournament, finish_tournament
from tdapp.domain.careers import PublishedResult
from tdapp.domain.imports import Imported
from tdapp.domain.models import ModelSetting
from tdapp.domain.plans import DrawSettings, Phase, Separation
from tdapp.domain.prizes import Prize
from tdapp.domain.rules import RulePeriod, Suspension
from tdapp.domain.seasons import Season
from tdapp.domain.slips import Slip
from tdapp.domain.tournaments import Game, HighWord
from tdapp.rating.rule_sets import BUILT_IN, rulebook_named
from tdapp.store import migrations
from tdapp.store.careers import ledger_lines
from tdapp.store.database import Database
from tdapp.store.rows import quoted
from tests.support import Desk

RELEASED = Path(__file__).parent / "released"
FIELD = {
    "Māia O'Quill-Pōtae": 1840, "Basil Inkpen": 1715, "Cleo Hartopp": 1602, "Dougal Mossop": 1490,
    "Esme Yarrow": 1377, "Farid Sallow": 1260, "Greta Zephyr": None,
}  # fmt: skip


def rows_of(db, table, columns):
    """As SQLite holds them, whatever this version makes of them."""
    return [list(row) for row in db.execute(f"SELECT {quoted(columns, '+{}')} FROM {table} ORDER BY id")]


def ratings_of(db):
    """Rounded, since the last digits of the normal curve differ from one system to another."""
    return [[line.player, str(line.date), round(line.after.rating, 6)] for line in ledger_lines(db)]


def _play(db, tournament, dice):
    for game in db.select(Game, tournament=tournament, kind=None):
        enter_slip(db, game.id, Slip(game.player, dice.randrange(300, 480), game.opponent, dice.randrange(300, 480)))


def fill(db):
    dice = random.Random(7)
    add_club(db, "Kōwhai Bay")
    with db.change("change the rules"):
        db.insert(BUILT_IN["nz-2022"]._replace(name="house rules", provisional_games=20))
        db.insert(RulePeriod(dt.date(2026, 1, 1), "house rules"))
        db.insert(Suspension(dt.date(2025, 8, 1), 6))
        db.insert(ModelSetting("elo", "k", 24))

    autumn = Desk(db, FIELD, name="Autumn Open", date=dt.date(2025, 4, 5), major=True, spread_caps=(200, 0))
    maia, basil, cleo, *_ = autumn.ids.values()
    draw_round_robin(db, autumn.grade)
    enter_unplayed(db, db.select(Game, kind=None)[0].id, "bye", "forfeit")
    _play(db, autumn.id, dice)
    with db.change("prizes"):
        db.insert(HighWord(autumn.id, autumn.grade, cleo, "QUETZALS", 212, 3))
        db.insert(Prize(autumn.id, autumn.grade, cents=5000))
    finish_tournament(db, autumn.id)
    with db.change("import published results"):
        away = create_tournament(db, "Away Match", dt.date(2025, 6, 1), finished=True)
        db.insert_all([PublishedResult(away.id, maia, 7, 4.5, 1851), PublishedResult(away.id, basil, 7, 2.5, 1698)])
        db.insert(Imported("0123456789abcdef", away.date, "history.csv", away.id))

    merge_players(db, basil, add_player(db, "Bazil Inkpenn", "Kōwhai Bay").id, "a misspelling")
    mark_different(db, cleo, add_player(db, "Clio Hartopp").id)
    give_award(db, maia, "GM", dt.date(2025, 12, 31))
    set_available(db, cleo, dt.date(2025, 12, 31), False)
    publish_list(db, dt.date(2025, 12, 31))

    season = save_season(
        db, Season("Tuesdays", "Kōwhai Bay", dt.date(2026, 1, 6), 1, rated=True), [dt.date(2026, 6, 2)]
    )
    members = list(autumn.ids.values())[:4]
    for player in members:
        add_member(db, season.id, player, 0)
    night = start_meeting(db, season.id, dt.date(2026, 1, 6), members)
    _play(db, night.id, dice)
    finish_tournament(db, night.id)

    swiss = Desk(db, FIELD, name="Summer Swiss", date=dt.date(2026, 2, 7), known=autumn.ids, rounds=4)
    with db.change("plan the draw"):
        db.insert(Phase(swiss.grade, "swiss"))
        db.insert(DrawSettings(swiss.grade, seed=7))
        db.insert(Separation(swiss.id, "pair", player=maia, other=basil))
    draft_draw(db, swiss.grade)
    publish_draw(db, swiss.grade)
    _play(db, swiss.id, dice)
    db.undo()  # so that the file also holds something to redo


def write(folder):
    path = folder / f"layout-{len(migrations.STEPS)}.tdapp"
    with Database.in_memory(rulebook_named("nz-1999")) as db:
        fill(db)
        tables = {t: {"columns": names, "rows": rows_of(db, t, names)} for t, names in db.journal.columns.items()}
        empty = [table for table, contents in tables.items() if not contents["rows"]]
        assert not empty, f"fill() must put something in {empty}"
        expected = {"ratings": ratings_of(db), "changes": [entry.label for entry in db.journal.entries()], **tables}
        db.copy_to(path)
    lines = ",\n".join(f'"{part}": {json.dumps(value, ensure_ascii=False)}' for part, value in expected.items())
    path.with_suffix(".json").write_text(f"{{\n{lines}\n}}\n", "utf-8")
    return path


if __name__ == "__main__":
    print(write(RELEASED))
