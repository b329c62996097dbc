"""Every sentence here is fictional."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evitier
from evitier.domain.effects import describe_effect, main_effect

PFS, OS, ORR = "progression-free survival", "overall survival", "objective response"


@cache
def labeler():
    return evitier.Labeler(tasks=["study"])


def read(results, before=""):
    abstract = f"{before}RESULTS: {results}"
    paper = evitier.Paper(abstract, publication_types=["Observational Study"])
    effects = next(labeler().label([paper])).study.effects
    for effect in effects:
        assert f"{effect.value:g}".lstrip("0") in abstract[effect.start : effect.end].replace("·", ".")
    return effects


def main(results, before=""):
    effect = main_effect(read(results, before))
    return effect and describe_effect(effect)


OWNERS = {
    "Median PFS was longer with examplinib than with placebo (9.1 vs. 4.2 months; HR, 0.4).": [
        (PFS, 9.1, "examplinib", None),
        (PFS, 4.2, "placebo", None),
        (PFS, 0.4, None, None),
    ],
    "Median survival was 8 months in the control group, as compared with 12 months in the new group.": [
        (OS, 8, "control group", None),
        (OS, 12, "new group", None),
    ],
    "The response rates for examplinib and placebo were 40% and 5%, respectively.": [
        (ORR, 40, "examplinib", None),
        (ORR, 5, "placebo", None),
    ],
    "The ORR was higher with examplinib (61%) than with placebo (9%).": [
        (ORR, 61, "examplinib", None),
        (ORR, 9, "placebo", None),
    ],
    "Median progression-free and overall survival were 5 and 14 months, respectively.": [
        (PFS, 5, None, None),
        (OS, 14, None, None),
    ],
    "Among 30 patients with ABC1 V12E who could be evaluated for response, the response rate was 63%.": [
        (ORR, 63, None, "patients with ABC1 V12E who could be evaluated for response")
    ],
    "Patients with ABC1 loss had shorter OS than those without ABC1 loss (7 versus 19 months).": [
        (OS, 7, None, "Patients with ABC1 loss"),
        (OS, 19, None, "those without ABC1 loss"),
    ],
    "In cohort 1, median PFS was 3 months; in cohort 2, median PFS was 8 months.": [
        (PFS, 3, None, "cohort 1"),
        (PFS, 8, None, "cohort 2"),
    ],
    "PFS improved in the ABC1-mutant subgroup (HR 0.3) but not in the wild-type subgroup (HR 1.1).": [
        (PFS, 0.3, None, "ABC1-mutant subgroup"),
        (PFS, 1.1, None, "wild-type subgroup"),
    ],
    "The marker mattered (HR 2.1, P = .01 for OS; HR 1.7, P = .04 for PFS).": [
        (OS, 2.1, None, None),
        (PFS, 1.7, None, None),
    ],
    "Median OS was 30 months in ABC1(+) patients and 12 months in ABC1(-) patients.": [
        (OS, 30, None, "ABC1(+) patients"),
        (OS, 12, None, "ABC1(-) patients"),
    ],
    "PFS was longer than for those on placebo (6 months for ABC1-high men vs 2 months for ABC1-low men).": [
        (PFS, 6, None, "ABC1-high men"),
        (PFS, 2, None, "ABC1-low men"),
    ],
    "Twelve (40%) of 30 patients had an objective response.": [(ORR, 40, None, None)],
    "After a median follow-up of 30 months, median CNS PFS was 11 months.": [(f"CNS {PFS}", 11, None, None)],
}


@pytest.mark.parametrize(("sentence", "expected"), OWNERS.items())
def test_each_number_goes_to_its_endpoint_and_group(sentence, expected):
    assert [(each.endpoint, each.value, each.arm, each.subgroup) for each in read(sentence)] == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "The median follow-up for overall survival was 22 months.",
        "Grade 3 adverse events were more common (30% vs 10%; odds ratio 3.1, 95% CI 1.2-6.0).",
        "The trial had 80% power to detect a hazard ratio of 0.7 for overall survival.",
        "Earlier studies have shown a median survival of 9 months.",
        "Mean OS was 20 vs 24 months.",
        "The response rate of the survey was 31%.",
        "The rate of death at 1 year was 22%.",
        "Predictors of OS were age (HR 1.9), stage (HR 2.3) and sex (HR 1.2).",
        "OS was shorter with examplinib than with placebo (median, 19 vs 7 months).",
        "High risk went with shorter survival (median, 2 years).",
        "The target ORR of 20% was missed.",
        "Relapse was seen in 2 of the 14 patients who had a response (14%).",
        "Median PFS and OS were 5, 6 and 14 months.",
        "The 1-year PFS rate was below the expected rate of 40%.",
    ],
)
def test_nothing_is_given_in_place_of_a_guess(sentence):
    assert read(sentence) == []


def test_background_and_methods_report_no_effects():
    assert read("All did well.", "BACKGROUND: Median OS is 9 months. METHODS: The ORR was 10% before. ") == []


@pytest.mark.parametrize(
    ("sentence", "interval"),
    [
        ("OS was longer (hazard ratio 0·61 [97·5% CI 0·44–0·85]; p=0·001).", (0.44, 0.85, 97.5)),
        ("OS was longer (HR = 0.61; 90% confidence interval [CI], 0.44 to 0.85).", (0.44, 0.85, 90)),
        ("Median OS was 14 months (95% CI, 9 to not reached).", (9, None, 95)),
        ("Median OS was 14 months (range, 2-40).", (None, None, None)),
        ("Median OS was 14 months (IQR 8-20) in arm A and 9 months (5-15) in arm B.", (None, None, None)),
        ("Median OS was 14 months (95% CI 8-20) in arm A and 9 months (5-15) in arm B.", (5, 15, 95)),
    ],
)
def test_only_confidence_intervals_are_given(sentence, interval):
    effect = read(sentence)[-1]
    assert (effect.low, effect.high, effect.confidence_level) == interval


def test_the_abstracts_own_abbreviations_come_first():
    defined = "METHODS: We measured leukemia-free survival (LFS) and the relapse rate (RR). "
    effects = read("Median LFS was 7 months. The RR was 30%.", defined)
    assert [(each.endpoint, each.value) for each in effects] == [("leukemia-free survival", 7)]


def test_rates_keep_their_times():
    effects = read("The 1-, 3- and 5-year OS rates were 80%, 55% and 40%, respectively.")
    assert [describe_effect(each) for each in effects] == ["1-year OS 80%", "3-year OS 55%", "5-year OS 40%"]


def test_the_main_effect_is_the_whole_studys_on_its_primary_endpoint():
    results = (
        "In patients with ABC1 mutations, the ORR was 70%. The ORR was 51%. "
        "Median PFS was 10.1 vs 4.4 months (HR 0.3). Median OS was 20 months vs 18 months."
    )
    assert main(results) == "ORR 51%"
    assert main(results, "METHODS: The primary end point was PFS; OS was secondary. ") == "PFS HR 0.30"
    assert main(results, "METHODS: OS was the primary endpoint. ") == "median OS 20 vs 18 months"


def test_a_subgroup_one_arm_or_a_prognostic_factor_does_not_stand_for_the_study():
    assert main("In patients with ABC1 mutations, the ORR was 70%.") is None
    assert main("Median OS was not reached with examplinib versus 9 months with placebo.") is None
    assert main("Age was a prognostic factor for OS (HR 2.5). The ORR was 30%.") == "ORR 30%"


def test_labelling_gives_effects():
    abstract = (
        "METHODS: We randomly assigned 200 patients to examplinib or placebo. "
        "RESULTS: Fewer died with examplinib (hazard ratio for death, 0.70; 95% CI, 0.55 to 0.90)."
    )
    (result,) = evitier.label([abstract], tasks=["study"])
    (effect,) = result.study.effects
    assert (effect.endpoint, effect.measure, effect.low, effect.high) == (OS, "hazard ratio", 0.55, 0.9)
    assert abstract[effect.start : effect.end] == "hazard ratio for death, 0.70; 95% CI, 0.55 to 0.90"


PIECES = [*" ".join(OWNERS).split(), *"()[];,İ", "not reached", "at 2 years", "5-year", "(95% CI 1-2)"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_text_gives_numbers_that_stand_at_their_offsets(pieces):
    read(" ".join(pieces))
