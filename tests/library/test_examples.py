"""The fictional examples are evidence only in a library of their own."""

import json
from importlib.resources import files

import pytest
from support.stored import civic_table

import evitier
from evitier.cases import Case, Cases
from evitier.library import Library

FOLDER = files("evitier") / "examples/case"
REAL = {
    "molecular_profile": "EGFR T790M",
    "disease": "Lung Non-small Cell Carcinoma",
    "therapies": "Osimertinib",
    "evidence_type": "Predictive",
    "evidence_direction": "Supports",
    "significance": "Sensitivity/Response",
}


@pytest.fixture(scope="module")
def labelled():
    return list(evitier.label(evitier.read(FOLDER / "papers.nbib")))


def with_examples(path, labelled):
    library = Library(path)
    library.add(labelled)
    library.knowledge.add(FOLDER / "evidence.tsv")
    library.accept_finding(1, library.get(1).findings[0].key, "supports", "sensitivity")
    return library


def report(library):
    return Cases(library).report(Case("NSCLC", ["EGFR ex19del", "EGFR T790M"]))


def assert_left_out(library):
    found = report(library)
    assert "990001" not in json.dumps(found.record())
    assert "Left out, since they are fictional" in found.warnings[0]
    return found


def test_alone_they_count_and_the_report_says_that_they_are_invented(tmp_path, labelled):
    found = report(with_examples(tmp_path / "demo.sqlite", labelled))
    assert ["demotinib"] in [row["names"] for row in found.record()["therapies"]]
    assert "invented" in found.warnings[0]


def test_beside_another_paper_neither_papers_nor_table_count(tmp_path, labelled):
    library = with_examples(tmp_path / "library.sqlite", labelled)
    library.add([evitier.Paper("We measured the height of 40 trees.", pmid="1")])
    assert assert_left_out(library).therapies == []


def test_beside_a_real_source_only_that_counts(tmp_path, labelled):
    library = with_examples(tmp_path / "library.sqlite", labelled)
    library.knowledge.add(civic_table(tmp_path / "civic.tsv", REAL), insist=True)
    assert [row["names"] for row in assert_left_out(library).record()["therapies"]] == [["osimertinib"]]


def test_in_the_default_library_they_never_count(tmp_path, labelled):
    assert assert_left_out(with_examples(tmp_path / ".evitier/library.sqlite", labelled)).therapies == []
