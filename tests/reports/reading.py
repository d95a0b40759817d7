"""Reading written reports back, with other libraries than wrote them where there is one."""

import pypdfium2
from openpyxl import load_workbook


def pdf_pages(source):
    """Each page's lines of text."""
    with pypdfium2.PdfDocument(source) as document:
        return [page.get_textpage().get_text_range().replace("\ufffe", "-").splitlines() for page in document]


def pdf_lines(source):
    return [line for page in pdf_pages(source) for line in page]


def xlsx_rows(path, heading="Name"):
    """The rows of every sheet, each by heading, from under the row that has this heading."""
    found = []
    for sheet in load_workbook(path):
        headings = None
        for row in sheet.values:
            if heading in row:
                headings = row
            elif headings and any(value is not None for value in row[1:]):
                found.append(dict(zip(headings, row, strict=True)))
    return found
