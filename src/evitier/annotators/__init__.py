"""A module for each thing that is said of a paper. A module is imported only when its annotator runs."""

ANNOTATORS = {
    "levels": "evitier.annotators.levels:Levels",
    "scope": "evitier.annotators.labels:Scope",
    "types": "evitier.annotators.labels:Types",
    "roles": "evitier.annotators.labels:Roles",
    "entities": "evitier.annotators.entities:Entities",
    "study": "evitier.annotators.study:StudyAnnotator",
    "findings": "evitier.annotators.findings:Findings",
}
"""Each task's annotator, in the order in which they run."""
