"""What a row says of a fictional paper, which is labelled as any other is."""

import pytest
from support.cases import curate, item

from evitier.cases import Case, report_on
from evitier.domain.paper import Paper

TWO_ARMS = Paper(
    "In this phase 3 trial, we randomly assigned 400 patients with lung cancer to receive afatinib or"
    " gefitinib. The primary end point was progression-free survival. Median progression-free survival was"
    " 12.0 months with afatinib and 8.0 months with gefitinib (hazard ratio, 0.61; 95% CI, 0.50 to 0.75;"
    " P<0.001). Afatinib significantly prolonged progression-free survival.",
    "Afatinib versus gefitinib in lung cancer with EGFR L858R",
    pmid="99000001",
)
THREE_ARMS = Paper(
    "In this phase 3 trial, we randomly assigned 600 patients with lung cancer to receive afatinib,"
    " cetuximab, and pemetrexed (triplet group); afatinib and cetuximab (doublet group); or docetaxel"
    " (control group)."
    " Median overall survival was 15.0 months in the triplet group and 9.0 months in the control group"
    " (hazard ratio, 0.55; 95% CI, 0.40 to 0.70). Median overall survival in the doublet group was 13.5"
    " months.",
    "Afatinib, cetuximab, and pemetrexed in lung cancer with EGFR L858R",
    pmid="99000002",
)


@pytest.mark.parametrize(
    ("paper", "profile", "therapies", "ending"),
    [
        (TWO_ARMS, "EGFR L858R", "Afatinib", "met its endpoint · PFS HR 0.61 against gefitinib"),
        (TWO_ARMS, "TP53 R175H", "Afatinib", "PFS HR 0.61 against gefitinib, all patients"),
        (TWO_ARMS, "EGFR L858R", "Gefitinib", "400 patients · as its comparator"),
        (TWO_ARMS, "EGFR L858R", "Erlotinib", "400 patients"),
        (TWO_ARMS, "EGFR L858R", "Afatinib,Cetuximab", "400 patients"),
        (
            THREE_ARMS,
            "EGFR L858R",
            "Afatinib,Cetuximab,Pemetrexed",
            "OS HR 0.55 for this arm against control",
        ),
        (THREE_ARMS, "EGFR L858R", "Afatinib,Cetuximab", "OS 13.5 vs 9 months for this arm against control"),
        (THREE_ARMS, "EGFR L858R", "Afatinib", "600 patients"),
    ],
)
def test_a_result_stands_only_beside_its_own_therapy(library, paper, profile, therapies, ending):
    library.add([paper])
    curate(library, item(profile, therapies, pmid=paper.pmid))
    assert report_on(library, Case("NSCLC", profile)).therapies[0].lead.study.endswith(ending)


@pytest.mark.parametrize(("titled", "count"), [("breast cancer", 1), ("lung cancer", 0)])
def test_a_paper_on_another_disease_is_no_further_paper(library, titled, count):
    abstract = "ERBB2 L755S is seen in breast cancer and lung cancer. We describe a staining method."
    library.add([Paper(abstract, f"A staining method for {titled}")])
    found = report_on(library, Case("breast cancer", "ERBB2 L755S"))
    rows = [row for row in (*found.therapies, *found.other_evidence) if row.lead.same_disease]
    assert len(found.mentions + rows) == count


def test_a_trial_of_another_variant_gives_no_result(library):
    library.add([TWO_ARMS])
    curate(library, item("EGFR L858R OR EGFR G719S", "Afatinib", pmid=TWO_ARMS.pmid))
    assert report_on(library, Case("NSCLC", "EGFR G719S")).therapies[0].lead.study.endswith("400 patients")
