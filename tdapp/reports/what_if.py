"""History re-rated under other rules, beside the official figures. Nothing is stored."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean

from tdapp.domain.careers import Career, shown
from tdapp.domain.names import counted
from tdapp.domain.players import Player, distinct_names
from tdapp.errors import Progress, unwatched
from tdapp.rating.ledger import Line, Step, replay
from tdapp.rating.rule_sets import Rulebook
from tdapp.rating.status import is_historic, window_start
from tdapp.reports.model import Cell, Chart, Column, Report, Series, Table, long_date
from tdapp.reports.sheets import NAME
from tdapp.store.careers import careers_as_at, careers_before, ledger_of, load_rulebook
from tdapp.store.database import Database
from tdapp.store.replay import steps

_FIGURES = (Column("Official", "number"), Column("What if", "number"), Column("Difference", "signed"))
_READING = 0.3  # its share of the time


class WhatIf:
    """Ratings before `since` stay official. Without `later_lists`, a list entry gives only a player's first rating."""

    def __init__(
        self,
        db: Database,
        rulebook: Rulebook,
        since: dt.date | None = None,
        later_lists: bool = True,
        progress: Progress = unwatched,
    ) -> None:
        with db.reading():
            official_rules, start = load_rulebook(db), careers_before(db, since or dt.date.min)
            history = list(steps(db, since or dt.date.min, lambda share: progress(share * _READING)))
            self._official, self._players = careers_as_at(db), {player.id: player for player in db.select(Player)}
        self._names = distinct_names(self._players.values())
        self._window = window_start(history[-1].date if history else dt.date.today(), official_rules.suspensions)
        self._lines: dict[int, list[Line]] = defaultdict(list)

        def watched() -> Iterator[Step]:
            for n, step in enumerate(history):
                progress(_READING + (1 - _READING) * n / len(history))
                firsts = [
                    entry for entry in step.listed if entry.player not in start and entry.player not in self._lines
                ]
                yield step if later_lists else step._replace(listed=firsts)

        for line in replay(watched(), rulebook._replace(suspensions=official_rules.suspensions), start):
            self._lines[line.player].append(line)
        self._careers = start | {player: lines[-1].after for player, lines in self._lines.items()}
        self._subtitle = rulebook.describe() + (f", from {long_date(since)}" if since else "")
        self._notes = [f"The official rules are {official_rules.describe()}. No official figure has been changed."]
        if fixed := sum(line.kind != "rated" and line.old is not None for ls in self._lines.values() for line in ls):
            self._notes.append(f"Ratings go back to the official ones at {counted(fixed, 'published figure')}.")

    def report(self, everyone: bool = False) -> Report:
        """By default, those on the lists who had played in the window at the last results."""
        players = [
            player
            for player, career in self._official.items()
            if everyone or not (is_historic(career, self._window) or self._players[player].removed_from)
        ]
        was, now = _places(self._official, players), _places(self._careers, players)
        figures = {player: _figures(self._official[player], self._careers[player]) for player in now}
        rows: list[list[Cell]] = [
            [place, self._names[p], self._players[p].club, *figures[p], was[p], was[p] - place]
            for p, place in now.items()
        ]
        lead = "Nobody has a rating to compare."
        if gaps := {player: figures[player][2] for player in now}:
            widest = max(gaps, key=lambda player: abs(gaps[player]))
            lead = f"All {counted(len(gaps), 'rating')} would be the same."
            if gaps[widest]:
                lead = (
                    f"{sum(map(bool, gaps.values())):,} of {counted(len(gaps), 'rating')} would differ. The mean would "
                    f"move by {fmean(gaps.values()):+z.0f}, and the largest difference is {gaps[widest]:+} "
                    f"({self._names[widest]})."
                )
        columns = [Column("Place", "number"), NAME, Column("Club"), *_FIGURES, Column("Official place", "number")]
        table = Table([*columns, Column("Places gained", "signed")], rows, lead=lead, keys=list(now))
        return Report("What if", self._subtitle, [table], self._notes)

    def player_report(self, db: Database, player: int) -> Report:
        """The two histories of one player."""
        official, other = ledger_of(db, player), self._lines.get(player, [])
        curves = [
            Series(name, [line.date for line in lines], [shown(line.after.rating) for line in lines])
            for name, lines in [("Official", official), ("What if", other)]
            if lines
        ]
        careers = {(line.date, line.tournament): line.after for line in official}
        both = [line for line in reversed(other) if (line.date, line.tournament) in careers]
        rows: list[list[Cell]] = [
            [line.date, line.games, *_figures(careers[line.date, line.tournament], line.after)] for line in both
        ]
        date = Column("Date", "date")
        charts = [Chart("Rating", date, Column("Rating", "number"), curves)] if curves else []
        table = Table([date, Column("Games", "number"), *_FIGURES], rows)
        return Report(f"What if, for {self._names[player]}", self._subtitle, [*charts, table], self._notes)


def _places(careers: Mapping[int, Career], players: list[int]) -> dict[int, int]:
    return {player: n for n, player in enumerate(sorted(players, key=lambda player: careers[player].list_order), 1)}


def _figures(official: Career, other: Career) -> tuple[int, int, int]:
    was, now = shown(official.rating) or 0, shown(other.rating) or 0
    return was, now, now - was
