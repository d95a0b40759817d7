"""A report's table, on the screen."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QItemSelection, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QApplication,
    QHeaderView,
    QStyle,
    QStyleOptionViewItem,
    QTableView,
)

from tdapp.domain.names import plain
from tdapp.errors import Refusal
from tdapp.reports.model import Column, Table, text_of, value_of

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
# Looking up one of Qt's enums is slow, and these are needed for every cell.
_DISPLAY, _ALIGNMENT = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.TextAlignmentRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_SELECTED = QStyle.StateFlag.State_Selected
_PADDING = 8
_LONGEST_NAME = 24  # letters, where there is no room to spare
_ROWS_MEASURED = 40


class TableModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.table = Table([], [])
        self.order: Sequence[int] = ()  # the table's rows, as sorted on the screen
        self.columns: list[tuple[int, Column]] = []
        self._sorting: tuple[int, bool] | None = None

    def show(self, table: Table) -> None:
        columns = [(n, table.columns[n]) for n in table.readable()]
        same_shape = columns == self.columns and len(table.rows) == len(self.order)
        if not same_shape:
            self.beginResetModel()
        self._sorting = self._sorting if columns == self.columns else None
        self.table, self.columns = table, columns
        self.order = self._sorted()
        if not same_shape:
            self.endResetModel()
        elif self.order and columns:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.order) - 1, len(columns) - 1))

    def text(self, row: int, column: int) -> str:
        n, kind = self.columns[column]
        try:
            return text_of(self.table.rows[self.order[row]][n], kind)
        except Refusal:  # a lazy row that a second program has just deleted; the next refresh drops it
            return ""

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return _LEFT if self.columns[column][1].style == "text" else _RIGHT

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        return self.text(index.row(), index.column()) if role == _DISPLAY and index.isValid() else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _ALIGNMENT) or orientation.value != 1 or not 0 <= section < len(self.columns):
            return None
        return self.columns[section][1].heading if role == _DISPLAY else self.alignment(section)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self._sorting = (column, order == Qt.SortOrder.DescendingOrder) if column >= 0 else None
        self.order = self._sorted()
        self.endResetModel()

    def _sorted(self) -> Sequence[int]:
        if self._sorting is None:
            return range(len(self.table.rows))
        column, descending = self._sorting
        values = [value_of(row[self.columns[column][0]]) for row in self.table.rows]
        keys: dict[int, Any] = {
            n: (True, plain(value)) if isinstance(value, str) else (False, value)
            for n, value in enumerate(values)
            if value not in (None, "")
        }
        return sorted(keys, key=keys.__getitem__, reverse=descending) + [n for n in range(len(values)) if n not in keys]


class _Cells(QAbstractItemDelegate):
    """Draws plain text. Qt's own delegate asks Python seven questions a cell, which makes entry feel slow."""

    def __init__(self, model: TableModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rect, column = option.rect, index.column()
        if option.state & _SELECTED:
            painter.fillRect(rect, option.palette.highlight())
        if text := self._model.text(index.row(), column):
            rect = rect.adjusted(_PADDING, 0, -_PADDING, 0)
            if len(text) > 12:
                text = option.fontMetrics.elidedText(text.replace("\n", " "), Qt.TextElideMode.ElideRight, rect.width())
            painter.setPen(option.palette.text().color())
            painter.drawText(rect, self._model.alignment(column), text)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> Any:
        return option.fontMetrics.size(0, self._model.text(index.row(), index.column()) + "MM")


class TableView(QTableView):
    """Rows are known by the table's keys, so the selection survives a refresh. A click on a heading sorts."""

    opened = Signal(int)  # a key, by a double click or Enter
    selection_moved = Signal()

    def __init__(self, name: str, several: bool = False) -> None:
        super().__init__()
        self.widths: list[int] = []
        self.setAccessibleName(name)
        self.rows = TableModel(self)
        self.setModel(self.rows)
        self.setItemDelegate(_Cells(self.rows))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        mode = QAbstractItemView.SelectionMode
        self.setSelectionMode(mode.ExtendedSelection if several else mode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.doubleClicked.connect(self._on_open)
        self.selectionModel().selectionChanged.connect(self.selection_moved)

    @property
    def table(self) -> Table:
        return self.rows.table

    def show_table(self, table: Table) -> None:
        selected, scrolled = self.selected_keys(), self.verticalScrollBar().value()
        self.rows.show(table)
        self._measure()
        if selected != self.selected_keys():
            self.select_keys(selected)
            self.verticalScrollBar().setValue(scrolled)

    def selected_keys(self) -> list[int]:
        spans = self.selectionModel().selection()
        rows = sorted({n for i in range(spans.count()) for n in range(spans.at(i).top(), spans.at(i).bottom() + 1)})
        return [self.table.keys[self.rows.order[n]] for n in rows] if self.table.keys else []

    def selected_key(self) -> int | None:
        return next(iter(self.selected_keys()), None)

    def select_keys(self, keys: Sequence[int]) -> None:
        wanted, selection, model = set(keys), QItemSelection(), self.selectionModel()
        rows = [n for n, at in enumerate(self.rows.order if self.table.keys else ()) if self.table.keys[at] in wanted]
        for n in rows:
            selection.select(self.rows.index(n, 0), self.rows.index(n, len(self.rows.columns) - 1))
        if rows:
            model.setCurrentIndex(self.rows.index(rows[0], 0), model.SelectionFlag.NoUpdate)
        model.select(selection, model.SelectionFlag.ClearAndSelect)

    def full_height(self) -> int:
        """The height at which no row is hidden."""
        rows = len(self.rows.order) * self.verticalHeader().defaultSectionSize()
        bar = self.horizontalScrollBar().sizeHint().height() if sum(self.widths) > self.viewport().width() else 0
        return rows + self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth() + bar

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.selected_keys():
            self._on_open()
        elif event.matches(QKeySequence.StandardKey.Copy):
            rows = sorted(index.row() for index in self.selectionModel().selectedRows())
            lines = ("\t".join(self.rows.text(row, n) for n in range(len(self.rows.columns))) for row in rows)
            QApplication.clipboard().setText("\n".join(lines))
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.set_widths(self.widths)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.widths:
            self._measure()

    def _on_open(self) -> None:
        if (key := self.selected_key()) is not None:
            self.opened.emit(key)

    def set_widths(self, widths: list[int]) -> None:
        """What each column needs. Any spare width is shared among them in proportion."""
        self.widths = widths
        if sum(widths) > self.viewport().width():  # one long name must not push the figures out of sight
            most = self.fontMetrics().averageCharWidth() * _LONGEST_NAME
            named = [column.heading in ("Name", "Player", "Opponent") for _, column in self.rows.columns]
            widths = [min(width, most) if name else width for width, name in zip(widths, named, strict=False)]
        scale = max(1.0, self.viewport().width() / max(sum(widths), 1))
        for n, width in enumerate(widths):
            self.setColumnWidth(n, int(width * scale))

    def _measure(self) -> None:
        """Size the columns from a sample of rows."""
        metrics, model = self.fontMetrics(), self.rows
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 10)
        sample = range(0, len(model.order), len(model.order) // _ROWS_MEASURED + 1)
        rows = [model.table.rows[model.order[row]] for row in sample]
        widths = []
        for n, column in model.columns:
            longest = sorted({text_of(row[n], column) for row in rows}, key=len)[-3:]
            room = "nnnn" if column.style == "text" and len(sample) < len(model.order) else "n"
            cells = max((metrics.horizontalAdvance(text + room) for text in longest), default=0)
            widths.append(max(cells, int(metrics.horizontalAdvance(column.heading) * 1.18)) + 2 * _PADDING)
        self.set_widths(widths)
