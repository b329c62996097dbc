"""`library add` tells what the Add page tells, and fails when `label` would."""

import json

import pytest
from support.services import Record, Reply, eutils  # noqa: F401
from support.stored import EXAMPLE

import evitier
from evitier.domain.assessment import Assessment

TEXT = "We treated 40 patients with melanoma in a fictional trial. Half of them responded."


@pytest.fixture
def add(run, library):
    return lambda *arguments: run("library", "add", *arguments, "--db", library.path)


@pytest.fixture
def written(tmp_path):
    def written(*rows, name="in.jsonl"):
        lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
        (tmp_path / name).write_text("\n".join(lines))
        return tmp_path / name

    return written


def test_a_file_that_cannot_be_read_keeps_out_no_other(add, library, written):
    outcome = add(EXAMPLE, written("%PDF-1.7", name="b.pdf"), written({"abstract": TEXT}))
    assert (outcome.status, len(library)) == (1, 10)
    for part in ("nbib: Added 9", "b.pdf: this PDF is damaged", "in.jsonl: Added 1", "1 of 3 files"):
        assert part in outcome.err


@pytest.mark.parametrize(("abstract", "status"), [(TEXT, 0), ("", 1)])
def test_failed_records_are_reported_as_label_reports_them(add, run, written, tmp_path, abstract, status):
    source = written({"abstract": abstract, "title": "One"}, *['{"abstract": "cut'] * 23)
    for outcome in (add(source), run("label", source, "-o", tmp_path / "out.jsonl")):
        assert (outcome.status, outcome.err.count("in.jsonl, line")) == (status, 20)
        assert "3 more records failed" in outcome.err


def test_a_paper_that_a_model_fails_on_is_reported(add, written, monkeypatch):
    def fail(self, papers, **_):
        return (Assessment(paper, "failed", reason="the server is down") for paper in papers)

    monkeypatch.setattr(evitier.Labeler, "label", fail)
    outcome = add(written({"abstract": TEXT}))
    assert (outcome.status, "line 1: the server is down. Not labelled." in outcome.err) == (1, True)


def test_merges_and_withdrawn_reviews_are_named(add, library, written):
    add(written({"abstract": TEXT, "title": "One", "pmid": "1"}))
    library.review(1, "E")
    told = add(written({"abstract": TEXT.replace("Half", "None"), "pmid": "1"})).err
    assert "merged into id:1, “One” (same PMID; its abstract replaced the earlier one)" in told
    assert "the review is withdrawn: id:1" in told


def test_missing_abstracts_are_offered_and_a_failed_fetch_loses_no_record(add, library, written, eutils):  # noqa: F811
    eutils.add(Record("11"), Record("12"))
    source = written("11", "12", name="pmids.txt")
    eutils.faults.extend([Reply(status=500)] * 5)
    outcome = add(source, "--fetch-missing")
    assert (outcome.status, "0 of 2 abstracts came" in outcome.err, len(library)) == (1, True, 2)
    assert "no abstract: 2. Add --fetch-missing" in add(source).err
    assert (add(source, "--fetch-missing").status, library.find("12").assessment.status) == (0, "ok")
