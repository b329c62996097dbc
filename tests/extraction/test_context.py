import re

import pytest

from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.extraction.context import RULES, context_of


def marked(sentence, *categories):
    batch = Batch([Paper(id="1", title=sentence, abstract="It was not the same.")])
    marks = batch.shared(context_of).marks(0, *categories)
    return [(mark.rule.name, sentence[mark.start : mark.end]) for mark in marks]


@pytest.mark.parametrize("rule", RULES.rules, ids=lambda rule: rule.name)
def test_each_rule_marks_its_example(rule):
    found = marked(re.sub(r"[][]", "", rule.example))
    assert [words for name, words in found if name == rule.name] == re.findall(r"\[(.*?)]", rule.example)


def test_a_cue_inside_a_longer_one_is_dropped():
    assert marked("It not only shrank tumours with or without T790M", "negation", "absence") == []


def test_a_scope_ends_with_its_brackets_and_its_sentence():
    assert marked("Survival (9 vs 6 months) rose but not much", "comparator", "exception") == [
        ("compared with", "6 months"),
        ("exception", "much"),
    ]


def test_a_batch_without_words_has_no_marks():
    assert Batch([Paper(id="1", title="", abstract="")]).shared(context_of).marks(0) == []


def test_an_unknown_category_is_an_error():
    with pytest.raises(ValueError, match="negaton"):
        marked("No response", "negaton")
