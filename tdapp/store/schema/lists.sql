CREATE TABLE published_list (
    date DATE NOT NULL,
    issued DATE NOT NULL,
    notes LIST TEXT NOT NULL,
    "rows" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE decline (
    player INTEGER NOT NULL REFERENCES player,
    date DATE NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);

-- Derived from the ledger: each player's last line, in list order.
CREATE TABLE _latest (
    rating REAL NOT NULL,
    precedence INTEGER NOT NULL,
    player INTEGER NOT NULL,
    date TEXT NOT NULL,
    last_active TEXT NOT NULL,
    ranked_from TEXT NOT NULL, -- ranked in any window that starts by this day
    PRIMARY KEY (rating DESC, precedence, player)
) WITHOUT ROWID;
