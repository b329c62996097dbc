-- What was read from a case's files, and the reading of the whole case that its analyst confirmed, as JSON.
-- A case of an earlier format has no row until its reading is confirmed.
CREATE TABLE case_readings (
    case_id INTEGER PRIMARY KEY REFERENCES cases ON DELETE CASCADE,
    files TEXT NOT NULL,
    reading TEXT NOT NULL
);

-- The analyst's own judgement of an alteration.
CREATE TABLE case_overrulings (
    case_id INTEGER REFERENCES cases ON DELETE CASCADE,
    alteration TEXT,
    oncogenicity TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (case_id, alteration)
) WITHOUT ROWID;
