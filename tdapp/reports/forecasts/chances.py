"""Chances as people read them."""

from tdapp.reports.model import Shown

CERTAIN, IMPOSSIBLE = Shown(1.0, "certain"), Shown(0.0, "–")


def percent(chance: float, places: int = 1) -> str:
    """Never 0% or 100%, which would claim a proof."""
    step = 10 ** -(2 + places)
    if not step <= chance <= 1 - step:
        return f"<{step:.{places}%}" if chance < step else f">{1 - step:.{places}%}"
    return f"{chance:.{places}%}"


def chance_cell(chance: float, certain: bool = False, impossible: bool = False) -> Shown:
    return CERTAIN if certain else IMPOSSIBLE if impossible else Shown(float(chance), percent(chance))
