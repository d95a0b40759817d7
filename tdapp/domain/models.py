"""The rating models that sit beside the official rating. `analysis` gives them their meaning."""

from typing import NamedTuple

MODEL_TITLES = {
    "whole-history": "Whole history",
    "glicko2": "Glicko-2",
    "elo": "Elo",
    "whole-history-wins": "Whole history, wins only",
}


class ModelSetting(NamedTuple):
    """A setting that differs from its model's default."""

    model: str
    key: str
    value: float
    id: int = 0
