"""What may stand beside a regimen. The trials are fictional."""

from functools import cache

import pytest

from evitier import Labeler, Paper
from evitier.evidence.regimen import typed_regimen
from evitier.extraction.trial_result import trial_result
from evitier.lexicon.variants import parse
from evitier.reports.trial_line import trial_line
from evitier.wording.study_line import study_line

TITLE = "Afatinib versus docetaxel in EGFR-mutant lung cancer: a randomised phase 3 trial"
METHODS = (
    "METHODS: We randomly assigned 400 patients to afatinib or docetaxel."
    " The primary endpoint was progression-free survival. RESULTS: "
)
MET = "The trial met its primary endpoint. "
PFS = "Progression-free survival was longer with afatinib (HR 0.55, 95% CI 0.41-0.70). "
OS = "Median overall survival was 20 months with afatinib and 20 months with docetaxel (HR 0.98). "
SUBGROUP = (
    "Overall survival was longer for patients with an EGFR exon 19 deletion in the afatinib group than in"
    " the docetaxel group: in part 1, median overall survival was 31 months in the afatinib group versus 19"
    " months in the docetaxel group (HR 0.52). "
)
BY_VARIANT = (
    "Median overall survival was 30 months in patients with an EGFR exon 19 deletion and 18 months in"
    " patients with EGFR L858R. "
)


@cache
def labelled(results):
    return next(Labeler(tasks=["roles", "study"]).label([Paper(METHODS + results, TITLE)]))


def line(results, variant, regimen="afatinib"):
    paper = labelled(results)
    return trial_line(paper.study, trial_result(paper, typed_regimen(regimen), [parse(variant)]))


@pytest.mark.parametrize(
    ("results", "ending"),
    [(MET + OS + PFS, "met its endpoint · PFS HR 0.55"), (MET + OS, "400 patients · met its endpoint")],
)
def test_the_effect_beside_a_result_is_that_of_its_endpoint(results, ending):
    assert study_line(labelled(results).study).endswith(ending)
    assert line(results, "EGFR L858R").removesuffix(" against docetaxel").endswith(ending)


def test_a_patient_gets_the_numbers_of_their_variants_subgroup():
    assert line(MET + PFS + OS + SUBGROUP, "EGFR E746_A750del").endswith(
        "400 patients · median OS 31 vs 19 months against docetaxel, in patients with EGFR Exon 19 Deletion"
    )
    assert line(MET + PFS + OS + SUBGROUP, "EGFR L858R").endswith("PFS HR 0.55 against docetaxel")


def test_another_subgroups_number_does_not_pass_for_the_comparators():
    assert "against docetaxel, in" not in line(PFS + BY_VARIANT, "EGFR L858R")
    assert " vs " not in line(PFS + BY_VARIANT, "EGFR L858R")


def test_the_comparator_gets_no_result():
    assert line(MET + PFS, "EGFR L858R", "docetaxel").endswith("400 patients · as its comparator")
