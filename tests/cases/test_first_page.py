"""What stands on a report's first page."""

from dataclasses import replace

import pytest
from support.cases import item, suggesting

from evitier.domain.study import StudyFacts
from evitier.reports.case import outline, paragraphs

T790M = "EGFR T790M"


def trial(*arguments, **others):
    return replace(suggesting(*arguments, **others), study=StudyFacts("trial"))


def lines(report):
    return {section.key: [line.title for line in section.lines] for section in outline.first_page(report)}


def test_drugs_of_one_class_on_the_same_evidence_share_a_line(report):
    substitutes = {"therapy_interaction_type": "Substitutes"}
    found = report(item(T790M, "Osimertinib,Lazertinib,Pembrolizumab", **substitutes))
    assert lines(found) == {"clinical": ["Lazertinib; Osimertinib", "Pembrolizumab"]}


def test_a_row_with_a_comment_has_a_line_of_its_own_on_the_first_page(report, cases):
    report(*(item(T790M, f"Drug{number:02}inib", level="A") for number in range(15)))
    case = cases.add("One", "NSCLC", [T790M])
    cases.comment(case, "therapy:drug14inib", "Ask the pharmacy.")
    (section,) = outline.first_page(cases.report(case))
    assert (len(section.lines), section.lines[-1].title) == (9, "Drug14inib")
    assert section.left_off.startswith("6 more left off this page: Drug08inib")


def test_with_nothing_actionable_the_page_says_so_and_cell_lines_stay_folded(report):
    found = report(*(item(T790M, f"Cell{number}inib", level="D") for number in range(6)))
    assert (lines(found), paragraphs.no_option(found)[:22]) == ({}, "Nothing is actionable:")
    assert [(each.key, each.lines, len(each.further)) for each in outline.folded(found)] == [("loose", [], 6)]


def test_without_a_source_the_page_does_not_say_that_nothing_is_actionable(report):
    found = report()
    assert paragraphs.no_option(found).startswith("No knowledge base is loaded")
    assert all(name in found.warnings[0] for name in ("CIViC", "TOPOGRAPH"))


def test_negatives_are_named_and_passengers_counted(report):
    passengers = [f"TTN A{100 + number}V" for number in range(30)]
    found = report(variants=[T790M, "ALK fusion: not detected", *passengers])
    assert [each.name for each in outline.reported_alterations(found)] == [T790M]
    assert outline.other_results(found) == [
        ("Not detected", "ALK Fusion"),
        ("Of uncertain significance", "30 variants"),
    ]


@pytest.mark.parametrize(
    ("curated", "paper", "why"),
    [
        (
            item(T790M, level="A"),
            trial(T790M, claim="resistance"),
            "suggests resistance with EGFR T790M, and the",
        ),
        (item(T790M, claim="resistance", level="A"), trial(T790M), "the sources say resistance"),
        (item(T790M, level="D"), trial(T790M), "where the sources have only early evidence"),
        (item(T790M, "Otherinib"), trial(T790M), "where the sources have nothing on this therapy"),
        (item("BRAF V600E"), suggesting(T790M, level="C"), "No source has evidence on EGFR T790M"),
        (item(T790M, level="A"), trial(T790M), None),
        (item(T790M, level="D"), suggesting(T790M, level="D"), None),
    ],
)
def test_a_paper_is_new_if_it_contradicts_or_outranks_the_sources_or_is_all_there_is(
    report, curated, paper, why
):
    new = report(curated, papers=[paper], variants=T790M).record()["new_papers"]
    assert [(why in each["why"], each["text"]) for each in new] == (
        [(True, "This is what it found of examplinib.")] if why else []
    )


def test_the_abstracts_that_the_first_page_lacks(report):
    items = item(T790M, pmid="1"), item(T790M, pmid="2"), item(T790M, "Otherinib", level="D", pmid="3")
    assert outline.missing_abstracts(report(*items, papers=[suggesting(T790M, pmid="1")])) == ["2"]


def test_without_an_abstract_a_row_quotes_its_sources_design_and_result(report):
    statement = "Not funded. Phase 2 EXAMPLE. N=40. The trial was open. ORR was 45%. Toxicity was mild."
    (section,) = outline.first_page(report(item(T790M, evidence_statement=statement)))
    assert section.lines[0].statement == "Phase 2 EXAMPLE. … N=40. … ORR was 45%."


def test_with_an_open_question_the_page_does_not_say_that_nothing_is_actionable(report):
    found = report(item(T790M, level="A"), disease="lung canser")
    assert "not understood yet" in paragraphs.no_option(found)


def test_of_a_long_panel_the_markers_and_the_most_abundant_changes_are_shown(report):
    faint = [f"TP53 R{100 + number}* VAF 6%" for number in range(25)]
    found = report(variants=[*faint, "PTEN R233* VAF 40%", "TMB high"])
    assert {"PTEN R233*", "TMB High"} <= {each.name for each in outline.reported_alterations(found)}
