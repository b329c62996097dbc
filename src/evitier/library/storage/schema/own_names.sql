-- The user's own names, each with what it stands for; see `own_names`.
CREATE TABLE own_names (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    concept TEXT,
    kind TEXT NOT NULL,
    preferred TEXT NOT NULL
);
