-- A paper may have several: its PDF, its JATS, a supplement. `blocks` is JSON, compressed with zlib.
-- `title` and `abstract` (a digest) are what a PDF gave to the paper's record; a database's record
-- replaces them. `rules` is the fingerprint of what found the passages.
CREATE TABLE full_texts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    paper INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    digest TEXT NOT NULL,
    addition INTEGER REFERENCES additions ON DELETE SET NULL,
    format TEXT NOT NULL,
    pages INTEGER,
    title TEXT,
    title_in_doubt INTEGER NOT NULL DEFAULT 0,
    abstract TEXT,
    rules TEXT NOT NULL,
    blocks BLOB NOT NULL,
    UNIQUE (paper, digest)
);
CREATE INDEX full_texts_by_addition ON full_texts (addition);

-- The sentences and rows that name a variant. `therapies` is JSON.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    full_text INTEGER NOT NULL REFERENCES full_texts ON DELETE CASCADE,
    text TEXT NOT NULL,
    section TEXT NOT NULL,
    page INTEGER,
    columns TEXT NOT NULL,
    caption TEXT NOT NULL,
    therapies TEXT NOT NULL
);
CREATE INDEX passages_by_text ON passages (full_text);

CREATE TABLE passage_variants (
    variant TEXT,
    rank INTEGER,
    passage INTEGER REFERENCES passages ON DELETE CASCADE,
    words TEXT NOT NULL,
    PRIMARY KEY (variant, rank, passage)
) WITHOUT ROWID;
CREATE INDEX passage_variants_by_passage ON passage_variants (passage);

-- Under which genes to look for each of those variants. A fusion has two.
CREATE TABLE passage_genes (gene TEXT, variant TEXT, PRIMARY KEY (gene, variant)) WITHOUT ROWID;
