"""Everything about one tournament at one moment: what standings, draws and reports are worked out from."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from tdapp.domain.careers import Career, PublishedResult
from tdapp.domain.players import Player, distinct_names
from tdapp.domain.rules import RuleSet
from tdapp.domain.tournaments import Entry, Game, Grade, HighWord, Tournament


@dataclass(frozen=True, eq=False)
class Event:
    tournament: Tournament
    grades: tuple[Grade, ...]  # top grade first
    entries: tuple[Entry, ...]
    games: tuple[Game, ...]  # by round, then table
    players: Mapping[int, Player]
    before: Mapping[int, Career]  # each player's figures at the start
    rules: RuleSet
    window_start: dt.date  # whoever has not played since is historic
    anyone_rated: bool  # whether the database held any rating at the start
    high_words: tuple[HighWord, ...] = ()
    joined: tuple["Event", ...] = ()  # the other tournaments that are rated as one with this
    published_results: tuple[PublishedResult, ...] = ()  # for a tournament known only by them
    published: bool = False  # the ledger has published figures for it, so its games are not rated

    @cached_property
    def names(self) -> dict[int, str]:
        """Each player's name as it should be printed."""
        return distinct_names(list(self.players.values()))

    @cached_property
    def entry_of(self) -> dict[int, Entry]:
        return {entry.player: entry for entry in self.entries}

    @cached_property
    def seeded(self) -> tuple[Entry, ...]:
        """The entries in list order, with unrated players placed by their estimates, or last."""

        def order(entry: Entry) -> tuple[float, int]:
            return self.before[entry.player]._replace(rating=self.strength(entry.player)).list_order

        return tuple(sorted(self.entries, key=order))

    def strength(self, player: int) -> float | None:
        """The rating at the start or, failing that, the director's estimate."""
        rating = self.before[player].rating
        return self.entry_of[player].estimate if rating is None else rating

    def grade(self, id: int) -> Grade:
        return next(grade for grade in self.grades if grade.id == id)

    def field(self, grade: int | None) -> list[Entry]:
        """A grade's entries by seed; for None, those not yet in a grade."""
        return [entry for entry in self.seeded if entry.grade == grade]

    def games_in(self, grade: int, round: int | None = None) -> list[Game]:
        games = self._games_by_grade.get(grade, [])
        return list(games) if round is None else [game for game in games if game.round == round]

    def rounds_drawn(self, grade: int) -> int:
        """The last round drawn. Absences that were recorded in advance do not make a draw."""
        games = reversed(self._games_by_grade.get(grade, []))
        return next((game.round for game in games if game.opponent is not None or game.kind == "bye"), 0)

    def current_round(self, grade: int) -> int:
        """The first round with a result still out, or else the last one drawn."""
        return next((game.round for game in self._outstanding if game.grade == grade), self.rounds_drawn(grade))

    def play_has_begun(self, grade: int | None = None) -> bool:
        return any(game.kind == "played" for game in (self.games if grade is None else self.games_in(grade)))

    def outstanding(self, grade: int | None = None) -> list[Game]:
        """Games that are drawn but have no result."""
        return [game for game in self._outstanding if grade is None or game.grade == grade]

    def rounds_begun(self, grade: int) -> frozenset[int]:
        """Rounds that count in the standings, so that a bye drawn for tomorrow is not yet a win."""
        return self._rounds_begun.get(grade, frozenset())

    def describe(self, game: Game) -> str:
        """'table 2 (Ana and Ben)', for messages."""
        players = " and ".join(self.names[player] for player in game.players)
        return f"table {game.table} ({players})" if game.table else players

    @cached_property
    def _outstanding(self) -> list[Game]:
        return [game for game in self.games if game.kind is None]

    @cached_property
    def _games_by_grade(self) -> dict[int, list[Game]]:
        games: dict[int, list[Game]] = {grade.id: [] for grade in self.grades}
        for game in self.games:
            games[game.grade].append(game)
        return games

    @cached_property
    def _rounds_begun(self) -> dict[int, frozenset[int]]:
        begun = {}
        for grade, games in self._games_by_grade.items():
            end = games[-1].round if games and self.tournament.finished else self.rounds_drawn(grade)
            first_open = next((game.round for game in games if game.kind is None), end + 1)
            begun[grade] = frozenset(game.round for game in games if game.kind == "played" or game.round < first_open)
        return begun
