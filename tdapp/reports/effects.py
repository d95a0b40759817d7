"""What a correction does to ratings: two versions of the ledger, side by side."""

import datetime as dt
from collections.abc import Mapping
from typing import NamedTuple

from tdapp.domain.careers import shown, shown_change
from tdapp.domain.names import counted, plain
from tdapp.domain.players import Player, distinct_names
from tdapp.rating.ledger import Line
from tdapp.reports.model import Cell, Column, LazyRows, Report, Table, long_date
from tdapp.reports.sheets import NAME

_FIGURES = (Column("Before", "number"), Column("After", "number"), Column("Change", "signed"))


class Version(NamedTuple):
    """The ledger from some date on, with the players and the names of the tournaments in it."""

    lines: list[Line]
    players: Mapping[int, Player]
    tournaments: Mapping[int, str]


class _Move(NamedTuple):
    line: Line
    before: float | None
    after: float | None


def effects_report(before: Version, after: Version) -> Report:
    """It has no sections if no rating changes."""
    was, now = _by_occasion(before), _by_occasion(after)
    names = distinct_names({**before.players, **after.players}.values())
    tournaments = {**before.tournaments, **after.tournaments}
    # Up to their first lines the two versions are the same.
    start = {line.player: line.old for version in (before, after) for line in reversed(version.lines)}
    old_ratings, new_ratings = (start | {line.player: line.after.rating for line in v.lines} for v in (before, after))
    moves, stops = [], {}
    for key, line in (was | now).items():
        old, new = was.get(key), now.get(key)
        if not (old and new) or _differ(old.after.rating, new.after.rating):
            moves.append(_Move(line, old.after.rating if old else None, new.after.rating if new else None))
        elif line.kind != "rated" and _differ(old.old, new.old):
            stops[line.player] = line
    # The same lines in another order can leave another rating.
    touched = {move.line.player for move in moves}
    touched |= {p for p in start if _differ(old_ratings[p], new_ratings[p])}
    if not touched:
        return Report("Effect on ratings", notes=["No rating changes."])

    def latest(player: int) -> tuple[float | None, float | None]:
        return old_ratings[player], new_ratings[player]

    def occasion(line: Line) -> str:
        return "List entry" if line.tournament is None else tournaments[line.tournament]

    def player_row(player: int) -> list[Cell]:
        note = "left with no rating" if new_ratings[player] is None else ""
        if stop := stops.get(player):
            fact = "list entry" if stop.kind == "list" else "published result" if stop.games else "adjustment"
            note = f"stopped by the {fact} of {long_date(stop.date)}"
        return [names[player], *_figures(*latest(player)), note]

    def move_row(move: _Move) -> list[Cell]:
        return [move.line.date, occasion(move.line), names[move.line.player], *_figures(move.before, move.after)]

    moved = {player for player in touched if shown(latest(player)[0]) != shown(latest(player)[1])}
    stopped = stops.keys() & touched
    players = sorted(moved | stopped, key=lambda p: (-abs(shown_change(*latest(p)) or 0), plain(names[p])))
    moves = [move for move in moves if shown(move.before) != shown(move.after)]
    moves.sort(key=lambda move: (move.line.date, move.line.position, names[move.line.player]))
    notes = [f"The latest rating changes for {counted(len(moved), 'player')}."]
    if stopped:
        notes.append(
            f"For {counted(len(stopped), 'player')}, a later list entry or published result stands as it was "
            "published, so the change is not carried past it."
        )
    if passing := touched - moved - stopped:
        notes.append(f"For {counted(len(passing), 'other')}, only past ratings or fractions of a point change.")
    each = Table(
        [Column("Date", "date"), Column("Tournament"), NAME, *_FIGURES], LazyRows(moves, move_row), "Every change"
    )
    summary = Table([NAME, *_FIGURES, Column("Note")], LazyRows(players, player_row), "Latest ratings", keys=players)
    return Report("Effect on ratings", sections=[summary, each], notes=notes)


def _by_occasion(version: Version) -> dict[tuple[int, int | dt.date], Line]:
    return {(line.player, line.tournament or line.date): line for line in version.lines}


def _differ(one: float | None, other: float | None) -> bool:
    return one != other and (one is None or other is None or abs(one - other) > 1e-6)


def _figures(before: float | None, after: float | None) -> list[Cell]:
    return [shown(before), shown(after), shown_change(before, after)]
