"""A rule set's settings: their names in plain words, and the limits within which the engine is sound."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from tdapp.domain.rules import RuleSet
from tdapp.errors import Refusal


class Setting(NamedTuple):
    """A number if it has limits, and otherwise one of its choices."""

    caption: str
    limits: tuple[float, float] | None = None
    choices: Mapping[Any, str] = {True: "yes", False: "no"}
    blank: str = ""  # what it means to leave the number out, if that is allowed
    hint: str = ""


SETTINGS = {
    "provisional_games": Setting("Provisional until (games)", (0, 1000)),
    "curve": Setting("Curve", choices={"normal": "normal", "logistic": "logistic"}),
    "scale": Setting("Scale of the curve", (10, 5000), hint="Rating points. The larger, the flatter the curve."),
    "least_chance": Setting("Least chance", (0, 0.45), hint="0.05 keeps chances from 5% to 95%. 0 sets no limit."),
    "k_divisor": Setting("K divisor", (1, 100_000), hint="K = (3000 − old rating) ÷ divisor × multiplier."),
    "k_games": Setting("K multiplier", (0.01, 1000), blank="the games played"),
    "performance_rated": Setting(
        "Rated on performance", choices={"provisional": "provisional players", "new": "new players"}
    ),
    "solved_together": Setting("Performances solved together"),
    "averaged_with_old": Setting("Performance averaged with old rating"),
    "regrading": Setting("Regrading allowed"),
    "keeps_fractions": Setting("Ratings keep their fractions"),
    "whole_opponents": Setting("Opponents cut to whole numbers"),
    "acceleration_beyond": Setting("Acceleration beyond (wins)", (0, 100), blank="no acceleration"),
    "accelerates_everyone": Setting("Acceleration for established players"),
    "feedback": Setting("Feedback", (0, 1), hint="The share of an opponent's acceleration that each game earns."),
    "participation": Setting("Participation points a game", (0, 100)),
}
_SMALLEST_CHANCE = 0.001  # much nearer to 0, a clean sweep is an infinite performance


def check_rule_set(rules: RuleSet) -> None:
    for field, setting in SETTINGS.items():
        value = getattr(rules, field)
        if setting.limits is None:
            if value not in setting.choices:
                raise Refusal(f"{setting.caption} must be {' or '.join(setting.choices.values())}.", field)
        elif not (value is None and setting.blank):
            least, most = setting.limits
            if not (isinstance(value, int | float) and least <= value <= most):
                raise Refusal(f"{setting.caption} must be a number from {least:g} to {most:,g}.", field)
    if rules.provisional_games % 1:
        raise Refusal("The number of games must be a whole number.", "provisional_games")
    if 0 < rules.least_chance < _SMALLEST_CHANCE:
        raise Refusal(f"The least chance must be 0, or {_SMALLEST_CHANCE} or more.", "least_chance")


def in_words(field: str, value: Any) -> str:
    setting = SETTINGS[field]
    return setting.blank if value is None else f"{value:g}" if setting.limits else setting.choices[value]


def with_settings(rules: RuleSet, typed: Mapping[str, str]) -> RuleSet:
    """The rules with some settings typed afresh, such as `scale`: `400`, or `regrading`: `no`."""
    changes: dict[str, Any] = {}
    for key, text in typed.items():
        if (field := key.replace("-", "_")) not in SETTINGS:
            raise Refusal(f"Rules have no setting called {key}. Choose from {', '.join(SETTINGS)}.")
        try:
            changes[field] = float(text) if SETTINGS[field].limits else {"yes": True, "no": False}.get(text, text)
        except ValueError:
            changes[field] = text or None
    check_rule_set(rules := rules._replace(**changes))
    return rules
