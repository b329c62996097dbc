"""An addition is undone as a whole, and takes nobody's work with it."""

from dataclasses import replace

import pytest
from support.board import PAPERS, two_cases
from support.stored import titles

from evitier import Paper
from evitier.cases import Cases
from evitier.errors import UsageError
from evitier.library import Query
from evitier.library.adding import adder

REVISED = replace(
    PAPERS[0],
    abstract=PAPERS[0].abstract.replace("BRAF V600E", "NRAS Q61K"),
    publication_types=["Retracted Publication"],
    doi="10.1000/fictional",
)


def everything(library):
    return [(entry.record(), library.merges(entry.id)) for entry in library.entries()]


def test_the_library_is_as_it_was_before(library, monkeypatch):
    monkeypatch.setattr(adder, "BATCH", 1)
    library.add(PAPERS[:2], collection="Earlier")
    library.review(1, ["C"])
    library.reject_finding(1, library.add_finding(1, **FINDING).findings[-1].key)
    before = everything(library)
    added = library.add([PAPERS[1], REVISED, PAPERS[2], PAPERS[2]], collection="Mistake")
    assert (added.revised, library.get(1).confirmed, library.ids("Q61K")) == (1, None, [1])

    undone = library.undo_addition(added.addition)

    assert (undone.deleted, undone.restored, undone.taken_out, undone.kept) == (1, 1, 1, 0)
    assert everything(library) == before
    assert (library.ids("Q61K"), [each.name for each in library.collections()]) == ([], ["Earlier"])
    with pytest.raises(UsageError, match="undone already"):
        library.undo_addition(added.addition)
    assert library.add([REVISED]).revised == 1


FINDING = {
    "profile": "BRAF V600E",
    "type": "prognostic",
    "direction": "supports",
    "significance": "poor outcome",
    "level": "B",
}


@pytest.mark.parametrize(
    "work",
    [
        lambda library: library.review(1, ["B"]),
        lambda library: library.note(1, "Seen"),
        lambda library: library.notes.write("Board", 1, "Seen"),
        lambda library: library.collect("Other", [1]),
    ],
)
def test_a_paper_that_somebody_worked_on_is_kept(library, work):
    added = library.add(PAPERS, collection="Board")
    work(library)
    undone = library.undo_addition(added.addition)
    assert (undone.deleted, undone.kept, library.ids()) == (2, 1, [1])


def test_a_revision_that_was_reviewed_since_stays(library):
    library.add(PAPERS)
    added = library.add([REVISED])
    library.review(1, ["D"])
    assert library.undo_addition(added.addition).kept == 1
    assert (library.get(1).confirmed, library.ids("Q61K")) == (["D"], [1])


def test_a_paper_that_a_later_addition_brought_too_goes_with_that_one(library):
    first, second = (library.add(papers, collection="Board") for papers in (PAPERS[:2], PAPERS[1:]))
    library.undo_addition(first.addition)
    assert sorted(library.ids(Query(collection="Board"))) == [2, 3]
    library.undo_addition(second.addition)
    assert len(library) == 0


def test_two_papers_that_an_addition_found_to_be_one_are_not_deleted(library):
    text = " ".join(paper.abstract for paper in PAPERS)
    first = library.add([Paper(text, "One title", pmid="1")])
    library.add([Paper(f"{text} All rights reserved.", "Un titre", doi="10.1000/x")])
    joining = library.add([Paper(pmid="1", doi="10.1000/x")])
    assert [library.undo_addition(each.addition).kept for each in (joining, first)] == [1, 1]
    assert len(library) == 1


def test_one_command_is_one_addition(library, run, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text(f"title,abstract\n{name},We treated {ord(name)} patients.\n")
    db = ("--db", library.path)
    assert "library undo 1" in run("library", "add", *sorted(tmp_path.glob("*.csv")), *db).err
    assert "2 papers, 2 new" in run("library", "additions", *db).out
    assert "2 papers deleted" in run("library", "undo", *db).err
    assert (titles(library), run("library", "undo", *db).status) == ([], 2)


def test_the_files_of_a_case_are_not_listed_and_go_with_it(library, run, tmp_path):
    ash, _ = two_cases(library)
    (path := tmp_path / "Quillwort.csv").write_text("title,abstract\nNew,We treated 9 patients.\n")
    assert run("library", "add", path, "--case", ash.name, "--db", library.path).status == 0
    assert "New" in titles(library, Query(collection=ash.collection))
    assert "Quillwort" not in str(library.additions())
    Cases(library).delete(ash)
    assert b"Quillwort" not in library.path.read_bytes()
