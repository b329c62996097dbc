import pytest
from support.assessed import assessed

from evitier.domain.appraisal import Appraisal
from evitier.domain.key_sentences import Sentence, conclusion_of
from evitier.reports.card import shown_levels
from evitier.text.sentences import segment


def test_key_sentences_prefer_the_main_result_and_repeat_nothing():
    sentences = [
        ("METHODS: We gave examplinib to 12 women.", ["population", "intervention"]),
        ("Rash was common.", ["outcome"]),
        ("They lived longer (hazard ratio 0.5).", ["outcome"]),
        ("CONCLUSIONS: It works (P = .01).", ["outcome"]),
    ]
    assert assessed(sentences=sentences).key_sentences == [
        (["population", "intervention"], "We gave examplinib to 12 women."),
        (["outcome"], "They lived longer (hazard ratio 0.5)."),
    ]


def test_only_a_reader_makes_an_a_certain():
    assessment = assessed(levels="AB")
    assert [level[:2] for level in shown_levels(Appraisal(assessment))] == [("B", False), ("A", True)]
    assert [level[:2] for level in shown_levels(Appraisal(assessment, ["A"]))] == [("A", False)]


def conclusion(abstract):
    """Every sentence is taken for an outcome, as a model may take a notice."""
    sentences = [Sentence(s, e, abstract[s:e], ["outcome"], {}) for s, _, e, _ in segment(abstract)]
    found = conclusion_of(sentences, abstract)
    assert found in abstract
    return found


START = "We gave examplinib to 12 women. Five tumours shrank. "
END = "Examplinib is active in this disease."


@pytest.mark.parametrize(
    "back_matter",
    [
        "(Funded by the Example NameTrust and others. ).",
        "This work was supported by the Example NameTrust.",
        "FUNDING: None of note.",
        "Example Pharma and the Institute of Examples.",
        "This trial was registered at www.example.org as #NCT00000000.",
        "The EXAMPLE trial (NCT00000000).",
        "ChiCTR0000000000.",
        "Not applicable.",
        "www.example.org, identifier NCT00000000.",
        "(ABSTRACT TRUNCATED AT 250 WORDS)",
        "(c) 2016 Example Press, Inc.",
        "© 2021 The Authors. Published by Example Press. All rights reserved.",
        "J. Exam. Oncol. 34, 1484-1497.",
        "LAY SUMMARY: Some people got better. They were glad.",
        "The online version contains supplementary material available at 10.0000/example.",
        "Further studies are needed.",
    ],
)
def test_back_matter_is_no_conclusion(back_matter):
    assert conclusion(f"{START}{END} {back_matter}") == END


@pytest.mark.parametrize(
    "heading",
    [
        "CONCLUSIONS: ",
        "CONCLUSIONS; ",
        "Conclusion ",
        "Conclusions and relevance: ",
        "Authors' conclusions: ",
    ],
)
def test_a_heading_announces_the_conclusion(heading):
    assert conclusion(f"{START}{heading}{END} It is cheap as well.") == END


@pytest.mark.parametrize("heading", ["CONCLUSION: ", ""])
def test_a_conclusion_keeps_its_however(heading):
    words = f"{END}\nHowever, it is worse than surgery."
    assert conclusion(f"{START}{heading}{words}") == words


@pytest.mark.parametrize(
    "opening",
    ["Interpretation of KIT variants: a hard task.", "Conclusions differ.", "Conclusions from mice: few."],
)
def test_an_ordinary_opening_is_no_heading(opening):
    assert conclusion(f"{opening} {START}{END}") == END


@pytest.mark.parametrize(
    "words",
    [
        "These results support the phase 3 trial of examplinib that has now opened to adults (NCT00000000).",
        "Truncated proteins raise the risk.",
        "ALL TWELVE WOMEN WERE ALIVE AND WELL AT THE END OF THE STUDY.",
    ],
)
def test_prose_that_looks_like_back_matter_is_kept(words):
    assert conclusion(START + words) == words
