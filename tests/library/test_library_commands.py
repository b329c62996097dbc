import json

import pytest
from support.assessed import assessed
from support.stored import EXAMPLE, civic_table

from evitier.labeler import Labeler
from evitier.library import Library
from evitier.library.adding import adder as adding


@pytest.fixture
def command(run, tmp_path):
    return lambda *arguments: run("library", *arguments, "--db", tmp_path / "library.sqlite")


def lines(outcome):
    assert outcome.status == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_from_adding_to_exporting(command, tmp_path):
    assert "Added 9 new papers" in command("add", EXAMPLE, "--collection", "case").err
    found = lines(command("search", "p.V600E", "colon", "--collection", "case", "--json"))
    assert [paper["pmid"] for paper in found] == ["99000002"]
    assert "PMID 99000002" in command("search", "Val600Glu").out
    assert "No papers" in command("search", 'unheard"').out

    assert "Note: Seen" in command("review", "99000002", "--level", "a,e", "--note", "Seen").out
    (paper,) = lines(command("search", "--level", "A,B", "--review", "corrected", "--json"))
    assert (paper["levels"], paper["predicted_levels"]) == (["A", "E"], found[0]["levels"])
    assert [paper["levels"] for paper in lines(command("export", "--corrections"))] == [["A", "E"]]

    table = civic_table(tmp_path / "civic.tsv", {"citation_id": "99000002"})
    assert "as of 2026-03-04: 1 of 9" in command("civic", table).err
    assert "exported: 8" in command("export", "--civic", "new", "-o", tmp_path / "new.ris").err
    assert "relabelled: 0" in command("relabel").err


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["search", "BRAF"], 1, "there is no library here"),
        (["search", "--level", "X"], 2, "no evidence level"),
        (["add", "missing.ris"], 1, "no such file"),
        (["add", EXAMPLE, "--level", "B"], 2, "bulk run"),
        (["add", EXAMPLE, "--scope", "out"], 2, "Only --scope in"),
        (["review", "1"], 2, "--confirm"),
        (["review", "1", "--level", ""], 2, "--level is empty"),
        (["review", "1", "--level", " , "], 2, "--level is empty"),
        (["export", "board.html"], 2, "-o board.html"),
        (["export", "--format", "table"], 2, "Choose from: jsonl, html"),
        (["export", "--corrections", "-o", "corrections.csv"], 2, "JSON Lines"),
    ],
)
def test_mistakes_start_no_library(command, tmp_path, arguments, status, message):
    outcome = command(*arguments)
    assert (outcome.status, message in outcome.err) == (status, True), outcome.err
    assert not list(tmp_path.iterdir())


def test_a_bulk_run_is_loaded_without_labelling_again(command, run, tmp_path, monkeypatch):
    pytest.importorskip("pyarrow")
    from support.bulk import write_bulk

    from evitier import corpus

    write_bulk(tmp_path / "in", 1, range(1, 15))
    folder = tmp_path / "corpus"
    assert run("corpus", tmp_path / "in", "-o", folder, "--tasks", "levels,scope", "--workers", 1).status == 0
    wanted = {each.paper.pmid for each in corpus.read_current(folder) if "D" in each.levels}
    assert 0 < len(wanted) < 14

    with monkeypatch.context() as patch:
        patch.setattr(Labeler, "assess", None)
        assert command("add", folder, "--level", "D").status == 0
    entries = list(Library(tmp_path / "library.sqlite").entries())
    assert {entry.assessment.paper.pmid for entry in entries} == wanted
    assert all(entry.models.items() >= corpus.fingerprints(folder).items() for entry in entries)
    assert all(entry.assessment.conclusion for entry in entries)


@pytest.fixture
def small(library):
    trial = assessed("Trial", pmid="1", year=2020, publication_types=["Clinical Trial"])
    library.add([trial, assessed("Bare", pmid="2", year=2010, sentences=())])
    return library


def test_a_paper_without_levels_cannot_be_confirmed(command, small):
    outcome = command("review", "2", "--confirm")
    assert (outcome.status, "no levels to confirm" in outcome.err, small.get(2).confirmed) == (2, True, None)
    command("review", "2", "--level", "None")
    command("review", "1", "--confirm")
    assert (small.get(1).confirmed, small.get(2).confirmed) == (["B"], [])


def test_options_are_those_of_the_other_commands(command, small, tmp_path):
    assert [paper["pmid"] for paper in lines(command("export", "-o", "-", "--since", 2015))] == ["1"]
    assert command("export", "--format", "ris", "--until", 2015).out.count("TY  - ") == 1
    assert command("export", "--format", "ris", "-o", tmp_path / "out.txt").status == 0
    assert (tmp_path / "out.txt").read_text("utf-8").count("TY  - ") == 2
    assert "[[" not in command("search", "--help").out


def test_an_unknown_name_is_pointed_out(command, small):
    outcome = command("search", "--publication-type", "clinical trail", "--json")
    assert (lines(outcome), "Did you mean 'Clinical Trial'?" in outcome.err) == ([], True)


@pytest.mark.parametrize("arguments", [["nothingmatches"], ["--corrections"]])
def test_an_export_of_nothing_keeps_the_earlier_file(command, small, tmp_path, arguments):
    (path := tmp_path / "board.jsonl").write_text("earlier")
    outcome = command("export", *arguments, "-o", path)
    assert (outcome.status, "was not written" in outcome.err, path.read_text()) == (1, True, "earlier")


def test_a_search_explains_the_levels_given(command, small):
    assert "Papers without reasons: 1." in command("search", "--explain").err
    command("add", EXAMPLE)
    assert "+ For " in command("search", "99000002", "--explain").out
    (paper,) = lines(command("search", "99000002", "--explain", "--json"))
    assert list(paper["explanation"]) == paper["levels"]


def test_an_interrupted_add_says_how_to_go_on(command, library, monkeypatch):
    store = adding.Adder.add

    def store_then_stop(*arguments):
        store(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(adding, "BATCH", 4)
        patch.setattr(adding.Adder, "add", store_then_stop)
        outcome = command("add", EXAMPLE)
    assert (outcome.status, "run the same command" in outcome.err, len(library)) == (130, True, 4)
    assert "Added 5 new papers" in command("add", EXAMPLE).err


def test_repeated_names_are_all_needed_and_explained(command, library):
    library.add(assessed(title) for title in ("KRAS and ERBB2", "KRAS alone", "ERBB2 alone"))
    outcome = command("search", "--gene", "HER2", "--gene", "KRAS", "--json")
    assert [paper["title"] for paper in lines(outcome)] == ["KRAS and ERBB2"]
    assert "“HER2” as ERBB2" in outcome.err
