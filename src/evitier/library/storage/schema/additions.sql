-- The latest additions, for undoing them; see `additions`. `sources` lists their files and searches.
CREATE TABLE additions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,
    sources TEXT NOT NULL,
    tag INTEGER REFERENCES tags ON DELETE CASCADE
);

-- What an addition did to a paper. `earlier` is its state before a change, and `outcome` a digest of the
-- state after it.
CREATE TABLE added_papers (
    addition INTEGER REFERENCES additions ON DELETE CASCADE,
    paper INTEGER REFERENCES records ON DELETE CASCADE,
    is_new INTEGER NOT NULL,
    joined_collection INTEGER NOT NULL,
    earlier TEXT,
    outcome TEXT,
    PRIMARY KEY (addition, paper)
);
CREATE INDEX added_papers_by_paper ON added_papers (paper);

-- The papers for which PubMed was asked, and had no abstract.
CREATE TABLE abstracts_asked (paper INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE);
