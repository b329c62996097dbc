"""The bundled models on fictional papers."""

import re

import pytest
from support.stored import EXAMPLE

import evitier
from evitier.domain.tasks import TASKS
from evitier.models.folder import BUNDLED, load_bundled


@pytest.fixture(scope="module")
def results():
    return evitier.label(evitier.read(EXAMPLE))


def roles_of(result, words):
    return next(sentence.roles for sentence in result.sentences if words in sentence.text)


def test_levels_of_clear_cases(results):
    assert [result.levels for result in results[1:7]] == [["B"], ["C"], ["D"], ["B"], ["C"], ["D"]]
    assert "B" in results[0].levels
    assert "prognostic" in results[1].types


def test_a_paper_on_air_pollution_is_out_of_scope_and_needs_review(results):
    assert [result.out_of_scope for result in results[:8]] == [False] * 7 + [True]
    assert results[7].needs_review


def test_roles_of_a_trial(results):
    trial = results[0]
    assert "background" in roles_of(trial, "EML4-ALK fusions")
    assert "population" in roles_of(trial, "412 adults")
    assert "intervention" in roles_of(trial, "200 mg")
    assert roles_of(trial, "19.4 months") == ["outcome"]
    assert trial.conclusion.startswith("Zorvatinib was superior")


def test_a_laboratory_finding_is_an_outcome_and_an_assay_no_intervention():
    [result] = evitier.label(
        "ZORV1 is a kinase whose expression is high in sarcoma. Here we show that mutation of ZORV1 activates"
        " ERK. We performed exome sequencing and genotyping in 38 patients. ZORV1 is thus a target."
        " (ClinicalTrials.gov number, NCT00000000.)"
    )
    assert "outcome" in roles_of(result, "Here we show")
    assert "intervention" not in roles_of(result, "exome")
    assert result.conclusion == "ZORV1 is thus a target."


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: re.sub(r"[A-Z][A-Z ]{5,}: ", "", text),
        lambda text: re.sub(r" ?[A-Z][A-Z ]{5,}: ", "", text),
        lambda text: re.sub(r"[A-Z][A-Z ]{5,}:", lambda heading: heading[0].capitalize(), text),
        lambda text: text.replace("β", "beta").replace("≥", ">="),
        lambda text: text.replace("<", "&lt;"),
        lambda text: text.replace(" and ", "\nand "),
        lambda text: text + " Copyright © 2024 Example Press. All rights reserved.",
    ],
)
def test_spelling_and_headings_do_not_change_levels(results, respell):
    papers = [evitier.Paper(respell(each.paper.abstract), each.paper.title) for each in results[:8]]
    assert [(each.probabilities, each.in_scope) for each in evitier.label(papers)] == [
        (each.probabilities, each.in_scope) for each in results[:8]
    ]


@pytest.mark.parametrize("task", TASKS)
def test_each_has_a_card_and_scores(task):
    card = (BUNDLED / task / "README.md").read_text(encoding="utf-8")
    assert all(f"## {heading}" in card for heading in ("Data", "Scores", "Limits"))
    assert load_bundled(task).provenance.scores["papers"] >= 100


def test_together_they_are_under_ten_megabytes():
    assert sum(path.stat().st_size for path in BUNDLED.rglob("*")) < 10_000_000
