CREATE TABLE prize (
    tournament INTEGER NOT NULL REFERENCES tournament,
    grade INTEGER REFERENCES grade,
    kind TEXT NOT NULL,
    place INTEGER NOT NULL,
    prize_class TEXT NOT NULL,
    cents INTEGER NOT NULL,
    title TEXT NOT NULL,
    "exclusive" BOOLEAN NOT NULL,
    first_round INTEGER,
    last_round INTEGER,
    winner INTEGER REFERENCES player,
    note TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
