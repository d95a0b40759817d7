"""A report in a window of its own, with Print and Export."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from tdapp.gui.report_view import ReportView
from tdapp.gui.widgets import STRETCH, button, column, row
from tdapp.reports.model import Report


class ReportDialog(QDialog):
    def __init__(self, parent: QWidget, report: Report) -> None:
        from tdapp.gui.output import export, preview

        super().__init__(parent)
        self.setWindowTitle(report.title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.view = ReportView(titled=True)
        self.view.show_report(report)
        print_, export_ = (
            button("Print…", lambda: preview(self, report)),
            button("Export…", lambda: export(self, report)),
        )
        self.setLayout(column(self.view, row(print_, export_, STRETCH, button("Close", self.accept, True)), margin=16))
        letter = self.fontMetrics()
        wanted = QSize(letter.averageCharWidth() * 140, letter.height() * 44)
        self.resize(wanted.boundedTo(self.screen().availableSize() - QSize(40, 60)))
        self.open()
