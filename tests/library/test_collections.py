import pytest
from support.assessed import assessed
from support.stored import titles

from evitier.cases import Cases
from evitier.errors import UsageError
from evitier.library import Query
from evitier.library.adding.gaps import Gap
from evitier.library.readers.collecting import Collection


@pytest.fixture
def held(library):
    """Of the board's three papers, a journal club holds the second and a case the third."""
    library.add([assessed(title, pmid=str(n)) for n, title in enumerate(["Own", "Shared", "Patient's"], 1)])
    library.collect("β Board", [1, 2, 3])
    library.collect("Club", [2])
    library.collect(Cases(library).add("Fictional 7", "melanoma", ["BRAF V600E"]).collection, [3])
    return library


def test_renaming_takes_papers_and_gaps_along(held):
    held.gaps.note(Gap("β Board", "hits.ris", "Stopped"))
    assert held.rename_collection("β BOARD".upper(), " Lung  board ") == "Lung board"
    assert held.collections() == [Collection("Club", 1, 0), Collection("Lung board", 3, 1)]
    assert [gap.collection for gap in held.gaps.of()] == ["Lung board"]
    assert held.rename_collection("club", "CLUB") == "CLUB"


def test_the_name_of_an_emptied_collection_is_free(held):
    held.gaps.note(Gap("Club", "hits.ris", "Stopped"))
    held.remove([2], collection="club")
    held.rename_collection("β Board", "Club")
    assert (held.collections(), held.gaps.of()) == ([Collection("Club", 3, 2)], [])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("β Board", "club", "already a collection “Club”"),
        ("β Board", " ", "no name"),
        ("β Board", "case #9", "kept for the papers of cases"),
        ("Case #1", "Mine", "delete the case instead"),
        ("Bored", "Mine", "no collection “Bored”"),
    ],
)
def test_a_renaming_that_would_mix_things_up_is_refused(held, old, new, message):
    before = held.collections()
    with pytest.raises(UsageError, match=message):
        held.rename_collection(old, new)
    assert held.collections() == before


@pytest.mark.parametrize(("options", "left"), [((), 3), (("--papers",), 2)])
def test_deleting_a_collection_spares_what_others_hold(held, run, options, left):
    assert run("library", "collection", "delete", "β board", *options, "--db", held.path).status == 0
    assert (len(held), titles(held, Query(collection="Club"))) == (left, ["Shared"])
    assert titles(held, Query(collection="Case #1")) == ["Patient's"]
    assert run("library", "collection", "list", "--db", held.path).out == "Club\t1 paper\t1 only here\n"


def test_deleting_a_paper_names_what_holds_it(held, run):
    def delete(*arguments):
        return run("library", "delete", *arguments, "--db", held.path)

    assert run("library", "collection", "rename", "Club", "Journal club", "--db", held.path).status == 0
    refused = delete("2", "3")
    assert (refused.status, len(held)) == (2, 3)
    assert all(name in refused.err for name in ("collection “Journal club”", "case “Fictional 7”"))
    assert (delete("1", "--from", "β board").status, len(held)) == (0, 3)
    assert (delete("1").status, delete("2", "--everywhere").status, titles(held)) == (0, 0, ["Patient's"])


def test_a_note_follows_its_collection_and_holds_its_paper(held):
    held.notes.write("Club", 1, "Read next")
    held.remove([1], collection="Club")
    held.rename_collection("Club", "Readers")
    assert [holder.name for holder in held.holders([1])[1]] == ["Readers", "β Board"]
    assert held.delete_collection("β Board", papers=True).deleted == 0
    assert held.notes.of("Readers") == {1: "Read next"}
