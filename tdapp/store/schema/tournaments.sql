CREATE TABLE tournament (
    uuid TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    date DATE NOT NULL,
    position INTEGER NOT NULL,
    club TEXT NOT NULL,
    rated BOOLEAN NOT NULL,
    finished BOOLEAN NOT NULL,
    major BOOLEAN NOT NULL,
    joined TEXT NOT NULL,
    fixed_grades BOOLEAN NOT NULL,
    rounds INTEGER NOT NULL,
    bye_wins REAL NOT NULL,
    bye_spread INTEGER NOT NULL,
    forfeit_spread INTEGER NOT NULL,
    spread_caps LIST TEXT NOT NULL,
    tie_breaks LIST TEXT NOT NULL,
    check_spread BOOLEAN NOT NULL,
    count_bonus_words BOOLEAN NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE INDEX tournament_by_date ON tournament (date, position);
CREATE TABLE grade (
    tournament INTEGER NOT NULL REFERENCES tournament,
    name TEXT NOT NULL,
    position INTEGER NOT NULL,
    first_table INTEGER NOT NULL,
    entry_level REAL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE entry (
    tournament INTEGER NOT NULL REFERENCES tournament,
    player INTEGER NOT NULL REFERENCES player,
    grade INTEGER REFERENCES grade,
    regraded BOOLEAN NOT NULL,
    estimate REAL,
    arrived BOOLEAN NOT NULL,
    withdrawn_from INTEGER,
    team TEXT NOT NULL,
    prize_class TEXT NOT NULL,
    household TEXT NOT NULL,
    fixed_table INTEGER,
    tie_break INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    UNIQUE (tournament, player)
);
CREATE INDEX entry_regraded ON entry (tournament) WHERE regraded;
CREATE TABLE game (
    tournament INTEGER NOT NULL REFERENCES tournament,
    grade INTEGER NOT NULL REFERENCES grade,
    round INTEGER NOT NULL,
    "table" INTEGER,
    player INTEGER NOT NULL REFERENCES player,
    opponent INTEGER REFERENCES player,
    kind TEXT,
    opponent_kind TEXT,
    score INTEGER,
    opponent_score INTEGER,
    started INTEGER NOT NULL,
    bonus_words INTEGER,
    opponent_bonus_words INTEGER,
    spread INTEGER,
    stage TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    CHECK (player IS NOT opponent),
    CHECK (CASE WHEN kind = 'played' THEN opponent + score + opponent_score IS NOT NULL
           ELSE coalesce(score, opponent_score) IS NULL END)
);
CREATE TABLE high_word (
    tournament INTEGER NOT NULL REFERENCES tournament,
    grade INTEGER NOT NULL REFERENCES grade,
    player INTEGER NOT NULL REFERENCES player,
    word TEXT NOT NULL,
    score INTEGER NOT NULL,
    round INTEGER,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
