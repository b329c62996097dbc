"""What goes into a case: files, answers, overrulings, and the reading that it keeps."""

import json
import sqlite3
from contextlib import closing

import pytest
from support.cases import curate, item
from support.laboratory import csq, row, vcf

from evitier import laboratory
from evitier.cases import Case
from evitier.cases.answers import answered
from evitier.errors import UsageError
from evitier.laboratory.text.reader import as_one_text

PASTED = """PATIENT
Quillfeather, Vesna
MRN: 00482913   Date of birth 4 July 1951   Referring physician: Dr. Anneke Vossberg
Sample\tGene\tProtein
LAB-77-4410\tEGFR\tp.L858R
LAB-25-0412\tEGFR\tc.2573T>G\tp.L858R\t31%
Tobias Wrenfield (1949-02-11)
Quillfeather V.  Page 1 of 2"""
PERSONAL = "Quillfeather Vesna 00482913 1951 Vossberg 4410 0412 Wrenfield 1949".split()


@pytest.fixture
def case(run, library):
    curate(
        library, item("EGFR L858R", "Osimertinib", level="A"), item("BRCA2 Mutation", "Olaparib", level="A")
    )
    return lambda *arguments: run("case", *arguments, "--db", library.path)


def names(case):
    return [each.name for each in case.understood_variants]


def sql(library, statement):
    with closing(sqlite3.connect(library.path)) as db, db:
        db.execute(statement)


def test_no_name_date_or_record_number_reaches_the_library(case, library, tmp_path):
    called = vcf(
        row(csq("KRAS", "p.Gly12Cys"), calls=["0/1"]), samples=["Vesna_4410"], header="##patient=Wrenfield"
    )
    (file := tmp_path / "Quillfeather_00482913.vcf").write_text(called)
    (text := tmp_path / "report.txt").write_text(PASTED)
    added = case(
        "add", "One", "--disease", "NSCLC", "--variant", PASTED, called, "--from", file, "--from", text
    )
    assert added.status == 0
    assert json.loads(case("report", "One", "--json").out)["variants"] == ["EGFR L858R", "KRAS G12C"]
    stored = b"".join(each.read_bytes() for each in tmp_path.glob("library.sqlite*"))
    assert b"L858R" in stored
    assert [word for word in PERSONAL if word.encode() in stored] == []


def test_files_on_the_command_line(case, tmp_path):
    (file := tmp_path / "calls.csv").write_text("Sample,Gene,Protein change\nA,EGFR,L858R\nB,KRAS,G12C\n")
    refused = case("report", "--disease", "NSCLC", "--from", file)
    assert (refused.status != 0, "(A, B)" in refused.err) == (True, True)
    assert "1 of 2 rows read" in case("add", "One", "--disease", "NSCLC", "--from", file, "--sample", "A").out
    case("edit", "One", "--variant", "MSS")
    report = json.loads(case("report", "One", "--json").out)
    assert (report["variants"], report["files"][0]["left_aside"]) == (
        ["MSI Stable", "EGFR L858R"],
        {"of another sample": 1},
    )
    case("edit", "One", "--no-files")
    assert json.loads(case("report", "One", "--json").out)["variants"] == ["MSI Stable"]


def test_questions_are_answered_or_ignored_on_the_command_line(case, cases):
    case("add", "One", "--disease", "NSCLC", "--variant", "KRAS G12C, EGRF L858R\nbanana")
    assert "1) EGFR L858R" in case("answer", "One").out
    case("answer", "One", "1", "1")
    case("answer", "One", "banana", "--ignore")
    stored = cases.get("One")
    assert (names(stored), stored.questions) == (["KRAS G12C", "EGFR L858R"], [])
    assert (stored.typed_variants[-1].text, stored.typed_variants[-1].status) == ("banana", "ignored")


def test_ignoring_one_of_two_contradicting_results_leaves_the_other(tmp_path):
    (file := tmp_path / "calls.vcf").write_text(vcf(row(csq("EGFR", "p.Thr790Met"))))
    both = Case("NSCLC", ["EGFR T790M not detected"], files=[laboratory.read_file(file)])
    typed, called = (each.text for each in both.questions)
    assert names(both) == []
    assert names(answered(both, typed, None)) == ["EGFR T790M"]
    without_call = answered(both, called, None)
    assert (names(without_call), without_call.questions) == ([], [])


def test_an_answer_never_turns_the_rest_of_its_line():
    asked = Case("NSCLC", ["Negative for MLL4 R100*, ALK fusion"])
    with pytest.raises(UsageError, match="rest of the line"):
        answered(asked, asked.questions[0].text, None)


def test_entries_stay_apart_in_one_field_of_the_form():
    entries = ["Not detected:\nEGFR T790M", "KRAS G12C"]
    assert names(Case("", as_one_text(entries))) == ["KRAS G12C"]
    assert as_one_text(["KRAS G12C", "MSS"]) == "KRAS G12C\nMSS"


def test_receptors_in_the_diagnosis_count():
    assert names(Case("ER+/HER2- breast cancer", ["PIK3CA H1047R"])) == ["PIK3CA H1047R", "ESR1 Expression"]
    assert Case("triple-negative breast cancer", ["ER 90%"]).questions


def test_an_overruling_prints_its_reason_and_changes_the_options(case):
    case("add", "One", "--disease", "NSCLC", "--variant", "BRCA2 p.Arg2336Cys")
    assert "Olaparib" not in case("report", "One").out
    assert "reason" in case("overrule", "One", "BRCA2 R2336C", "oncogenic").err
    case("overrule", "One", "brca2 p.Arg2336Cys", "likely-oncogenic", "--reason", "RNA shows skipping")
    printed = case("report", "One").out
    assert "Olaparib" in printed
    assert "RNA shows skipping" in printed
    case("overrule", "One", "BRCA2 R2336C", "--undo")
    assert "Olaparib" not in case("report", "One").out


def test_a_stored_case_keeps_its_reading_and_says_when_it_would_be_read_otherwise(cases, library):
    cases.add("One", "NSCLC", ["EGFR L858R", "KRAS G12C"])
    assert not cases.report("One").reading_notice
    sql(library, "UPDATE case_readings SET reading = replace(reading, 'G12C', 'G12D')")
    cases.edit("One", comment="Only a comment")
    report = cases.report("One")
    assert report.variants == ["EGFR L858R", "KRAS G12D"]
    assert "KRAS G12C as present; no KRAS G12D" in report.warnings[0]
    cases.confirm("One")
    assert (cases.report("One").variants[1], cases.report("One").reading_notice) == ("KRAS G12C", "")


def test_a_case_without_a_stored_reading_is_read_anew_and_names_what_may_have_changed(cases, library):
    cases.add("Old", "ER+ breast cancer", ["PIK3CA H1047R", "BRCA2 K3326*", "ESR1 D538G 0.0%"])
    sql(library, "DELETE FROM case_readings")
    notice = cases.report("Old").reading_notice
    assert all(
        each in notice for each in ("read anew", "K3326* is benign", "D538G is absent", "by the diagnosis")
    )
    assert "H1047R" not in notice
    cases.confirm("Old")
    assert not cases.report("Old").reading_notice
