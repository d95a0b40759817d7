CREATE TABLE model_setting (
    model TEXT NOT NULL,
    "key" TEXT NOT NULL,
    value REAL NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    UNIQUE (model, "key")
);
