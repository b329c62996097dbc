import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.assessed import assessed

import evitier
from evitier.domain.appraisal import Appraisal
from evitier.domain.effects import Effect
from evitier.domain.study import StudyFacts
from evitier.wording.study_line import study_line

TRIAL = (
    "In this randomised phase 3 trial, we assigned 419 patients with EGFR-mutated lung cancer to examplinib"
    " or chemotherapy. The primary endpoint was progression-free survival. Progression-free survival was"
    " significantly longer with examplinib (hazard ratio 0.30; 95% CI 0.23 to 0.41; P<0.001)."
)


def study(design, phase=None, participants=None, levels="B", *, result=None, analysis=None, **others):
    facts = StudyFacts(design, phase, participants, result=result, analysis=analysis)
    return assessed(design, levels, study=facts, **others)


def test_order_of_papers():
    expected = [
        study("randomised trial", "3", 900),
        study("randomised trial", "3", 200),
        study("randomised trial", "2", 200),
        study("trial", "2", 200),
        study("observational", None, 200),
        study("observational", None, 20),
        study("case report", None, 1, "C"),
        study("preclinical", levels="D"),
        assessed("possible inference", "E"),
        assessed("no level", ""),
        study("review", levels="AB"),
        study("randomised trial", "3", 900, out_of_scope=True),
        study("observational", None, 20, out_of_scope=True),
        study("protocol", "3", 900, "AB"),
        study("randomised trial", "3", 900, retracted=True),
        assessed("no abstract", sentences=()),
    ]
    ranks = [Appraisal(each).rank for each in expected]
    assert ranks == sorted(set(ranks))
    assert [each.strength for each in expected][-2:] == [pytest.approx(0.04, abs=0.01), None]


@settings(max_examples=60, derandomize=True)
@given(
    st.sampled_from(["randomised trial", "trial"]),
    st.lists(st.none() | st.integers(1, 10**7), min_size=2, max_size=2),
    st.lists(st.sampled_from(["", "A", "AB", "B", "C", "D"]), min_size=2, max_size=2),
    st.lists(st.floats(0, 1), min_size=2, max_size=2),
    st.lists(st.floats(2, 5), min_size=2, max_size=2),
)
def test_no_series_outranks_a_phase_3_trial(design, sizes, levels, chances, stars):
    trial = study(design, "3", sizes[0], levels[0], chance=chances[0], expected_rating=stars[0])
    series = study("observational", None, sizes[1], levels[1], chance=chances[1], expected_rating=stars[1])
    assert 1 >= trial.strength > Appraisal(series, confirmed=["B"]).strength > series.strength


def test_the_expected_rating_orders_studies_that_are_otherwise_alike():
    good, poor = (study("observational", None, 80, expected_rating=stars) for stars in (4.0, 3.0))
    assert good.strength > poor.strength


def test_a_negative_trial_is_as_strong_as_a_positive_one():
    positive, negative = (
        study("randomised trial", "3", 400, result=each) for each in ("positive", "negative")
    )
    assert positive.strength == negative.strength


def test_a_second_look_at_a_trial_is_weaker_than_its_report():
    again = study("randomised trial", "3", 400, analysis="secondary")
    assert study("observational", None, 400).strength < again.strength < study("trial", "3", 400).strength


def test_a_case_report_stays_below_clinical_studies_whatever_is_predicted():
    assert study("case report", None, 1, "BC").strength < study("observational", None, 8, chance=0.5).strength


def test_the_reader_overrules_civic_and_civic_the_model():
    cells, trial = (
        study("preclinical", levels="D", out_of_scope=True),
        study("randomised trial", "3", 900, "AB"),
    )
    assert Appraisal(cells, confirmed=["A"]).strength > trial.strength
    assert Appraisal(cells, curated=["A"]).strength > trial.strength
    assert Appraisal(cells, confirmed=["D"], curated=["A"]).strength < assessed(levels="C").strength
    assert Appraisal(trial, curated=["D"]).strength < assessed(levels="C").strength
    assert Appraisal(trial, curated=[]).strength == trial.strength
    assert Appraisal(trial, confirmed=[]).strength < assessed(levels="E").strength


def test_levels_without_probabilities():
    trial, case, cells = assessments = [assessed(levels=level) for level in "BCD"]
    for assessment in assessments:
        assessment.probabilities = None
    assert trial.strength > case.strength > cells.strength


@pytest.mark.parametrize("task", ["levels", "study"])
def test_either_task_alone_gives_a_strength(task):
    cells = "We knocked down EXMP1 in three cell lines and in mouse xenografts. Growth slowed in vitro."
    strong, weak = evitier.label([TRIAL, cells], tasks=[task])
    assert 1 > strong.strength > weak.strength > 0


def test_without_levels_or_study_there_is_no_strength():
    assert [each.strength for each in evitier.label([TRIAL], tasks=["roles"])] == [None]


@pytest.mark.parametrize(
    ("card", "expected"),
    [
        (Appraisal(study("randomised trial", "3", levels="A")), "AB"),
        (Appraisal(study("guideline", levels="A")), "A"),
        (Appraisal(study("randomised trial", "3", levels="A"), confirmed=["A"]), "A"),
        (Appraisal(study("preclinical", levels="D"), curated=["C"]), "CD"),
    ],
)
def test_the_levels_under_which_a_paper_is_found(card, expected):
    assert card.listed_levels == list(expected)


def test_the_line_of_a_labelled_trial():
    (result,) = evitier.label([TRIAL])
    assert study_line(result.study) == "Randomised phase 3 · 419 patients · met its endpoint · PFS HR 0.30"


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        (None, ""),
        (StudyFacts(), ""),
        (StudyFacts("review"), "Narrative review"),
        (StudyFacts("case report", participants=1), "Case report · 1 patient"),
        (StudyFacts("trial", "1/2", 1200), "Phase 1/2 trial · 1,200 patients"),
        (StudyFacts("protocol", "3", 80), "Protocol of a phase 3 trial · 80 patients planned · no results"),
        (
            StudyFacts("randomised trial", result="negative"),
            "Randomised trial · negative: did not meet its endpoint",
        ),
        (
            StudyFacts("randomised trial", "3", 90, analysis="secondary", counted="samples"),
            "Analysis within a randomised phase 3 trial · 90 samples",
        ),
        (
            StudyFacts(
                "observational",
                effects=[Effect("overall survival", "hazard ratio", 2.1, None, None, 0, 9, prognostic=True)],
            ),
            "Observational study",
        ),
        (
            StudyFacts(
                "randomised trial",
                result="positive",
                effects=[Effect("overall survival", "hazard ratio", 0.97, 0.8, 1.2, 0, 9)],
            ),
            "Randomised trial · met its endpoint",
        ),
    ],
)
def test_the_line(facts, expected):
    assert study_line(facts) == expected
