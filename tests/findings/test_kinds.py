"""The kinds of mistake that most harm a report, in fictional abstracts and in real ones."""

import pytest

import evitier
from evitier.domain.paper import Paper
from evitier.labeler import Labeler


@pytest.fixture(scope="module")
def labeler():
    return Labeler(tasks=["findings"])


@pytest.fixture
def draft(labeler):
    return lambda title, abstract: labeler.assess([Paper(abstract, title=title)])[0].findings


def predictive(findings):
    return {
        (each.profile, "+".join(drug.name for drug in each.therapies), each.claim)
        for each in findings
        if each.therapies
    }


def test_a_second_change_resists_on_its_drivers_background(draft):
    findings = draft(
        "Acquired resistance to zorvatinib in RET-rearranged lung cancer",
        "RET fusions drive some lung cancers. We sequenced 14 patients at relapse."
        " RET G810R conferred resistance to zorvatinib.",
    )
    assert predictive(findings) == {("v::RET Fusion AND RET G810R", "zorvatinib", "no benefit")}
    assert (findings[0].rule, findings[0].doubt, findings[0].firm) == ("resistance", None, True)


def test_acquired_resistance_without_a_cause_is_no_finding(draft):
    abstract = "We followed 30 patients with KRAS G12C lung cancer. All developed resistance to zorvatinib."
    assert not predictive(draft("Acquired resistance to zorvatinib in KRAS G12C lung cancer", abstract))


def test_less_benefit_than_another_genotype_is_no_resistance(draft):
    findings = draft(
        "KIT genotype and zorvatinib",
        "We treated 200 patients with gastrointestinal stromal tumour. On zorvatinib, patients with KIT"
        " exon 11 mutations had longer survival than those with KIT exon 9 mutations.",
    )
    assert findings
    assert all(each.claim != "no benefit" for each in findings)


@pytest.mark.parametrize(
    ("patients", "profiles"),
    [
        ("BRAF V600E, MET-amplified lung cancer", {"BRAF V600E AND MET Amplification"}),
        ("BRAF V600E lung cancer with MET amplification", {"BRAF V600E AND MET Amplification"}),
        ("lung cancer with BRAF V600E or MET amplification", {"BRAF V600E", "MET Amplification"}),
    ],
)
def test_a_profile_and_a_combination_stay_whole(draft, patients, profiles):
    findings = draft(
        f"Zorvatinib plus quentatinib in {patients}",
        f"We treated 60 patients. Zorvatinib-quentatinib gave durable responses in {patients}.",
    )
    assert predictive(findings) == {(profile, "zorvatinib+quentatinib", "benefit") for profile in profiles}


def test_two_combinations_in_one_list(draft):
    findings = draft(
        "First-line regimens in BRAF V600E melanoma",
        "We pooled nine trials. Zorvatinib plus tarlexumab and quentatinib plus cisplatin"
        " improved survival in BRAF V600E melanoma.",
    )
    assert {drugs for _, drugs, _ in predictive(findings)} == {
        "zorvatinib+tarlexumab",
        "quentatinib+cisplatin",
    }


def test_a_hedged_result_keeps_below_one_half_and_says_why(draft):
    title, start = "Zorvatinib in BRAF V600E melanoma", "We treated 60 patients with BRAF V600E melanoma."
    (hedged,), (stated,) = (
        draft(title, f"{start} Zorvatinib {words} effective.") for words in ("may be", "was")
    )
    assert hedged.confidence < 0.5 < stated.confidence
    assert (hedged.doubt, stated.doubt) == ("only hedged or cited", None)


def test_finding_no_resistance_is_no_benefit(draft):
    finding, *_ = draft(
        "", "We studied 80 patients with lung cancer. KRAS G12V did not confer resistance to zorvatinib."
    )
    assert (finding.claim, finding.verdict) == ("no resistance found", "unclear")


def test_a_fusion_does_not_share_the_resistance_of_its_second_change(draft):
    findings = draft("", "Lung cancer cells with FGFR2-BICC1 V564F were resistant to zorvatinib.")
    assert predictive(findings) == {("FGFR2::BICC1 Fusion AND FGFR2 V564F", "zorvatinib", "no benefit")}


def test_shorter_survival_beside_a_lower_response_rate_is_no_resistance(draft):
    findings = draft(
        "Genotype and outcome on zorvatinib",
        "We treated 300 patients with EGFR-mutant lung cancer with zorvatinib. Patients with L858R had a"
        " lower response rate than those with exon 19 deletions. L858R was associated with inferior"
        " survival on zorvatinib.",
    )
    assert findings
    assert all(each.claim != "no benefit" for each in findings)


@pytest.mark.parametrize(
    "test",
    [
        "Neither EGFR T790M nor MET amplification was detected.",
        "We found no KIT or PDGFRA mutations.",
        "She tested negative for ALK rearrangement, MET amplification and ROS1 fusion.",
    ],
)
def test_what_was_not_found_has_no_finding(draft, test):
    assert not predictive(draft("", f"A woman had lung cancer. {test} She responded to zorvatinib."))


def test_a_study_of_a_drugs_levels_has_no_predictive_finding(draft):
    abstract = (
        "Zorvatinib is effective in KRAS G12C lung cancer. Sixteen healthy volunteers took it with"
        " itraconazole. The area under the curve rose by 40%. Both drugs were tolerated."
    )
    assert not predictive(draft("Effect of itraconazole on zorvatinib", abstract))


def test_a_benefit_regardless_of_a_variant_is_not_firm(draft):
    findings = draft(
        "PIK3CA mutations in a trial of zorvatinib",
        "We randomised 500 women with breast cancer. Zorvatinib prolonged survival irrespective of PIK3CA"
        " mutation.",
    )
    assert findings
    assert all(each.verdict == "unclear" for each in findings)


def test_real_papers(real_data, labeler):
    wanted = {"22277784", "21948233", "25939061", "18818391", "16818686", "41544643", "39815458", "26740259"}
    files = (real_data / "civic" / name for name in ("abstracts.jsonl", "recent.jsonl"))
    papers = [paper for file in files for paper in evitier.read(file) if paper.pmid in wanted]
    results = {result.paper.pmid: result.findings for result in labeler.assess(papers)}
    found = {pmid: predictive(findings) for pmid, findings in results.items()}

    resisting = {profile for each in found.values() for profile, _, claim in each if claim == "no benefit"}
    assert resisting.isdisjoint(
        {"v::ALK Fusion", "EML4::ALK Fusion", "BCR::ABL1 Fusion", "EGFR T790M", "EGFR L858R"}
    )
    assert ("BCR::ABL1 Fusion AND ABL1 F317L", "dasatinib", "no benefit") in found["18818391"]
    assert found["41544643"] == {
        ("EGFR Mutation AND MET Amplification", "savolitinib+osimertinib", "benefit")
    }
    assert not found["39815458"]
    assert {each.type for each in results["26740259"]} == {"prognostic"}
