"""The projector's window: a table at a time, in type as large as fits."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tdapp.gui.theme import DARK
from tdapp.reports.model import Report, text_of

MOST_ROWS = 14
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)


class Slide(NamedTuple):
    title: str
    footer: str
    rows: Sequence[Sequence[str]] = ()  # the headings first
    numeric: Sequence[bool] = ()


def slides_of(reports: Iterable[Report]) -> list[Slide]:
    slides = []
    for report in reports:
        for table in (table for table in report.tables if table.rows):
            columns = [(n, table.columns[n]) for n in table.readable()]
            rows = [[text_of(row[n], column) for n, column in columns] for row in table.rows]
            used = [at for at in range(len(columns)) if any(row[at] for row in rows)]
            headings, *rows = ([row[at] for at in used] for row in [[c.heading for _, c in columns], *rows])
            numeric = [columns[at][1].style != "text" for at in used]
            each = -(-len(rows) // -(-len(rows) // MOST_ROWS))  # as even as the pages can be
            title = ": ".join(filter(None, [report.title, table.heading]))
            slides += [
                Slide(title, report.subtitle, [headings, *rows[n : n + each]], numeric)
                for n in range(0, len(rows), each)
            ]
    return slides


class Display(QWidget):
    """Turns its own pages. The arrow keys turn them sooner, the space bar holds one, and Esc closes it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("tdapp display")
        self.setAccessibleName("The room's display")
        self.slides: list[Slide] = []
        self.at = 0
        self.timer = QTimer(self)
        self.timer.timeout.connect(lambda: self.turn(1))

    def show_reports(self, reports: Iterable[Report]) -> None:
        self.slides = slides_of(reports)
        self.turn(0)

    def turn(self, by: int) -> None:
        self.at = (self.at + by) % max(len(self.slides), 1)
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key == Qt.Key.Key_Escape:
            self.close()
        elif key == Qt.Key.Key_Space and self.timer.isActive():
            self.timer.stop()
        elif key in (Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.timer.start()
            self.turn(-1 if key == Qt.Key.Key_Left else 1)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        slide = self.slides[self.at] if self.slides else Slide("The draw will appear here", "")
        unit = self.height() / 20
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(DARK.base))
            line = QRectF(unit, 0.3 * unit, self.width() - 2 * unit, 1.7 * unit)
            self._use_font(painter, unit, [[slide.title]], line.width(), bold=True)
            painter.setPen(QColor(DARK.accent))
            painter.drawText(line, _LEFT, slide.title)
            if slide.rows:
                self._paint_rows(painter, slide, QRectF(unit, 2.2 * unit, line.width(), 16.3 * unit))
            line.moveBottom(self.height())
            self._use_font(painter, unit / 2, [[slide.footer]], line.width() * 0.8)
            painter.setPen(QColor(DARK.quiet))
            painter.drawText(line, _LEFT, slide.footer)
            held = "" if self.timer.isActive() else "Held · "
            painter.drawText(line, _RIGHT, f"{held}{self.at + 1} of {len(self.slides)}" if self.slides else "")

    def _paint_rows(self, painter: QPainter, slide: Slide, area: QRectF) -> None:
        height = area.height() / max(len(slide.rows), 9)
        widths = self._use_font(painter, height * 0.62, slide.rows, area.width())
        spare, pad = (area.width() - sum(widths)) / len(widths), painter.font().pixelSize() / 2
        edges = list(accumulate((width + spare for width in widths), initial=area.left()))
        for n, row in enumerate(slide.rows):
            top = area.top() + n * height
            if n % 2:
                painter.fillRect(QRectF(area.left(), top, area.width(), height), QColor(DARK.info))
            painter.setPen(QColor(DARK.text if n else DARK.quiet))
            for at, text in enumerate(row):
                cell = QRectF(edges[at] + pad, top, edges[at + 1] - edges[at] - 2 * pad, height)
                painter.drawText(cell, (_RIGHT if slide.numeric[at] else _LEFT) | Qt.TextFlag.TextDontClip, text)

    def _use_font(
        self, painter: QPainter, pixels: float, rows: Sequence[Sequence[str]], room: float, bold: bool = False
    ) -> list[float]:
        """Type of this size, or smaller if the rows need it. Gives the columns' widths."""
        font = QFont(self.font())
        font.setBold(bold)
        font.setPixelSize(100)
        metrics = QFontMetricsF(font)
        widths = [max(map(metrics.horizontalAdvance, column)) + 100 for column in zip(*rows, strict=True)]
        font.setPixelSize(max(1, int(min(pixels, 100 * room / sum(widths)))))
        painter.setFont(font)
        return [width * font.pixelSize() / 100 for width in widths]
