import io
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import openpyxl
import pytest
from support.assessed import assessed
from support.drafted import drafted, write_snapshot

from evitier.cases import Case, Cases
from evitier.errors import UsageError
from evitier.library import ConflictError, Query


@pytest.fixture
def key(library):
    library.add([drafted()])
    return library.get(1).findings[0].key


def opinions(library, id=1):
    held = (each for among in library.get(id).disagreements for each in among.opinions)
    return [(each.reader, each.words.split(" · sentence")[0][-7:], each.stands) for each in held]


def test_a_named_reader_replaces_only_their_own_decision(library, key):
    library.review(1, "D", reader="Ada")
    library.review(1, "B", reader="ada")
    assert opinions(library) == []
    library.review(1, "C", reader="Ben")
    assert opinions(library) == [("Ben", "C", True), ("ada", "B", False)]
    assert library.ids(Query(review="disputed")) == library.ids(Query(review="needed")) == [1]
    library.review(1, "C", reader="Ada")
    assert (opinions(library), library.ids(Query(review="disputed"))) == ([], [])


def test_undoing_loses_nobody_elses_decision(library, key):
    library.review(1, "B", reader="Ada")
    library.review(1, "C", reader="Ben")
    assert (library.step_back(1, reader="Ben").confirmed, opinions(library)) == (["B"], [])
    assert (library.step_back(1, reader="Ben").confirmed, opinions(library)) == (None, [("Ada", "B", False)])


def test_readers_without_names_are_told_apart_by_what_they_saw(library, key):
    library.review(1, "B", was="unreviewed")
    for level in "CD":
        with pytest.raises(ConflictError, match="yours is shown beside it"):
            library.review(1, level, was="unreviewed")
    library.review(1, "C", was="B")
    assert opinions(library) == [("", "C", True), ("", "B", False), ("", "D", False)]
    standing, *others = library.get(1).disagreements[0].opinions
    with pytest.raises(UsageError, match="no opinion"):
        library.dismiss_opinion(1, standing.id)
    for each in others:
        library.dismiss_opinion(1, each.id)
    assert (opinions(library), library.get(1).needs_review) == ([], False)


def test_of_readers_who_edit_one_finding_at_once_one_stands_and_none_is_lost(library, key):
    def edit(level):
        with suppress(ConflictError):
            return library.edit_finding(1, key, level=level, was="suggested").findings[0].finding.level

    with ThreadPoolExecutor(4) as pool:
        (first,) = filter(None, pool.map(edit, "ACDE"))
    assert library.get(1).findings[0].finding.level == first
    assert sorted(opinions(library)) == [("", f"level {level}", level == first) for level in "ACDE"]


def test_accepting_what_another_has_edited_is_an_opinion_on_the_suggestion(library, key):
    version = library.edit_finding(1, key, level="C", reader="Ada").findings[0].version
    assert (
        library.edit_finding(1, key, level="C", was="suggested", reader="Ada").findings[0].version == version
    )
    with pytest.raises(ConflictError):
        library.accept_finding(1, key, was="suggested", reader="Ben")
    library.reject_finding(1, key, was=version, reader="Cy")
    assert opinions(library) == [
        ("Cy", "ejected", True),
        ("Ada", "level C", False),
        ("Ben", "level B", False),
    ]
    assert library.ids(Query(by="finding", review="disputed")) == [1]


def test_a_disagreement_is_in_every_export_and_case_and_survives_relabelling(library, key):
    library.reject_finding(1, key, reader="Ada")
    library.accept_finding(1, key, reader="Ben")
    library.relabel()
    for format in ("html", "csv", "ris", "jsonl"):
        library.export_stream(file := io.BytesIO(), format)
        assert all(word in file.getvalue() for word in (b"Ada", b"Ben", b"rejected"))
    library.export_findings(file := io.BytesIO())
    assert b"or rejected (Ada" in file.getvalue()
    library.export_stream(file := io.BytesIO(), "xlsx")
    assert "or rejected (Ada" in openpyxl.load_workbook(file).active["L2"].value
    assert "readers disagree" in json.dumps(Cases(library).report(Case("melanoma", ["BRAF V600E"])).record())


def test_merging_two_records_keeps_both_reviews(library):
    library.add(
        [
            assessed("", pmid="1", sentences=()),
            assessed("A fictional trial of examplinib in melanoma", doi="10.1/x", sentences=()),
        ]
    )
    library.review(1, "B")
    library.review(2, "C")
    library.correct_study(2, participants=5)
    library.add(
        [assessed("A fictional trial of examplinib in melanoma", pmid="1", doi="10.1/x", sentences=())]
    )
    (entry,) = library.entries()
    assert sorted(words for _, words, _ in opinions(library, entry.id)) == ["B", "C"]
    assert entry.study.participants == 5


def test_the_command_names_the_reader_and_dismisses(run, library, key):
    def review(*words):
        return " ".join(run("library", "review", "98000001", *words, "--db", library.path).out.split())

    review("--level", "B", "--reader", "Ada")
    assert "Readers disagree on the level: Opinion 2: C (Ben" in review("--level", "C", "--reader", "Ben")
    assert "disagree" not in review("--dismiss", "1")


def test_confirm_keeps_civics_level(library, key, tmp_path):
    library.use_civic(write_snapshot(tmp_path / "evidence.tsv", {"evidence_level": "A"}))
    assert library.confirm(1).levels == ["A"]
    assert library.ids(Query(review="confirmed")) == [1]
