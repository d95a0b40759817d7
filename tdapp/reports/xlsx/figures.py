"""Charts that Excel draws itself from the cells beside them, and diagrams as boxes of cells."""

import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from openpyxl.cell import WriteOnlyCell
from openpyxl.chart import BarChart, LineChart, Reference, ScatterChart
from openpyxl.chart.data_source import AxDataSource, NumData, NumDataSource, NumRef, NumVal, StrRef
from openpyxl.chart.error_bar import ErrorBars
from openpyxl.chart.series_factory import SeriesFactory
from openpyxl.styles import Alignment, PatternFill
from openpyxl.worksheet.cell_range import CellRange

from tdapp.reports.figures.axes import known, number_axis
from tdapp.reports.figures.data import by_category, chart_data
from tdapp.reports.figures.marks import LIGHT_INKS
from tdapp.reports.model import Chart, Diagram, printable
from tdapp.reports.xlsx.cells import RULED, WIDEST, number_format

_DASHES = ["solid", "dash", "sysDot", "dashDot", "lgDash", "sysDash", "lgDashDotDot"]
_SHAPES = ["circle", "square", "triangle", "diamond", "x", "star"]


def native_chart(sheet: Any, chart: Chart, heading_row: int) -> Any:
    """The chart, for a sheet that has its `chart_table` from `heading_row` down."""
    data, shared = chart_data(chart), by_category(chart)
    bars, lines = BarChart(), LineChart() if shared else ScatterChart(scatterStyle="lineMarker")

    def cells(column: int) -> Reference:
        return Reference(sheet, column + 1, heading_row + 1, column + 1, heading_row + len(data.values[column]))

    def plot(x: int, y: int, n: int, style: str) -> Any:
        drawn = SeriesFactory(cells(y), None if shared else cells(x), title=printable(data.columns[y].heading))
        if shared:
            source = str(cells(x))
            named = isinstance(data.values[x][0], str)
            drawn.cat = AxDataSource(strRef=StrRef(source)) if named else AxDataSource(numRef=NumRef(source))
        _dress(drawn, n, style)
        (bars if style == "bars" else lines).series.append(drawn)
        return drawn

    for n, (series, (x, y)) in enumerate(zip(chart.series, data.places, strict=False)):
        if not len(series.x):
            continue
        drawn = plot(x, y, n, series.style)
        if len(series.low) and len(series.high):
            if series.style == "line":
                plot(x, y + 1, n, "edge")
                plot(x, y + 2, n, "edge")
            else:
                middle, low, high = data.values[y : y + 3]
                drawn.errBars = ErrorBars("y", "both", "cust", False, _gaps(high, middle), _gaps(middle, low))
    whole: Any = bars if bars.series else lines
    if bars.series and lines.series:
        whole += lines
    whole.title = printable(chart.heading) or None
    whole.width, whole.height, whole.roundedCorners, whole.varyColors = 22, 11, False, False
    whole.legend.position = "b"
    for axis, column in [(whole.x_axis, chart.x), (whole.y_axis, chart.y)]:
        axis.title, axis.number_format = printable(column.heading) or None, number_format(column)
        axis.delete, axis.tickLblPos = False, "low"
    for title in filter(None, [whole.title, whole.x_axis.title, whole.y_axis.title]):
        title.overlay = False
    whole.x_axis.majorGridlines = None
    if not bars.series:  # Excel would start a rating's axis at 0
        _bound(whole.y_axis, chart, [y for s in chart.series for y in (*s.y, *s.low, *s.high)])
    if not shared:
        xs: list[Any] = [x for series in chart.series for x in series.x]
        if isinstance(xs[0], dt.date):
            whole.x_axis.number_format = "mmm yyyy"
            xs = [(x - dt.date(1899, 12, 30)).days for x in xs]
        if min(xs) < max(xs):
            whole.x_axis.scaling.min, whole.x_axis.scaling.max = min(xs), max(xs)
    return whole


def _bound(axis: Any, chart: Chart, values: Sequence[Any]) -> None:
    if values := list(filter(known, values)):
        axis.scaling.min, axis.scaling.max, _ = number_axis(min(values), max(values), chart.y, 6)


def _gaps(upper: Sequence[Any], lower: Sequence[Any]) -> NumDataSource:
    gaps = [a - b if known(a) and known(b) else 0 for a, b in zip(upper, lower, strict=False)]
    return NumDataSource(numLit=NumData(ptCount=len(gaps), pt=[NumVal(n, v=str(gap)) for n, gap in enumerate(gaps)]))


def _dress(drawn: Any, n: int, style: str) -> None:
    colour, look = LIGHT_INKS[str(n % 8)][1:], drawn.graphicalProperties
    if style == "bars":
        look.solidFill, drawn.invertIfNegative = colour, False
        return
    drawn.smooth = False
    if style == "points":
        look.line.noFill, look.line.prstDash = True, None
        drawn.marker.symbol, drawn.marker.size = _SHAPES[n % len(_SHAPES)], 7
        drawn.marker.graphicalProperties.solidFill = drawn.marker.graphicalProperties.line.solidFill = colour
    else:
        drawn.marker.symbol, look.line.solidFill = "none", colour
        look.line.width = 6_000 if style == "edge" else 22_000  # 12,700 to a point
        look.line.prstDash = "sysDot" if style == "edge" else _DASHES[n % len(_DASHES)]


def diagram_rows(sheet: Any, diagram: Diagram) -> tuple[list[float], Callable[[int], Iterator[list[Any]]]]:
    """The columns' widths, and the rows from a given one down. A box is two rows tall, to stand between two others."""
    columns = max([len(diagram.columns), *(node.column + 1 for node in diagram.nodes)])
    lines = [node.text.split("\n") for node in diagram.nodes]
    longest = max([8, *(len(line) for text in lines for line in text)])
    tallest = max((sum(len(line) // WIDEST + 1 for line in text) for text in lines), default=1)
    top = min((node.row for node in diagram.nodes), default=0)
    boxes = {(int(2 * (node.row - top) + 0.5), node.column): node for node in diagram.nodes}

    def rows(first: int) -> Iterator[list[Any]]:
        for row in range(max((row + 2 for row, _ in boxes), default=0)):
            cells = [WriteOnlyCell(sheet) for _ in range(columns)]
            for column, cell in enumerate(cells):
                if (row, column) in boxes or (row - 1, column) in boxes:
                    cell.border = RULED
                if node := boxes.get((row, column)):
                    tint = min(max(node.weight, 0), 1) * 0.4
                    cell.value, cell.data_type = printable(node.text), "s"
                    cell.alignment = Alignment("center", "center", wrap_text=True)
                    cell.fill = PatternFill("solid", bytes(int(255 - tint * (255 - c)) for c in (20, 102, 90)).hex())
                    if (row + 1, column) not in boxes:
                        sheet.merged_cells.ranges.add(
                            CellRange(None, column + 1, first + row, column + 1, first + row + 1)
                        )
            sheet.row_dimensions[first + row].height = 7.5 * tallest + 3
            yield cells

    return [min(longest, WIDEST) + 4.0] * columns, rows
