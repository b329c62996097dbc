"""Cases whose answers a tumour board knows, on the real knowledge bases."""

import json
import re

import pytest

import evitier
from evitier.cases import Case, report_on
from evitier.evidence.regimen import regimen_of
from evitier.library import Library

FIRST_ROWS = 10


@pytest.fixture(scope="module")
def report(real_data, tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("real") / "library.sqlite")
    for table in ("civic/evidence.tsv", "knowledge/TOPOGRAPH-master.tsv", "knowledge/hotspots.tsv"):
        library.knowledge.add(real_data / table)
    for name in ("abstracts.jsonl", "additional.jsonl"):
        papers = evitier.read(real_data / "civic" / name)
        library.add(each for each in papers if re.search("EGFR|BRAF|KIT|FLT3", each.abstract))
    return lambda disease, *variants: report_on(library, Case(disease, variants))


def row_of(report, *names):
    return next(row for row in report.therapies if row.regimen == regimen_of(names))


def offered(report):
    return [set(row.names) for row in report.options]


def test_a_secondary_kit_mutation_turns_imatinib_to_sunitinib(report):
    found = report("GIST", "KIT W557_K558del", "KIT V654A")
    assert (found.therapies[0].names, row_of(found, "imatinib").tier) == (["sunitinib"], "avoid")


def test_tp53_does_not_resist_platinum(report):
    found = report("Ovarian cancer", "BRCA1 E23fs", "TP53 R248W")
    assert "avoid" not in {row_of(found, drug).tier for drug in ("carboplatin", "cisplatin")}


def test_t790m_defeats_erlotinib_in_any_combination(report):
    found = report("NSCLC", "EGFR exon 19 deletion", "EGFR T790M", "EGFR C797S")
    assert not [drugs for drugs in offered(found) if "erlotinib" in drugs]
    assert row_of(found, "erlotinib", "ramucirumab").tier == row_of(found, "osimertinib").tier == "avoid"


def test_an_exon_20_insertion_gets_neither_gefitinib_nor_a_withdrawn_drug(report):
    found = report("NSCLC", "EGFR A767_V769dup")
    assert not [drugs for drugs in offered(found) if drugs & {"gefitinib", "mobocertinib"}]
    assert row_of(found, "mobocertinib").withdrawal


def test_kras_does_not_select_for_regorafenib(report):
    found = report("Colorectal cancer", "KRAS G12D")
    assert (row_of(found, "regorafenib").section, row_of(found, "cetuximab").tier) == ("loose", "avoid")


def test_the_kras_g12c_inhibitors_lead_and_cite_both_sources(report):
    found = report("NSCLC", "KRAS G12C")
    assert {*found.therapies[0].names, *found.therapies[1].names} == {"sotorasib", "adagrasib"}
    assert {each.claim.source for each in row_of(found, "sotorasib").deciding} == {"civic", "topograph"}


def test_no_suggestion_turns_quizartinib(report):
    assert row_of(report("AML", "FLT3-ITD"), "quizartinib").verdict.effect == "benefit"


def test_the_combination_leads_for_egfr_with_met(report):
    assert report("NSCLC", "EGFR L858R", "MET amplification").therapies[0].names == [
        "osimertinib",
        "savolitinib",
    ]


def test_avapritinib_comes_from_topograph(report):
    first = report("GIST", "PDGFRA D842V").therapies[0]
    assert (first.names, first.lead.claim.source) == (["avapritinib"], "topograph")


def test_a_row_shows_its_trial(report):
    row = report("NSCLC", "EGFR exon 19 deletion and T790M").therapies[0]
    assert row.names == ["osimertinib"]
    assert [each for each in row.deciding if re.search("419 patients.*PFS HR 0.30 against", each.study)]


@pytest.mark.parametrize("name", ["approved", "board"])
def test_a_boards_answers(report, real_data, name):
    wanted, faults = [], []
    for case in map(json.loads, (real_data / "cases" / f"{name}.jsonl").read_text().splitlines()):
        found = report(case["disease"], *case["variants"])
        first = [set(row.names) for row in found.therapies[:FIRST_ROWS] if row.is_option]
        wanted += [any(set(drugs) <= row for row in first) for drugs in case.get("must", [])]
        never, never_alone = set(case.get("never", [])), set(case.get("never_alone", []))
        faults += [(case["variants"], row) for row in offered(found) if row & never or row <= never_alone]
        avoided = (row.names for row in found.therapies if row.tier == "avoid")
        faults += [(case["variants"], row) for row in avoided if set(row) <= set(case.get("not_opposed", []))]
    assert faults == []
    assert sum(wanted) / len(wanted) >= 0.9
