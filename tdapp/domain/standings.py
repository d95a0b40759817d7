"""Each player's record, and the places that follow from it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from tdapp.domain.events import Event
from tdapp.domain.stages import stage_merits
from tdapp.domain.tournaments import Game, Kind, Tournament, share_of_win


class Side(NamedTuple):
    """A result as one of its players sees it."""

    game: Game
    player: int
    opponent: int | None
    kind: Kind
    wins: float
    spread: int  # as the standings count it: capped, or set by the rule for unplayed games
    score: int | None = None
    against: int | None = None
    bonus_words: int | None = None


class Standing(NamedTuple):
    player: int
    wins: float
    spread: int
    record: Sequence[Side]
    place: int = 0
    shared: bool = False

    @property
    def losses(self) -> float:
        return len([side for side in self.record if side.kind != "excused"]) - self.wins

    @property
    def points(self) -> int:
        return sum([side.score or 0 for side in self.record])

    @property
    def average(self) -> float | None:
        """A forfeit counts as a game with no score; a bye or an excused round does not count (T-Score)."""
        games = len([side for side in self.record if side.kind in ("played", "forfeit")])
        return self.points / games if games else None

    @property
    def byes(self) -> int:
        return sum(side.kind == "bye" for side in self.record)

    @property
    def bonus_words(self) -> int:
        """Each bye adds the player's own average, so that the bonus-word prize stays fair (T-Score)."""
        counts = [side.bonus_words or 0 for side in self.record if side.kind == "played"]
        return sum(counts) + int(self.byes * sum(counts) / len(counts) + 0.5) if counts else 0


@lru_cache(maxsize=1 << 14)  # after a new result, every other game is as it was
def sides(game: Game, tournament: Tournament) -> tuple[Side, ...]:
    """The result for each player in the game; nothing while it is out."""
    player, opponent, score, against = game.player, game.opponent, game.score, game.opponent_score
    if game.kind is None:
        return ()
    if score is not None and against is not None and opponent is not None:
        spread, wins = score - against, share_of_win(score, against)
        if tournament.spread_caps and (cap := tournament.spread_cap(game.round)):
            spread = max(-cap, min(cap, spread))
        return (
            Side(game, player, opponent, "played", wins, spread, score, against, game.bonus_words),
            Side(game, opponent, player, "played", 1 - wins, -spread, against, score, game.opponent_bonus_words),
        )

    def unplayed(who: int, other: int | None, kind: Kind, sign: int) -> Side:
        wins = 0.0 if kind != "bye" else tournament.bye_wins if other is None else 1.0
        usual = {"bye": tournament.bye_spread, "forfeit": -tournament.forfeit_spread}.get(kind, 0)
        return Side(game, who, other, kind, wins, usual if game.spread is None else sign * game.spread)

    if opponent is None or game.opponent_kind is None:
        return (unplayed(player, None, game.kind, 1),)
    return unplayed(player, opponent, game.kind, 1), unplayed(opponent, player, game.opponent_kind, -1)


def records(event: Event, grade: int, after_round: int | None = None) -> dict[int, list[Side]]:
    """The results so far of each player in the grade, by seed, wherever they were played."""
    found: dict[int, list[Side]] = {entry.player: [] for entry in event.field(grade)}
    begun = {each.id: event.rounds_begun(each.id) for each in event.grades}
    last, tournament = float("inf") if after_round is None else after_round, event.tournament
    for game in event.games:
        if (game.player in found or game.opponent in found) and game.round <= last and game.round in begun[game.grade]:
            for side in sides(game, tournament):
                if side.player in found:
                    found[side.player].append(side)
    return found


def _head_to_head(standing: Standing, level: Sequence[Standing]) -> float:
    rivals = {rival.player for rival in level}
    return sum(side.wins - 0.5 for side in standing.record if side.kind == "played" and side.opponent in rivals)


TieBreak = Callable[[Standing, Sequence[Standing]], float]
"""A figure for a player, given all who are level with them so far. Higher is better."""

TIE_BREAKS: dict[str, TieBreak] = {
    "spread": lambda standing, _: standing.spread,
    "fewer losses": lambda standing, _: -standing.losses,
    "head to head": _head_to_head,
    "points scored": lambda standing, _: standing.points,
}


def _separate(level: list[Standing], tie_break: TieBreak) -> Iterable[list[Standing]]:
    if len(level) == 1:
        return [level]
    figure = {standing.player: tie_break(standing, level) for standing in level}
    ordered = sorted(level, key=lambda standing: figure[standing.player], reverse=True)
    return [list(group) for _, group in groupby(ordered, key=lambda standing: figure[standing.player])]


def placed(event: Event, results: dict[int, list[Side]], merits: Mapping[int, Any] | None = None) -> list[Standing]:
    """Places by any `merits` from finals, then wins, the event's tie-breaks and the director's ruling. Ties share."""
    level = [
        Standing(player, sum([side.wins for side in record]), sum([side.spread for side in record]), record)
        for player, record in results.items()
    ]
    steps: list[TieBreak] = [
        lambda standing, _: standing.wins,
        *(TIE_BREAKS[name] for name in event.tournament.tie_breaks),
        lambda standing, _: event.entry_of[standing.player].tie_break,
    ]
    groups = list(_separate(level, lambda standing, _: merits[standing.player])) if merits else [level]
    for step in steps:
        groups = [part for group in groups for part in _separate(group, step)]
    table: list[Standing] = []
    for group in groups:
        place = len(table) + 1
        table += [Standing(*standing[:4], place, len(group) > 1) for standing in group]
    return table


def standings(event: Event, grade: int, after_round: int | None = None) -> list[Standing]:
    return list(_standings(event, grade, after_round))


@lru_cache(maxsize=8)  # several views ask after each result
def _standings(event: Event, grade: int, after_round: int | None) -> list[Standing]:
    results = records(event, grade, after_round)
    rounds = {round for round in event.rounds_begun(grade) if after_round is None or round <= after_round}
    games = [game for game in event.games_in(grade) if game.stage and game.round in rounds]
    return placed(event, results, stage_merits(games, results))
