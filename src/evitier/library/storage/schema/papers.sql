-- What was read, and what the models said of it, each as JSON.
CREATE TABLE records (id INTEGER PRIMARY KEY AUTOINCREMENT, paper TEXT NOT NULL, prediction TEXT NOT NULL);

CREATE TABLE models (id INTEGER PRIMARY KEY, fingerprints TEXT NOT NULL UNIQUE);

-- Every PMID, DOI, title and abstract that a paper has come in under; see `identity.aliases`.
CREATE TABLE aliases (
    alias TEXT,
    paper INTEGER REFERENCES records ON DELETE CASCADE,
    PRIMARY KEY (alias, paper)
) WITHOUT ROWID;
CREATE INDEX aliases_by_paper ON aliases (paper);

-- Each `merges.Merge`, as JSON.
CREATE TABLE merges (paper INTEGER NOT NULL REFERENCES records ON DELETE CASCADE, merge TEXT NOT NULL);
CREATE INDEX merges_by_paper ON merges (paper);

-- Collections and publication types. A collection with a `case_id` holds the papers of that case.
CREATE TABLE tags (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    name TEXT NOT NULL COLLATE NOCASE,
    case_id INTEGER UNIQUE REFERENCES cases ON DELETE CASCADE,
    UNIQUE (kind, name)
);

CREATE TABLE tagged (
    tag INTEGER REFERENCES tags ON DELETE CASCADE,
    paper INTEGER REFERENCES records ON DELETE CASCADE,
    PRIMARY KEY (tag, paper)
) WITHOUT ROWID;
CREATE INDEX tagged_by_paper ON tagged (paper);

-- Files and searches of which a collection has only a part.
CREATE TABLE gaps (
    collection TEXT COLLATE NOCASE,
    source TEXT,
    reason TEXT NOT NULL,
    search_limit INTEGER,
    PRIMARY KEY (collection, source)
);

-- What follows this file's name in that of the copy from which it was upgraded; see `copies`.
CREATE TABLE kept_copies (ending TEXT PRIMARY KEY);
