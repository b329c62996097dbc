"""The keys and columns of the releases' outputs. Later releases may add to them."""

PAPER = {
    "id",
    "pmid",
    "doi",
    "title",
    "abstract",
    "year",
    "journal",
    "authors",
    "publication_types",
    "retracted",
}
RESULT = PAPER | {
    *("status", "levels", "probabilities", "in_scope", "out_of_scope", "doubt", "needs_review"),
    *("sentences", "types", "type_probabilities"),
}
EXPLAINED = RESULT | {"explanation", "explanation_error"}
SENTENCE = {"start", "end", "text", "roles", "probabilities"}
REASON = {"field", "start", "end", "weight"}
ROLES = ["population", "intervention", "background", "outcome", "study design", "other"]
LIBRARY = {
    *("library_id", "predicted_levels", "confirmed_levels", "conclusion", "note", "civic_levels"),
    *("library_tags", "models"),
}
RESULT_COLUMNS = {
    *("status", "levels", "caution", "conclusion", "needs_review", "in_scope", "types"),
    *(f"probability_{level}" for level in "ABCDE"),
}
PAPER_COLUMNS = {
    "abstract",
    "authors",
    "doi",
    "id",
    "journal",
    "pmid",
    "publication_types",
    "retracted",
    "title",
    "year",
}
LIBRARY_COLUMNS = {
    "collection",
    "decided_by",
    "in_civic",
    "intervention",
    "note",
    "outcome",
    "population",
}
SCORES = {"failed", "left_out", "measures", "method", "model", "papers", "support", "task"}
MEASURE = {"high", "low", "value"}
STUDY_COLUMNS = {
    "levels.all-scores.csv": {
        "Above the baseline",
        "Above the baseline: high",
        "Above the baseline: low",
        "Measure",
        "Model",
        "SD over seeds",
        "Score",
        "Score: high",
        "Score: low",
        "Subset",
    },
    "levels.runs.csv": {"File", "Grid point", "Model", "Run", "Seconds", "Validation loss", "evitier"},
}

# What the second release added.
SECOND_LIBRARY = LIBRARY | {
    *("withdrawn_levels", "collection_note", "civic_unchecked", "standing_findings", "curated_findings"),
    "findings",
}
SECOND_COLUMNS = {
    *("strength", "design", "phase", "participants", "result", "main_effect", "findings", "study"),
    *("population_phrase", "intervention_phrase", "comparator_phrase", "registrations"),
    *("genes", "variants", "diseases", "therapies"),
}
DRAFT_COLUMNS = {
    *("molecular_profile", "evidence_status", "evidence_statement", "evidence_direction", "significance"),
    *("draft_state", "in_civic", "confidence", "effect", "caution", "title", "doi"),
}
CASE_REPORT = {
    *("disease", "variants", "understood", "therapies", "other_evidence", "unmet", "mentions", "notes"),
    *("dropped_rows", "dropped_papers", "retracted_papers", "civic_date", "reliability", "warnings"),
}
THERAPY_ROW = {"names", "effect", "level", "verdict", "section", "stances", "cautions", "evidence"}
ROW_EVIDENCE = {
    *("origin", "pmid", "profile", "match", "same_disease", "effect", "level", "decides", "study", "text"),
}
