import io
import json
import re

import openpyxl
import pytest
from support.cases import curate, item
from support.services import Record, eutils  # noqa: F401

from evitier.library import Query


@pytest.fixture
def case(run, library):
    curate(
        library,
        item("EGFR T790M", "Osimertinib", level="A", pmid="1"),
        item("EGFR T790M", "Erlotinib", "resistance"),
    )
    return lambda *arguments: run("case", *arguments, "--db", library.path)


def add(case, name="One", *more):
    return case("add", name, "--disease", "NSCLC", "--variant", "EGFR p.Thr790Met", *more)


def reported(case, *arguments):
    return json.loads(case("report", *arguments, "--json").out)


def test_the_json_has_the_promised_keys(case):
    report = reported(case, "--disease", "NSCLC", "--variant", "EGFR T790M", "TP53 R175H")
    assert (report["disease"]["id"], report["variants"]) == ("DOID:3908", ["EGFR T790M", "TP53 R175H"])
    first, second = report["therapies"]
    assert (first["names"], first["effect"], first["level"], second["effect"]) == (
        ["osimertinib"],
        "benefit",
        "A",
        "no benefit",
    )
    promised = {
        "origin": "civic",
        "pmid": "1",
        "profile": "EGFR T790M",
        "match": "variant",
        "same_disease": True,
    }
    assert first["evidence"][0].items() >= (promised | {"effect": "benefit", "level": "A"}).items()


def test_adding_shows_what_was_understood_and_asks_about_the_rest(case, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("EGRF L858R\nALK\tnot detected\n"))
    added = add(case, "One", "--variant", "-")
    assert "EGFR p.Thr790Met -> EGFR T790M" in added.out
    assert "Did you mean EGFR L858R?" in added.err
    shown = " ".join(case("report", "one").out.split())
    assert all(
        words in shown for words in ("not understood", "Osimertinib: benefit", "CIViC as of 4 March 2026")
    )


def test_a_case_is_renamed_edited_and_deleted_alone(case, cases, library):
    add(case)
    add(case, "Two")
    first = cases.get("One")
    assert case("rename", "One", "two").status == 2
    assert case("rename", "One", "Éva").status == case("edit", "éVA", "--variant", "BRAF V600E").status == 0
    assert (cases.get(first.id).name, cases.get(first.id).variants) == ("Éva", ("BRAF V600E",))
    assert case("delete", "Éva").status == 0
    assert [json.loads(line)["name"] for line in case("list", "--json").out.splitlines()] == ["Two"]
    assert "Éva".encode() not in library.path.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["add", "One", "--disease", "NSCLC", "--variant", "BRAF V600E"], "already a case"),
        (["add", " ", "--disease", "NSCLC", "--variant", "BRAF V600E"], "needs a name"),
        (["add", "Two", "--disease", "NSCLC", "--variant", "banana"], "“banana” was not understood"),
        (["report"], "either a stored case"),
        (["report", "One", "--variant", "BRAF V600E"], "either a stored case"),
        (["report", "Nobody"], "no case 'Nobody'"),
        (["report", "One", "-o", "out.pdf"], ".html"),
        (["drop", "One", "Tagrisso", "aspirin"], "no row or paper 'aspirin'"),
        (["edit", "One"], "Give a --disease"),
    ],
)
def test_wrong_usage_changes_nothing(case, cases, arguments, remedy):
    add(case)
    before = list(cases)
    result = case(*arguments)
    assert (result.status, remedy in result.err, list(cases)) == (2, True, before)


def test_drops_and_comments_belong_to_one_case(case, tmp_path):
    add(case, "Secret", "--comment", "Secret plan")
    add(case, "Two")
    case("comment", "Secret", "Tagrisso", "=Secret()")
    case("drop", "Secret", "Tarceva")
    assert [(row["names"], row["comment"]) for row in reported(case, "Secret")["therapies"]] == [
        (["osimertinib"], "=Secret()")
    ]
    for name in ("Secret", "Two"):
        for ending in ("html", "xlsx", "json"):
            assert case("report", name, "-o", tmp_path / f"{name}.{ending}").status == 0
        cells = [
            cell
            for sheet in openpyxl.load_workbook(tmp_path / f"{name}.xlsx")
            for row in sheet
            for cell in row
        ]
        assert {cell.data_type for cell in cells} <= {"s", "n"}
        texts = [
            str([cell.value for cell in cells]),
            *((tmp_path / f"{name}.{ending}").read_text() for ending in ("html", "json")),
        ]
        assert [("Secret plan" in text, "=Secret()" in text) for text in texts] == [
            (name == "Secret",) * 2
        ] * 3
    assert len(reported(case, "Two")["therapies"]) == 2

    case("drop", "Secret", "1")
    assert "Papers that the analyst dropped: PMID 1." in case("report", "Secret").out
    assert reported(case, "Secret")["therapies"] == []
    case("drop", "Secret", "1", "erlotinib", "--undo")
    assert [row["comment"] for row in reported(case, "Secret")["therapies"]] == ["=Secret()", ""]


def test_a_search_is_shown_and_sent_only_when_asked(case, cases, library, eutils):  # noqa: F811
    add(case, "Secret", "--comment", "Secret plan")
    eutils.add(Record("90000001", abstract=cases.get("Secret").pubmed_query))
    assert "T790M[tiab]" in case("search", "Secret").out
    assert eutils.requests == []
    assert case("search", "Secret", "--run").status == 0
    assert "secret" not in str([request.form for request in eutils.requests]).lower()
    (entry,) = library.entries(Query(collection=cases.get("Secret").collection))
    assert "Secret" not in str(entry.record())
    cases.delete("Secret")
    assert (len(library), library.tags(["collection"])) == (1, {"collection": []})


def type_at_terminal(monkeypatch, text):
    monkeypatch.setattr("sys.stdin", typed := io.StringIO(text))
    typed.isatty = lambda: True


def test_a_terminal_is_asked_before_signed_versions_are_erased_and_a_script_is_told(case, monkeypatch):
    for name in ("One", "Two", "Three", "Unsigned"):
        add(case, name)
    for name in ("One", "Two", "Three"):
        case("sign", name, "--by", "The chair")
    assert "with its 1 signed version" in case("delete", "One").err
    type_at_terminal(monkeypatch, "n\ny\n")
    case("delete", "Unsigned")
    case("delete", "Two", "--yes")
    assert "Nothing was deleted" in case("delete", "Three").err
    assert [line.split("\t")[0] for line in case("list").out.splitlines()] == ["Three"]
    assert "Deleted the case" in case("delete", "Three").err


def test_an_edit_names_what_it_removed(case):
    add(case, "One", "--variant", "KRAS G12C", "--prior", "FOLFOX", "--prior", "Tarceva")
    told = case("edit", "One", "--variant", "EGFR T790M, STK11 loss", "--prior", "erlotinib: progressed").err
    assert [line.rpartition(": ")[2] for line in told.splitlines()] == ["KRAS G12C.", "FOLFOX."]
    assert not case("edit", "One", "--comment", "Seen today").err


def test_a_signer_is_told_of_open_questions_and_the_sheet_shows_them(case, monkeypatch):
    case("add", "One", "--disease", "lung canser", "--variant", "EGFR T790M", "--variant", "EGRF L858R")
    told, sheet = case("sign", "One", "--by", "The chair").err, case("report", "One", "--signed", "1").out
    assert all(typed in told and typed in sheet for typed in ("“lung canser”", "“EGRF L858R”"))
    assert "Did you mean" not in sheet
    type_at_terminal(monkeypatch, "\n")
    assert "Nothing was signed" in case("sign", "One", "--by", "The chair").err
    assert "Version 2" not in case("versions", "One").out


def test_the_list_shows_drivers_first(case):
    passengers = ", ".join(f"TTN A{number}V" for number in range(100, 120))
    case("add", "One", "--disease", "NSCLC", "--variant", f"{passengers}, MSI-high, KRAS G12C")
    assert re.search(r"\tKRAS G12C, MSI High, TTN A100V, .* and 10 more\t", case("list").out)
