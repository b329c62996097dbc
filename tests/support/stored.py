"""The example export, and helpers for tests that use a library."""

import sqlite3
from contextlib import closing
from importlib.resources import files

from evitier.domain.civic_values import COLUMNS
from evitier.knowledge.civic.dataset import write_evidence

EXAMPLE = files("evitier") / "examples/fictional.nbib"


def titles(library, query=""):
    return [entry.assessment.paper.title for entry in library.entries(query)]


def dump(library):
    with closing(sqlite3.connect(library.path)) as db:
        return list(db.iterdump())


def civic_table(path, *items):
    """CIViC's evidence table; each item overrides some cells of an accepted level B one."""
    usual = {
        "source_type": "PubMed",
        "citation_id": "1",
        "evidence_level": "B",
        "evidence_status": "accepted",
        "last_review_date": "2026-03-04 10:00:00 UTC",
    }
    write_evidence(path, (dict.fromkeys(COLUMNS, "") | usual | item for item in items))
    return path
