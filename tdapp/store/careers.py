"""Read the ledger. In the middle of a change, call `Database.settle` first."""

import datetime as dt
import json
from collections.abc import Collection, Sequence
from typing import Any

from tdapp.domain.careers import Career
from tdapp.domain.rules import RulePeriod, RuleSet, Suspension
from tdapp.rating.ledger import END_OF_DAY, Line
from tdapp.rating.rule_sets import BUILT_IN, Rulebook
from tdapp.store.rows import Rows

_CAREER = "rating, career_wins, career_games, complete, established, last_active, ranked_on, precedence"
_BEFORE = "date <= ?1 AND (date < ?1 OR (position, tournament) < (?2, ?3))"


def load_rulebook(db: Rows) -> Rulebook:
    own = {rules.name: rules for rules in db.select(RuleSet)}
    return Rulebook(tuple(sorted(db.select(RulePeriod))), BUILT_IN | own, tuple(sorted(db.select(Suspension))))


def careers_before(
    db: Rows, date: dt.date, position: int = -END_OF_DAY, players: Collection[int] | None = None, tournament: int = 0
) -> dict[int, Career]:
    """Figures at the start of a day, or of the tournament at `position` in it. Those with no line are left out.

    An undo can leave two tournaments in one position. Then the lower id, `tournament`, goes first.
    """
    who = "SELECT id FROM player" if players is None else "SELECT value AS id FROM json_each(?4)"
    found = db.execute(
        f"""SELECT player, {_CAREER} FROM ({who}) who CROSS JOIN _ledger ON _ledger.rowid = (
                SELECT rowid FROM _ledger WHERE player = who.id AND {_BEFORE}
                ORDER BY date DESC, rowid DESC LIMIT 1)""",
        [date, position, tournament] if players is None else [date, position, tournament, json.dumps(list(players))],
    )
    return {row[0]: Career._make(row[1:]) for row in found}


def careers_as_at(db: Rows, date: dt.date = dt.date.max, players: Collection[int] | None = None) -> dict[int, Career]:
    """Figures at the end of a day; by default, the latest."""
    return careers_before(db, date, END_OF_DAY + 1, players)


def anyone_rated_before(db: Rows, date: dt.date, position: int, tournament: int = 0) -> bool:
    return bool(db.execute(f"SELECT 1 FROM _ledger WHERE {_BEFORE} LIMIT 1", [date, position, tournament]).fetchone())


def ledger_lines(db: Rows, where: str = "1", values: Sequence[Any] = ()) -> list[Line]:
    """In order of replay. `where` is SQL, for the modules of `store` alone."""
    found = db.execute(f"SELECT * FROM _ledger WHERE {where} ORDER BY rowid", values)
    return [Line._make((*row[:9], Career._make(row[9:]))) for row in found]


def ledger_of(db: Rows, player: int) -> list[Line]:
    return ledger_lines(db, "player = ?", [player])


def ledger_since(db: Rows, date: dt.date) -> list[Line]:
    return ledger_lines(db, "rowid IN (SELECT rowid FROM _ledger WHERE date >= ?)", [date])
