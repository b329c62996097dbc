"""No text hangs the annotator, or gives it many or ill-formed findings."""

import random

import pytest
from findings.hard_forms import CASES

from evitier.domain.paper import Paper
from evitier.extraction.findings.suggestions import MOST_FINDINGS
from evitier.labeler import Labeler

WORDS = [word for case in CASES for word in case.abstract.split()]
MARKS = [".", ". .", "(", ")", ";", "-", "/", "+", "0 of", "2 of 60", "RESULTS:", "not", "of", "\n\n", "²"]


@pytest.fixture(scope="module")
def labeler():
    return Labeler(tasks=["findings"])


def assert_well_formed(results):
    for result in results:
        assert len(result.findings or ()) <= MOST_FINDINGS
        for finding in result.findings or ():
            assert 0 <= finding.confidence <= 1
            assert all(0 <= index < len(result.sentences) for index in finding.sentences)


def garbled(count):
    chance = random.Random(0)
    for _ in range(count):
        case = chance.choice(CASES)
        words = case.abstract.split() + chance.sample(MARKS, 4)
        chance.shuffle(words)
        yield Paper(" ".join(words), title=case.title)
        yield Paper(case.abstract[: chance.randrange(len(case.abstract))], title=chance.choice(WORDS))
        yield Paper(" ".join(chance.choices(WORDS + MARKS * 20, k=chance.randrange(80))))


def test_shuffled_and_truncated_text_in_a_batch(labeler):
    results = labeler.assess(list(garbled(200)))
    assert any(result.findings for result in results)
    assert_well_formed(results)


def test_shuffled_and_truncated_text_alone(labeler):
    for paper in garbled(10):
        assert_well_formed(labeler.assess([paper]))


@pytest.mark.parametrize("abstract", ["", ". . .", "RESULTS: CONCLUSIONS:", "of", "imatinib", "BRAF V600E"])
def test_next_to_nothing(labeler, abstract):
    assert_well_formed(labeler.assess([Paper(abstract)]))


@pytest.mark.parametrize(
    "part",
    [
        "imatinib, ",
        "imatinib plus nilotinib or ",
        "imatinib-",
        "KIT L{}P and ",
        "imatinib response in KIT L{}P ",
        "not more sensitive than ",
        "responded then 2 of 60 ",
    ],
)
def test_one_endless_sentence(labeler, part):
    abstract = "KIT V654A responded to " + "".join(part.format(number) for number in range(1, 1500))
    assert_well_formed(labeler.assess([Paper(abstract)]))
