"""The contests within a tournament, besides its places: high game, biggest upset, and the like."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tdapp.domain.events import Event
from tdapp.domain.standings import Side, Standing

CLOSE_GAMES = 6  # tsh's default for tuff luck
SMALLEST_TEAM = 2


class Mark(NamedTuple):
    """One contender's figure. Most are one player's; an aggregate has two and a team several."""

    players: tuple[int, ...]
    figure: float
    detail: str = ""


class Field(NamedTuple):
    """Those who take part in a contest."""

    event: Event
    table: Sequence[Standing]
    expected: Mapping[int, float]  # over the games played, for players who have an expectancy


class Contest(NamedTuple):
    title: str
    marks: Callable[[Field], Iterator[Mark]]
    places: int = 0  # decimals
    lowest_wins: bool = False


class TeamTotal(NamedTuple):
    team: str
    players: tuple[int, ...]
    wins: float
    games: int
    spread: int


def team_totals(event: Event, table: Sequence[Standing], round: int | None = None) -> list[TeamTotal]:
    """Most wins first, over all the games in `table` or in one round."""
    members: dict[str, list[Standing]] = defaultdict(list)
    for standing in table:
        if team := event.entry_of[standing.player].team:
            members[team].append(standing)
    totals = []
    for team, own in members.items():
        games = [side for s in own for side in s.record if side.kind != "excused" and round in (None, side.game.round)]
        wins, spread = sum(side.wins for side in games), sum(side.spread for side in games)
        totals.append(TeamTotal(team, tuple(s.player for s in own), wins, len(games), spread))
    return sorted(totals, key=lambda total: (-total.wins, -total.spread))


def _by_game(
    figure: Callable[[Event, Side, int, int], float | None], both: bool = False
) -> Callable[[Field], Iterator[Mark]]:
    """A contest between single played games. `figure` takes the two scores, and gives None where it does not apply."""

    def marks(field: Field) -> Iterator[Mark]:
        names = field.event.names
        for side in (side for standing in field.table for side in standing.record):
            if side.score is None or side.against is None or side.opponent is None:
                continue
            if (value := figure(field.event, side, side.score, side.against)) is not None:
                game = f"round {side.game.round}, {side.score}–{side.against}"
                if both:
                    yield Mark(side.game.players, value, game)
                else:
                    yield Mark((side.player,), value, f"{game} against {names[side.opponent]}")

    return marks


def _by_player(figure: Callable[[Field, Standing], float | None]) -> Callable[[Field], Iterator[Mark]]:
    def marks(field: Field) -> Iterator[Mark]:
        for standing in field.table:
            if standing.record and (value := figure(field, standing)) is not None:
                yield Mark((standing.player,), value)

    return marks


def _upset(event: Event, side: Side, score: int, against: int) -> float | None:
    own, other = event.before[side.player].rating, event.before[side.opponent or 0].rating
    return int(other) - int(own) if score > against and own is not None and other is not None and other > own else None


def _above_expectancy(field: Field, standing: Standing) -> float | None:
    if standing.player not in field.expected or field.event.entry_of[standing.player].withdrawn_from is not None:
        return None
    return round(sum(s.wins for s in standing.record if s.kind == "played") - field.expected[standing.player], 9)


def _above_seed(field: Field) -> Iterator[Mark]:
    event = field.event
    seeds = {entry.player: seed for grade in event.grades for seed, entry in enumerate(event.field(grade.id), 1)}
    for s in field.table:
        if s.record and event.before[s.player].rating is not None:
            yield Mark((s.player,), seeds[s.player] - s.place, f"seeded {seeds[s.player]}, placed {s.place}")


def _closest(wins: float) -> Callable[[Field, Standing], float | None]:
    def total(_: Field, standing: Standing) -> float | None:
        games = [side for side in standing.record if side.kind == "played" and side.wins == wins]
        margins = sorted(abs((side.score or 0) - (side.against or 0)) for side in games)
        return sum(margins[:CLOSE_GAMES]) if len(margins) >= CLOSE_GAMES else None

    return total


def _high_words(field: Field) -> Iterator[Mark]:
    players = {standing.player for standing in field.table}
    return (Mark((word.player,), word.score, word.word) for word in field.event.high_words if word.player in players)


def _teams(field: Field) -> Iterator[Mark]:
    for total in team_totals(field.event, field.table):
        if len(total.players) >= SMALLEST_TEAM and total.games:
            yield Mark(total.players, total.wins / total.games, total.team)


CONTESTS = {
    "high-game": Contest("High game", _by_game(lambda _, __, score, against: score)),
    "high-word": Contest("High word", _high_words),
    "high-aggregate": Contest(
        "High aggregate", _by_game(lambda _, side, a, b: a + b if side.player == side.game.player else None, both=True)
    ),
    "high-margin": Contest("High margin", _by_game(lambda _, __, a, b: a - b if a > b else None)),
    "high-win": Contest("High win", _by_game(lambda _, __, a, b: a if a > b else None)),
    "high-loss": Contest("High loss", _by_game(lambda _, __, a, b: a if a < b else None)),
    "low-win": Contest("Low win", _by_game(lambda _, __, a, b: a if a > b else None), lowest_wins=True),
    "low-loss": Contest("Low loss", _by_game(lambda _, __, a, b: a if a < b else None), lowest_wins=True),
    "average": Contest("High average", _by_player(lambda _, standing: standing.average), places=1),
    "bonus-words": Contest("Most bonus words", _by_player(lambda _, standing: standing.bonus_words or None)),
    "upset": Contest("Biggest upset", _by_game(_upset)),
    "expectancy": Contest("Best against expectancy", _by_player(_above_expectancy), places=2),
    "seed": Contest("Best against seed", _above_seed),
    "tuff-luck": Contest("Tuff luck (six closest losses)", _by_player(_closest(0)), lowest_wins=True),
    "lucky-stiff": Contest("Lucky stiff (six closest wins)", _by_player(_closest(1)), lowest_wins=True),
    "team": Contest("Best team (wins a game)", _teams, places=3),
}


def ranked(contest: Contest, field: Field) -> list[list[Mark]]:
    """Each contender's best mark, best first, with equal figures together."""
    sign = 1 if contest.lowest_wins else -1
    best: dict[frozenset[int], Mark] = {}
    for mark in sorted(contest.marks(field), key=lambda mark: sign * mark.figure):
        best.setdefault(frozenset(mark.players), mark)
    levels: dict[float, list[Mark]] = defaultdict(list)
    for mark in best.values():
        levels[mark.figure].append(mark)
    return list(levels.values())
