-- `retracted` lists the PMIDs that CIViC marks so.
CREATE TABLE civic_snapshot (date TEXT NOT NULL, sha256 TEXT NOT NULL, retracted TEXT NOT NULL DEFAULT '[]');

-- `tags` lists ids in `names`.
CREATE TABLE civic_papers (pmid TEXT PRIMARY KEY, levels TEXT NOT NULL, tags TEXT NOT NULL);

-- CIViC's evidence items as JSON, and the genes in their profiles.
CREATE TABLE civic_items (id INTEGER PRIMARY KEY, pmid TEXT, item TEXT NOT NULL);
CREATE INDEX civic_items_by_pmid ON civic_items (pmid);
CREATE TABLE civic_genes (gene TEXT, item INTEGER, PRIMARY KEY (gene, item)) WITHOUT ROWID;

-- See `civic_claims`.
CREATE TABLE civic_claims (
    profile TEXT, regimen TEXT, type TEXT, claim TEXT, doid TEXT, disease TEXT,
    PRIMARY KEY (profile, regimen, type, claim, doid, disease)
) WITHOUT ROWID;
