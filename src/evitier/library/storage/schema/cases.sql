-- Patients' cases, with their variants as JSON.
CREATE TABLE cases (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    disease TEXT NOT NULL,
    variants TEXT NOT NULL,
    comment TEXT NOT NULL,
    created TEXT NOT NULL
);

-- What an analyst did to a report's rows and papers.
CREATE TABLE case_remarks (
    case_id INTEGER REFERENCES cases ON DELETE CASCADE,
    subject TEXT,
    dropped INTEGER NOT NULL DEFAULT 0,
    comment TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (case_id, subject)
) WITHOUT ROWID;
