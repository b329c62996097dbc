"""The five rules, each on fictional evidence."""

import pytest
from support.cases import item, suggesting, verdicts

from evitier.evidence.verdicts import Ruling

DELETION, T790M, C797S = "EGFR Exon 19 Deletion", "EGFR T790M", "EGFR C797S"


def rules(report):
    return {row["title"]: row["rule"] for row in report.record()["therapies"]}


def cautions(report):
    return {row["title"]: row["cautions"] for row in report.record()["therapies"]}


class TestOnlyADriverMatchesAClass:
    @pytest.mark.parametrize(
        ("variant", "rows"),
        [("BRCA2 S1982fs", 1), ("BRCA2 S2984L", 0), ("BRCA2 K3326*", 0), ("BRCA2 V2171V", 0)],
    )
    def test_evidence_on_a_genes_mutations(self, report, variant, rows):
        assert len(report(item("BRCA2 Mutation", level="A"), variants=variant).therapies) == rows

    def test_an_uncertain_change_matches_evidence_on_that_very_change(self, report):
        found = report(item("ATM R337C"), item("ATM R337", "Otherinib"), variants="ATM R337C (VUS)")
        assert (verdicts(found), found.variants) == ([("Examplinib", "clinical", "benefit")], [])

    @pytest.mark.parametrize(("variant", "rows"), [("EGFR L858R", 1), ("EGFR A767_V769dup", 0)])
    def test_subclasses_stay_apart(self, report, variant, rows):
        assert len(report(item("EGFR Mutation", level="A"), variants=variant).therapies) == rows

    def test_the_row_names_the_driver_and_its_class(self, report):
        said = rules(report(item(DELETION), variants="EGFR E746_A750del"))["Examplinib"]
        assert said == "EGFR E746_A750del is a driver, so evidence on EGFR Exon 19 Deletion applies."


class TestTheMostSpecificEvidenceDecides:
    @pytest.mark.parametrize("level", "BCD")
    def test_a_second_change_overrules_a_benefit_whatever_its_level(self, report, level):
        found = report(item(DELETION, level="A"), item(T790M, claim="resistance", level=level))
        assert verdicts(found) == [("Examplinib", "avoid", "resistance")]
        assert (
            "second change, EGFR T790M, overrules the benefit with EGFR Exon 19" in rules(found)["Examplinib"]
        )

    def test_a_benefit_with_the_second_change_answers_a_cell_line(self, report):
        items = item(DELETION, level="A"), item(T790M, level="A"), item(T790M, claim="resistance", level="D")
        found = report(*items, item(f"{DELETION} AND {T790M}", claim="resistance", level="D"))
        assert verdicts(found) == [("Examplinib", "standard", "benefit")]

    def test_between_cell_lines_the_benefit_needs_as_many_reports(self, report):
        items = item(DELETION, level="A"), item(T790M, level="D"), item(T790M, claim="resistance", level="D")
        assert report(*items).therapies[0].tier == "standard"
        assert report(*items, item(T790M, claim="resistance", level="D")).therapies[0].tier == "avoid"

    def test_a_change_in_the_drugs_target_overrules_a_benefit_with_another_gene(self, report):
        items = item("PTCH1 Q84*", "Vismodegib"), item("SMO D473H", "Vismodegib", "resistance", "D")
        assert report(*items, variants="PTCH1 Q84*, SMO D473H").therapies[0].tier == "avoid"

    def test_a_third_change_overrules_the_benefit_with_the_second(self, report):
        items = item(T790M, level="A"), item(C797S, claim="resistance", level="D")
        (row,) = report(*items, variants=[DELETION, T790M, C797S]).therapies
        assert (row.tier, [each.name for each in row.verdict.on]) == ("avoid", [C797S])

    def test_a_cell_line_with_the_first_change_is_no_second_change(self, report):
        items = item("KIT Exon 11 Mutation", level="A"), item("KIT V654A", level="A")
        found = report(
            *items,
            item("KIT W557_K558del", claim="resistance", level="D"),
            variants="KIT W557_K558del, KIT V654A",
        )
        assert verdicts(found) == [("Examplinib", "standard", "benefit")]

    def test_an_amplification_of_the_same_gene_is_only_a_caution(self, report):
        items = item(DELETION, level="A"), item("EGFR Amplification", claim="resistance", level="D")
        found = report(*items, variants=[DELETION, "EGFR amplification"])
        assert cautions(found) == {"Examplinib": ["resistance with EGFR Amplification (CIViC D)"]}

    @pytest.mark.parametrize(("level", "tier"), [("B", "avoid"), ("D", "standard")])
    def test_the_only_change_overrules_if_it_was_seen_in_patients(self, report, level, tier):
        items = item("KIT Mutation", level="A"), item("KIT D816V", claim="resistance", level=level)
        assert report(*items, variants="KIT D816V").therapies[0].tier == tier

    @pytest.mark.parametrize(
        ("benefit", "against", "expected"),
        [
            ("B", "C", ("clinical", "benefit")),
            ("C", "B", ("early", "resistance")),
            ("B", "B", ("early", "resistance")),
        ],
    )
    def test_between_equally_specific_claims_the_better_grade(self, report, benefit, against, expected):
        found = report(
            item(T790M, level=benefit), item(T790M, claim="resistance", level=against), variants=T790M
        )
        assert verdicts(found) == [("Examplinib", *expected)]

    @pytest.mark.parametrize(("level", "tier"), [("A", "early"), ("B", "standard")])
    def test_a_driver_with_a_standard_therapy_outranks_a_stain(self, report, level, tier):
        found = report(
            item("EGFR L858R", level=level),
            item("EGFR L858R", "Pembrolizumab", "resistance", "D"),
            item("CD274 Expression", "Pembrolizumab", level="A"),
            item("CD274 Expression", "Pembrolizumab,Pemetrexed", level="A"),
            variants="EGFR L858R\nPD-L1 TPS 80%",
        )
        assert [row.tier for row in found.therapies if "pembrolizumab" in row.names] == [tier, tier]

    def test_a_trial_of_the_codon_answers_a_cell_line_with_the_change(self, report):
        items = item("EGFR G719"), item("EGFR S768I"), item("EGFR G719S", claim="resistance", level="D")
        assert report(*items, variants="EGFR G719S, EGFR S768I").therapies[0].tier == "clinical"

    def test_a_claim_on_the_combination_stands_above_one_on_a_part(self, report):
        joint = item("EGFR L858R AND MET Amplification", "Osimertinib,Savolitinib", level="A")
        alone = [item("EGFR L858R", "Osimertinib", level="A") for _ in range(3)]
        found = report(*alone, joint, variants="EGFR L858R, MET amplification")
        assert [row.title for row in found.therapies] == ["Osimertinib + savolitinib", "Osimertinib"]

    def test_a_resisted_drug_takes_the_combinations_that_rely_on_it(self, report):
        found = report(
            item(DELETION, "Erlotinib", level="A"),
            item(T790M, "Erlotinib", "resistance"),
            item(DELETION, "Erlotinib,Samplemab", level="A"),
            item(T790M, "Erlotinib,Othermab"),
        )
        assert [(row.title, row.tier, row.verdict.ruling) for row in found.therapies] == [
            ("Erlotinib + othermab", "clinical", Ruling.MOST_SPECIFIC),
            ("Erlotinib", "avoid", Ruling.SECOND_CHANGE),
            ("Erlotinib + samplemab", "avoid", Ruling.RELIES_ON_DRUG),
        ]

    def test_a_drug_of_a_resisted_class_is_no_option_without_evidence_of_its_own(self, report):
        drugs = "Osimertinib", "Lazertinib", "Aumolertinib"
        items = [item(DELETION, drug, level="A") for drug in drugs]
        items += [item(C797S, drug, "resistance", "D") for drug in drugs[:2]]
        last = report(*items, variants=[DELETION, C797S]).therapies[-1]
        assert (last.title, last.tier, last.verdict.ruling) == (
            "Aumolertinib",
            "early",
            Ruling.CLASS_RESISTED,
        )

    def test_a_combination_that_was_chosen_for_another_driver_stays(self, report):
        found = report(
            item("ESR1 Expression", "Letrozole", level="A"),
            item("ESR1 D538G", "Letrozole", "resistance", "D"),
            item("PIK3CA H1047R AND ESR1 Expression", "Examplinib,Letrozole", level="A"),
            variants="ER positive\nESR1 D538G\nPIK3CA H1047R",
        )
        assert [row.tier for row in found.therapies] == ["standard", "avoid"]


class TestTheStandardOfCareStands:
    @pytest.mark.parametrize("profile", ["TP53 R175H", f"{T790M} AND TP53 R175H"])
    def test_a_co_alteration_adds_a_caution(self, report, profile):
        found = report(
            item(T790M, level="A"), item(profile, claim="resistance"), variants=[T790M, "TP53 R175H"]
        )
        assert verdicts(found) == [("Examplinib", "standard", "benefit")]
        assert cautions(found)["Examplinib"][0].endswith("TP53 R175H (CIViC B)")

    def test_one_case_report_adds_a_caution(self, report):
        items = item(DELETION, level="A"), item("EGFR E746_A750del", claim="resistance", level="C")
        found = report(*items, variants="EGFR E746_A750del")
        assert (found.therapies[0].tier, len(cautions(found)["Examplinib"])) == ("standard", 1)

    def test_resistance_that_is_standard_moves_it_and_its_combinations(self, report):
        found = report(
            item("NRAS Wildtype", "Cetuximab", level="A"),
            item("NRAS Wildtype", "Cetuximab,Irinotecan", level="A"),
            item("KRAS G13D", "Cetuximab"),
            item("KRAS Mutation", "Cetuximab", "resistance", "A"),
            variants="KRAS G13D\nNRAS wild type",
        )
        assert [row.tier for row in found.therapies] == ["avoid", "avoid"]

    def test_resistance_of_a_passenger_gene_alone_is_a_weak_sign(self, report):
        found = report(item("TP53 R248W", "Carboplatin", "resistance"), variants="TP53 R248W")
        assert [(row.section, row.verdict.ruling) for row in found.therapies] == [("loose", Ruling.WEAK_SIGN)]

    def test_resistance_of_a_drugs_own_target_in_patients_is_to_avoid(self, report):
        assert report(item(T790M, "Erlotinib", "resistance"), variants=T790M).therapies[0].tier == "avoid"

    def test_an_item_that_awaits_its_editor_is_no_standard_and_overrules_nothing(self, report):
        waiting = {"level": "A", "evidence_status": "submitted"}
        items = (
            item(T790M, level="C"),
            item(T790M, claim="resistance", **waiting),
            item(T790M, "Otherinib", **waiting),
        )
        assert verdicts(report(*items)) == [
            ("Otherinib", "clinical", "benefit"),
            ("Examplinib", "early", "benefit"),
        ]


class TestNotPredictiveIsNotNoBenefit:
    @pytest.mark.parametrize("claim", ["no benefit", "no resistance", "less benefit"])
    def test_it_is_neither_an_option_nor_to_avoid(self, report, claim):
        (row,) = report(item("KRAS Mutation", claim=claim, level="A"), variants="KRAS G12D").record()[
            "therapies"
        ]
        assert (row["effect"], row["section"]) == ("unclear", "loose")
        assert row["rule"] == "KRAS G12D does not select for or against it. It may still be an option."

    def test_less_benefit_than_another_genotype_overrules_nothing(self, report):
        found = report(item(DELETION, level="A"), item(T790M, claim="less benefit", level="A"))
        assert verdicts(found) == [("Examplinib", "standard", "benefit")]


class TestAModelNeverOverrulesPeople:
    def test_a_suggestion_leaves_the_weakest_curated_verdict(self, report):
        found = report(item(T790M, level="D"), papers=[suggesting(T790M, claim="resistance", level="A")])
        assert verdicts(found) == [("Examplinib", "early", "benefit")]
        assert [each.claim.source for each in found.therapies[0].evidence] == ["civic", "suggested"]

    def test_a_model_never_says_avoid_nor_offers(self, report):
        papers = [suggesting(T790M, "erlotinib", "resistance", level="A"), suggesting(T790M, level="A")]
        rows = report(papers=papers).record()["therapies"]
        assert [(row["section"], row["effect"]) for row in rows] == [
            ("suggested", "benefit"),
            ("suggested", "unclear"),
        ]

    def test_a_reader_confirms_or_rejects_a_suggestion(self, report, library):
        library.add([suggesting(T790M), suggesting(T790M, "otherinib")])
        library.accept_finding(1, library.get(1).findings[0].key)
        library.reject_finding(2, library.get(2).findings[0].key)
        (row,) = report().therapies
        assert (row.title, row.tier, row.lead.claim.source) == ("Examplinib", "clinical", "reader")
