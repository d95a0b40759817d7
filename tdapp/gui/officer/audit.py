"""The audit trail."""

from PySide6.QtWidgets import QWidget

from tdapp.actions.audit import undo_entry
from tdapp.gui.jobs import JobBar
from tdapp.gui.officer.dialogs import Sheet, Use, chosen, run_promptly
from tdapp.gui.officer.previews import apply_correction
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.widgets import Notice, Toolbar, button, label, search_box
from tdapp.reports.audit import audit_report, details_table, entries_matching, entries_table, is_large
from tdapp.reports.model import Table
from tdapp.store.corrections import journal_entry


def show_audit_trail(parent: QWidget, session: Session) -> None:
    AuditTrail(parent, session)


class AuditTrail(Sheet):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Audit trail")
        self._session = session
        self._search = search_box("Find a change", "Find by words or date", self._refresh)
        self._notice, self._job = Notice(), JobBar(session)
        self.changes, self.details = TableView("Changes"), TableView("Old and new values")
        undo = button("Undo this change", lambda: self._notice.attempt(self._on_undo))
        self.changes.selection_moved.connect(self._on_select)
        session.changed.connect(self._refresh)
        values = label("Old and new values", "heading")
        self.present(
            Toolbar(self._search, undo),
            self._notice,
            self.changes,
            values,
            self._job,
            self.details,
            report=self._report,
        )
        self._refresh()
        self.changes.setFocus()

    def _refresh(self) -> None:
        self._entries = entries_matching(self._session.db, self._search.text())
        self.changes.show_table(entries_table(self._entries))
        self._notice.say("" if self._entries else "There are no changes to show.")
        if self.changes.selected_key() is None:
            self.changes.selectRow(0)
        self._on_select()

    def _on_select(self) -> None:
        db = self._session.db
        self._job.cancel()
        self.details.show_table(Table([], []))
        if (key := self.changes.selected_key()) is None:
            return
        entry = journal_entry(db, key)
        if is_large(db, entry):
            self._job.start("Reading…", lambda db, _: details_table(db, entry), self.details.show_table)
        else:
            self.details.show_table(details_table(db, entry))

    def _on_undo(self) -> None:
        entry = journal_entry(self._session.db, chosen(self.changes, "a change"))
        apply_correction(
            self,
            self._session,
            f"Undo {entry.label}",
            lambda db: undo_entry(db, entry.id),
            lambda: self._notice.say(f"Undone: {entry.label}."),
        )

    def _report(self, use: Use) -> None:
        entries = self._entries
        run_promptly(self, self._session, "Reading…", lambda db, progress: audit_report(db, entries, progress), use)
