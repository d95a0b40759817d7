"""A chart or a diagram on the screen, with its values under the pointer and the arrow keys."""

import math
from functools import cache

from PySide6.QtCore import QEvent, QMarginsF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QColor,
    QFont,
    QFontInfo,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QSizePolicy

from tdapp.gui.theme import DARK, colours
from tdapp.reports.figures.layout import Figure, scene_of
from tdapp.reports.figures.marks import DARK_INKS, LIGHT_INKS, Area, Mark, Scene, Spot, Text, left_edge
from tdapp.reports.model import Diagram

_MARGIN = 10
_HINT = "The arrow keys read out the values."


class FigureView(QAbstractScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.figure: Figure | None = None
        self.scene = Scene(0, 0, [])
        self._at: tuple[int, int] | None = None  # the spot being read: its group, and its place in that
        self._tallest = 0  # the height that the figure would like
        self._size, self._measure = 1, cache(lambda text: 0.0)
        self.setAccessibleName("Chart")
        self.setAccessibleDescription(_HINT)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.viewport().setMouseTracking(True)
        self._take_font()

    def show_figure(self, figure: Figure | None) -> None:
        self.figure = figure
        if figure and figure.heading:
            self.setAccessibleName(figure.heading)
        self._read(None)
        self._lay_out()

    def reading(self) -> str:
        """What the spot under the pointer or the keys says."""
        return spot.words() if (spot := self._spot()) else ""

    def sizeHint(self) -> QSize:
        return QSize(40 * self._size, self._tallest or 25 * self._size)

    def minimumSizeHint(self) -> QSize:
        return QSize(16 * self._size, min(self.sizeHint().height(), 18 * self._size, 360))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._take_font()
            self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = (event.position() - self._origin()).toTuple()
        near = [
            (math.dist(pointer, spot[:2]), (group, n))
            for group, spots in enumerate(self.scene.spots)
            for n, spot in enumerate(spots)
        ]
        distance, at = min(near, default=(math.inf, None))
        self._read(at if distance < 6 * self._size else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._read(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and right go along a series, and up and down between series. A diagram's groups are its columns."""
        keys, groups = Qt.Key, self.scene.spots
        along, between = {keys.Key_Left: -1, keys.Key_Right: 1}, {keys.Key_Up: -1, keys.Key_Down: 1}
        if isinstance(self.figure, Diagram):
            along, between = between, along
        along |= {keys.Key_Home: -(10**9), keys.Key_End: 10**9}
        key = keys(event.key())
        if not groups or key not in along | between:
            super().keyPressEvent(event)
            return
        group, n = self._at or (0, -1 if key in along else 0)
        if key in along:
            n = min(max(n + along[key], 0), len(groups[group]) - 1)
        elif here := self._spot():
            group, axis = (group + between[key]) % len(groups), int(isinstance(self.figure, Diagram))
            n = min(range(len(groups[group])), key=lambda n: abs(groups[group][n][:2][axis] - here[:2][axis]))
        self._read((group, n))
        for bar, place in zip(
            (self.horizontalScrollBar(), self.verticalScrollBar()), groups[group][n][:2], strict=True
        ):
            bar.setValue(int(place - bar.pageStep() / 2))
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.reading()))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = colours()
        inks = {name: QColor(code) for name, code in (DARK_INKS if theme is DARK else LIGHT_INKS).items()}
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), inks["paper"])
            if self.hasFocus():
                painter.setPen(QPen(QColor(theme.accent), 3))
                painter.drawRect(self.viewport().rect())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(self._origin())
            for mark in self.scene.marks:
                self._draw(painter, mark, inks[mark.ink])
            if spot := self._spot():
                self._call_out(painter, spot, inks)

    def _take_font(self) -> None:
        self._size = size = round(QFontInfo(self.font()).pixelSize() * 0.93)
        metrics = QFontMetricsF(self._font(size))
        self._measure = cache(lambda text: metrics.horizontalAdvance(text) / size)

    def _font(self, size: float) -> QFont:
        font = QFont(self.font())
        font.setPixelSize(int(size))
        return font

    def _lay_out(self) -> None:
        # Room is always left for a scroll bar, so that one appearing cannot change the layout and vanish again.
        room = self.maximumViewportSize() - QSize(self.verticalScrollBar().sizeHint().width() + _MARGIN, 2 * _MARGIN)
        width, height = max(room.width(), 14 * self._size), max(room.height(), 1)
        self.scene = scene_of(self.figure, width, self._size, self._measure, height) if self.figure else Scene(0, 0, [])
        around = 2 * (_MARGIN + self.frameWidth()) + 2
        if self.scene.width > width + 1:
            around += self.horizontalScrollBar().sizeHint().height()
        if isinstance(self.figure, Diagram):
            wanted = int(self.scene.height) + around
        else:
            wanted = max(25 * self._size, int(self.scene.least_height) + around)
        if wanted != self._tallest:
            self._tallest = wanted
            self.updateGeometry()
        view = self.viewport().size()
        for bar, whole, shown in [
            (self.horizontalScrollBar(), self.scene.width + _MARGIN, view.width()),
            (self.verticalScrollBar(), self.scene.height + 2 * _MARGIN, view.height()),
        ]:
            bar.setRange(0, max(0, round(whole) - shown))
            bar.setPageStep(shown)
            bar.setSingleStep(2 * self._size)
        self.viewport().update()

    def _origin(self) -> QPointF:
        return QPointF(_MARGIN - self.horizontalScrollBar().value(), _MARGIN - self.verticalScrollBar().value())

    def _spot(self) -> Spot | None:
        return self.scene.spots[self._at[0]][self._at[1]] if self._at else None

    def _read(self, at: tuple[int, int] | None) -> None:
        if at != self._at:
            self._at = at
            self.setAccessibleDescription(self.reading() or _HINT)
            self.viewport().update()

    def _draw(self, painter: QPainter, mark: Mark, ink: QColor) -> None:
        if isinstance(mark, Text):
            painter.setPen(ink)
            painter.setFont(self._font(mark.size))
            painter.drawText(QPointF(left_edge(mark, self._measure), mark.y), mark.text)
            return
        points = [QPointF(x, y) for x, y in mark.points]
        if isinstance(mark, Area):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(ink.red(), ink.green(), ink.blue(), round(255 * mark.opacity)))
            painter.drawPolygon(points)
        else:
            pen = QPen(ink, mark.width, c=Qt.PenCapStyle.FlatCap)
            if mark.dashes:
                pen.setDashPattern(mark.dashes)
            painter.setPen(pen)
            painter.drawPolyline(points)

    def _call_out(self, painter: QPainter, spot: Spot, inks: dict[str, QColor]) -> None:
        size, seen = self._size, QRectF(self.viewport().rect()).translated(-self._origin())
        painter.setFont(self._font(size))
        painter.setPen(QPen(inks["text"], 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if not isinstance(self.figure, Diagram):
            painter.drawEllipse(QPointF(spot.x, spot.y), size / 2.5, size / 2.5)
        words, flags = spot.words(), Qt.TextFlag.TextWordWrap
        frame = painter.boundingRect(seen.adjusted(0, 0, -20, 0), flags, words).marginsAdded(QMarginsF(7, 5, 7, 5))
        left, top = spot.x + size, spot.y - size - frame.height()
        left = left if left + frame.width() < seen.right() else max(spot.x - size - frame.width(), seen.left())
        frame.moveTo(left, top if top > seen.top() else spot.y + size)
        painter.setBrush(inks["paper"])
        painter.drawRoundedRect(frame, 5, 5)
        painter.drawText(frame.adjusted(7, 5, 0, 0), flags, words)
