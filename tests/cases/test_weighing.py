"""Rows and their tiers."""

from dataclasses import replace

import pytest
from support.cases import item, suggesting, verdicts

from evitier.cases.rows import MOST_SUGGESTIONS
from evitier.domain.study import StudyFacts
from evitier.reports.case.paragraphs import not_offered

DELETION, T790M = "EGFR Exon 19 Deletion", "EGFR T790M"


def test_a_combination_is_one_row_and_substitutes_are_one_each(report):
    found = report(
        item(T790M, "Cetuximab,Afatinib"),
        item(T790M, "Afatinib Dimaleate,Erbitux", level="C"),
        item(T790M, "Erlotinib,Gefitinib", "resistance", therapy_interaction_type="Substitutes"),
    )
    assert [(row["names"], row["papers"]) for row in found.record()["therapies"]] == [
        (["afatinib", "cetuximab"], 2),
        (["erlotinib"], 1),
        (["gefitinib"], 1),
    ]


def test_a_named_regimen_is_the_row_of_its_drugs(report):
    (row,) = report(
        item(T790M, "FOLFOX Regimen"), item(T790M, "Fluorouracil,Leucovorin,Oxaliplatin")
    ).therapies
    assert (row.title, len(row.evidence)) == ("FOLFOX", 2)


@pytest.mark.parametrize(
    ("level", "disease", "tier", "section"),
    [
        ("A", "NSCLC", "standard", "for"),
        ("A", "lung", "standard", "for"),
        ("A", "solid", "standard", "for"),
        ("B", "adenocarcinoma", "clinical", "for"),
        ("B", "solid", "other cancer", "elsewhere"),
        ("A", "melanoma", "other cancer", "elsewhere"),
        ("C", "NSCLC", "early", "loose"),
        ("D", "melanoma", "early", "loose"),
    ],
)
def test_tiers(report, level, disease, tier, section):
    (row,) = report(item(T790M, level=level, disease=disease)).therapies
    assert (row.tier, row.section) == (tier, section)


def test_without_a_diagnosis_no_cancers_evidence_is_the_patients_own(report):
    found = report(item(T790M, level="A"), item(T790M, "Otherinib", level="A", disease="solid"), disease="")
    assert [(row.title, row.tier) for row in found.therapies] == [
        ("Otherinib", "standard"),
        ("Examplinib", "other cancer"),
    ]


@pytest.mark.parametrize(
    ("profile", "disease", "alone"),
    [("KRAS Mutation", "NSCLC", "early"), ("KRAS G12D", "solid", "other cancer")],
)
def test_a_study_of_mutations_or_cancers_in_general_needs_a_second_source(
    report, library, profile, disease, alone
):
    found = report(item(profile, disease=disease), item(profile, disease=disease), variants="KRAS G12D")
    assert found.therapies[0].tier == alone
    library.add([suggesting(profile)])
    library.accept_finding(1, library.get(1).findings[0].key)
    assert report(variants="KRAS G12D").therapies[0].tier == "clinical"


def test_a_negative_trial_in_the_disease_disputes_another_cancers_standard(report):
    found = report(item(T790M, level="A", disease="melanoma"), item(T790M, claim="no benefit"))
    assert [(row["section"], row["effect"]) for row in found.record()["therapies"]] == [
        ("loose", "conflicting")
    ]


def test_evidence_on_a_class_is_on_its_drugs(report):
    items = item("BRCA1 Mutation", "PARP Inhibitor", level="A"), item("BRCA1 Mutation", "Olaparib", level="D")
    found = report(*items, variants="BRCA1 E23fs")
    assert [(row.title, row.tier) for row in found.therapies] == [
        ("Olaparib", "standard"),
        ("PARP inhibitor", "standard"),
    ]


def test_a_withdrawn_drug_is_marked_and_is_no_option(report):
    items = item("EGFR Exon 20 Insertion", "Mobocertinib", level="A"), item("EGFR Exon 20 Insertion")
    first, second = report(*items, variants="EGFR A767_V769dup").record()["therapies"]
    assert (first["title"], second["section"], second["withdrawn"]) == ("Examplinib", "loose", True)
    assert "mobocertinib was withdrawn in 2023" in second["cautions"][0]


def test_a_variation_follows_the_rows_that_bring_another_drug(report):
    osimertinib = [
        item(T790M, drugs, level="A") for drugs in ["Osimertinib"] * 3 + ["Osimertinib,Pemetrexed"] * 2
    ]
    found = report(*osimertinib, item(T790M, "Lazertinib", level="A"))
    assert [row.title for row in found.therapies] == ["Osimertinib", "Lazertinib", "Osimertinib + pemetrexed"]


def test_one_drug_follows_its_targeted_combination(report):
    drugs = "Dabrafenib", "Dabrafenib", "Dabrafenib,Trametinib"
    found = report(*(item("BRAF V600E", each, level="A") for each in drugs), variants="BRAF V600E")
    assert [row.title for row in found.therapies] == ["Dabrafenib + trametinib", "Dabrafenib"]


@pytest.mark.parametrize(
    ("variants", "cautions"),
    [
        ("KRAS wild type\nNRAS wild type", [[]]),
        ("KRAS wild type", [["depends on NRAS, for which no result is given"]]),
        ("KRAS wild type\nNRAS Q61K", []),
        ("TP53 R175H", []),
    ],
)
def test_a_profile_of_negations_needs_a_negative_result(report, variants, cautions):
    found = report(item("NOT KRAS Mutation AND NOT NRAS Mutation", level="A"), variants=variants)
    assert [row["cautions"] for row in found.record()["therapies"]] == cautions


def test_a_stable_microsatellite_is_the_negative_of_an_unstable_one(report):
    assert report(item("NOT MSI High", level="A"), variants="MSS").therapies[0].tier == "standard"


def test_resistance_that_needs_a_further_change_is_named_and_not_counted(report):
    found = report(item(f"{T790M} AND EGFR C797S", claim="resistance")).record()
    assert found["therapies"] == []
    assert [(each["subject"], each["therapies"]) for each in found["unmet"]] == [
        (f"{T790M} AND EGFR C797S", ["Examplinib"])
    ]


def test_other_types_of_evidence_follow(report):
    found = report(item(T790M, "", "diagnosis"), item(T790M, "", "poor outcome"))
    assert found.therapies == []
    assert [row.verdict.effect for row in found.other_evidence] == ["poor outcome", "supports the diagnosis"]


def test_a_retracted_paper_does_not_count_and_a_curated_one_is_not_suggested_again(report):
    papers = [suggesting(T790M, claim="resistance", pmid="1"), suggesting(T790M, pmid="2", retracted=True)]
    found = report(item(T790M, pmid="1"), item(T790M, level="A", pmid="2"), papers=papers)
    assert verdicts(found) == [("Examplinib", "clinical", "benefit")]
    assert [each.papers[0].pmid for each in found.therapies[0].evidence] == ["1"]
    assert found.record()["retracted_papers"] == ["2"]


def unlikely(paper):
    paper.findings[0].confidence = 0.3
    return paper


@pytest.mark.parametrize(
    "paper",
    [
        unlikely(suggesting(T790M)),
        suggesting(T790M, firm=False),
        replace(suggesting(T790M), study=StudyFacts("review")),
        replace(suggesting(T790M), out_of_scope=True),
    ],
    ids=["unlikely", "not firm", "a review's", "out of scope"],
)
def test_a_doubtful_suggestion_reaches_no_report(report, paper):
    assert report(papers=[paper]).therapies == []


def test_a_suggestion_in_another_disease_reaches_no_report(report):
    assert report(papers=[suggesting(T790M)], disease="melanoma").therapies == []


def test_a_suggestion_that_disagrees_is_never_crowded_out(report):
    papers = [suggesting(T790M) for _ in range(MOST_SUGGESTIONS + 3)]
    found = report(item(T790M), papers=[*papers, suggesting(T790M, claim="resistance", level="D")])
    effects = [each.effect for each in found.therapies[0].evidence]
    assert (len(effects), "resistance" in effects) == (1 + MOST_SUGGESTIONS, True)


def test_a_rare_variant_gets_the_papers_that_name_its_exon(report):
    papers = [replace(suggesting(f"KIT Exon {exon} Mutation"), findings=[]) for exon in (17, 18)]
    (mention,) = report(variants="KIT A829P", papers=papers).mentions
    assert (mention.closeness, "Exon 18" in mention.text) == ("exon", True)


@pytest.mark.parametrize(
    ("receptors", "tier"),
    [
        ("ER positive", "standard"),
        ("ER negative; PR positive", "standard"),
        ("HER2 negative", "standard"),
        ("ER negative", "early"),
        ("ER negative; PR negative", "early"),
    ],
)
def test_a_drug_that_needs_a_receptor_is_no_option_without_it(report, receptors, tier):
    claim = item("PIK3CA Mutation", "Examplinib,Fulvestrant", level="A")
    found = report(claim, variants=f"PIK3CA H1047R; {receptors}")
    (row,) = found.record()["therapies"]
    assert row["tier"] == tier
    assert ("needs a receptor" in row["rule"]) == bool(not_offered(found)) == (tier == "early")


def test_a_second_source_on_another_result_does_not_lift_a_row(report, library):
    on_wild_type = item("KRAS Wildtype", "Otherinib")
    table = library.path.with_name("rules.csv")
    rows = [f"{T790M},NSCLC,{drug},benefit" for drug in ("otherinib", "examplinib")]
    table.write_text("\n".join(["profile,disease,therapy,effect", *rows]), encoding="utf-8")
    library.knowledge.add(table)
    found = report(on_wild_type, item(T790M), variants=f"{T790M}; KRAS wild type")
    assert [row.title for row in found.therapies] == ["Examplinib", "Otherinib"]


def test_what_adds_to_a_combination_that_withstands_a_change_stands_too(report):
    found = report(
        item(DELETION, "Examplinib", level="A"),
        item(T790M, "Examplinib", "resistance"),
        item(T790M, "Examplinib,Otherinib"),
        item(DELETION, "Examplinib,Otherinib,Carboplatin", level="A"),
        item(DELETION, "Examplinib,Carboplatin", level="A"),
        variants=[DELETION, T790M],
    )
    rows = {row.title: each for row, each in zip(found.therapies, found.record()["therapies"], strict=True)}
    assert {title: row["tier"] for title, row in rows.items()} == {
        "Examplinib + otherinib + carboplatin": "standard",
        "Examplinib + otherinib": "clinical",
        "Examplinib": "avoid",
        "Examplinib + carboplatin": "avoid",
    }
    assert "does not rule out Examplinib + otherinib" in rows["Examplinib"]["rule"]


@pytest.mark.parametrize(("added", "cautions"), [("Carboplatin", 1), ("Savolitinib", 0)])
def test_a_caution_stays_with_a_larger_regimen_unless_that_targets_its_cause(report, added, cautions):
    found = report(
        item(DELETION, "Examplinib,Otherinib", level="A"),
        item("MET Amplification", "Examplinib,Otherinib", "resistance", level="C"),
        item(DELETION, f"Examplinib,Otherinib,{added}", level="A"),
        variants=[DELETION, "MET Amplification"],
    )
    assert {len(row.names): len(row.cautions) for row in found.therapies} == {2: 1, 3: cautions}


@pytest.mark.parametrize(("profile", "cautions"), [(T790M, 0), ("EGFR Oncogenic Mutation", 1)])
def test_only_responses_with_the_very_change_answer_a_cell_line(report, profile, cautions):
    claims = item(profile, level="A"), item(T790M, claim="resistance", level="D")
    (row,) = report(*claims, variants=T790M).therapies
    assert (row.tier, len(row.cautions)) == ("standard", cautions)


def test_a_suggested_benefit_that_ignores_a_resisting_change_is_not_shown(report, library):
    library.add([suggesting(DELETION), suggesting(T790M)])
    claims = item(DELETION, level="A"), item(T790M, claim="resistance")
    (row,) = report(*claims, variants=[DELETION, T790M]).therapies
    assert [each.claim.profile for each in row.evidence if each.is_suggested] == [T790M]


@pytest.mark.parametrize(("change", "shown"), [("KRAS G12D", 1), ("KRAS K117R", 0)])
def test_a_suggestion_on_mutations_at_large_needs_an_established_driver(report, library, change, shown):
    library.add([suggesting("KRAS Mutation")])
    classed = "pathogenic" if shown else "likely pathogenic"
    assert len(report(variants=f"{change} ({classed})").therapies) == shown
