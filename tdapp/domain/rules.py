"""The numbers that make up a rule set, and the dates on which each applies. `rating` gives them their meaning."""

import datetime as dt
from typing import Literal, NamedTuple


class RuleSet(NamedTuple):
    name: str
    curve: Literal["normal", "logistic"]
    scale: float  # rating points to one unit of the curve
    least_chance: float  # chances, and shares of wins, are kept this far from 0 and 1
    provisional_games: int
    performance_rated: Literal["provisional", "new"]
    solved_together: bool  # performances rest on working ratings, not only on opponents' old ratings
    k_divisor: float  # K = (3000 - old) / k_divisor * k_games
    k_games: float | None  # None: the games played in the tournament
    keeps_fractions: bool = False
    regrading: bool = False
    averaged_with_old: bool = False
    whole_opponents: bool = False  # opponents' working ratings are cut to whole numbers in pass 2
    acceleration_beyond: float | None = None  # wins above expectancy
    accelerates_everyone: bool = False  # otherwise only provisional and historic players
    feedback: float = 0.0  # the share of an opponent's acceleration that each game earns
    participation: float = 0.0  # points a game
    id: int = 0


class RulePeriod(NamedTuple):
    """One line of the schedule: tournaments that end on or after `start` use the rule set of this name."""

    start: dt.date
    rules: str
    id: int = 0


class Suspension(NamedTuple):
    """Weeks without play, which the window of recent games leaves out."""

    resumed: dt.date
    weeks: int
    id: int = 0
