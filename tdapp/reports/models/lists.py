"""A model's list of players: beside the official one, live, or with each rank's uncertainty."""

import datetime as dt
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tdapp.analysis.games import YEAR, Flags, Floats, Games, Ints
from tdapp.analysis.links import groups
from tdapp.analysis.model import Model, Ratings
from tdapp.domain.names import counted
from tdapp.errors import Refusal
from tdapp.reports.model import Cell, Column, Report, Table, long_date

if TYPE_CHECKING:
    from tdapp.analysis.glicko2 import Glicko2
    from tdapp.analysis.whole_history.sampling import Sample

UNOFFICIAL = "These are not the official ratings, and they change nothing."
DEVIATION = "A rating is within two deviations of the player's true strength about 19 times in 20."


class Scope(NamedTuple):
    """Who is on a list."""

    as_at: dt.date
    years: float = 0  # only those who have played this recently; 0 is everyone
    core: int = 0  # only the games within this k-core

    def players(self, last_played: Ints) -> Ints:
        since = self.as_at.toordinal() - self.years * YEAR if self.years else 0
        if not len(found := np.flatnonzero(last_played > max(since, 0))):
            raise Refusal(f"Nobody has played in the {counted(self.years, 'year')} up to {long_date(self.as_at)}.")
        return found

    def describe(self) -> str:
        recent = f", for those who have played in the last {counted(self.years, 'year')}" if self.years else ""
        return f"as at {long_date(self.as_at)}{recent}" + (f", within the {self.core}-core" if self.core else "")


def ranks(scores: Floats) -> Ints:
    """1 is the highest. Equal scores share a rank."""
    return np.searchsorted(np.sort(-scores), -scores) + 1


def settings_note(model: Model) -> str:
    usual = type(model)().values() if model.settings() else {}
    changed = [f"{key}={value:g}" for key, value in model.values().items() if value != usual[key]]
    return f"{model.title} has its usual settings" + (f", but for {', '.join(changed)}." if changed else ".")


def unlinked_note(games: Games, players: Ints) -> list[str]:
    apart = np.count_nonzero(np.bincount(groups(games.player, games.opponent, len(games.names))[players]))
    caution = "Ratings from different groups cannot safely be compared, whatever their deviations."
    return [f"These players form {apart} groups that no games link. {caution}"] if apart > 1 else []


def model_list(model: Model, games: Games, ratings: Ratings, scope: Scope, official: Mapping[int, float]) -> Report:
    """`official` has ratings by player id."""
    players = _best_first(model, ratings, scope.players(games.last_played()))
    ratings = ratings.of(players)
    columns = _columns(model, games, players, ratings) | {Column("Games", "number"): games.played()[players].tolist()}
    lead = _leader(model, games, players, ratings)
    theirs = np.array([official.get(games.ids[player], -1.0) for player in players.tolist()] if official else [])
    if (rated := theirs >= 0).any():
        rank = ranks(theirs)
        columns[Column("Official rating", "number")] = _only(rated, theirs.astype(int))
        columns[Column("Place by that", "number")] = _only(rated, rank)
        gap = (rank - np.arange(1, len(players) + 1)) * rated
        top, odd = min(10, len(players)), int(np.argmax(abs(gap)))
        shared = int((rated & (rank <= top))[:top].sum())
        lead += f" Of the top {top} here, {shared} are in the top {top} by official rating."
        if gap[odd]:
            name = games.names[players[odd]]
            lead += f" The lists differ most over {name}: number {odd + 1} here, and {rank[odd]} by rating."
    notes = [DEVIATION] * model.UNCERTAIN + ["Scales differ between models, so compare places."] * bool(official)
    table = _table(games, players, columns, lead, [" ".join(notes), settings_note(model)])
    return Report(f"{model.title} ratings", scope.describe(), [table], [UNOFFICIAL, *unlinked_note(games, players)])


def live_list(model: "Glicko2", games: Games, before: Ratings, now: Ratings, players: Ints, today: dt.date) -> Report:
    """`games` are those of the open period, and `before` the ratings without them."""
    players = _best_first(model, now, players)
    played, change = games.played()[players], (now.rating - before.rating)[players]
    columns = _columns(model, games, players, now.of(players))
    columns[Column("Games this period", "number")] = _only(played > 0, played)
    columns[Column("Change", "signed")] = _only(played > 0, change)
    start = dt.date.fromordinal(model.period_start(today.toordinal()))
    lead = _leader(model, games, players, now.of(players))
    lead += f" The period that began on {long_date(start)} has {counted(len(games), 'result')} so far."
    if change.max() > 0:
        lead += f" {games.names[players[np.argmax(change)]]} has gained most in it, {change.max():.0f} points."
    table = _table(games, players, columns, lead, [DEVIATION, settings_note(model)])
    return Report("Live Glicko-2 table", long_date(today), [table], ["It moves with each result.", UNOFFICIAL])


def rank_intervals(games: Games, ratings: Ratings, drawn: Ints, sample: "Sample", scope: Scope) -> Report:
    """`drawn` are the players in the sample's columns."""
    players = scope.players(games.last_played())
    players = players[np.argsort(-ratings.rating[players], kind="stable")]
    draws = sample.ratings[:, np.searchsorted(drawn, players)]
    places = np.array([ranks(draw) for draw in draws])
    best, worst = np.quantile(places, [0.025, 0.975], axis=0, method="nearest")
    first = (places == 1).mean(axis=0)
    columns: dict[Column, Sequence[Cell]] = {
        Column("Rank", "number"): range(1, len(players) + 1),
        Column("Name"): [games.names[player] for player in players],
        Column("Rating", "number"): ratings.rating[players].tolist(),
        Column("At best", "number"): best.tolist(),
        Column("At worst", "number"): worst.tolist(),
        Column("Strongest of all", "percent"): first.tolist(),
        Column("In the top 10", "percent"): (places <= 10).mean(axis=0).tolist(),
        Column("Stronger than the next", "percent"): [*(draws[:, :-1] > draws[:, 1:]).mean(axis=0).tolist(), None],
    }
    likeliest, contenders = games.names[players[np.argmax(first)]], counted(int((best == 1).sum()), "player")
    lead = f"{likeliest} is the likeliest to be the strongest, at {first.max():.0%}; {contenders} could be."
    method = (
        f"A true rank is between its best and worst 19 times in 20. From {len(draws)} Metropolis-Hastings draws of "
        f"the whole-history model ({sample.accepted:.0%} accepted), so each chance is good to about 5 in 100."
    )
    table = _table(games, players, columns, lead, [method])
    return Report("How sure are the ranks?", scope.describe(), [table], [UNOFFICIAL, *unlinked_note(games, players)])


def _only(wanted: Flags, values: Floats | Ints) -> list[Cell]:
    return [value if shown else None for shown, value in zip(wanted.tolist(), values.tolist(), strict=True)]


def _best_first(model: Model, ratings: Ratings, players: Ints) -> Ints:
    return players[np.argsort(-model.ranking_score(ratings)[players], kind="stable")]


def _columns(model: Model, games: Games, players: Ints, ratings: Ratings) -> dict[Column, Sequence[Cell]]:
    score = model.ranking_score(ratings)
    deviations = ratings.deviation.tolist() if model.UNCERTAIN else [None] * len(players)
    columns: dict[Column, Sequence[Cell]] = {
        Column("Rank", "number"): ranks(score).tolist(),
        Column("Name"): [games.names[player] for player in players.tolist()],
        Column("Rating", "number"): ratings.rating.tolist(),
        Column("Deviation", "number", only="" if model.UNCERTAIN else "csv"): deviations,
    }
    return columns | ({Column("Ranking score", "number"): score.tolist()} if (score != ratings.rating).any() else {})


def _leader(model: Model, games: Games, players: Ints, ratings: Ratings) -> str:
    names = [games.names[player] for player in players[:2]]
    if len(names) < 2 or not model.UNCERTAIN:
        return f"{names[0]} heads the list."
    clear = ratings.rating[0] - ratings.rating[1] > 2 * np.hypot(*ratings.deviation[:2])
    return f"{names[0]} heads the list, {'clearly ahead of' if clear else 'but may be no stronger than'} {names[1]}."


def _table(
    games: Games, players: Ints, columns: Mapping[Column, Sequence[Cell]], lead: str, notes: Sequence[str]
) -> Table:
    keys = [games.ids[player] for player in players.tolist()] if games.ids else []
    rows = list(zip(*columns.values(), strict=True))
    return Table(list(columns), rows, "", list(filter(None, notes)), lead, keys, "player" if keys else "")
