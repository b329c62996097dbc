"""All papers here are fictional."""

from dataclasses import replace

import pytest

import evitier
from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.domain.tasks import LEVELS
from evitier.models.dataset import Dataset, Example
from evitier.models.light.signs import Sign, token_signs
from evitier.training.splitting import each_fold

METHODS = (
    "In this open-label, phase 3 trial, we randomly assigned 412 patients with advanced {cancer} to oral"
    " examplinib or to chemotherapy (75 mg per square meter of body-surface area). The primary end point was"
    " progression-free survival. "
)
PIVOTAL = Paper(
    METHODS.format(cancer="EXG1-rearranged lung cancer") + "Scans had independent central review."
    " The median was 18.1 months with examplinib and 7.0 months with chemotherapy (hazard ratio, 0.41; 95%"
    " CI, 0.30 to 0.56; P<0.001). The median duration of response was 17 months. Examplinib resulted in"
    " significantly longer progression-free survival in patients with EXG1-rearranged lung cancer.",
    title="Examplinib versus chemotherapy in EXG1-positive lung cancer",
)
NEGATIVE = Paper(
    METHODS.format(cancer="pancreatic cancer")
    + "The median was 5.1 months with examplinib and 5.0 months with chemotherapy (hazard ratio, 0.98; 95%"
    " CI, 0.80 to 1.21; P=0.81). Examplinib did not improve survival in advanced pancreatic cancer.",
    title="Examplinib versus chemotherapy in advanced pancreatic cancer",
)


def signs_in(*texts):
    found = Sign(0)
    for bits in token_signs(Batch([Paper(text) for text in texts]))[0].tolist():
        found |= bits
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tumours were ALK-positive.", Sign.ALTERATION | Sign.ALTERED_GENE),
        ("The margins were positive.", Sign.ALTERATION),
        ("We saw G12C, but not CD8 or H2O.", Sign.PROTEIN_CHANGE),
        ("They took examplinib.", Sign.DRUG),
        ("A rib was broken.", Sign(0)),
        ("It did not prolong life.", Sign.FAILURE),
        ("Scans had independent review.", Sign.REGISTRATIONAL),
    ],
)
def test_signs(text, expected):
    assert signs_in(text) == expected


def test_a_gene_in_another_paper_is_not_the_altered_one():
    assert signs_in("We studied KRAS", "Mutations are common") == Sign.ALTERATION


def test_a_pivotal_trial_is_a_possible_a_and_a_negative_one_is_not():
    pivotal, negative = evitier.label([PIVOTAL, NEGATIVE], tasks=["levels", "scope"])
    assert ("A" in pivotal.levels, pivotal.out_of_scope, negative.levels) == (True, False, ["B"])


def test_levels_do_not_depend_on_other_tasks_or_papers():
    [alone] = evitier.label([NEGATIVE], tasks=["levels"])
    assert alone.probabilities == evitier.label([PIVOTAL, NEGATIVE, PIVOTAL])[1].probabilities


def test_scope_does_not_depend_on_a_title_or_a_year():
    first, second = evitier.label([PIVOTAL, replace(PIVOTAL, title="", year=1999)], tasks=["scope"])
    assert first.in_scope == second.in_scope


def test_reasons_are_telling_words_and_add_up():
    for result in evitier.label([PIVOTAL, NEGATIVE], tasks=["levels"], explain=evitier.Explain(words=30)):
        reasons = [reason for each in result.explanation.values() for reason in each]
        words = {getattr(result.paper, each.field)[each.start : each.end].lower() for each in reasons}
        assert "survival" in words
        assert not words & {"was", "the", "with", "in", "per", "square", "meter"}
        assert set(result.explanation_error.values()) == {0}


def test_a_supplement_trains_every_fold_but_its_own():
    def examples(text):
        return [Example(Paper(f"{text} {fold}"), (frozenset("B"),), fold) for fold in range(3)]

    data = Dataset(LEVELS, examples("Scored"), supplement=examples("Extra"))
    assert [[each.fold for each in rest.supplement] for rest, _ in each_fold(data)] == [
        [1, 2],
        [0, 2],
        [0, 1],
    ]
