"""Work out a Swiss field, once; then report on it for any rating."""

from typing import NamedTuple

import numpy as np

from tdapp.analysis.forecasts.chances import Entrants, Floats, Whole, assumed_ratings, unrated_notes
from tdapp.analysis.forecasts.field import Cut, Field, large_field, normal_ratings
from tdapp.analysis.forecasts.field_simulation import check_players, simulated_field
from tdapp.domain.names import counted
from tdapp.errors import Progress, Refusal, unwatched
from tdapp.reports.forecasts.field import field_report
from tdapp.reports.model import Report

_RECORDS = 500_000  # simulated players in all: shares come within about 0.1%


class Studied(NamedTuple):
    field: Field
    title: str
    notes: list[str]

    @property
    def mean(self) -> float:
        return self.field.mean_rating(0, 0)

    def report(self, rating: float | None = None, win_rate: float | None = None) -> Report:
        """For a rating, or for whoever wins this share of games against the whole field; by default, the mean."""
        if rating is not None and win_rate is not None:
            raise Refusal("Give a rating or a win rate, not both.", "win_rate")
        if rating is None:
            rating = self.mean if win_rate is None else self.field.rating_for(win_rate)
        return field_report(self.field, self.title, rating, self.notes)


def cut_from(text: str) -> Cut | None:
    """'9:6' is six wins after round 9."""
    if not text.strip():
        return None
    parts = [part.strip() for part in text.split(":")]
    if len(parts) != 2 or not all(part.isdecimal() and len(part) < 9 for part in parts):
        raise Refusal(f"“{text}” is not a cut. Write the round and the wins needed, such as 9:6.", "cut")
    return Cut(*map(int, parts))


def stated_field(
    mean: float,
    sd: float,
    rounds: int,
    scale: float,
    cut: Cut | None = None,
    players: int | None = None,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Studied:
    """Ratings on a bell curve: a very large field, worked out exactly, or a simulated one of so many players."""
    title = f"Mean rating {mean:g}, standard deviation {sd:g}, {counted(rounds, 'round')}"
    if players is None:
        how = f"Worked out exactly for a very large field, with a scale of {scale:.0f}."
        return Studied(large_field(mean, sd, rounds, scale, cut), title, [how])
    check_players(players)
    ratings, weights = normal_ratings(mean, sd, scale)
    # Evenly spaced quantiles, so that a small field is a typical one.
    counts = np.diff(np.rint(weights.cumsum() * players), prepend=0).astype(int)
    return _simulated(title, ratings[counts > 0], counts[counts > 0], rounds, scale, cut, seed, progress)


def entrants_field(
    entrants: Entrants, rounds: int, scale: float, cut: Cut | None = None, seed: int = 0, progress: Progress = unwatched
) -> Studied:
    ratings, counts = np.unique(assumed_ratings(entrants.ratings), return_counts=True)
    title = f"{entrants.title}, {counted(rounds, 'round')}"
    studied = _simulated(title, ratings, counts, rounds, scale, cut, seed, progress)
    return studied._replace(notes=studied.notes + unrated_notes(entrants.names, entrants.ratings))


def _simulated(
    title: str,
    ratings: Floats,
    counts: Whole,
    rounds: int,
    scale: float,
    cut: Cut | None,
    seed: int,
    progress: Progress,
) -> Studied:
    players = int(counts.sum())
    runs = max(1, _RECORDS // max(players, 1))
    how = (
        f"From {counted(runs, 'simulated event')} of {counted(players, 'player')}, with a scale of {scale:.0f}. "
        "Players on equal wins meet at random, and may meet again."
    )
    return Studied(simulated_field(ratings, counts, rounds, scale, cut, runs, seed, progress), title, [how])
