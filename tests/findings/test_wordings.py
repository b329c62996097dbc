"""One fictional sentence at a time, about KRAS G12V and two invented drugs, X and Y."""

import pytest

from evitier.domain.paper import Paper
from evitier.labeler import Labeler

X, Y = "zorvatinib", "quentatinib"
NAMES = {"X": X, "Y": Y, "V": "KRAS G12V"}


@pytest.fixture(scope="module")
def draft():
    labeler = Labeler(tasks=["findings"])

    def findings(sentence):
        text = sentence.format(**NAMES)
        paper = Paper(f"We studied 120 patients with lung cancer. {text[0].upper()}{text[1:]}")
        return labeler.assess([paper])[0].findings

    return findings


def helping(findings):
    """The drugs that have a firm benefit with the variant."""
    findings = [each for each in findings if "Wildtype" not in each.profile]
    return {drug.name for each in findings if each.verdict == "benefit" for drug in each.therapies}


@pytest.mark.parametrize(
    "sentence",
    [
        "{X} outperformed {Y}, with longer survival in patients with {V}.",
        "Patients with {V} were randomised to {X} or {Y}, and survival was longer with {X}.",
        "{X} improved survival in patients with {V} when tested against {Y}.",
        "With {V}, remission was achieved by 34% of those on {X} and 15% of those on {Y}.",
        "{X} produced durable responses in {Y}-exposed patients with {V}.",
        "{X} was effective in patients with {V} whose tumours grew during {Y}.",
        "Switching from {Y} to {X} led to remission in patients with {V}.",
        "{X} abrogated {V}-driven resistance to {Y}.",
        "{X} retains activity against the {Y}-resistant mutant {V}.",
        "{X} was active against {V}, and {Y} was not.",
        "Cells with {V} retained sensitivity to {X} while losing sensitivity to {Y}.",
    ],
)
def test_a_drug_does_not_share_the_benefit_of_another(draft, sentence):
    assert helping(draft(sentence)) == {X}


@pytest.mark.parametrize(
    "sentence",
    [
        "Excluding patients with {V}, {X} improved survival.",
        "{X} prolonged survival in patients free of {V}.",
        "Nine had {V}. The benefit of {X} was seen exclusively in the remaining tumours.",
        "{X} produced complete responses in 48% of KRAS wild-type and 19% of {V} tumours.",
        "Knockdown of {V} restored sensitivity to {X}.",
        "{X} showed disappointing efficacy in patients with {V}.",
        "There was a trend towards improved survival with {X} in patients with {V}.",
        "Improved survival with {X} could not be shown in patients with {V}.",
        "Patients with {V} seldom responded to {X}.",
        "Two of 60 patients with {V} responded to {X}.",
        "Only 4% of patients with {V} responded to {X}.",
        "A patient had a partial response to {X}, then developed {V} and relapsed.",
        "{V} was detected in patients who had benefited from {X} before relapsing.",
    ],
)
def test_good_news_that_is_taken_back_is_no_benefit(draft, sentence):
    assert not helping(draft(sentence))


@pytest.mark.parametrize(
    "sentence",
    [
        "Loss of PTEN made cells sensitive to {X}.",
        "Patients with {V} who were not eligible for surgery responded to {X}.",
        "Five of 12 patients with {V} responded to {X}.",
    ],
)
def test_a_plain_benefit_is_firm(draft, sentence):
    assert helping(draft(sentence)) == {X}


@pytest.mark.parametrize(
    "therapies",
    [
        "{X} added to {Y}",
        "{X} alongside {Y}",
        "{X} and {Y} given together",
        "a regimen of {X} and {Y}",
        "dual blockade with {X} and {Y}",
    ],
)
def test_ways_to_name_a_combination(draft, therapies):
    first = draft(f"Patients with {{V}} had durable responses to {therapies}.")[0]
    assert ({drug.name for drug in first.therapies}, first.interaction) == ({X, Y}, "combination")


def test_a_hyphenated_regimen_is_one_comparator(draft):
    assert helping(draft("With {V}, survival was longer with {X} than with carboplatin-paclitaxel.")) == {X}


def test_a_gene_that_the_patients_lack_has_no_finding(draft):
    findings = draft("In HER2-negative breast cancer with a BRCA1 mutation, {X} improved survival.")
    assert {each.profile for each in findings} == {"BRCA1 Mutation"}


def test_a_benefit_from_a_drug_is_no_firm_prognosis(draft):
    assert all(each.therapies for each in draft("{X} improved survival in patients with {V}.") if each.firm)
