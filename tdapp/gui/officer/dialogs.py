"""The large dialog that the officer's tools are shown in."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from tdapp.gui.widgets import Item, button, column, label, row
from tdapp.reports.model import Report


class Sheet(QDialog):
    """A heading, a body, and Print and Export for what it shows."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def present(
        self, *body: Item, report: Callable[[], Report | None] | None = None, confirm: QPushButton | None = None
    ) -> None:
        """Show it, without blocking."""
        foot: list[Item] = (
            [None, confirm, button("Cancel", self.reject)] if confirm else [None, button("Close", self.accept)]
        )
        if report:
            foot[:0] = [
                button("Print…", lambda: self._output(report(), True)),
                button("Export…", lambda: self._output(report(), False)),
            ]
        self.setLayout(column(label(self.windowTitle(), "heading"), *body, row(*foot), margin=16))
        letters = self.fontMetrics()
        size = QSize(letters.averageCharWidth() * 135, letters.height() * 36)
        self.resize(size.boundedTo(self.screen().availableSize() - QSize(40, 80)))
        self.open()

    def _output(self, report: Report | None, printing: bool) -> None:
        from tdapp.gui.output import export, preview

        if report:
            (preview if printing else export)(self, report)
