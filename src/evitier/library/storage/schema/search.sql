-- What searches filter and sort by, in short rows that are quick to scan.
-- `study` is bits; see `study_filters`.
CREATE TABLE listing (
    paper INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    rank INTEGER NOT NULL,
    levels INTEGER NOT NULL,
    marks INTEGER NOT NULL,
    types INTEGER NOT NULL,
    year INTEGER,
    urgency INTEGER NOT NULL,
    models INTEGER NOT NULL REFERENCES models,
    study INTEGER NOT NULL DEFAULT 0,
    participants INTEGER,
    finding_urgency INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX listing_by_models ON listing (models);

-- Genes, variants, diseases and therapies, and the papers that mention them; see `name_index`.
CREATE TABLE names (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    name TEXT NOT NULL COLLATE NOCASE,
    concept TEXT,
    UNIQUE (kind, name)
);

CREATE TABLE mentions (
    name INTEGER REFERENCES names,
    paper INTEGER REFERENCES records ON DELETE CASCADE,
    place INTEGER NOT NULL,
    PRIMARY KEY (name, paper)
) WITHOUT ROWID;
CREATE INDEX mentions_by_paper ON mentions (paper);

-- See `finding_index`.
CREATE TABLE findings (
    gene TEXT,
    profile TEXT,
    disease TEXT,
    confirmed INTEGER,
    paper INTEGER REFERENCES records ON DELETE CASCADE,
    position INTEGER,
    claim BLOB NOT NULL,
    PRIMARY KEY (gene, profile, disease, confirmed, paper, position)
) WITHOUT ROWID;
CREATE INDEX findings_by_paper ON findings (paper);

-- See `word_index`. These hold text as `words.searchable` spells it, so a change there is a new format.
CREATE VIRTUAL TABLE stems USING fts5 (
    title, abstract, citation, capitals UNINDEXED, tokenize = 'porter ascii', columnsize = 0
);
CREATE VIRTUAL TABLE spellings USING fts5 (
    title, abstract, citation, capitals, tokenize = 'ascii', columnsize = 0, content = stems
);
