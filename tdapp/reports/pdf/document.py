"""Paint a report's pages with reportlab. Its canvas is used directly, since its own tables slow with length."""

import datetime as dt
import io
import threading
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from reportlab import rl_config
from reportlab.lib.colors import HexColor
from reportlab.pdfgen.canvas import Canvas

from tdapp.errors import Progress, unwatched
from tdapp.reports.figures.marks import LIGHT_INKS, Area, Line, Mark, Text, left_edge, wrapped
from tdapp.reports.model import Paper, Report, long_date, printable
from tdapp.reports.pdf.pages import MARGIN, Inset, Pages
from tdapp.reports.typeface import bold, font, regular, warnings_for

rl_config.useA85 = 0  # spelling the pages out in ASCII is slow, and makes the file a quarter larger

_INKS = {name: HexColor(code) for name, code in (LIGHT_INKS | {"text": "#000000", "stripe": "#f0f0ed"}).items()}
_FONTS = threading.Lock()  # documents on several threads load and embed the fonts through one file cursor


class Pdf(NamedTuple):
    content: bytes
    warnings: list[str]


def as_pdf(report: Report, paper: Paper = "A4", progress: Progress = unwatched) -> Pdf:
    with _FONTS:
        usual, _ = font(False).fontName, font(True)
    laid = Pages(report, paper, lambda: progress(0))
    file = io.BytesIO()
    canvas = Canvas(file, (laid.width, laid.height), pageCompression=1, initialFontName=usual)  # type: ignore[arg-type]
    canvas.setTitle(printable(report.title))
    canvas.setSubject(printable(report.subtitle))
    canvas.setAuthor("")
    canvas.setCreator("tdapp")
    now = dt.datetime.now()
    texts: dict[str, None] = {}
    for number, page in enumerate(laid.pages, 1):
        progress(number / len(laid.pages))
        stamp = f"Printed {long_date(now)}, {now:%H:%M} · Page {number} of {len(laid.pages)}"
        canvas.translate(0, laid.height)
        marks = [mark for mark in page if not isinstance(mark, Inset)]
        texts |= _paint(canvas, marks + _foot(report, laid, stamp))
        for inset in page:
            if isinstance(inset, Inset):
                texts |= _paint_inset(canvas, inset)
        canvas.showPage()
    with _FONTS:
        canvas.save()
    return Pdf(file.getvalue(), warnings_for(texts))


def _foot(report: Report, laid: Pages, stamp: str) -> list[Mark]:
    size, y = 7.5, laid.height - MARGIN
    about = printable(" · ".join(filter(None, [report.title, report.subtitle])))
    lines = wrapped(about, laid.room / size - regular(stamp) - 3, regular)
    lines = lines if len(lines) <= 2 else [lines[0], lines[1] + "…"]
    return [
        *(Text(MARGIN, y - 9 * (len(lines) - n), line, size, "quiet") for n, line in enumerate(lines, 1)),
        Text(laid.width - MARGIN, y, stamp, size, "quiet", "end"),
    ]


def _paint_inset(canvas: Canvas, inset: Inset) -> dict[str, None]:
    scene, top, scale, start, end = inset
    canvas.saveState()
    canvas.translate(MARGIN, start * scale - top)
    canvas.scale(scale, scale)
    window = canvas.beginPath()
    window.rect(-2, -end - 1, scene.width + 4, end - start + 2)
    canvas.clipPath(window, stroke=0)
    shown = [mark for mark in scene.marks if not isinstance(mark, Text) or start + 0.7 * mark.size <= mark.y <= end]
    texts = _paint(canvas, shown)
    canvas.restoreState()
    return texts


def _paint(canvas: Canvas, marks: Sequence[Mark]) -> dict[str, None]:
    """Paint downwards from the origin, with the text on top and in reading order. Gives the texts."""
    canvas.setLineJoin(1)
    for mark in marks:
        if isinstance(mark, Text):
            continue
        path = canvas.beginPath()
        for n, (x, y) in enumerate(mark.points):
            (path.lineTo if n else path.moveTo)(x, -y)
        if isinstance(mark, Line):
            canvas.setStrokeColor(_INKS[mark.ink])
            canvas.setLineWidth(mark.width)
            canvas.setDash([length * mark.width for length in mark.dashes])
        else:
            canvas.setFillColor(_INKS[mark.ink], mark.opacity)
        canvas.drawPath(path, stroke=isinstance(mark, Line), fill=isinstance(mark, Area))
    texts = [mark for mark in marks if isinstance(mark, Text)]
    _letter(canvas, texts)
    return dict.fromkeys(text.text for text in texts)


def _letter(canvas: Canvas, texts: Iterable[Text]) -> None:
    canvas.setFillAlpha(1)
    pen, style = canvas.beginText(), None
    for text in texts:
        if style != (style := (text.bold, text.size, text.ink)):
            pen.setFont(font(text.bold).fontName, text.size)
            pen.setFillColor(_INKS[text.ink])
        pen.setTextOrigin(left_edge(text, bold if text.bold else regular), -text.y)
        pen.textLine(text.text)
    canvas.drawText(pen)
