"""One player: their ledger, rating chart, games, head-to-head records and awards."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from tdapp.domain.careers import NEWCOMER, shown, shown_change
from tdapp.domain.lists import AWARDS
from tdapp.domain.names import counted, plain
from tdapp.domain.players import Award, Player, distinct_names
from tdapp.domain.standings import Side, sides
from tdapp.domain.tournaments import Game, Tournament
from tdapp.rating.ledger import Line
from tdapp.rating.status import status, window_start
from tdapp.reports.model import Cell, Chart, Column, LazyRows, Report, Section, Series, Table, halves, long_date
from tdapp.store.careers import ledger_of, load_rulebook
from tdapp.store.database import Database
from tdapp.store.people import games_of
from tdapp.store.replay import in_order

_DATE, _RATING, _GAMES = Column("Date", "date"), Column("Rating", "number"), Column("Games", "number")
_STATUSES = {"new": "new", "prov": "provisional", "hist": "historic", "prov/hist": "provisional and historic"}
_RESULTS = {1.0: "won", 0.5: "tied", 0.0: "lost"}


class Record:
    """What the database holds about a player. Each part is read when it is first needed."""

    def __init__(self, db: Database, player: int) -> None:
        self._db = db
        self.player = db.get(Player, player)
        self.lines = ledger_of(db, player)

    def report(self, title: str, *sections: Section) -> Report:
        return Report(title, self.player.name, sections, [self.summary()])

    def whole(self) -> Report:
        parts = [self.ledger("Ledger"), self.awards("Awards"), self.head_to_head("Head to head")]
        return Report(self.player.name, "", [*self.charts(), *(part for part in parts if part.rows)], [self.summary()])

    def summary(self) -> str:
        today, rulebook = dt.date.today(), load_rulebook(self._db)
        career, player = self.lines[-1].after if self.lines else NEWCOMER, self.player
        standing = status(career, rulebook.in_force(today), window_start(today, rulebook.suspensions))
        totals = f"{halves(career.wins)} won of {counted(career.games, 'game')}" if career.games else ""
        parts = [
            player.club,
            "unrated" if career.rating is None else f"rated {shown(career.rating)}",
            _STATUSES.get(standing, ""),
            totals + " (career totals incomplete)" * (not career.complete) if totals else "",
            *(AWARDS.get(award.title, award.title) for award in self._awards[-1:]),
            f"off the lists from {long_date(player.removed_from)}" if player.removed_from else "",
        ]
        return " · ".join(filter(None, parts))

    def ledger(self, heading: str = "") -> Table:
        """Newest first. A row's key is its place in `lines`."""
        events = {t.id: t.name for t in self._db.select(Tournament, id={line.tournament for line in self.lines})}

        def row(line: Line) -> list[Cell]:
            source = {"list": "list", "rated": "games"}.get(line.kind, "published" if line.games else "adjustment")
            play: list[Cell] = [line.games, line.wins, line.expected] if line.games else [None] * 3
            ratings = [shown(line.old), shown(line.after.rating), shown_change(line.old, line.after.rating)]
            return [line.date, events.get(line.tournament or 0, "List entry"), source, *play, *ratings]

        columns = [_DATE, Column("Tournament"), Column("From"), _GAMES, Column("Wins", "wins")]
        columns += [Column("Expected wins", "number", 2), Column("Old rating", "number")]
        columns += [Column("New rating", "number"), Column("Change", "signed")]
        return Table(columns, LazyRows(self.lines[::-1], row), heading, keys=range(len(self.lines))[::-1])

    def charts(self) -> list[Chart]:
        """None for someone who has never had a rating."""
        if not self.lines:
            return []
        dates, ratings = [line.date for line in self.lines], [shown(line.after.rating) for line in self.lines]
        peak = max(self.lines, key=lambda line: line.after.rating or 0)
        lead = f"Highest: {shown(peak.after.rating)}, on {long_date(peak.date)}."
        curve = Series("Rating", dates, ratings, "line" if len(dates) > 1 else "points")
        strip = Series("Games", dates, [line.games for line in self.lines], "bars")
        return [Chart("Rating", _DATE, _RATING, [curve], lead, strip=strip)]

    def games(self, heading: str = "") -> Table:
        """Newest first. Scores and spreads are the real ones, whatever a tournament's cap."""
        events, names = self._tournaments, self._opponents

        def row(side: Side) -> list[Cell]:
            event = events[side.game.tournament]
            result = _RESULTS[side.wins] if side.kind == "played" else side.kind
            about: list[Cell] = [event.date, event.name, side.game.round or None, names.get(side.opponent or 0, "")]
            return [*about, result, side.score, side.against, _margin(side) if side.kind == "played" else None]

        columns = [_DATE, Column("Tournament"), Column("Round", "number"), Column("Opponent"), Column("Result")]
        columns += [Column("Score", "number"), Column("Opponent score", "number"), Column("Spread", "signed")]
        keys = [side.game.tournament for side in self._sides]
        return Table(columns, LazyRows(self._sides, row), heading, keys=keys, opens="tournament")

    def head_to_head(self, heading: str = "") -> Table:
        """Played games only, rated or not. The most frequent opponent comes first."""
        met: dict[int, list[Side]] = defaultdict(list)
        for side in self._sides:
            if side.kind == "played" and side.opponent:
                met[side.opponent].append(side)
        opponents = sorted(met, key=lambda opponent: (-len(met[opponent]), plain(self._opponents[opponent])))
        rows: list[Sequence[Cell]] = []
        for opponent in opponents:
            games, results = met[opponent], [side.wins for side in met[opponent]]
            tally = [len(games), results.count(1), results.count(0), results.count(0.5), sum(results) / len(games)]
            last = self._tournaments[games[0].game.tournament].date
            rows.append([self._opponents[opponent], *tally, sum(map(_margin, games)), last])
        columns = [Column("Opponent"), _GAMES, *(Column(name, "number") for name in ("Won", "Lost", "Tied"))]
        columns += [Column("Share", "percent"), Column("Spread", "signed"), Column("Last met", "date")]
        return Table(columns, rows, heading, keys=opponents, opens="player")

    def awards(self, heading: str = "") -> Table:
        rows = [(AWARDS.get(award.title, award.title), award.date) for award in self._awards]
        return Table([Column("Award"), _DATE], rows, heading)

    @cached_property
    def _awards(self) -> list[Award]:
        return sorted(self._db.select(Award, player=self.player.id), key=lambda award: award.date)

    @cached_property
    def _games(self) -> list[Game]:
        return games_of(self._db, self.player.id)

    @cached_property
    def _tournaments(self) -> dict[int, Tournament]:
        return {t.id: t for t in self._db.select(Tournament, id={game.tournament for game in self._games})}

    @cached_property
    def _opponents(self) -> dict[int, str]:
        return distinct_names(self._db.select(Player, id={player for game in self._games for player in game.players}))

    @cached_property
    def _sides(self) -> list[Side]:
        events = self._tournaments
        games = sorted(self._games, key=lambda game: (in_order(events[game.tournament]), game.round), reverse=True)
        return [side for g in games for side in sides(g, events[g.tournament]) if side.player == self.player.id]


def _margin(side: Side) -> int:
    return (side.score or 0) - (side.against or 0)
