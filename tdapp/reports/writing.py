"""Write a report in the format that a file's name asks for. Each writer is loaded when it is first needed."""

from pathlib import Path

from tdapp.errors import Progress, Refusal, unwatched
from tdapp.files import replacing
from tdapp.reports.model import Paper, Report
from tdapp.reports.plain import as_text, write_csv

__all__ = ["FORMATS", "Paper", "write_report"]

FORMATS = {".pdf": "PDF", ".xlsx": "Excel workbook", ".csv": "CSV", ".html": "Web page", ".txt": "Text"}


def write_report(report: Report, path: Path, paper: Paper = "A4", progress: Progress = unwatched) -> list[str]:
    """Write the whole file or nothing. Gives warnings for the user, such as letters that a PDF cannot show."""
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise Refusal(f"{path.name}: end the name with one of {', '.join(FORMATS)} to choose a format.")
    warnings: list[str] = []
    with replacing(path) as draft:
        if suffix == ".pdf":
            from tdapp.reports.pdf.document import as_pdf

            content, warnings = as_pdf(report, paper, progress)
            draft.write_bytes(content)
        elif suffix == ".xlsx":
            from tdapp.reports.xlsx.workbook import as_xlsx

            draft.write_bytes(as_xlsx(report, paper, progress))
        elif suffix == ".html":
            from tdapp.reports.web import web_page

            draft.write_text(web_page(report), encoding="utf-8")
        elif suffix == ".csv":
            write_csv(report, draft)
        else:
            draft.write_text(as_text(report) + "\n", encoding="utf-8")
    return warnings
