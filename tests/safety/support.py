"""Looking into a database, and harming one."""

import sqlite3
from contextlib import closing


def facts(db):
    return {table: db.execute(f"SELECT * FROM {table} ORDER BY id").fetchall() for table in db.journal.columns}


def behind_its_back(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as sqlite:
        return sqlite.execute(statement).fetchall()


def overwrite(path, start, data):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(data)


def wreck_table(path, table):
    """Spoil its first page, and nothing else."""
    [(page,)] = behind_its_back(path, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'")
    [(size,)] = behind_its_back(path, "PRAGMA page_size")
    overwrite(path, (page - 1) * size, b"\xa5" * size)
