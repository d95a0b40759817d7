"""The preview of an import: what it would do, what must be settled first, and the button that applies it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QDialog, QMenu, QTabWidget, QWidget

from tdapp.actions.importing.applying import Importer, default_list_date, import_contents, preview, store_all
from tdapp.actions.importing.choices import Choices, Outcome
from tdapp.domain.names import counted, listed, tidy
from tdapp.errors import Progress, Refusal
from tdapp.formats.cells import AmbiguousDate
from tdapp.formats.contents import Contents, Problem
from tdapp.formats.sheets import NeedsHeadings, Sheet
from tdapp.gui.dates import DateField
from tdapp.gui.importing.settling import DamagePanel, NamesPanel, ask_columns, ask_row
from tdapp.gui.jobs import JobBar, run_blocking
from tdapp.gui.report_view import ReportView
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.widgets import (
    STRETCH,
    Notice,
    TextField,
    Toolbar,
    button,
    column,
    label,
    labelled,
    literal,
    row,
    tick_box,
)
from tdapp.reports.model import Column, Report, Table
from tdapp.store.careers import load_rulebook
from tdapp.store.database import Database

Reader = Callable[[Choices, Progress], list[Contents]]
Seen = tuple[list[Contents], Outcome, Report]
_REREAD = ("name", "date", "day_first", "columns", "mends")  # the choices that bear on how files are read
_TYPING_PAUSE = 350  # milliseconds
_TICKS = {
    "skip_damaged": "Go on without mending the damage",
    "replace": "Replace what is already here",
    "replace_published": "Rate these games in place of the published figures",
    "remove_missing": "Remove whoever this list leaves out",
}


class ImportPreview(QDialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        title: str,
        read: Reader,
        importer: Importer = store_all,
        confirm: str = "Import",
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._read, self._importer = session, read, importer
        self._choices = Choices(list_date=default_list_date(session.db))
        self._rulebook = load_rulebook(session.db)
        self._batch: list[Contents] = []  # as last read
        self._stale = True  # whether it must be read again
        self._outcome: Outcome | None = None
        self.busy = self._typing = False
        self.notice, self._job = Notice(), JobBar(session)
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._look)

        self._name, self._date = TextField("Tournament"), DateField("Date")
        self._name.setMinimumWidth(self.fontMetrics().averageCharWidth() * 36)
        self._name.textEdited.connect(lambda text: self._choose(name=tidy(text), typing=True))
        self._date.dateChanged.connect(lambda: self._choose(date=self._date.value(), typing=True))
        self._name_box, self._date_box = labelled("Tournament", self._name), labelled("Date", self._date)
        self._regraded = TextField("Regraded players", hint="Names, if any")
        self._regraded.textEdited.connect(self._on_regraded)
        self._regraded_box = labelled("Regraded", self._regraded)
        self._columns = button("Columns…", self._on_columns)
        self._ticks = {field: self._tick(field, text) for field, text in _TICKS.items()}

        self._summary, self._effects, self._oddities = ReportView(), ReportView(), TableView("Worth a look")
        self._names = NamesPanel(lambda answers: self._choose(answers=answers))
        self._damage = DamagePanel(lambda problem: self._cells(problem) is not None, self._on_mend)
        self._tabs = QTabWidget()
        for widget in (self._tabs, self._tabs.tabBar()):
            widget.setAccessibleName("Preview")
        for page in (self._summary, self._damage, self._names, self._oddities, self._effects):
            self._tabs.addTab(page, "")
        for view in (self._summary, self._effects):
            view.setViewportMargins(0, 8, 0, 0)

        self._confirm = button(confirm, self._on_confirm, primary=True)
        self._confirm.setDefault(True)
        fields, ticks = (
            Toolbar(self._name_box, self._date_box, self._regraded_box, self._columns),
            Toolbar(*self._ticks.values()),
        )
        foot = row(self._job, STRETCH, self._confirm, button("Cancel", self.reject))
        body = column(label(title, "heading"), self.notice, fields, self._tabs, STRETCH, ticks, foot, margin=16)
        body.setStretch(3, 1000)
        self.setLayout(body)
        self._show(None)
        letters = self.fontMetrics()
        size = QSize(letters.averageCharWidth() * 150, letters.height() * 34)
        self.resize(size.boundedTo(self.screen().availableSize() - QSize(40, 80)))
        self.open()
        self._look()

    def _tick(self, field: str, text: str) -> QCheckBox:
        box = tick_box(text)
        box.toggled.connect(lambda on: self._choose(**{field: on}))
        return box

    def _choose(self, typing: bool = False, **choices: Any) -> None:
        self._choices = replace(self._choices, **choices)
        self._typing = typing
        self._stale |= any(field in _REREAD for field in choices)
        self._job.cancel()
        self._set_busy()
        self._pause.start(_TYPING_PAUSE if typing else 0)

    def _set_busy(self) -> None:
        self.busy = True
        self._confirm.setEnabled(False)

    def _look(self) -> None:
        """Read and rehearse, off the main thread."""
        choices, read, importer, known = self._choices, self._read, self._importer, None if self._stale else self._batch

        def work(db: Database, progress: Progress) -> Seen | Refusal:
            try:
                batch = known or read(choices, lambda share: progress(0.3 * share))
                return batch, *preview(db, batch, choices, lambda share: progress(0.3 + 0.7 * share), importer)
            except Refusal as refusal:
                return refusal

        self._pause.stop()
        self._set_busy()
        self._job.start("Checking…", work, self._on_seen)

    def _on_seen(self, seen: Seen | Refusal) -> None:
        self.busy = False
        if isinstance(seen, AmbiguousDate):
            orders = {"The day comes first": True, "The month comes first": False}
            offers = {text: partial(self._choose, day_first=order) for text, order in orders.items()}
            self.notice.say(f"{seen} Which is it?", "query", offers)
        elif isinstance(seen, NeedsHeadings):
            self.notice.say(str(seen), "query", {"Choose the columns…": partial(self._ask_columns, seen.sheet)})
        elif isinstance(seen, Refusal):
            self.notice.say(str(seen), "refusal")
        else:
            self._batch, self._stale = seen[0], False
            self._show(*seen[1:])

    def _show(self, outcome: Outcome | None, effects: Report | None = None) -> None:
        first, self._outcome = self._outcome is None, outcome
        self._tabs.setVisible(outcome is not None)
        outcome, effects = outcome or Outcome(), effects or Report("")
        events = [event for contents in self._batch for event in contents.events]
        self._name_box.setVisible(len(events) == 1 or sum(not event.named for event in events) > 1)
        self._date_box.setVisible(len(outcome.items) == 1 or outcome.assumed_date is not None)
        lone = len(events) == 1 and bool(events[0].games) and not events[0].settings
        self._regraded_box.setVisible(lone and self._rulebook.in_force(outcome.items[-1].date).regrading)
        self._columns.setVisible(any(not sheet.given_headings for each in self._batch for sheet in each.sheets))
        if first and outcome.items:
            self._name.setText(events[0].name if len(events) == 1 else "")
            self._date.blockSignals(True)
            self._date.set_value(outcome.assumed_date or outcome.items[0].date)
            self._date.blockSignals(False)
        again = any(item.result.startswith("Skipped") for item in outcome.items)
        offered = [outcome.damage, outcome.conflicts or again, outcome.covered, outcome.missing]
        for box, wanted in zip(self._ticks.values(), offered, strict=True):
            box.setVisible(bool(wanted) or box.isChecked())
        self._ticks["remove_missing"].setText(f"Remove the {counted(outcome.missing, 'player')} that it leaves out")

        report = outcome.report()
        self._summary.show_report(replace(report, notes=[*report.notes, *outcome.conflicts[:5], *outcome.notes[:10]]))
        self._damage.show_problems(outcome.damage)
        self._names.show_questions(outcome.questions)
        oddities = [(each.row or None, each.cause, each.source) for each in outcome.oddities]
        self._oddities.show_table(Table([Column("Row", "number"), Column("Kept as it is"), Column("File")], oddities))
        self._effects.show_report(replace(effects, sections=effects.sections[:1]))
        moved = len(effects.tables[0].rows) if effects.tables else 0
        counts = [len(outcome.damage), len(outcome.questions), len(oddities), moved]
        self._tabs.setTabText(0, "Summary")
        for n, (text, count) in enumerate(zip(["Damage", "Names", "Worth a look", "Ratings"], counts, strict=True), 1):
            self._tabs.setTabText(n, f"{text} ({count:,})")
            self._tabs.setTabVisible(n, count > 0)
        self._confirm.setEnabled(False)
        if self._outcome:
            self._advise(self._outcome)

    def _advise(self, outcome: Outcome) -> None:
        """Say what comes next, and turn to it unless the user is typing."""
        unsettled = outcome.unsettled(self._choices)
        page: QWidget | None = None
        if unsettled and unsettled.damage:
            text = f"{counted(len(unsettled.damage), 'problem')} to settle. Mend each row, or go on as listed below."
            page = self._damage
            self.notice.say(text, "query", {"Go on without mending": self._ticks["skip_damaged"].click})
        elif unsettled and unsettled.questions:
            page = self._names
            self.notice.say(f"{counted(len(unsettled.questions), 'name')} to settle. Say who each one is.", "query")
        elif unsettled:
            self.notice.say(unsettled.conflicts[0], "query", {"Replace it": self._ticks["replace"].click})
        elif not outcome.changed:
            self.notice.say("There is nothing new here. To go back to it from a later version, tick Replace.")
        else:
            dateless = outcome.assumed_date is not None and self._choices.date is None
            self.notice.say(
                "Ready. Nothing has been changed yet." + " The file has no date: check the one below." * dateless
            )
            self._confirm.setEnabled(True)
        if not (self._typing and isinstance(self.focusWidget(), TextField)):
            if page is None:
                if self._tabs.currentWidget() in (self._damage, self._names):
                    self._tabs.setCurrentWidget(self._summary)
                self._confirm.setFocus()
            elif self._tabs.currentWidget() is not page:
                self._tabs.setCurrentWidget(page)
                page.setFocus()

    def _on_regraded(self, text: str) -> None:
        self._choose(regraded=[tidy(name) for name in text.split(",") if tidy(name)], typing=True)

    def _cells(self, problem: Problem) -> tuple[list[str], list[str]] | None:
        return next(filter(None, (contents.cells(problem) for contents in self._batch)), None)

    def _on_mend(self, problem: Problem) -> None:
        mends = self._choices.mends
        own = mends.get(problem.source, {})
        if found := self._cells(problem):
            ask_row(
                self, problem, found[0], own.get(problem.row, found[1]),
                lambda cells: self._choose(mends={**mends, problem.source: {**own, problem.row: cells}}),
            )  # fmt: skip

    def _on_columns(self) -> None:
        sheets = [sheet for contents in self._batch for sheet in contents.sheets if not sheet.given_headings]
        if len(sheets) == 1:
            self._ask_columns(sheets[0])
            return
        menu = QMenu(self)
        for sheet in sheets:
            menu.addAction(literal(sheet.source), partial(self._ask_columns, sheet))
        menu.popup(self._columns.mapToGlobal(self._columns.rect().bottomLeft()))

    def _ask_columns(self, sheet: Sheet) -> None:
        ask_columns(self, sheet, lambda columns: self._choose(columns={**self._choices.columns, sheet.source: columns}))

    def _on_confirm(self) -> None:
        if self._date.isVisible() and not (self.notice.attempt(self._date.check) and not self.busy):
            return  # a date that was only now taken is previewed first
        batch, choices, importer = self._batch, self._choices, self._importer
        self._set_busy()

        def refused(message: str) -> None:
            self.notice.say(message, "refusal", {"Check again": self._look})

        job = run_blocking(
            self, self._session, "Importing…",
            lambda db, progress: import_contents(db, batch, choices, progress, importer), self._on_done, refused,
        )  # fmt: skip
        job.ended.connect(lambda: self._confirm.setEnabled(True))

    def _on_done(self, outcome: Outcome) -> None:
        added = [item.what for item in outcome.items if not item.result.startswith("Skipped")]
        self._session.said.emit(f"{f'Imported {listed(added, most=3)}' if added else 'Entered'}. Undo takes it back.")
        self.accept()
        if len(outcome.tournaments) == 1:
            self._session.tournament_wanted.emit(outcome.tournaments[0])
