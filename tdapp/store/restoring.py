"""Go back to a backup's facts by an ordinary change, which the audit trail shows and undo takes back."""

from tdapp.store.database import Database
from tdapp.store.rows import quoted


def adopt_facts(db: Database, source: Database, label: str) -> None:
    """Only rows that differ are touched. `source` has the same layout."""
    db.execute("ATTACH ':memory:' AS source")
    try:
        db.sql.conn.deserialize(source.sql.conn.serialize(), name="source")
        with db.change(label):
            db.execute("PRAGMA defer_foreign_keys = ON")
            for table, columns in db.journal.columns.items():
                own, its = f"main.{table}", f"source.{table}"
                same = f"its.id = own.id AND ({quoted(columns, 'its.{}')}) IS ({quoted(columns, 'own.{}')})"
                db.execute(f"DELETE FROM {own} AS own WHERE NOT EXISTS (SELECT 1 FROM {its} its WHERE {same})")
                db.execute(f"INSERT INTO {own} SELECT * FROM {its} WHERE id NOT IN (SELECT id FROM {own})")
    finally:
        db.execute("DETACH source")
