CREATE TABLE imported (
    fingerprint TEXT NOT NULL,
    date DATE NOT NULL,
    source TEXT NOT NULL,
    tournament INTEGER REFERENCES tournament,
    written INTEGER NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE INDEX imported_by_fingerprint ON imported (fingerprint);
