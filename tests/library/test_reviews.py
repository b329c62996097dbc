import csv
from dataclasses import replace
from functools import partial

import pytest
from support.assessed import assessed
from support.stored import EXAMPLE, titles

import evitier
from evitier.domain.paper import Paper
from evitier.domain.tasks import LEVELS
from evitier.errors import UsageError
from evitier.library import Library, Query
from evitier.library.readers.deciding import ConflictError
from evitier.models.folder import load_bundled
from evitier.training.datasets import load_dataset


def test_a_review_moves_a_paper_and_leaves_the_prediction(library):
    library.add([assessed("Trial", "B"), assessed("Cells", "D", needs_review=True), assessed("Case", "C")])
    library.review(1, ["B"])
    library.review(2, "A")
    library.review(3, [])
    assert titles(library) == ["Cells", "Trial", "Case"]
    assert (library.get(2).levels, library.get(2).assessment.levels) == (["A"], ["D"])
    for filters, expected in [
        ({"review": "confirmed"}, ["Trial"]),
        ({"review": "corrected"}, ["Cells", "Case"]),
        ({"review": "needed"}, []),
        ({"levels": "D"}, []),
        ({"scope": "out"}, ["Case"]),
    ]:
        assert titles(library, Query(**filters)) == expected
    library.note(2, "Ask pathology")
    library.review(2, None)
    assert (titles(library, Query(review="needed")), library.get(2).note) == (["Cells"], "Ask pathology")
    with pytest.raises(UsageError, match="no paper 9"):
        library.review(9, "B")


def test_relabelling_records_the_new_model_and_keeps_reviews(library):
    library.add(evitier.read(EXAMPLE))
    library.review(1, "C")
    library.note(1, "Seen")
    assert library.relabel() == 0

    everything = load_bundled("levels")
    everything.decision, everything.fingerprint = replace(everything.decision, thresholds=[0.0] * 5), "other"
    library = Library(library.path, evitier.Labeler([everything]))
    assert not library.explain(library.get(1)), "one model's reasons would pass for another's"
    assert (library.relabel(), library.relabel()) == (8, 0)
    entry = library.get(1)
    assert (entry.assessment.levels, entry.models["levels"]) == (list("ABCDE"), "other")
    assert (entry.levels, entry.note, library.search(Query(levels="E")).total) == (["C"], "Seen", 7)
    assert library.explain(entry)
    assert list(entry.assessment.explanation) == list("ABCDE")


def test_corrections_are_training_data(library, tmp_path):
    library.add([assessed(str(number), pmid=str(number)) for number in range(1, 5)])
    library.review(1, "CD")
    library.review(2, [])
    library.note(3, "Only a note")
    path = tmp_path / "corrections.jsonl"
    assert library.export_corrections(path) == 2
    (example,) = load_dataset(LEVELS, [path]).examples
    assert (example.paper.pmid, example.labels) == ("1", (frozenset("CD"),))


def test_exports_carry_the_readers_levels_and_notes(library, tmp_path):
    library.add([assessed("Trial", "B", pmid="1")])
    library.review(1, "C")
    library.note(1, "Two patients <only>")
    for ending in ("csv", "ris", "html", "xlsx", "jsonl"):
        assert library.export(tmp_path / f"out.{ending}") == 1
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert (row["levels"], row["decided_by"], row["note"]) == ("C", "reader", "Two patients <only>")
    assert "level C" in (tmp_path / "out.ris").read_text("utf-8")
    assert "Two patients &lt;only&gt;" in (tmp_path / "out.html").read_text("utf-8")
    assert library.add(evitier.read(tmp_path / "out.xlsx")).unchanged == 1
    with pytest.raises(UsageError, match="End it in one of"):
        library.export(tmp_path / "out.pdf")
    assert not list(tmp_path.glob("*out.pdf*"))


def test_undo_goes_one_step_back_and_a_repeat_is_no_step(library, run):
    library.add([assessed(pmid="1")])
    for levels in ("C", "", "D", "D"):
        library.review(1, levels)
    assert run("library", "review", "1", "--back", "--db", library.path).status == 0
    assert library.get(1).confirmed == []
    assert [library.step_back(1).confirmed for _ in range(3)] == [["C"], None, None]


def test_undo_never_brings_back_a_review_of_an_earlier_abstract(library):
    library.add([Paper("We treated twelve adults. Half of them recovered.", pmid="1")])
    library.review(1, "C")
    library.review(1, "D")
    library.add([Paper("We treated twelve adults. None of them recovered.", pmid="1")])
    assert library.step_back(1).confirmed is None
    library.review(1, "B")
    assert library.step_back(1).confirmed is None


def test_confirming_a_paper_out_of_scope_keeps_it_out(library, run):
    library.add([assessed("Bridges", "B", pmid="1", in_scope=0.01, out_of_scope=True)])
    assert run("library", "review", "1", "--confirm", "--db", library.path).status == 0
    assert titles(library, Query(scope="out", review="confirmed")) == ["Bridges"]
    assert titles(library, Query(levels="B")) == []
    library.review(1, "B")
    assert titles(library, Query(scope="in")) == ["Bridges"]


def test_a_review_that_its_reader_has_not_seen_is_not_overwritten(library):
    library.add([assessed()])
    library.review(1, "C", was="unreviewed")
    library.review(1, "C", was="unreviewed")
    for change in (library.confirm, library.step_back, partial(library.review, levels="D")):
        with pytest.raises(ConflictError, match="level C"):
            change(1, was="unreviewed")
    assert library.review(1, "D", was="C").confirmed == ["D"]


def test_of_two_notes_saved_at_once_neither_is_lost(library):
    library.add([assessed()])
    library.note(1, "First\r\nline", was="")
    assert library.note(1, "", was="").note == "First\nline", "an untouched field changes nothing"
    for _ in range(2):
        with pytest.raises(ConflictError):
            library.note(1, "Second", was="")
    assert (library.get(1).note, library.rival_notes(1)) == ("First\nline", ["Second"])
    library.note(1, "Both", was=library.note_to_edit(library.get(1)))
    assert (library.get(1).note, library.rival_notes(1)) == ("Both", [])
