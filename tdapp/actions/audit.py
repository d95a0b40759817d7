"""Undo any entry of the audit trail."""

from tdapp.errors import Refusal
from tdapp.store.corrections import as_one, contradictions, journal_entry, leaves_orphans, tournaments_touched
from tdapp.store.database import Database


def undo_entry(db: Database, id: int, reason: str = "") -> None:
    """Later changes stay. It is refused if they have touched the same rows, or would no longer make sense."""
    with as_one(db, reason):
        entry = journal_entry(db, id)
        if entry.kind != "do":
            raise Refusal(
                f"That line records {'an undo' if entry.kind == 'undo' else 'a redo'}. Choose the change itself."
            )
        if entry.undone:
            raise Refusal(f"“{entry.label}” has already been undone.")
        edits = db.journal.edits(entry)
        touched = () if entry == db.journal.next_undo() else tournaments_touched(edits)
        before = contradictions(db, touched)
        db.undo(entry)
        if contradictions(db, touched) > before or leaves_orphans(db, edits):
            raise Refusal(f"Cannot undo “{entry.label}”: later changes depend on it. Undo those first.")
