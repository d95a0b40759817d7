"""What every rating model can do: rate games up to a date, give a pairing's chance, and walk forward."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np

from tdapp.analysis.games import Floats, Games, Ints, runs
from tdapp.domain.models import MODEL_TITLES
from tdapp.errors import Progress, Refusal, unwatched


class Setting(NamedTuple):
    caption: str
    least: float
    most: float
    hint: str
    leeway: float  # how far tuning expects to move it: in its own units if it can be negative, else as a log ratio


def setting(default: float, least: float, most: float, caption: str, hint: str = "", leeway: float = 0) -> Any:
    return field(default=default, metadata={"setting": Setting(caption, least, most, hint, leeway)})


class Ratings(NamedTuple):
    rating: Floats
    deviation: Floats  # one standard deviation; 0 from a model that has none

    def of(self, players: Ints) -> "Ratings":
        return Ratings(self.rating[players], self.deviation[players])


@dataclass(frozen=True)
class Model(ABC):
    """A model's fields are its settings."""

    NAME: ClassVar[str]
    UNCERTAIN: ClassVar[bool] = True  # whether it gives deviations

    @property
    def name(self) -> str:
        return self.NAME

    @property
    def title(self) -> str:
        return MODEL_TITLES.get(self.name, self.name)

    @abstractmethod
    def fit(self, games: Games, day: int, progress: Progress = unwatched) -> Ratings:
        """Everyone's rating at the end of `day`, which is no earlier than the last game."""

    @abstractmethod
    def chance(self, own: Ratings, other: Ratings) -> Floats:
        """The chance of a win, with a tie as half of one."""

    @abstractmethod
    def walk(self, games: Games, progress: Progress = unwatched) -> Floats:
        """The player's chance in each game, from the games of earlier days alone."""

    @abstractmethod
    def history(self, games: Games, player: int, progress: Progress = unwatched) -> Ratings:
        """The rating on each day that the player played."""

    def ranking_score(self, ratings: Ratings) -> Floats:
        return ratings.rating

    def among(self, ratings: Ratings, played: Ints) -> Ratings:
        """The ratings of a field that is about to meet, some of whom may never have played."""
        return ratings

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        return {each.name: each.metadata["setting"] for each in fields(cls) if each.metadata}

    def values(self) -> dict[str, float]:
        return {key: getattr(self, key) for key in self.settings()}

    def with_settings(self, values: Mapping[str, str | float]) -> Self:
        settings, checked = self.settings(), {}
        for typed, value in values.items():
            key = typed.lower().replace("-", "_")
            key = "scale" if key == "c" else key  # its letter in the formula
            if key not in settings:
                raise Refusal(f"{self.title} has no setting called {typed}. It has {', '.join(settings) or 'none'}.")
            caption, least, most, *_ = settings[key]
            try:
                checked[key] = float(value)
            except ValueError:
                raise Refusal(f"{caption} ({key}) must be a number, not “{value}”.", key) from None
            if not least <= checked[key] <= most:
                raise Refusal(f"{caption} ({key}) must be from {least:g} to {most:g}, not {value}.", key)
        return replace(self, **checked)


class Running(Protocol):
    """A model's ratings so far."""

    def play(self, games: Games) -> None: ...

    def ratings(self, players: Ints, day: int) -> Ratings: ...


class Stepwise(Model):
    """A model that takes games in order, and never looks back."""

    @abstractmethod
    def begin(self, players: int) -> Running: ...

    def fit(self, games: Games, day: int, progress: Progress = unwatched) -> Ratings:
        running = self.begin(len(games.names))
        running.play(games)
        return running.ratings(np.arange(len(games.names)), day)

    def walk(self, games: Games, progress: Progress = unwatched) -> Floats:
        running, chances = self.begin(len(games.names)), np.empty(len(games))
        for span in runs(games.day):
            progress(span.start / len(games))
            today, day = games[span], int(games.day[span.start])
            chances[span] = self._on_the_day(day).chance(
                running.ratings(today.player, day), running.ratings(today.opponent, day)
            )
            running.play(today)
        return chances

    def history(self, games: Games, player: int, progress: Progress = unwatched) -> Ratings:
        running, done, found = self.begin(len(games.names)), 0, []
        for day in np.unique(games.day[(games.player == player) | (games.opponent == player)]).tolist():
            progress(done / len(games))
            end = int(np.searchsorted(games.day, day, side="right"))
            running.play(games[done:end])
            found.append(running.ratings(np.array([player]), day))
            done = end
        return Ratings(*np.concatenate(found, axis=1))

    def _on_the_day(self, day: int) -> Model:
        """The model whose curve applies on this day."""
        return self


def within(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one part of a job."""
    return lambda share: progress(start + share * (end - start))


def logistic(odds: Floats) -> Floats:
    """The chance for these natural log odds. Unlike exp, tanh cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * odds)
