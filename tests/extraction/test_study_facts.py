"""The `study` annotator. Every abstract here is fictional."""

import json
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evitier import Labeler, Paper
from evitier.extraction.study.counts import value_of

TITLE = "Zorvatinib versus docetaxel in ALK-positive lung cancer: a randomised phase III trial"
METHODS = (
    "BACKGROUND: Zorvatinib showed activity in a phase 2 trial of 61 patients. "
    "METHODS: Patients were randomly assigned to receive zorvatinib (200 mg daily) or docetaxel. "
    "The primary endpoint was progression-free survival. "
    "RESULTS: Of 530 patients screened, 419 were randomly assigned. "
)
BETTER = (
    "Progression-free survival was longer with zorvatinib (hazard ratio 0.51, 95% CI 0.40-0.66; p<0.001). "
)
SAME = (
    "Median progression-free survival was 5.1 and 4.9 months (hazard ratio 0.95, 95% CI 0.75-1.21; p=0.61). "
)
TRIAL = METHODS + BETTER + "CONCLUSIONS: Zorvatinib prolonged progression-free survival. (NCT00000001.)"
COHORT = "We retrospectively reviewed the records of patients with glioma. {} Median survival was 14 months."


@cache
def labeler():
    return Labeler(tasks=["study"])


def study(abstract, title="", types=()):
    return next(labeler().label([Paper(abstract, title, publication_types=list(types))])).study


def trial(sentences, title=""):
    return study(f"METHODS: We did a randomised trial. {sentences} RESULTS: Few had adverse events.", title)


def test_a_randomised_trial_reaches_json_lines_whole(run, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"title": TITLE, "abstract": TRIAL}))
    assert run("label", tmp_path / "in.jsonl", "--tasks", "study", "-o", tmp_path / "out.jsonl").status == 0
    expected = {
        "design": "randomised trial",
        "phase": "3",
        "participants": 419,
        "counted": "people",
        "population": "ALK-positive lung cancer",
        "intervention": "Zorvatinib",
        "comparator": "docetaxel",
        "result": "positive",
        "analysis": None,
        "registrations": ["NCT00000001"],
    }
    assert json.loads((tmp_path / "out.jsonl").read_text())["study"].items() >= expected.items()


def test_it_needs_no_title_and_no_headings():
    bare = TRIAL
    for heading in ("BACKGROUND: ", "METHODS: ", "RESULTS: ", "CONCLUSIONS: "):
        bare = bare.replace(heading, "")
    facts = study(bare)
    assert (facts.design, facts.participants, facts.result) == ("randomised trial", 419, "positive")
    assert (facts.intervention, facts.comparator) == ("zorvatinib", "docetaxel")
    assert facts.phase is None, "the phase 2 trial is an earlier one"


def test_sources_and_phrases_are_the_papers_own_words():
    abstract = (
        "In this phase\xa03 trial, 1\u2009204 patients with β-catenin–mutant hepatoma were randomly"
        " assigned to interferon-α or placebo. The primary end point was overall survival. Overall survival"
        " did not differ (hazard ratio 0·98; p=0·81). Interferon-α did not prolong overall survival."
    )
    facts = study(abstract)
    assert (facts.phase, facts.participants, facts.result) == ("3", 1204, "negative")
    quoted = {source.fact: abstract[source.start : source.end] for source in facts.sources}
    assert quoted["participants"] == "1\u2009204"
    assert quoted["population"] == facts.population == "patients with β-catenin–mutant hepatoma"
    assert quoted["intervention"] == facts.intervention == "interferon-α"
    assert quoted["result"].startswith("Overall survival did not differ")


@pytest.mark.parametrize(
    ("design", "title", "abstract"),
    [
        ("guideline", "Sarcoma: ESMO Clinical Practice Guideline for diagnosis", "Biopsy comes first."),
        ("guideline", "An Implementation Consortium (CPIC) guideline for ZOR1", "Doses should be halved."),
        ("guideline", "The ninth edition of the WHO classification of sarcomas", "Two entities are new."),
        (
            "guideline",
            "",
            "An expert panel convened to review the evidence on testing in sarcoma. These guidelines cover"
            " diagnosis and treatment. The recommendations are discussed, with the literature behind them.",
        ),
        (
            "observational",
            "Adherence to clinical practice guidelines for sarcoma",
            COHORT.format("We included 310 patients."),
        ),
        (
            "systematic review",
            "",
            "We searched PubMed and Embase for randomised trials. Nine trials with 2,100 patients were"
            " included in the meta-analysis. The pooled hazard ratio was 0.8.",
        ),
        (
            "protocol",
            "",
            "This is a randomised phase 3 trial. 400 patients will be randomised to zorvatinib or placebo."
            " The primary endpoint is overall survival. Quality of life will be assessed every year.",
        ),
        ("protocol", "Zorvatinib in glioma: a protocol for a systematic review", "We will search Embase."),
        (
            "trial",
            "",
            "In this open-label, single-arm phase 2 study, 44 patients received zorvatinib. The response rate"
            " was 41%. Toxicity was mild. A randomised phase 3 trial is warranted.",
        ),
        (
            "observational",
            "",
            COHORT.format("The 300 patients were randomly divided into a training set and a validation set."),
        ),
        (
            "observational",
            "",
            "A randomised phase 3 trial showed that zorvatinib improved survival. " + COHORT.format(""),
        ),
        ("case report", "", "We report a 54-year-old woman with glioma who responded to zorvatinib."),
        (
            "preclinical",
            "",
            "Zorvatinib induced apoptosis in glioma cell lines in vitro. Mice with xenografts were randomly"
            " assigned to zorvatinib or vehicle. Knockdown of ALK reduced phosphorylation and tumour growth.",
        ),
        (
            "review",
            "",
            "Several randomised phase 3 trials have changed the treatment of glioma. In this review, we"
            " summarise recent advances and discuss future directions.",
        ),
        ("other", "Correction: Zorvatinib in glioma", "The dose in the second table was wrong."),
    ],
)
def test_designs(design, title, abstract):
    facts = study(abstract, title)
    assert (facts.design, facts.result) == (design, None)


@pytest.mark.parametrize(
    ("types", "design", "phase"),
    [
        (["Journal Article", "Practice Guideline", "Review"], "guideline", None),
        (["Case Reports", "Review"], "case report", None),
        (["Clinical Trial, Phase I", "Clinical Trial, Phase II"], "trial", "1/2"),
        (["Clinical Trial, Phase III", "Randomized Controlled Trial"], "randomised trial", "3"),
        (["Randomized Controlled Trial", "Clinical Trial Protocol"], "protocol", None),
        (["EDITORIAL"], "other", None),
    ],
)
def test_publication_types_settle_what_the_abstract_leaves_open(types, design, phase):
    facts = study("Zorvatinib is given to patients with glioma.", types=types)
    assert (facts.design, facts.phase) == (design, phase)


@pytest.mark.parametrize(
    ("words", "phase"),
    [("phase Ib/II", "1/2"), ("phase-2b", "2"), ("Phase 1-2", "1/2"), ("phase Ⅲ", "3"), ("phase three", "3")],
)
def test_phases(words, phase):
    assert trial(f"It was a {words} study.").phase == phase


@pytest.mark.parametrize(
    ("subtitle", "types", "design", "result"),
    [
        ("a prospective cohort study", [], "observational", None),
        ("a prospective cohort study", ["Randomized Controlled Trial"], "randomised trial", "negative"),
        ("a randomised two-cohort study", [], "randomised trial", "negative"),
    ],
)
def test_a_cohort_study_by_its_title_is_no_randomised_trial(subtitle, types, design, result):
    facts = study(METHODS + SAME + "CONCLUSIONS: Zorvatinib did not help.", f"Zorvatinib: {subtitle}", types)
    assert (facts.design, facts.result) == (design, result)


def test_a_recommended_dose_is_no_phase():
    abstract = (
        "This open-label dose-escalation study in 20 patients set the recommended phase 2 dose at 5 mg."
    )
    assert (study(abstract).design, study(abstract).phase) == ("trial", None)


@pytest.mark.parametrize(
    ("sentences", "size"),
    [
        ("One hundred and twenty-nine patients were randomised.", 129),
        ("Women (N = 228) were randomly assigned to yoga (n = 114) or usual care (n = 114).", 228),
        ("Patients were randomly assigned to yoga (n = 70) or usual care (n = 80).", 150),
        ("We randomly assigned 234 patients to receive surgery and 235 patients to receive radiation.", 469),
        ("We identified 697 patients, 585 of whom were randomly allocated.", 585),
        ("Of 900 patients screened, 120 were randomly assigned in the trial.", 120),
        ("Of 900 patients who underwent screening, 120 underwent randomization to a trial regimen.", 120),
        ("In all, 120 patients were assigned to treatment (70 to zorvatinib and 50 to placebo).", 120),
        ("Between 1998 and 2004, 1,999 patients were enrolled.", 1999),
        ("The trial closed after 74 of the planned 92 patients were enrolled.", 74),
        ("In 2015 patients with stage 4 disease were eligible, if aged 18 to 75 years.", None),
        ("The rate was 42 per 1000 women.", None),
        ("Nausea occurred in 12 (20%) patients.", None),
        ("In all, 84 patients were assigned to yoga, 80 to massage, and 83 to rest.", 247),
        ("In all, 90 women were assigned to the yoga group or the rest group (45 women in each group).", 90),
        ("In all, 40 (50%) patients were assigned to yoga and 41 (50%) to rest.", 81),
        ("We included 60 patients in arm A (35 women) and 58 patients in arm B (30 women).", 118),
        ("Then 154 patients received yoga, 149 massage, and 152 both.", None),
        ("In all, 61 patients were treated with yoga and 60 with rest.", 121),
        ("In a trial involving 300 patients, we randomly assigned 240 patients.", 240),
        ("The first 55 enrolled patients did well. So did 88 patients who came later.", None),
        ("Of 900 screened patients, 100 were enrolled. Plasma came from 180 patients.", 100),
        ("At first 59 patients were enrolled in the dose-escalation phase.", None),
        ("With 1,000 patients randomised, the trial would have 80% power.", None),
        ("Among the 423 patients with high expression, median overall survival was 9 months.", None),
    ],
)
def test_participants_of_a_trial(sentences, size):
    assert trial(sentences).participants == size


@pytest.mark.parametrize(
    ("sentence", "size", "counted"),
    [
        ("Mutations were found in 78 (12.6%) of the 617 patients.", 617, "people"),
        ("We compared 120 patients and 130 healthy volunteers.", 250, "people"),
        ("We enrolled 500 patients and 450 were included in the analysis.", 500, "people"),
        ("Of 120 patients, 30 men and 40 women had seizures.", 120, "people"),
        ("We sequenced 121 fresh primary tumours, and 5 patients relapsed.", 121, "samples"),
        ("Each year 300,000 patients worldwide are diagnosed.", None, None),
    ],
)
def test_participants_of_a_cohort(sentence, size, counted):
    facts = study(COHORT.format(sentence))
    assert (facts.design, facts.participants, facts.counted) == ("observational", size, counted)


def test_a_case_report_counts_its_own_cases():
    known = "Only 40 cases have been reported. "
    assert study(known + "We present a case of glioma in a 9-year-old boy.").participants == 1
    assert study(known + "We report two cases of glioma, in a 9-year-old boy and a girl.").participants == 2


@pytest.mark.parametrize(
    ("words", "value"),
    [("forty-one", 41), ("two hundred and six", 206), ("three thousand ten", 3010), ("12 345", 12345)],
)
def test_numbers(words, value):
    assert value_of(words) == value


@pytest.mark.parametrize(
    ("title", "sentence", "intervention", "comparator"),
    [
        (
            "",
            "Patients were randomly assigned to placebo or zorvatinib 20 mg daily.",
            "zorvatinib",
            "placebo",
        ),
        (
            "",
            "Patients were randomised (2:1) to receive cisplatin alone or cisplatin plus zorvatinib.",
            "cisplatin plus zorvatinib",
            "cisplatin alone",
        ),
        (
            "Cisplatin with or without zorvatinib in glioma",
            "",
            "Cisplatin with or without zorvatinib",
            "Cisplatin",
        ),
        (
            "Effect of guided walking on fatigue in glioma",
            "Patients were randomised to GW or usual care.",
            "guided walking",
            "usual care",
        ),
        (
            "Alpelisib for glioma",
            "We compared alpelisib (300 mg) plus fulvestrant with placebo plus fulvestrant in glioma.",
            "alpelisib (300 mg) plus fulvestrant",
            "placebo plus fulvestrant",
        ),
        (
            "Midostaurin plus chemotherapy for glioma",
            "Patients were randomly assigned to receive chemotherapy plus either midostaurin or placebo.",
            "Midostaurin plus chemotherapy",
            None,
        ),
        (
            "Open versus laparoscopic surgery for sarcoma",
            "Half of the women had open surgery.",
            "open surgery",
            "laparoscopic surgery",
        ),
        (
            "",
            "Women were randomly assigned to receive docetaxel or nab-paclitaxel."
            " Fewer relapsed than with docetaxel.",
            "nab-paclitaxel",
            "docetaxel",
        ),
        (
            "",
            "Arm A received icotinib alone, while arm B received icotinib plus radiotherapy.",
            "icotinib plus radiotherapy",
            "icotinib alone",
        ),
        ("Dose-dense temozolomide for glioma", "", "Dose-dense temozolomide", None),
        ("Fatigue in glioma: results of a trial", "Patients were randomised to two groups.", None, None),
    ],
)
def test_arms(title, sentence, intervention, comparator):
    facts = trial(sentence, title)
    assert (facts.intervention, facts.comparator) == (intervention, comparator)


@pytest.mark.parametrize(
    ("title", "sentence", "intervention", "comparator"),
    [
        ("", "cisplatin (standard arm) or oxaliplatin.", "oxaliplatin", "cisplatin"),
        ("Olaparib versus niraparib in glioma", "olaparib, niraparib, or placebo.", "olaparib", "placebo"),
        ("Nivolumab versus topotecan or docetaxel", "two arms.", "Nivolumab", "topotecan or docetaxel"),
        ("Cisplatin versus carboplatin, both with etoposide", "two arms.", "Cisplatin", "carboplatin"),
        (
            "Effect of walking on fatigue",
            "walking or a control group. The control group received a leaflet.",
            "walking",
            "control group received a leaflet",
        ),
        (
            "Weekly paclitaxel versus paclitaxel every 3 weeks in glioma",
            "two arms.",
            "Weekly paclitaxel",
            "paclitaxel every 3 weeks",
        ),
        # What would be a guess, or only a part of an arm, is left empty.
        ("", "erlotinib or docetaxel.", None, None),
        ("", "radiotherapy alone or radiotherapy plus cisplatin, to test non-inferiority.", None, None),
        ("Early versus delayed surgery for glioma", "two arms.", None, "delayed surgery"),
        ("A phase 3 trial of olaparib in glioma", "olaparib or a control group.", "olaparib", None),
        ("Olaparib in glioma", "two arms. No treatment-related deaths occurred.", "Olaparib", None),
    ],
)
def test_an_arm_is_settled_or_empty(title, sentence, intervention, comparator):
    facts = trial(f"Patients were randomly assigned to {sentence}", title)
    assert (facts.intervention, facts.comparator) == (intervention, comparator)


def test_a_drug_is_not_quoted_without_its_unknown_partner():
    abstract = "In this single-arm phase 2 trial, 30 patients took part."
    assert study(abstract, "Cancer cooling in combination with immunotherapy").intervention is None
    assert study(abstract, "A study of Z-1 and cisplatin in glioma").intervention == "Z-1 and cisplatin"


def test_a_single_arm_trial_has_no_comparator():
    abstract = "There is no standard of care. In this single-arm phase 2 trial, 30 patients took it."
    facts = study(abstract, "A phase 2 study of ZV-1001 in patients with glioma")
    assert (facts.design, facts.intervention, facts.comparator) == ("trial", "ZV-1001", None)


def test_each_fact_names_its_rule():
    rules = {source.fact: source.rule for source in study(TRIAL, TITLE).sources}
    assert (rules["participants"], rules["comparator"]) == ("were randomised", "A versus B")
    assert sum(map(bool, rules.values())) == 5


def test_a_biomarker_is_no_intervention():
    assert study(COHORT.format(""), "Prognostic value of IDH1 in glioma").intervention is None


@pytest.mark.parametrize(
    ("results", "conclusion", "result"),
    [
        (SAME, "Zorvatinib significantly improved the response rate.", "negative"),
        (BETTER, "Zorvatinib did not prolong overall survival.", "positive"),
        (BETTER.replace("longer", "shorter"), "Progression-free survival was worse with it.", "negative"),
        ("", "The trial did not meet its primary endpoint, but zorvatinib was better in women.", "negative"),
        ("The trial was stopped early for futility. ", "Zorvatinib was well tolerated.", "negative"),
        (SAME, "Zorvatinib was non-inferior to docetaxel.", "positive"),
        (SAME, "Non-inferiority of zorvatinib was not demonstrated.", "negative"),
        ("", "Zorvatinib was well tolerated and deserves further study.", None),
    ],
)
def test_the_result_is_that_of_the_primary_endpoint(results, conclusion, result):
    assert study(f"{METHODS}{results}CONCLUSIONS: {conclusion}", TITLE).result == result


def test_a_phase_2_trial_may_have_a_lenient_test():
    abstract = METHODS + SAME.replace("0.61", "0.09") + "CONCLUSIONS: Zorvatinib deserves further study."
    assert study(abstract, TITLE).result == "negative"
    assert study(abstract, TITLE.replace("III", "II")).result is None


@pytest.mark.parametrize(
    ("title", "analysis"),
    [
        ("Zorvatinib in older patients: a post hoc analysis of a randomised trial", "secondary"),
        ("Zorvatinib in glioma: a pooled analysis of two randomised trials", "pooled"),
    ],
)
def test_a_second_look_at_trials_has_no_result(title, analysis):
    facts = study(TRIAL, title)
    assert (facts.design, facts.analysis, facts.result) == ("randomised trial", analysis, None)


def test_registrations_are_spelt_as_their_registries_do():
    numbers = "EudraCT number 2011-000000-11, NCT 00000002, ISRCTN00000003, NCT00000002 and NCT123."
    assert trial(numbers).registrations == ["EudraCT 2011-000000-11", "NCT00000002", "ISRCTN00000003"]


def test_a_paper_does_not_depend_on_its_neighbours():
    papers = [Paper("We enrolled 40"), Paper("patients were randomly"), Paper(TRIAL, TITLE), Paper("n")]
    together = [assessment.study for assessment in labeler().label(papers)]
    assert together == [study(paper.abstract, paper.title) for paper in papers]


_WORDS = (TRIAL + " versus with or without in ( ) [ ] n = 0 00 β ≥ <i> &lt; one hundred : . case of").split()


@given(*[st.lists(st.sampled_from(_WORDS), min_size=1, max_size=size).map(" ".join) for size in (80, 15)])
def test_any_text_gives_sources_inside_it(words, title):
    abstract = f"Patients {words}"
    for source in study(abstract, title, ["Randomized Controlled Trial"]).sources:
        assert 0 <= source.start < source.end <= len(title if source.field == "title" else abstract)


@pytest.mark.parametrize(
    "unit", ["12 patients and ", "(n = 12), ", "randomized to a or ", "phase 2 of ", "( "]
)
def test_repetitive_text_is_read_in_good_time(unit):
    text = "We randomly assigned patients to " + unit * (100_000 // len(unit))
    assert study(text, text, ["Randomized Controlled Trial"]).design == "randomised trial"
