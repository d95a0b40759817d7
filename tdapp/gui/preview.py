"""The pages of a PDF, on the screen and on a printer. PDFium is not thread-safe, so all this is on the main thread."""

from collections.abc import Generator
from functools import lru_cache

import pypdfium2
from PySide6.QtCore import QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPageLayout, QPageSize, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QAbstractScrollArea

from tdapp.errors import Refusal
from tdapp.gui.theme import colours

_GAP = 12
_PRINTED_DPI = 300


class Printout:
    """A PDF whose pages are all of one size."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        with pypdfium2.PdfDocument(content) as document:
            self.pages: int = len(document)
            self.size = QSizeF(*document.get_page_size(0))

    def picture(self, page: int, scale: float) -> QImage:
        with pypdfium2.PdfDocument(self.content) as document:
            bitmap = document[page].render(scale=scale, prefer_bgrx=True)
            return QImage(bitmap.buffer, bitmap.width, bitmap.height, bitmap.stride, QImage.Format.Format_RGB32).copy()

    def set_up(self, printer: QPrinter) -> None:
        landscape = self.size.width() > self.size.height()
        printer.setPageSize(QPageSize(self.size.transposed() if landscape else self.size, QPageSize.Unit.Point))
        printer.setPageOrientation(QPageLayout.Orientation.Landscape if landscape else QPageLayout.Orientation.Portrait)
        printer.setFullPage(True)  # the pages have their own margins

    def printing(self, printer: QPrinter) -> Generator[str, None, None]:
        """Send the pages that the printer is set for, one at each step. Closing this early calls the job off."""
        ranges = printer.pageRanges()
        pages = [n for n in range(self.pages) if ranges.isEmpty() or ranges.contains(n + 1)]
        if printer.pageOrder() == QPrinter.PageOrder.LastPageFirst:
            pages.reverse()
        pages *= 1 if printer.supportsMultipleCopies() else printer.copyCount()
        if not pages:
            raise Refusal(f"There are no such pages. The last is page {self.pages}.")
        painter = QPainter()
        if not painter.begin(printer):
            raise Refusal("The printer could not be started. Check that it is on and connected, or export a PDF.")
        try:
            paper = QRectF(painter.viewport())
            place = QRectF(paper.topLeft(), self.size.scaled(paper.size(), Qt.AspectRatioMode.KeepAspectRatio))
            for sent, page in enumerate(pages):
                yield f"Printing page {sent + 1} of {len(pages)}…"
                if sent and not printer.newPage():
                    raise Refusal(f"The printer stopped before page {page + 1}.")
                painter.drawImage(place, self.picture(page, _PRINTED_DPI / 72))
        except GeneratorExit:
            printer.abort()
            raise
        finally:
            painter.end()


class PagesView(QAbstractScrollArea):
    """Pages one under another. Only those in sight are rendered."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.printout: Printout | None = None
        self._whole_page = False
        self._picture = lru_cache(maxsize=6)(Printout.picture)
        self.setAccessibleName("Pages")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(40)
        self.verticalScrollBar().valueChanged.connect(self.moved)

    def show_pages(self, printout: Printout | None) -> None:
        self.printout = printout
        self._picture.cache_clear()
        self._fit()

    def fit(self, whole_page: bool) -> None:
        page, self._whole_page = self._current(), whole_page
        self._fit()
        self.verticalScrollBar().setValue(page * self._pitch())

    def position(self) -> str:
        return f"Page {self._current() + 1} of {self.printout.pages}" if self.printout else ""

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            bar = self.verticalScrollBar()
            bar.setValue(0 if event.key() == Qt.Key.Key_Home else bar.maximum())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        view, top, pitch = self.viewport().rect(), self.verticalScrollBar().value(), self._pitch()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(view, QColor(colours().line))
            if self.printout:
                size = (self.printout.size * self._scale()).toSize()
                for page in range(top // pitch, min((top + view.height()) // pitch + 1, self.printout.pages)):
                    place = QRect(
                        (view.width() - size.width()) // 2, _GAP + page * pitch - top, size.width(), size.height()
                    )
                    picture = self._picture(self.printout, page, self._scale() * self.devicePixelRatioF())
                    picture.setDevicePixelRatio(self.devicePixelRatioF())
                    painter.drawImage(place.topLeft(), picture)
            if self.hasFocus():
                painter.setPen(QColor(colours().accent))
                painter.drawRect(view.adjusted(0, 0, -1, -1))

    def _scale(self) -> float:
        page = self.printout.size if self.printout else QSizeF(1, 1)
        across = (self.viewport().width() - 2 * _GAP) / page.width()
        down = (self.viewport().height() - 2 * _GAP) / page.height()
        return max(0.1, min(across, down) if self._whole_page else across)

    def _pitch(self) -> int:
        return _GAP + (round(self.printout.size.height() * self._scale()) if self.printout else 0)

    def _current(self) -> int:
        bar, last = self.verticalScrollBar(), self.printout.pages - 1 if self.printout else 0
        return last if 0 < bar.maximum() == bar.value() else min(last, int(bar.value() / self._pitch() + 0.4))

    def _fit(self) -> None:
        bar, pages = self.verticalScrollBar(), self.printout.pages if self.printout else 0
        bar.setRange(0, max(0, pages * self._pitch() + _GAP - self.viewport().height()))
        bar.setPageStep(self._pitch() if self._whole_page else self.viewport().height())
        self.viewport().update()
        self.moved.emit()
