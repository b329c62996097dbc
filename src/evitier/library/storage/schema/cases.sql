-- Patients' cases. `variants`, `priors` and `picks` are JSON; `picks` is NULL until people choose the sheet's rows.
-- `digest` changes with every edit. `listing` is the case's line in a list, as `listed_by` release wrote it.
CREATE TABLE cases (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    disease TEXT NOT NULL,
    variants TEXT NOT NULL,
    comment TEXT NOT NULL,
    created TEXT NOT NULL,
    priors TEXT NOT NULL DEFAULT '[]',
    picks TEXT,
    recommendation TEXT NOT NULL DEFAULT '',
    digest TEXT NOT NULL DEFAULT '',
    listing TEXT,
    listed_by TEXT
);

-- What people did to a report's rows and papers. `dropped_at` and `decision` are JSON; see `evidence.decisions`.
CREATE TABLE case_remarks (
    case_id INTEGER REFERENCES cases ON DELETE CASCADE,
    subject TEXT,
    dropped INTEGER NOT NULL DEFAULT 0,
    comment TEXT NOT NULL DEFAULT '',
    dropped_at TEXT,
    decision TEXT,
    PRIMARY KEY (case_id, subject)
) WITHOUT ROWID;

-- Signed versions. `digest` is the case's at the time, and `snapshot` what later reports are compared with.
CREATE TABLE case_versions (
    case_id INTEGER REFERENCES cases ON DELETE CASCADE,
    number INTEGER,
    signed_by TEXT NOT NULL,
    signed_at TEXT NOT NULL,
    digest TEXT NOT NULL,
    snapshot BLOB NOT NULL,
    PRIMARY KEY (case_id, number)
);

-- A version as it was rendered in each format, compressed with zlib.
CREATE TABLE case_version_files (
    case_id INTEGER,
    number INTEGER,
    format TEXT,
    content BLOB NOT NULL,
    PRIMARY KEY (case_id, number, format),
    FOREIGN KEY (case_id, number) REFERENCES case_versions ON DELETE CASCADE
);

-- Why a case deserves another look, as JSON, and what that was worked out from; see `library.cases.checks`.
CREATE TABLE case_checks (
    case_id INTEGER PRIMARY KEY REFERENCES cases ON DELETE CASCADE,
    digest TEXT NOT NULL,
    library_stamp TEXT NOT NULL,
    genes_stamp TEXT NOT NULL,
    reasons TEXT NOT NULL
);
