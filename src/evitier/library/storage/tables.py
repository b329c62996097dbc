"""The library's tables. A new file gets all of them; an upgraded one gets what format 1 lacked."""

FORMAT_VERSION = 2
"""The search index holds text as `words.searchable` spells it, so a change there is a new format too."""

SINCE_FORMAT_1 = (
    # What was read, and what the models said of it, each as JSON.
    """CREATE TABLE records (
        id INTEGER PRIMARY KEY AUTOINCREMENT, paper TEXT NOT NULL, prediction TEXT NOT NULL)""",
    # What a reader said. Labelling never writes here. `levels` is NULL when there is only a note.
    """CREATE TABLE reviews (
        paper INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE, levels TEXT, note TEXT NOT NULL)""",
    # Only what searches filter and sort by, derived from the two above: short rows are quick to scan.
    """CREATE TABLE listing (
        paper INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE, rank INTEGER NOT NULL,
        levels INTEGER NOT NULL, marks INTEGER NOT NULL, types INTEGER NOT NULL, year INTEGER,
        urgency INTEGER NOT NULL, models INTEGER NOT NULL REFERENCES models)""",
    "CREATE INDEX listing_by_models ON listing (models)",
    "CREATE TABLE models (id INTEGER PRIMARY KEY, fingerprints TEXT NOT NULL UNIQUE)",
    # Every PMID, DOI, title and abstract that a paper has come in under; see `identity.aliases`.
    """CREATE TABLE aliases (
        alias TEXT, surer INTEGER, paper INTEGER REFERENCES records ON DELETE CASCADE,
        PRIMARY KEY (alias, surer, paper)
    ) WITHOUT ROWID""",
    "CREATE INDEX aliases_by_paper ON aliases (paper)",
    # Collections and publication types.
    """CREATE TABLE tags (
        id INTEGER PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL COLLATE NOCASE, UNIQUE (kind, name)
    )""",
    """CREATE TABLE tagged (
        tag INTEGER REFERENCES tags ON DELETE CASCADE, paper INTEGER REFERENCES records ON DELETE CASCADE,
        PRIMARY KEY (tag, paper)
    ) WITHOUT ROWID""",
    "CREATE INDEX tagged_by_paper ON tagged (paper)",
    "CREATE TABLE civic_snapshot (date TEXT NOT NULL, sha256 TEXT NOT NULL)",
    "CREATE TABLE civic_papers (pmid TEXT PRIMARY KEY, levels TEXT NOT NULL, tags TEXT NOT NULL)",
)

SINCE_FORMAT_2 = (
    """CREATE TABLE plain_aliases (
        alias TEXT, paper INTEGER REFERENCES records ON DELETE CASCADE, PRIMARY KEY (alias, paper)
    ) WITHOUT ROWID""",
    "INSERT INTO plain_aliases SELECT DISTINCT alias, paper FROM aliases",
    "DROP TABLE aliases",
    "ALTER TABLE plain_aliases RENAME TO aliases",
    "CREATE INDEX aliases_by_paper ON aliases (paper)",
    # The levels of a review that no longer stands, since the abstract changed.
    "ALTER TABLE reviews ADD COLUMN withdrawn TEXT",
    # The levels that each change of a review replaced, for undoing it.
    """CREATE TABLE earlier_reviews (
        step INTEGER PRIMARY KEY, paper INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
        levels TEXT NOT NULL)""",
    "CREATE INDEX earlier_reviews_by_paper ON earlier_reviews (paper)",
    # Texts that were saved in ignorance of a paper's note, until a reader combines them with it.
    """CREATE TABLE rival_notes (
        paper INTEGER NOT NULL REFERENCES records ON DELETE CASCADE, text TEXT NOT NULL)""",
    "CREATE INDEX rival_notes_by_paper ON rival_notes (paper)",
    # Each `merges.Merge`, as JSON.
    "CREATE TABLE merges (paper INTEGER NOT NULL REFERENCES records ON DELETE CASCADE, merge TEXT NOT NULL)",
    "CREATE INDEX merges_by_paper ON merges (paper)",
    """CREATE TABLE gaps (
        collection TEXT COLLATE NOCASE, source TEXT, reason TEXT NOT NULL, search_limit INTEGER,
        PRIMARY KEY (collection, source))""",
    # Genes, variants, diseases and therapies; see `name_index`. `civic_papers.tags` holds these ids.
    """CREATE TABLE names (
        id INTEGER PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL COLLATE NOCASE, concept TEXT,
        UNIQUE (kind, name))""",
    """CREATE TABLE mentions (
        name INTEGER REFERENCES names, paper INTEGER REFERENCES records ON DELETE CASCADE,
        place INTEGER NOT NULL, PRIMARY KEY (name, paper)
    ) WITHOUT ROWID""",
    "CREATE INDEX mentions_by_paper ON mentions (paper)",
    # Design, phase and result as bits, and size; see `study_filters`.
    "ALTER TABLE listing ADD COLUMN study INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE listing ADD COLUMN participants INTEGER",
    # CIViC's evidence items as JSON, the genes in their profiles, and the PMIDs that it marks as retracted.
    "CREATE TABLE civic_items (id INTEGER PRIMARY KEY, pmid TEXT, item TEXT NOT NULL)",
    "CREATE INDEX civic_items_by_pmid ON civic_items (pmid)",
    "CREATE TABLE civic_genes (gene TEXT, item INTEGER, PRIMARY KEY (gene, item)) WITHOUT ROWID",
    "ALTER TABLE civic_snapshot ADD COLUMN retracted TEXT NOT NULL DEFAULT '[]'",
    # See `finding_index`.
    """CREATE TABLE findings (
        gene TEXT, profile TEXT, paper INTEGER REFERENCES records ON DELETE CASCADE, position INTEGER,
        claim TEXT NOT NULL, PRIMARY KEY (gene, profile, paper, position)
    ) WITHOUT ROWID""",
    "CREATE INDEX findings_by_paper ON findings (paper)",
    # What a reader said of a paper's findings, as JSON. Labelling never writes here.
    """CREATE TABLE finding_reviews (
        paper INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE, reviews TEXT NOT NULL)""",
    # See `finding_filters` and `civic_claims`.
    "ALTER TABLE listing ADD COLUMN findings INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE listing ADD COLUMN finding_urgency INTEGER NOT NULL DEFAULT 0",
    """CREATE TABLE civic_claims (
        profile TEXT, regimen TEXT, type TEXT, claim TEXT, doid TEXT, disease TEXT,
        PRIMARY KEY (profile, regimen, type, claim, doid, disease)
    ) WITHOUT ROWID""",
    # Patients' cases, with their variants as JSON, and what an analyst did to a report's rows and papers.
    """CREATE TABLE cases (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, disease TEXT NOT NULL,
        variants TEXT NOT NULL, comment TEXT NOT NULL, created TEXT NOT NULL)""",
    """CREATE TABLE case_remarks (
        case_id INTEGER REFERENCES cases ON DELETE CASCADE, subject TEXT,
        dropped INTEGER NOT NULL DEFAULT 0, comment TEXT NOT NULL DEFAULT '', PRIMARY KEY (case_id, subject)
    ) WITHOUT ROWID""",
    # What a case or collection noted of a paper. The note in `reviews` is the paper's own.
    """CREATE TABLE notes (
        tag INTEGER REFERENCES tags ON DELETE CASCADE, paper INTEGER REFERENCES records ON DELETE CASCADE,
        note TEXT NOT NULL, PRIMARY KEY (tag, paper)
    ) WITHOUT ROWID""",
    "CREATE INDEX notes_by_paper ON notes (paper)",
)
"""New tables, and `ALTER TABLE` for new columns. An upgrade then saves and indexes every paper again."""

WORD_INDEXES = {
    "stems": "title, abstract, citation, capitals UNINDEXED, tokenize = 'porter ascii', columnsize = 0",
    "spellings": "title, abstract, citation, capitals, tokenize = 'ascii', columnsize = 0, content = stems",
}
"""FTS5's tables, with their arguments. See `word_index`."""
