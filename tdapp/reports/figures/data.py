"""The figures behind a chart, as a table."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from tdapp.reports.model import Cell, Chart, Column, Table


class ChartData(NamedTuple):
    columns: list[Column]
    values: list[Sequence[Cell]]  # for each column
    places: list[tuple[int, int]]  # each series' x and y columns; its low and high, if any, follow its y


def by_category(chart: Chart) -> bool:
    """Whether the series stand on one shared row of places, as bars and names do."""
    return any(series.style == "bars" or any(isinstance(x, str) for x in series.x[:1]) for series in chart.series)


def chart_data(chart: Chart) -> ChartData:
    """The series side by side. One has an x column of its own only if it cannot use the one before."""
    data, shared, x_at = ChartData([], [], []), by_category(chart), -1
    every: list[Any] = list(dict.fromkeys(x for series in chart.series for x in series.x))
    every = every if any(isinstance(x, str) for x in every[:1]) else sorted(every)
    for series in filter(None, [*chart.series, chart.strip]):
        aligned = shared and series is not chart.strip
        xs: list[Any] = every if aligned else list(series.x)
        if x_at < 0 or xs != data.values[x_at]:
            x_at = len(data.columns)
            data.columns.append(chart.x)
            data.values.append(xs)
        data.places.append((x_at, len(data.columns)))
        name, column = series.name or chart.y.heading, Column("", "number") if series is chart.strip else chart.y
        for heading, ys in [(name, series.y), (f"{name}, low", series.low), (f"{name}, high", series.high)]:
            if len(ys) or heading == name:
                at: dict[Any, float | None] = dict(zip(series.x, ys, strict=False))
                data.columns.append(column._replace(heading=heading))
                data.values.append([at.get(x) for x in xs] if aligned else list(ys))
    return data


def chart_table(chart: Chart) -> Table:
    columns, values, _ = chart_data(chart)
    return Table(columns, list(zip_longest(*values)), chart.heading, chart.notes, chart.lead)
