"""What the models say of one player's history, and of two players head to head."""

import datetime as dt
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tdapp.analysis.backtest import Z95, Ties
from tdapp.analysis.games import Games, Ints
from tdapp.analysis.model import Model, Ratings
from tdapp.domain.names import counted
from tdapp.errors import Refusal
from tdapp.reports.model import Cell, Chart, Column, Report, Series, Table, halves, long_date
from tdapp.reports.models.lists import UNOFFICIAL, unlinked_note


class Trim(NamedTuple):
    """What a history chart leaves out."""

    first_games: int = 10
    absence: int = 365  # days without play that break the line


class Stronger(NamedTuple):
    """The chance that the first of two players is really the stronger."""

    fitted: float
    sampled: float | None = None


def history_report(model: Model, games: Games, player: int, history: Ratings, trim: Trim) -> Report:
    name = games.names[player]
    days, counts = np.unique(games.day[(games.player == player) | (games.opponent == player)], return_counts=True)
    if not len(shown := np.flatnonzero(np.cumsum(counts) > trim.first_games)):
        played = counted(int(counts.sum()), "game")
        raise Refusal(f"{name} has played only {played}, and the chart hides a player's first {trim.first_games}.")
    days, counts, (rating, deviation) = days[shown], counts[shown], history.of(shown)
    dates = [dt.date.fromordinal(day) for day in days.tolist()]
    breaks = np.flatnonzero(np.diff(days) > trim.absence) + 1
    x = [dt.date.fromordinal(day) for day in np.insert(days, breaks, days[breaks - 1] + 1).tolist()]
    y, low, high = (
        np.insert((rating + reach * deviation).astype(object), breaks, None).tolist()  # type: ignore[call-overload]
        for reach in (0, -Z95, Z95)
    )
    change, peak = rating[-1] - rating[0], int(np.argmax(rating))
    lead = f"{name} stood at {rating[-1]:.0f} on {long_date(dates[-1])}"
    if len(dates) > 1:
        lead += f", {abs(change):.0f} points {'up' if change > 0 else 'down'} since {long_date(dates[0])}"
        if model.UNCERTAIN and abs(change) < Z95 * np.hypot(deviation[0], deviation[-1]):
            lead += ", which is no more than the band's width can explain"
        lead += f". The peak was {rating[peak]:.0f}, in {dates[peak]:%B %Y}"
    notes = ["The band holds the true strength 19 times in 20."] * model.UNCERTAIN
    notes += ["Bars along the foot are games played, and every second year is shaded."]
    notes += [f"The first {trim.first_games} games are hidden."] * bool(trim.first_games)
    years = range(dates[0].year + dates[0].year % 2, dates[-1].year + 1, 2)
    chart = Chart(
        f"{name}: {model.title}",
        Column("Date", "date"),
        Column("Rating", "number"),
        [Series("Rating", x, y, "line", low, high) if model.UNCERTAIN else Series("Rating", x, y)],
        lead + ".",
        [" ".join(notes)],
        Series("Games", dates, counts.tolist(), "bars"),
        [(max(dt.date(year, 1, 1), dates[0]), min(dt.date(year, 12, 31), dates[-1])) for year in years],
    )
    deviations = deviation.tolist() if model.UNCERTAIN else [None] * len(dates)
    columns = [Column("Date", "date"), *(Column(each, "number") for each in ("Games", "Rating", "Deviation"))]
    data = Table(columns, list(zip(dates, counts.tolist(), rating.tolist(), deviations, strict=True)))
    return Report("Strength over time", name, [chart], [UNOFFICIAL], data)


def head_to_head_report(
    games: Games, pair: Ints, ratings: Mapping[Model, Ratings], stronger: Stronger, ties: Ties, as_at: dt.date
) -> Report:
    """`ratings` are the pair's."""
    one, other = (games.names[player] for player in pair)
    rows: list[Sequence[Cell]] = []
    for model, both in ratings.items():
        chance = float(model.chance(both.of(np.array([0])), both.of(np.array([1])))[0])
        rows.append([model.title, *both.rating.tolist(), *ties.outcomes(chance)])
    columns = [Column("Model"), Column(one, "number"), Column(other, "number")]
    columns += [Column(heading, "percent", 1) for heading in (f"{one} wins", "Tie", f"{other} wins")]

    ahead, behind = (one, other) if stronger.fitted >= 0.5 else (other, one)
    sure = max(stronger.fitted, 1 - stronger.fitted)
    if sure < 0.75:
        lead = f"The games cannot tell these two apart: the chance that {ahead} is the stronger is {sure:.0%}."
    else:
        how = "almost certainly" if sure > 0.975 else "probably"
        lead = f"{ahead} is {how} stronger than {behind}: the chance is {'over 99%' if sure > 0.99 else f'{sure:.0%}'}."
    if stronger.sampled is not None:
        sampled = stronger.sampled if ahead == one else 1 - stronger.sampled
        lead += f" {ahead} was the stronger in {sampled:.0%} of Metropolis-Hastings draws."
    note = "Each model's ratings for the two, and its chances for one game before it is known who starts."
    sections = [Table(columns, rows, "The next game", [note], lead), _meetings(games, pair)]
    subtitle = f"{one} and {other}, as at {long_date(as_at)}"
    return Report("Head to head", subtitle, sections, [UNOFFICIAL, *unlinked_note(games, pair)])


def _meetings(games: Games, pair: Ints) -> Table:
    one, other = (games.names[player] for player in pair)
    met = games[np.isin(games.player, pair) & np.isin(games.opponent, pair)][::-1]
    first = met.player == pair[0]
    scores = np.where(first, [met.score, met.against], [met.against, met.score]).T.tolist()
    wins = float(np.where(first, met.result, 1 - met.result).sum())
    rows = [
        [dt.date.fromordinal(day), met.tournaments[tournament], *both]
        for day, tournament, both in zip(met.day.tolist(), met.tournament.tolist(), scores, strict=True)
    ]
    lead = f"In {counted(len(met), 'game')}, {one} has won {halves(wins)} and {other} {halves(len(met) - wins)}."
    columns = [Column("Date", "date"), Column("Tournament"), Column(one, "number"), Column(other, "number")]
    return Table(columns, rows, "Their games", lead=lead if met else "They have never met.")
