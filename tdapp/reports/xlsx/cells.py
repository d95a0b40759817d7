"""Cells in which numbers are numbers, dates are dates, and text is never run as a formula."""

import datetime as dt
import math
from collections.abc import Sequence
from typing import Any

from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side

from tdapp.reports.model import Cell, Column, Shown, Value, printable, text_of

WIDEST = 60  # letters in a column, beyond which its text wraps
_MOST_FORMATS = 150  # Excel holds about 200 of a workbook's own
_DATE = "d mmm yyyy"
_RULE = Side("thin", "808080")
RULED = Border(_RULE, _RULE, _RULE, _RULE)
_UNDERLINED = Border(bottom=Side("thin", "CFCDC5"))
_LOOKS: dict[str, dict[str, Any]] = {
    "title": {"font": Font("Calibri", 15, bold=True)},
    "heading": {"font": Font("Calibri", 12, bold=True)},
    "note": {"font": Font("Calibri", 10, color="525B58")},
    "column": {"font": Font("Calibri", 11, bold=True, color="FFFFFF"), "fill": PatternFill("solid", "14665A")},
    "row": {"border": _UNDERLINED},
    "wall": {"font": Font("Calibri", 18), "border": _UNDERLINED},
    "form": {"border": RULED},
}


def number_format(column: Column) -> str:
    digits = "0." + "0" * column.places if column.places else "0"
    formats = {"signed": f"+{digits};-{digits};{digits}", "percent": f"{digits}%", "date": _DATE}
    return formats.get(column.style, "General" if column.style == "wins" else digits)


def _literal(text: str) -> str:
    return '"' + text.replace('"', '"\\""') + '"' if text else ""


def _placed(cells: Sequence[Any], row: int) -> Sequence[Any]:
    for column, cell in enumerate(cells, 1):
        cell.row, cell.column = row, column
    return cells


class Cells:
    """Makes one sheet's cells. Styling a cell is slow, so each style is made once and then refilled, row by row."""

    def __init__(self, sheet: Any, formats: set[str]) -> None:
        self._sheet, self._formats = sheet, formats
        # openpyxl's own way to place cells gives the same file, but raises and catches an error for every styled one.
        sheet._values_to_row = _placed
        self._made: dict[tuple[object, ...], Any] = {}

    def styled(self, at: int, value: Value, look: str, form: str = "General", align: str = "left") -> Any:
        """A cell for column `at`, good until the next row. The alignment `wrap` is left, on several lines."""
        key = (at, look, form, align)
        if (cell := self._made.get(key)) is None:
            self._made[key] = cell = WriteOnlyCell(self._sheet)
            for name, style in _LOOKS.get(look, {}).items():
                setattr(cell, name, style)
            cell.number_format = form
            side, wraps = "left" if align == "wrap" else align, align == "wrap" or look == "column"
            cell.alignment = Alignment(side, "center", wrap_text=wraps, indent=int(side == "left" and at > 0))
        if isinstance(value, str):
            cell.value, cell.data_type = printable(value), "s"
        else:
            cell.value = None if isinstance(value, float) and not math.isfinite(value) else value
        return cell

    def row(self, row: Sequence[Cell], columns: Sequence[tuple[int, Column, str]], look: str) -> list[Any]:
        """`columns` has each one's index and number format."""
        cells = []
        for at, (n, column, form) in enumerate(columns):
            value = row[n]
            if isinstance(value, Shown):
                value, form = self._dressed(value, column, form)
            elif isinstance(value, str):
                value, form = value or None, "General"
            elif isinstance(value, dt.date):
                form = _DATE
            long = isinstance(value, str) and (len(value) > WIDEST or "\n" in value)
            align = "wrap" if long else "left" if column.style == "text" else "right"
            cells.append(self.styled(at, value, look or "row", form, align))
        return cells

    def _dressed(self, cell: Shown, column: Column, form: str) -> tuple[Value, str]:
        """The bare value, with a format that makes it read as people are meant to see it: place 2 as 2=."""
        value, text = cell.value, printable(cell.text)
        plain = text_of(value, column)
        before, found, after = text.partition(plain) if plain else ("", "", "")
        if value is None or isinstance(value, str):
            fallback: tuple[Value, str] = text or None, "General"
            parts = ["@"] if found else []
        else:
            form = _DATE if isinstance(value, dt.date) else form
            fallback = value, form
            parts = form.split(";") if ";" in form or isinstance(value, dt.date) else [form, f"-{form}"]
            if not found or after[:1].isdigit() or before[-1:].isdigit():
                before, after, parts = text, "", ["", ""]
        dressed = ";".join(_literal(before) + part + _literal(after) for part in parts)
        full = len(self._formats) >= _MOST_FORMATS and dressed not in self._formats
        if text == plain or not dressed or len(dressed) > 100 or "\n" in dressed or full:
            return fallback
        self._formats.add(dressed)
        return value, dressed
