"""Axes with round numbers, round dates or names along them."""

import datetime as dt
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from tdapp.reports.model import Column, text_of


class Axis(NamedTuple):
    low: float
    high: float
    ticks: list[tuple[float, str]]

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)


def known(value: Any) -> bool:
    return value is not None and math.isfinite(value)


def number_axis(low: float, high: float, column: Column, most: int, whole: bool = False, snug: bool = False) -> Axis:
    """At most about `most` steps of 1, 2 or 5 times a power of ten. Unless `snug`, it ends on a step each way."""
    if high - low <= 1e-9 * max(abs(low), abs(high)):
        reach = 0.05 if column.style == "percent" else 1
        low, high = low - reach if low else 0, high + reach
    rough = max((high - low) / max(most, 2), 1 if whole else 0)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= rough * (1 - 1e-9))
    if not snug:
        low, high = math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step
    places = max(0, -math.floor(math.log10(step * (100 if column.style == "percent" else 1)) + 1e-9))
    column = column._replace(places=places, style="number" if column.style == "wins" else column.style)
    steps = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return Axis(low, high, [(n * step, text_of(n * step, column)) for n in steps])


def date_axis(low: float, high: float, most: int) -> Axis:
    """From one ordinal day to another, marked in days, months or years."""
    low, high = (low - 1, high + 1) if high - low < 1 else (low, high)
    last_day = dt.date.max.toordinal()
    first, last = (dt.date.fromordinal(min(max(day, 1), last_day)) for day in (math.ceil(low), math.floor(high)))
    rough = (high - low) / max(most, 2)
    if rough <= 14:
        step = next(days for days in (1, 2, 7, 14) if days >= rough)
        dates = map(dt.date.fromordinal, range(first.toordinal(), last.toordinal() + 1, step))
        return Axis(low, high, [(date.toordinal(), text_of(date, Column(""))) for date in dates])
    rough = rough if rough < 365 else max(365, rough * 0.6)  # a year is written shorter than a month
    step = next((months for months in (1, 2, 3, 6, 12, 24, 60, 120, 240, 600) if months * 30.5 >= rough), 12_000)
    months = [n for n in range(first.year * 12, last.year * 12 + 12) if n % step == 0]
    starts = [date for n in months if first <= (date := dt.date(n // 12, n % 12 + 1, 1)) <= last]
    return Axis(low, high, [(d.toordinal(), f"{d:%b} {d.year}" if step < 12 else str(d.year)) for d in starts])


def name_axis(names: Sequence[str]) -> Axis:
    return Axis(-0.5, len(names) - 0.5, [(n, name) for n, name in enumerate(names)])
