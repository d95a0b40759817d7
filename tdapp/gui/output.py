"""Preview, print and export any report."""

import re
from collections.abc import Callable, Generator
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QLocale, QObject, QSize, QStandardPaths, Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from tdapp.errors import Progress, Refusal, unwatched
from tdapp.gui.jobs import run_blocking
from tdapp.gui.messages import tell
from tdapp.gui.preview import PagesView, Printout
from tdapp.gui.session import Session
from tdapp.gui.theme import preferences
from tdapp.gui.widgets import Choice, Handler, Notice, Toolbar, button, column, label
from tdapp.reports.model import Paper, Report
from tdapp.reports.pdf.document import Pdf, as_pdf
from tdapp.reports.writing import FORMATS, write_report

Result = TypeVar("Result")
_QUICK = 6_000  # cells that are written within a blink


def chosen_paper() -> Paper:
    usual = "Letter" if QLocale.system().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada) else "A4"
    return "Letter" if preferences().value("paper", usual) == "Letter" else "A4"


def preview(parent: QWidget, report: Report) -> QDialog:
    """Show the pages as they will be printed, with Print and Export."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(f"Print: {report.title}")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def lay_out() -> None:
        paper = chosen_paper()
        proof.clear()
        _run(
            dialog, report, "Laying out the pages…", lambda p: as_pdf(report, paper, p), lambda p: proof.take(report, p)
        )

    proof = Proof(lay_out, button("Close", dialog.reject))
    proof.print_button.setDefault(True)
    dialog.setLayout(column(proof, margin=12))
    dialog.resize(QSize(64 * parent.fontMetrics().height(), 1000).boundedTo(parent.screen().availableSize() * 0.92))
    dialog.open()
    proof.pages.setFocus()
    lay_out()
    return dialog


def export(parent: QWidget, report: Report, saved: Callable[[str], object] | None = None) -> None:
    """Ask where, and write the file. `saved` is told when it is there; by default, the status bar is."""
    if (path := _ask_where(parent, report)) is None:
        return
    paper, session = chosen_paper(), _session_of(parent)

    def done(warnings: list[str]) -> None:
        preferences().setValue("exported", str(path))
        if say := saved or (session.said.emit if session else None):
            say(f"Saved {path.name} in {path.parent}.")
        if warnings:
            tell(parent, " ".join([f"{path.name} is saved.", *warnings]))

    _run(parent, report, f"Writing {path.name}…", lambda progress: write_report(report, path, paper, progress), done)


def _ask_where(parent: QWidget, report: Report) -> Path | None:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    last = Path(str(preferences().value("exported", str(Path(documents, "report.pdf")))))
    filters = {suffix: f"{name} (*{suffix})" for suffix, name in FORMATS.items()}
    name = " ".join(re.findall(r"[\w'-]+", f"{report.title} {report.subtitle}"))[:70].strip() or "Report"
    path = last.with_name(name + last.suffix)
    while True:
        offered = ";;".join(filters.values()), filters.get(path.suffix.lower(), "")
        typed, chosen = QFileDialog.getSaveFileName(parent, f"Export: {report.title}", str(path), *offered)
        if not typed:
            return None
        if Path(typed).suffix.lower() in FORMATS:
            return Path(typed)
        path = Path(typed + next((suffix for suffix in filters if filters[suffix] == chosen), ".pdf"))
        if not path.exists():  # otherwise go back to the dialog, which has not yet asked about replacing this file
            return path


def _session_of(widget: QObject | None) -> Session | None:
    while widget is not None and not isinstance(getattr(widget, "session", None), Session):
        widget = widget.parent()
    return getattr(widget, "session", None)


def _run(
    parent: QWidget, report: Report, caption: str, work: Callable[[Progress], Result], done: Callable[[Result], object]
) -> None:
    """At once for a short report; for a long one off the main thread, with progress and Cancel."""
    cells = 30 * len(report.sections) + sum(len(table.rows) * len(table.columns) for table in report.tables)
    if cells > _QUICK and (session := _session_of(parent)):
        run_blocking(parent, session, caption, lambda _, progress: work(progress), done, lambda why: tell(parent, why))
        return
    try:
        done(work(unwatched))
    except Refusal as refusal:
        tell(parent, str(refusal))


class Proof(QWidget):
    """A report's pages with what can be done with them. `on_paper` is called when another paper size is chosen."""

    def __init__(self, on_paper: Handler, *more: QWidget) -> None:
        super().__init__()
        self.report: Report | None = None
        self.pages, self.notice = PagesView(), Notice()
        self.print_button, self._export = button("Print…", self._on_print, True), button("Export…", self._on_export)
        self._on_paper = on_paper
        self._paper = Choice("Paper size", [("A4", "A4"), ("Letter", "Letter")], self._on_paper_chosen)
        zoom = Choice("Zoom", [("Page width", False), ("Whole page", True)], lambda: self.pages.fit(zoom.value()))
        position = label(role="quiet", wrap=False)
        self.pages.moved.connect(lambda: position.setText(self.pages.position()))
        self._printing: Generator[str, None, None] | None = None
        self._next_page = QTimer(self, interval=0)
        self._next_page.timeout.connect(self._on_next_page)
        controls = Toolbar(self.print_button, self._export, *more, self._paper, zoom, position)
        self.setLayout(layout := column(controls, self.notice, self.pages))
        layout.setStretch(2, 1)
        self.clear()

    def take(self, report: Report, pdf: Pdf) -> None:
        self.report = report
        self.pages.show_pages(Printout(pdf.content))
        self.notice.say(" ".join(pdf.warnings), "query")
        self._offer()

    def clear(self, keep_pages: bool = False) -> None:
        """Nothing can be printed until the next `take`, though the old pages may stay in sight."""
        self.report = None
        self._paper.choose(chosen_paper())
        if not keep_pages:
            self.pages.show_pages(None)
            self.notice.say("")
        self._offer()

    def print_on(self, printer: QPrinter) -> None:
        """A page at a time, so that the window stays alive and the job can be stopped."""
        if self.pages.printout:
            self._printing = self.pages.printout.printing(printer)
            self._next_page.start()
            self._offer()

    def hideEvent(self, event: QHideEvent) -> None:
        while self._printing:  # leaving the screen must not leave half a job at the printer
            self._on_next_page()

    def _offer(self) -> None:
        self.print_button.setEnabled(self.report is not None and self._printing is None)
        self._export.setEnabled(self.report is not None)

    def _on_paper_chosen(self) -> None:
        preferences().setValue("paper", self._paper.value())
        self._on_paper()

    def _on_export(self) -> None:
        if self.report:
            export(self, self.report, self.notice.say)

    def _on_print(self) -> None:
        if self.report and (printout := self.pages.printout):
            printer = QPrinter(QPrinter.PrinterMode.HighResolution)
            printer.setDocName(self.report.title)
            printout.set_up(printer)
            dialog = QPrintDialog(printer, self)
            dialog.setMinMax(1, printout.pages)
            if dialog.exec():
                self.print_on(printer)
            dialog.deleteLater()

    def _on_next_page(self) -> None:
        try:
            if self._printing and (step := next(self._printing, "")):
                self.notice.say(step, offers={"Stop": lambda: self._stop("Printing was stopped.")})
            else:
                self._stop("Sent to the printer.")
        except Refusal as refusal:
            self._stop("")
            self.notice.say(str(refusal), "refusal")

    def _stop(self, words: str) -> None:
        self._next_page.stop()
        if self._printing:
            self._printing.close()
        self._printing = None
        self.notice.say(words)
        self._offer()
