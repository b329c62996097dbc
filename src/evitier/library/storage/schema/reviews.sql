-- What a reader said of a paper. Labelling never writes here. `levels` is NULL when there is only a note;
-- `withdrawn` has the levels of a review that no longer stands, since the abstract changed.
CREATE TABLE reviews (
    paper INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    levels TEXT,
    note TEXT NOT NULL,
    withdrawn TEXT
);

-- The levels that each change of a review replaced, for undoing it.
CREATE TABLE earlier_reviews (
    step INTEGER PRIMARY KEY,
    paper INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    levels TEXT NOT NULL
);
CREATE INDEX earlier_reviews_by_paper ON earlier_reviews (paper);

-- What a reader said of a paper's findings, as JSON.
CREATE TABLE finding_reviews (
    paper INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    reviews TEXT NOT NULL
);

-- Texts that were saved in ignorance of a paper's own note, until a reader combines them with it.
CREATE TABLE rival_notes (paper INTEGER NOT NULL REFERENCES records ON DELETE CASCADE, text TEXT NOT NULL);
CREATE INDEX rival_notes_by_paper ON rival_notes (paper);

-- What a case or collection noted of a paper. The note in `reviews` is the paper's own.
CREATE TABLE notes (
    tag INTEGER REFERENCES tags ON DELETE CASCADE,
    paper INTEGER REFERENCES records ON DELETE CASCADE,
    note TEXT NOT NULL,
    PRIMARY KEY (tag, paper)
) WITHOUT ROWID;
CREATE INDEX notes_by_paper ON notes (paper);

-- A study's facts as readers gave them. `correction` is a `FactCorrections` of that one fact, as JSON,
-- and `abstract` the text that the reader saw.
CREATE TABLE corrected_facts (
    paper INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    fact TEXT NOT NULL,
    correction TEXT NOT NULL,
    abstract TEXT NOT NULL,
    PRIMARY KEY (paper, fact)
);

-- What each reader decided of a paper's levels, a fact or a finding; see `opinions`.
CREATE TABLE opinions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    paper INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    reader TEXT NOT NULL COLLATE NOCASE,
    choice TEXT NOT NULL,
    words TEXT NOT NULL,
    day TEXT NOT NULL,
    abstract TEXT NOT NULL,
    UNIQUE (paper, kind, subject, reader, choice)
);

-- What searches by finding filter by, a row for each finding; see `finding_filters`.
CREATE TABLE listed_findings (
    paper INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    position INTEGER NOT NULL,
    level INTEGER NOT NULL,
    state TEXT NOT NULL,
    is_disputed INTEGER NOT NULL,
    coverage TEXT NOT NULL,
    type TEXT NOT NULL,
    effect TEXT NOT NULL,
    gene TEXT NOT NULL,
    variant TEXT NOT NULL,
    disease TEXT NOT NULL,
    therapy TEXT NOT NULL,
    PRIMARY KEY (paper, position)
) WITHOUT ROWID;
