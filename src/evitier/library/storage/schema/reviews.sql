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
