"""Each named rule's own example. All are fictional."""

import re

import numpy as np
import pytest

from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.extraction.findings.checks import CHECKS
from evitier.extraction.findings.claims import BENEFIT, NO_BENEFIT
from evitier.extraction.findings.pairs import pairs_of
from evitier.extraction.findings.patterns import WORDS
from evitier.extraction.findings.reading import BatchReading
from evitier.extraction.findings.results import RESULT_RULES, results_in
from evitier.extraction.findings.retagging import RETAGGING_RULES
from evitier.extraction.findings.suggestions import suggestion_of
from evitier.labeler import Labeler

NAMES = {"X": "zorvatinib", "Y": "quentatinib", "V": "KRAS G12V", "W": "MET D1228N"}


@pytest.fixture(scope="module")
def read():
    labeler = Labeler(tasks=["entities", "study"])

    def reading(abstract, title=""):
        abstract, title = (
            re.sub(r"\b[XYVW]\b", lambda name: NAMES[name[0]], text) for text in (abstract, title)
        )
        abstract = re.sub(r"(?<=\. )[a-z]", lambda letter: letter[0].upper(), abstract)
        papers = [Paper(abstract.strip(), title=title.strip())]
        return BatchReading(Batch(papers), labeler.assess(papers))

    return reading


def by_name(rule):
    return rule.name


@pytest.mark.parametrize("rule", RETAGGING_RULES, ids=by_name)
def test_each_retagging_rule_changes_its_example(read, rule):
    reading = read(re.sub(r"[][]", "", rule.example))
    before = reading.tagged.text
    for earlier in RETAGGING_RULES[: RETAGGING_RULES.index(rule)]:
        before = earlier.apply(before)
    tokens, text = reading.batch.tokens, reading.batch.prose.text
    changed = [
        token
        for token, old, new in zip(reading.tagged.tokens, before, rule.apply(before), strict=True)
        if old != new
    ]
    wanted = [NAMES.get(word, word).split()[-1] for word in re.findall(r"\[(.*?)]", rule.example)]
    assert [text[tokens.starts[token] : tokens.ends[token]] for token in changed] == wanted


@pytest.mark.parametrize("rule", RESULT_RULES, ids=by_name)
def test_each_result_rule_reads_its_example(read, rule):
    example = read(rule.example).text
    found = [result.rule for result in results_in(example)]
    if rule.says == rule.if_denied == "nothing":
        assert not found
        assert list(results_in(example, tuple(each for each in RESULT_RULES if each is not rule)))
    else:
        assert found[0] is rule


@pytest.mark.parametrize("check", CHECKS, ids=by_name)
def test_each_check_applies_to_its_example_and_not_to_a_plain_result(read, check):
    claim = check.claims[0] if check.claims else BENEFIT

    def applies(example):
        reading = read(*reversed(example.split("|")))
        # The later a name, the less likely.
        scores = (-np.arange(len(own)) / 10 for own in (reading.profiles, reading.therapies))
        pairs = [each for each in pairs_of(reading, *scores) if each.therapy]
        pairs = [each for each in pairs if each.therapy.subject.name == NAMES["X"]] or pairs
        pair = next((each for each in pairs if each.profile.subject.name == NAMES["V"]), pairs[0])
        return check.applies(suggestion_of(reading, pair, claim))

    assert applies(check.example)
    plain = {BENEFIT: "responded to", NO_BENEFIT: "did not respond to"}[claim]
    assert not applies(f"X in V cancer | We treated 40 patients. Patients with V {plain} X.")


def test_no_phrase_has_two_tags():
    phrases = [phrase.strip() for own in WORDS["words"].values() for phrase in own.split(",")]
    assert len(phrases) == len(set(phrases))
