CREATE TABLE phase (
    grade INTEGER NOT NULL REFERENCES grade,
    method TEXT NOT NULL,
    rounds INTEGER NOT NULL,
    meetings INTEGER NOT NULL,
    lagged BOOLEAN NOT NULL,
    reset BOOLEAN NOT NULL,
    back_to_back BOOLEAN NOT NULL,
    factor INTEGER NOT NULL,
    snake BOOLEAN NOT NULL,
    group_size INTEGER NOT NULL,
    movers INTEGER NOT NULL,
    finalists INTEGER NOT NULL,
    best_of LIST TEXT NOT NULL,
    play_on BOOLEAN NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE draw_settings (
    grade INTEGER NOT NULL REFERENCES grade,
    seed INTEGER NOT NULL,
    starts TEXT NOT NULL,
    swings LIST TEXT NOT NULL,
    prizes INTEGER NOT NULL,
    missing_tables LIST TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE separation (
    tournament INTEGER NOT NULL REFERENCES tournament,
    "by" TEXT NOT NULL,
    never BOOLEAN NOT NULL,
    last_round INTEGER,
    player INTEGER REFERENCES player,
    other INTEGER REFERENCES player,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE pairing (
    grade INTEGER NOT NULL REFERENCES grade,
    round INTEGER NOT NULL,
    player INTEGER NOT NULL REFERENCES player,
    opponent INTEGER REFERENCES player,
    reason TEXT NOT NULL,
    stage TEXT NOT NULL,
    kind TEXT,
    "table" INTEGER,
    fixed BOOLEAN NOT NULL,
    based_on INTEGER,
    basis INTEGER NOT NULL,
    game INTEGER REFERENCES game,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE INDEX pairing_by_round ON pairing (grade, round);
CREATE INDEX pairing_by_game ON pairing (game);
