"""A whole report on the screen: its notes, tables and charts, in one scrolling column."""

from collections import defaultdict

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QScrollArea, QWidget

from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.widgets import column, label, panel
from tdapp.reports.model import Report, Section, Table


def _set(widget: QLabel, text: str) -> None:
    widget.setText(text)
    widget.setVisible(bool(text))


class _SectionView(QWidget):
    def __init__(self, body: QWidget) -> None:
        super().__init__()
        self.body = body
        self.heading, self.lead, self.notes = label(role="heading"), label(), label(role="quiet")
        self.setLayout(layout := column(self.heading, self.lead, body, self.notes))
        layout.setSpacing(4)
        layout.setStretch(2, 1)
        layout.setContentsMargins(0, 0, 0, 8)


class ReportView(QScrollArea):
    """With a session, a row about a player or a tournament opens its page. Otherwise listen to `opened`."""

    opened = Signal(int)

    def __init__(self, session: Session | None = None, titled: bool = False) -> None:
        super().__init__(widgetResizable=True)
        self.report: Report | None = None
        self._session, self._titled = session, titled
        self._title, self._notes = label(role="heading"), label(role="quiet")
        self._sections: list[_SectionView] = []
        self._column = column(self._title, self._notes, None)
        self.setWidget(panel(self._column))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.show_report(None)

    @property
    def tables(self) -> list[TableView]:
        return [view.body for view in self._sections if isinstance(view.body, TableView)]

    def selected_key(self) -> int | None:
        return next((key for view in self.tables for key in view.selected_keys()), None)

    def show_report(self, report: Report | None) -> None:
        """Widgets are kept from one report to the next, so the selection and the scrolling stay."""
        self.report = report
        report = report or Report("")
        _set(self._title, ": ".join(filter(None, [report.title, report.subtitle])) if self._titled else "")
        _set(self._notes, " ".join(report.notes))
        kept = 0
        for view, section in zip(self._sections, report.sections, strict=False):
            if isinstance(view.body, TableView) != isinstance(section, Table):
                break
            kept += 1
        for view in self._sections[kept:]:
            self._column.removeWidget(view)
            view.hide()
            view.deleteLater()
        del self._sections[kept:]
        for section in report.sections[kept:]:
            self._sections.append(view := _SectionView(self._body_for(section)))
            self._column.insertWidget(self._column.count() - 1, view)
        for view, section in zip(self._sections, report.sections, strict=True):
            _set(view.heading, section.heading)
            _set(view.lead, section.lead)
            _set(view.notes, "\n".join(section.notes))
            view.body.setAccessibleName(section.heading or report.title)
            if isinstance(section, Table):
                assert isinstance(view.body, TableView)
                view.body.show_table(section)
                view.body.setVisible(bool(section.rows))
            else:
                view.body.show_figure(section)  # type: ignore[attr-defined]
        alike = defaultdict(list)
        for table in self.tables:
            alike[tuple(table.rows.columns)].append(table)
        for tables in alike.values():  # one grade's columns line up with the next
            widths = [max(each) for each in zip(*(table.widths for table in tables), strict=True)]
            for table in tables:
                table.set_widths(widths)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _body_for(self, section: Section) -> QWidget:
        if not isinstance(section, Table):
            from tdapp.gui.figures import FigureView

            return FigureView()
        table = TableView(section.heading)
        table.opened.connect(lambda key: self._on_open(table.table, key))
        table.selection_moved.connect(lambda: self._follow(table))
        return table

    def _fit(self) -> None:
        """A lone table fills the view and scrolls under its headings; several stand at full height."""
        lone = len(self._sections) == 1 and any(view.table.rows for view in self.tables)
        self._column.setStretch(self._column.count() - 1, 0 if lone else 1)
        for view in self.tables:
            height = min(view.full_height(), 60 * view.verticalHeader().defaultSectionSize())
            view.setMinimumHeight(min(height, 150) if lone else height)
            view.setMaximumHeight(16_777_215 if lone else height)
        if self._sections:
            self._column.setStretch(2, 1 if lone else 0)

    def _follow(self, table: TableView) -> None:
        """Keep one row selected among all the tables, and in sight."""
        for other in self.tables if table.selectionModel().hasSelection() else ():
            if other is not table:
                other.clearSelection()
        if table.hasFocus() and (body := self.widget()):
            point = table.viewport().mapTo(body, table.visualRect(table.currentIndex()).center())
            self.ensureVisible(0, point.y(), 0, 40)

    def _on_open(self, table: Table, key: int) -> None:
        self.opened.emit(key)
        if self._session and table.opens:
            (self._session.player_wanted if table.opens == "player" else self._session.tournament_wanted).emit(key)
