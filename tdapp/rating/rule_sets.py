"""New Zealand's four rule sets, and which is in force when."""

import datetime as dt
import math
from collections.abc import Mapping
from typing import NamedTuple

from tdapp.domain.rules import RulePeriod, RuleSet, Suspension
from tdapp.errors import Refusal

NZ_1999 = RuleSet(
    "nz-1999",
    curve="normal",
    scale=200 * math.sqrt(2),
    least_chance=0.05,
    provisional_games=35,
    performance_rated="provisional",
    solved_together=False,
    k_divisor=50,
    k_games=1,
    keeps_fractions=True,
)
NZ_2022 = RuleSet(
    "nz-2022",
    curve="logistic",
    scale=313,
    least_chance=0,
    provisional_games=30,
    performance_rated="new",
    solved_together=True,
    k_divisor=1000,
    k_games=15,
    regrading=True,
)
NZ_2019 = NZ_2022._replace(
    name="nz-2019", regrading=False, whole_opponents=True, acceleration_beyond=3.5, feedback=1 / 20
)
NZ_2017 = NZ_2019._replace(
    name="nz-2017",
    performance_rated="provisional",
    averaged_with_old=True,
    k_games=None,
    acceleration_beyond=10 / 3,
    accelerates_everyone=True,
    participation=1 / 3,
)

BUILT_IN = {rules.name: rules for rules in (NZ_1999, NZ_2017, NZ_2019, NZ_2022)}
DEFAULT_RULES = NZ_1999.name
CHOICES = {
    "nz-1999": "Provisional until 35 games",
    "nz-2017": "Provisional until 30 games, with acceleration and participation points",
    "nz-2019": "Provisional until 30 games, with acceleration for provisional and historic players",
    "nz-2022": "Provisional until 30 games, with regrading; in force in New Zealand today",
    "nzasp": "Whichever of the four New Zealand used on the tournament's last day",
}


class Rulebook(NamedTuple):
    """A database's schedule, the rule sets that it can name, and the weeks when play was suspended."""

    schedule: tuple[RulePeriod, ...]  # oldest first; the first also covers all earlier dates
    rule_sets: Mapping[str, RuleSet] = BUILT_IN
    suspensions: tuple[Suspension, ...] = ()

    def in_force(self, date: dt.date) -> RuleSet:
        period = next((period for period in reversed(self.schedule) if period.start <= date), self.schedule[0])
        return self.rule_sets[period.rules]

    def describe(self) -> str:
        first, *later = self.schedule
        if not later:
            return f"{first.rules}, provisional until {self.rule_sets[first.rules].provisional_games} games"
        return ", ".join([first.rules, *(f"{period.rules} from {period.start}" for period in later)])


def rulebook_named(name: str, rule_sets: Mapping[str, RuleSet] = BUILT_IN) -> Rulebook:
    """The rulebook for `nzasp`, or for one rule set at all dates."""
    if name == "nzasp":
        return Rulebook(
            tuple(RulePeriod(dt.date(year, 1, 1), f"nz-{year}") for year in (1999, 2017, 2019, 2022)),
            rule_sets,
            (
                Suspension(dt.date(2020, 7, 1), 14),
                Suspension(dt.date(2020, 9, 16), 5),
                Suspension(dt.date(2021, 11, 10), 13),
            ),
        )
    if name not in rule_sets:
        raise Refusal(f"There are no rules called {name}. Choose from {', '.join([*rule_sets, 'nzasp'])}.", "rules")
    return Rulebook((RulePeriod(dt.date(1999, 1, 1), name),), rule_sets)
