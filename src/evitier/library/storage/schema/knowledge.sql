-- A row for each source's snapshot. `problems` and `retracted` are JSON; see `knowledge.source.Snapshot`.
CREATE TABLE sources (
    source TEXT PRIMARY KEY, date TEXT NOT NULL, digest TEXT NOT NULL, claims INTEGER NOT NULL,
    problems TEXT NOT NULL, retracted TEXT NOT NULL
);

-- Each claim as JSON, and the genes in its profile. Only CIViC's evidence items have a `pmid`.
CREATE TABLE claims (id INTEGER PRIMARY KEY, source TEXT NOT NULL, pmid TEXT, claim TEXT NOT NULL);
CREATE INDEX claims_by_pmid ON claims (pmid);
CREATE TABLE claim_genes (gene TEXT, claim INTEGER, PRIMARY KEY (gene, claim)) WITHOUT ROWID;

CREATE TABLE hotspots (source TEXT NOT NULL, gene TEXT NOT NULL, hotspot TEXT NOT NULL);
CREATE INDEX hotspots_by_gene ON hotspots (gene);

-- `tags` lists ids in `names`.
CREATE TABLE civic_papers (pmid TEXT PRIMARY KEY, levels TEXT NOT NULL, tags TEXT NOT NULL);

-- See `library.knowledge.coverage`.
CREATE TABLE civic_claims (
    profile TEXT, regimen TEXT, type TEXT, claim TEXT, doid TEXT, disease TEXT,
    PRIMARY KEY (profile, regimen, type, claim, doid, disease)
) WITHOUT ROWID;
