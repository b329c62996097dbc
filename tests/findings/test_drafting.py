"""The bundled model on fictional abstracts, and on a few real ones."""

import pytest
from findings.hard_forms import CASES

import evitier
from evitier.domain.paper import Paper
from evitier.extraction.findings.suggestions import MOST_FINDINGS
from evitier.labeler import Labeler

PAPERS = [Paper(case.abstract, title=case.title) for case in CASES]


@pytest.fixture(scope="module")
def labeler():
    return Labeler(tasks=["findings"])


@pytest.fixture(scope="module")
def hard(labeler):
    return labeler.assess(PAPERS)


@pytest.fixture
def draft(labeler):
    return lambda abstract, title="": labeler.assess([Paper(abstract, title=title)])[0].findings


def names(finding):
    return {therapy.name for therapy in finding.therapies}


def verdicts(findings, profile, therapy):
    return {each.verdict for each in findings if each.profile == profile and therapy in names(each)} - {
        "unclear"
    }


@pytest.mark.parametrize("number", range(len(CASES)), ids=[case.form for case in CASES])
def test_hard_forms(hard, number):
    for (profile, therapy), wanted in CASES[number].expected.items():
        found = verdicts(hard[number].findings, profile, therapy)
        if wanted.startswith("not "):
            assert wanted.removeprefix("not ") not in found
        else:
            assert found == {wanted}


def test_a_paper_gets_the_same_findings_in_any_batch(labeler, hard):
    assert [each.findings for each in labeler.assess(PAPERS[::-1])] == [each.findings for each in hard[::-1]]
    assert labeler.assess(PAPERS[6:7])[0].findings == hard[6].findings


def test_findings_come_likeliest_first_and_point_at_sentences(hard):
    for result in hard:
        confidences = [finding.confidence for finding in result.findings]
        assert confidences == sorted(confidences, reverse=True)
        assert all(0 <= at < len(result.sentences) for each in result.findings for at in each.sentences)


@pytest.mark.parametrize(
    ("therapies", "interaction"),
    [
        ("zorvatinib plus tarlexumab", "combination"),
        ("the combination of zorvatinib and tarlexumab", "combination"),
        ("zorvatinib in combination with tarlexumab", "combination"),
        ("zorvatinib or tarlexumab", "substitutes"),
    ],
)
def test_a_combination_is_told_from_alternatives(draft, therapies, interaction):
    (finding,) = draft(
        f"We treated 80 patients with BRAF V600E colorectal cancer. Patients with BRAF V600E had durable"
        f" responses to {therapies}."
    )
    assert names(finding) == {"zorvatinib", "tarlexumab"}
    assert (finding.interaction, finding.verdict) == (interaction, "benefit")


@pytest.mark.parametrize(
    ("abstract", "claim"),
    [
        (
            "We sequenced 183 patients with mantle cell lymphoma. TP53 mutation was associated with shorter"
            " overall survival, and is an independent marker of poor prognosis.",
            "poor outcome",
        ),
        (
            "Among 400 patients with acute myeloid leukemia, those with NPM1 mutations had longer overall"
            " survival. NPM1 mutation predicts a favourable outcome.",
            "better outcome",
        ),
        (
            "Among 900 patients with colon cancer, KRAS mutation was not associated with overall survival."
            " KRAS mutation has no prognostic value.",
            "no effect on outcome",
        ),
        (
            "FOXL2 C134W was present in 86 of 89 granulosa cell tumours and in none of 300 other ovarian"
            " tumours. It is a specific diagnostic marker that distinguishes this tumour from its mimics.",
            "diagnostic",
        ),
        (
            "We genotyped 2,000 cases and 2,000 controls. Carriers of germline CHEK2 I157T had an increased"
            " risk of breast cancer (odds ratio 1.9). CHEK2 I157T is a susceptibility allele in these"
            " families.",
            "predisposing",
        ),
        (
            "We expressed ERBB3 E928G in NIH3T3 cells. The mutant induced anchorage-independent growth and"
            " colony formation, and formed tumours in nude mice. ERBB3 E928G is an oncogenic driver"
            " mutation.",
            "oncogenic",
        ),
        (
            "In a yeast transactivation assay, TP53 R337P abolished transcriptional activity compared with"
            " wild-type p53. The mutation showed loss of function with no dominant negative effect.",
            "functional",
        ),
    ],
)
def test_findings_of_other_types(draft, abstract, claim):
    first = draft(abstract)[0]
    assert (first.claim, first.therapies, first.verdict) == (claim, [], "unclear")


def test_the_effect_is_that_of_the_variants_patients(draft):
    abstract = (
        "We treated 200 patients with lung cancer with zorvatinib. The objective response rate was 40%. Among"
        " 90 patients with EGFR C797S, the response rate was 66%. Among 110 patients without EGFR C797S, the"
        " response rate was 19%. Zorvatinib was highly active in patients with EGFR C797S."
    )
    finding = draft(abstract, "A phase 2 trial of zorvatinib in lung cancer")[0]
    assert (finding.profile, finding.effect.value) == ("EGFR C797S", 66)
    assert finding.sentences[:2] == [4, 2]


def test_all_patients_effect_is_not_given_to_a_few_of_them(draft):
    findings = draft(
        "We treated 200 patients with lung cancer with zorvatinib. The objective response rate was 40%."
        " Tumours with MET amplification were resistant to zorvatinib.",
        "A phase 2 trial of zorvatinib in lung cancer",
    )
    assert findings
    assert all(finding.effect is None for finding in findings)


@pytest.mark.parametrize(
    ("title", "abstract"),
    [
        ("", "Hello."),
        ("", "BRAF is a kinase."),
        ("", "Nurses' workload rose in 12 cancer wards over five years."),
        ("", "We built a nanoparticle that images HER2 by magnetic resonance. It was stable in serum."),
        (
            "Zorvatinib in BRAF V600E melanoma: study protocol for a randomised trial",
            "Zorvatinib is active in BRAF V600E melanoma. We will randomise 300 patients to zorvatinib or"
            " placebo. The primary endpoint will be overall survival.",
        ),
    ],
)
def test_papers_with_nothing_to_say(draft, title, abstract):
    assert draft(abstract, title) == []


def test_thousands_of_entities_give_few_findings(draft):
    sentences = (
        f"In lung cancer, EGFR L{codon}R conferred resistance to erlotinib, gefitinib and afatinib."
        for codon in range(100, 1100)
    )
    assert 0 < len(draft(" ".join(sentences))) <= MOST_FINDINGS


def test_a_denial_straight_after_a_comparison_ends(draft):
    findings = draft(
        "With BRAF V600E, survival was poor, and the outlook improved little. It was better not."
    )
    assert all(finding.verdict == "unclear" for finding in findings)


def test_landmark_papers(real_data, labeler):
    wanted = {"25923549", "27959700", "15737014", "31566309", "23220880"}
    files = (real_data / "civic" / name for name in ("abstracts.jsonl", "additional.jsonl"))
    papers = [paper for file in files for paper in evitier.read(file) if paper.pmid in wanted]
    found = {result.paper.pmid: result.findings for result in labeler.assess(papers)}

    assert found["25923549"][0].effect.value == 61
    firm = [(each.profile, names(each), each.verdict) for each in found["27959700"] if each.firm]
    assert firm == [("EGFR T790M", {"osimertinib"}, "benefit")]
    for drug in ("erlotinib", "gefitinib"):
        assert verdicts(found["15737014"], "EGFR T790M", drug) == {"no benefit"}
    (doublet,) = (each for each in found["31566309"] if names(each) == {"encorafenib", "cetuximab"})
    assert (doublet.interaction, doublet.verdict, doublet.effect) == ("combination", "benefit", None)
    assert verdicts(found["23220880"], "ERBB2 V777L", "neratinib") == {"benefit"}
