"""The audit trail: what changed, from what to what, when and why."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from tdapp.domain.names import counted, plain
from tdapp.domain.players import Player
from tdapp.domain.tournaments import Grade, Tournament
from tdapp.errors import Progress, unwatched
from tdapp.rating.rule_fields import SETTINGS
from tdapp.reports.model import Cell, Column, LazyRows, Report, Shown, Table, long_date
from tdapp.store.corrections import column_types, named_rows, packed_size
from tdapp.store.database import Database
from tdapp.store.journal import JournalEntry

Row = dict[str, Any]
_ENTRY = (Column("No.", "number"), Column("When"), Column("Change"), Column("Reason"))
_DETAIL = (Column("What"), Column("Old"), Column("New"))
_LARGE = 100_000  # bytes of packed rows, about 8,000 games
_MOST_IN_A_TRAIL, _MOST_OF_A_KIND = 8, 200
_NAMED: dict[str, Any] = {"player": Player, "tournament": Tournament, "grade": Grade}
_REFERS_TO = {"opponent": "player", "other": "player", "winner": "player"} | {table: table for table in _NAMED}
_UNSHOWN = {"id", "uuid", "rows", "seed", "fingerprint", "basis", "game", "seat", "written"}
_THINGS = {
    "rule_period": "line of the schedule",
    "redirect": "merged identity",
    "different_people": "pair of people",
    "imported": "imported file",
    "phase": "part of a pairing plan",
    "draw_settings": "set of draw settings",
}
_PLURALS = {
    "line of the schedule": "lines of the schedule",
    "pair of people": "pairs of people",
    "alias": "aliases",
    "part of a pairing plan": "parts of pairing plans",
    "set of draw settings": "sets of draw settings",
}
_WORDS = {field: setting.caption.lower() for field, setting in SETTINGS.items()} | {
    "position": "place in the order",
    "joined": "rated as one with another",
    "removed_from": "off the lists from",
    "withdrawn_from": "withdrawn from round",
    "started": "who started",
}
# The few values that say what a new or deleted row was. Other tables show all of theirs.
_GIST: dict[str, tuple[str, ...]] = {
    "draw_settings": ("grade",),
    "phase": ("grade", "method", "rounds"),
    "pairing": ("round", "opponent"),
    "tournament": ("date",),
    "grade": (),
    "entry": ("grade",),
    "list_entry": ("date", "rating", "wins", "games"),
}


def entries_matching(db: Database, containing: str = "", since: dt.date | None = None) -> list[JournalEntry]:
    """Newest first."""
    words, first = plain(containing).split(), str(since or "")
    entries = (entry for entry in db.journal.entries() if entry.at >= first)
    return [e for e in entries if all(word in plain(f"{e.at[:16]} {_label(e)} {e.reason}") for word in words)]


def entries_table(entries: Sequence[JournalEntry]) -> Table:
    return Table(_ENTRY, LazyRows(entries, _entry_cells), keys=[entry.id for entry in entries])


def details_table(db: Database, entry: JournalEntry) -> Table:
    return Table(_DETAIL, list(_Wording(db, entry).details()))


def is_large(db: Database, entry: JournalEntry) -> bool:
    return packed_size(db, entry) > _LARGE


def audit_report(db: Database, entries: Sequence[JournalEntry], progress: Progress = unwatched) -> Report:
    """Each entry with its first few old and new values; a lone entry with all of them."""
    rows: list[list[Cell]] = []
    most = _MOST_IN_A_TRAIL if len(entries) > 1 else None
    for n, entry in enumerate(entries):
        progress(n / len(entries))
        details = iter(()) if most and is_large(db, entry) else _Wording(db, entry).details(brief=bool(most))
        shown = list(islice(details, most)) or [("too much to list here", "", "")]
        if next(details, None):
            shown.append(("and more", "", ""))
        cells = _entry_cells(entry)
        rows += [
            [*(cells if not at else [Shown(entry.id, ""), "", "", ""]), *detail] for at, detail in enumerate(shown)
        ]
    return Report("Audit trail", db.name, [Table([*_ENTRY, *_DETAIL], rows)], [] if rows else ["No changes."])


def _label(entry: JournalEntry) -> str:
    if entry.kind != "do":
        return f"{entry.kind.title()} of no. {entry.target}: {entry.label}"
    return entry.label[:1].upper() + entry.label[1:] + " (undone)" * entry.undone


def _entry_cells(entry: JournalEntry) -> list[Cell]:
    return [entry.id, entry.at[:16], _label(entry), entry.reason]


class _Wording:
    """One entry's rows in plain words. It knows games well, and any other table by its columns' names."""

    def __init__(self, db: Database, entry: JournalEntry) -> None:
        self._db, self._edits, self._backwards = db, db.journal.edits(entry), entry.kind == "undo"
        self._types = {table: column_types(db, table) for table in self._edits}
        self._names = {
            (table, row["id"]): row["name"]
            for table in _NAMED
            for pair in named_rows(self._edits, table)
            for row in pair
            if row
        }

    def details(self, brief: bool = False) -> Iterator[tuple[str, str, str]]:
        """`brief` gives only a count where several rows of a kind were added or deleted."""
        for table in sorted(self._edits, key=lambda table: (table != "tournament", len(self._edits[table]["rows"]))):
            edit, thing = self._edits[table], _THINGS.get(table, table.replace("_", " "))
            plural = _PLURALS.get(thing, f"{thing[:-1]}ies" if thing.endswith("y") else f"{thing}s")
            by_verb = defaultdict(list)
            for pair in edit["rows"]:
                old, new = pair[::-1] if self._backwards else pair
                by_verb["changed" if old and new else "added" if new else "deleted"].append((old, new))
            for verb, rows in by_verb.items():
                listed = [] if brief and verb != "changed" and len(rows) > 2 else rows[:_MOST_OF_A_KIND]
                for old, new in named_rows({table: edit | {"rows": listed}}, table):
                    yield from self._game(old, new) if table == "game" else self._row(table, thing, old, new)
                if rest := len(rows) - len(listed):
                    yield counted(rest, thing, plural) + " besides" * bool(listed), "", verb

    def _row(self, table: str, thing: str, old: Row, new: Row) -> Iterator[tuple[str, str, str]]:
        row = new or old
        naming = [column for column in ("name", "player", "tournament") if column in row]
        names = ", ".join(self._value(table, column, row[column]) for column in naming)
        subject = thing.capitalize() + f": {names}" * bool(names)
        if old and new:
            for column in new:
                if old.get(column) != new[column]:
                    was, now = (self._value(table, column, each.get(column)) for each in (old, new))
                    yield f"{subject} ({_word(column)})", was, now
            return
        columns = _GIST.get(table, [column for column in row if column not in {*_UNSHOWN, *naming}])
        values = [f"{_word(c)} {self._value(table, c, row[c])}" for c in columns if row[c] not in (None, "")]
        gist = ", ".join(values)
        yield (subject, "", f"added{': ' * bool(gist)}{gist}") if new else (subject, gist, "deleted")

    def _game(self, old: Row, new: Row) -> Iterator[tuple[str, str, str]]:
        row = new or old
        where = f"{self._name('tournament', row['tournament'])}, round {row['round']}"
        where += f", table {row['table']}" if row["table"] else ""
        was, now = self._result(old) if old else "", self._result(new) if new else "deleted"
        if was != now:
            yield where, was, now
        for column in new if old else ():
            if (
                old.get(column) != new[column]
                and not column.endswith(("player", "kind", "score"))
                and column != "opponent"
            ):
                yield f"{where} ({_word(column)})", self._game_value(old, column), self._game_value(new, column)

    def _game_value(self, game: Row, column: str) -> str:
        if column == "started":
            return self._value("game", "player", (None, game["player"], game["opponent"])[game["started"]])
        return self._value("game", column, game.get(column))

    def _result(self, game: Row) -> str:
        """'Ana 412, Ben 389', 'Ana bye, Ben forfeit' or 'Ana v Ben'."""
        sides = [(game["player"], game["kind"], game["score"])]
        sides += [(game["opponent"], game["opponent_kind"], game["opponent_score"])] if game["opponent"] else []
        if not game["kind"]:
            return " v ".join(self._name("player", player) for player, _, _ in sides)
        return ", ".join(f"{self._name('player', p)} {kind if score is None else score}" for p, kind, score in sides)

    def _value(self, table: str, column: str, value: Any) -> str:
        kind = self._types[table].get(column, "")
        if kind == "BOOLEAN" or column == "joined":
            return "yes" if value else "no"
        if value in (None, "", "[]"):
            return "none"
        if column in _REFERS_TO and isinstance(value, int):
            return self._name(_REFERS_TO[column], value)
        if kind == "DATE":
            return long_date(dt.date.fromisoformat(value))
        if isinstance(value, str):
            return value.strip("[]").replace('"', "") if kind.startswith("LIST") else value
        return f"{value + (column == 'position'):.7g}"

    def _name(self, table: str, id: int) -> str:
        if (table, id) not in self._names:
            found = self._db.select(_NAMED[table], id=id)
            self._names[table, id] = found[0].name if found else f"a former {table}"
        return str(self._names[table, id])


def _word(column: str) -> str:
    return _WORDS.get(column, column.replace("_", " "))
