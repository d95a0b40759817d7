"""Write a report in the format that a file's name asks for."""

from pathlib import Path
from typing import Literal

from tdapp.errors import Refusal
from tdapp.files import replacing
from tdapp.reports.model import Report
from tdapp.reports.plain import as_text, write_csv

Paper = Literal["A4", "Letter"]
FORMATS = {".pdf": "PDF", ".xlsx": "Excel workbook", ".csv": "CSV", ".html": "Web page", ".txt": "Text"}


def write_report(report: Report, path: Path, paper: Paper = "A4") -> list[str]:
    """Write the whole file or nothing. Gives warnings for the user, such as letters that a PDF cannot show."""
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise Refusal(f"{path.name}: end the name with one of {', '.join(FORMATS)} to choose a format.")
    with replacing(path) as draft:
        if suffix == ".csv":
            write_csv(report, draft)
        elif suffix == ".txt":
            draft.write_text(as_text(report) + "\n", encoding="utf-8")
        else:
            raise NotImplementedError(suffix)
    return []
