-- Tables whose names begin with an underscore hold no facts, and are not journalled.
CREATE TABLE _file (uuid TEXT NOT NULL);
INSERT INTO _file VALUES (lower(hex(randomblob(16))));
CREATE TABLE _journal (
    at TEXT NOT NULL,
    kind TEXT NOT NULL,
    label TEXT NOT NULL,
    reason TEXT NOT NULL,
    target INTEGER,
    undone BOOLEAN NOT NULL DEFAULT 0,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE _journal_rows (
    entry INTEGER PRIMARY KEY REFERENCES _journal,
    rows BLOB NOT NULL
);
