"""Excel workbooks, as rows of text."""

import datetime as dt
import warnings
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

from tdapp.errors import Refusal
from tdapp.formats.text import check_lines, check_size, opening

_WIDEST = 200  # columns read
_BLANK: list[str] = []  # shared, since one stray cell can follow a million empty rows


def read_workbook(path: Path) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet that has any, by title. A formula gives the value that it last showed."""
    with opening(path), path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            with ZipFile(file) as archive:
                check_size(path.name, sum(member.file_size for member in archive.infolist()))
            from openpyxl import load_workbook

            tabs: dict[str, list[list[str]]] = {}
            count = 0
            with closing(load_workbook(file, read_only=True, data_only=True, keep_links=False)) as book:
                for tab in (tab for tab in book.worksheets if tab.sheet_state == "visible"):
                    tab.reset_dimensions()  # some programs state them wrongly
                    rows = tabs[tab.title] = []
                    for row in tab.iter_rows(values_only=True):
                        check_lines(path.name, count := count + 1)
                        rows.append([_text(value) for value in row[:_WIDEST]] or _BLANK)
        except Refusal:
            raise
        except Exception as error:  # openpyxl raises whatever its zip and XML readers do
            raise Refusal(f"{path.name} is damaged, or is not an Excel workbook. Save it as .xlsx or .csv.") from error
    return {title: rows for title, rows in tabs.items() if any(map(any, rows))}


def _text(value: object) -> str:
    if isinstance(value, dt.datetime):
        return value.date().isoformat()
    return "" if value is None else str(value)
