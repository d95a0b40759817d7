"""The models, by name."""

from collections.abc import Mapping
from pkgutil import resolve_name

from tdapp.analysis.model import Model
from tdapp.domain.rules import RuleSet
from tdapp.errors import Refusal

_MODELS = {
    "elo": "elo:Elo",
    "glicko2": "glicko2:Glicko2",
    "whole-history": "whole_history.model:WholeHistory",
    "whole-history-wins": "whole_history.model:WinsOnly",
}


def model_named(name: str, rule_sets: Mapping[str, RuleSet] | None = None) -> Model:
    """A model with its default settings. Only that one is loaded."""
    if name in _MODELS:
        model: Model = resolve_name(f"{__package__}.{_MODELS[name]}")()
        return model
    from tdapp.analysis.official import Official
    from tdapp.rating.rule_sets import BUILT_IN, rulebook_named

    rule_sets = rule_sets or BUILT_IN
    if name not in rule_sets and name != "nzasp":
        raise Refusal(f"There is no model called {name}. Choose from {', '.join([*_MODELS, *rule_sets, 'nzasp'])}.")
    return Official(name, rulebook_named(name, rule_sets))
