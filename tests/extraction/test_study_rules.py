"""Each rule of the study facts matches its own example."""

import re

import pytest

from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.extraction.context import Context
from evitier.extraction.study.rules import CUES, find, target_rules


def bracketed(example):
    """The example without its square brackets, and the spans that they held."""
    found = enumerate(re.finditer(r"\[(.*?)]", example))
    spans = [(each.start() - 2 * number, each.end() - 2 * number - 2) for number, each in found]
    return re.sub(r"[][]", "", example), spans


@pytest.mark.parametrize("rule", CUES.rules, ids=lambda rule: rule.name)
def test_a_cue_marks_its_example(rule):
    text, [span] = bracketed(rule.example)
    marks = Context(Batch([Paper("None.", text)]), CUES).marks(0, rule.category)
    assert span in [(mark.start, mark.end) for mark in marks]


@pytest.mark.parametrize("rule", target_rules(), ids=lambda rule: rule.name)
def test_a_target_rule_is_the_first_of_its_category_to_match_its_example(rule):
    text, spans = bracketed(rule.example if rule.cased else rule.example.lower())
    if rule.scope == "beside":
        assert find(rule.category, text, spans[0][1], mention=spans[0][0]).rule is rule
        return
    found, match = find(
        rule.category, text, spans[0][0] if rule.preceded_by or rule.category == "count" else 0
    )
    named = sorted(match.span(name) for name, words in match.groupdict().items() if words)
    assert (found.name, named or [match.span()]) == (rule.name, spans)


def test_no_two_rules_share_a_name():
    names = [rule.name for rule in target_rules()]
    assert len(names) == len(set(names))


def test_an_unknown_category_is_an_error():
    with pytest.raises(ValueError, match="plcaebo"):
        find("plcaebo", "placebo")
