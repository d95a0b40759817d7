CREATE TABLE rule_set (
    name TEXT NOT NULL,
    curve TEXT NOT NULL,
    scale REAL NOT NULL,
    least_chance REAL NOT NULL,
    provisional_games INTEGER NOT NULL,
    performance_rated TEXT NOT NULL,
    solved_together BOOLEAN NOT NULL,
    k_divisor REAL NOT NULL,
    k_games REAL,
    keeps_fractions BOOLEAN NOT NULL,
    regrading BOOLEAN NOT NULL,
    averaged_with_old BOOLEAN NOT NULL,
    whole_opponents BOOLEAN NOT NULL,
    acceleration_beyond REAL,
    accelerates_everyone BOOLEAN NOT NULL,
    feedback REAL NOT NULL,
    participation REAL NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE rule_period (
    start DATE NOT NULL,
    rules TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE suspension (
    resumed DATE NOT NULL,
    weeks INTEGER NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE list_entry (
    player INTEGER NOT NULL REFERENCES player,
    date DATE NOT NULL,
    rating REAL NOT NULL,
    wins REAL,
    games INTEGER,
    provisional BOOLEAN NOT NULL,
    last_active DATE,
    ranked BOOLEAN NOT NULL,
    seed INTEGER NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE INDEX list_entry_by_date ON list_entry (date);
CREATE TABLE published_result (
    tournament INTEGER NOT NULL REFERENCES tournament,
    player INTEGER NOT NULL REFERENCES player,
    games INTEGER NOT NULL,
    wins REAL NOT NULL,
    rating REAL NOT NULL,
    old_rating REAL,
    grade TEXT NOT NULL,
    place INTEGER,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);

-- Derived from the facts, in order of replay.
CREATE TABLE _ledger (
    player INTEGER NOT NULL,
    date DATE NOT NULL,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    tournament INTEGER,
    old REAL,
    games INTEGER NOT NULL,
    wins REAL NOT NULL,
    expected REAL,
    rating REAL,
    career_wins REAL NOT NULL,
    career_games INTEGER NOT NULL,
    complete BOOLEAN NOT NULL,
    established BOOLEAN NOT NULL,
    last_active DATE,
    ranked_on DATE,
    precedence INTEGER NOT NULL
);
CREATE INDEX _ledger_by_player ON _ledger (player, date);
CREATE INDEX _ledger_by_date ON _ledger (date);
