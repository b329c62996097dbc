import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.text import tokens
from evitier.text.normalise import to_plain
from evitier.text.tokens import Tokens
from evitier.text.vocabulary import Vocabulary


@pytest.mark.parametrize(
    ("typeset", "plain"),
    [
        ("TGF-β1 and NF-κB", "TGF-beta1 and NF-kappaB"),
        ("P &lt; .05, &amp;gt; 2, &#946;", "P < .05, > 2, beta"),
        ("≥3 ± 0·5\u2009mg", ">=3 +/- 0.5 mg"),
        ("<i>BRAF</i> in 10⁶ naïve cells", "BRAF in 10^6 naive cells"),
        ("a <b and c> d, R&D", "a <b and c> d, R&D"),
    ],
)
def test_plain_spelling(typeset, plain):
    assert to_plain(typeset)[0] == plain


def test_numbers_are_read_by_kind():
    found = Tokens("2 7 45 412 1,140 2019 0.41 78% 9 % V600E")
    assert found.number_kinds.tolist() == [
        *(tokens.ONE_TO_THREE, tokens.UNITS, tokens.TENS, tokens.HUNDREDS, tokens.THOUSANDS),
        *(tokens.YEAR, tokens.DECIMAL, tokens.PERCENT, tokens.PERCENT, 0),
    ]


def test_keys_are_those_that_saved_models_know():
    assert Tokens("BRAF phosphorylation 412").keys.tolist() == [
        656146887719938320,
        415278172226045906,
        5232238449162711319,
    ]


@given(st.lists(st.text("abAB", min_size=1, max_size=16), max_size=20))
def test_words_share_a_key_only_when_equal_but_for_case(words):
    keys = Tokens(" ".join(words)).keys.tolist()
    assert len(set(zip(keys, map(str.lower, words), strict=True))) == len(set(keys))
    assert len(set(keys)) == len(set(map(str.lower, words)))


PIECES = [
    "word",
    "TGF-β",
    "≥",
    "&lt;",
    "<i>it</i>",
    " ",
    ". The ",
    "é",
    "中",
    "RESULTS: ",
    "\n",
    "\u200b",
    "12",
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), min_size=2, max_size=6))
def test_offsets_lead_back_to_the_users_own_words(texts):
    papers = [Paper(abstract, title) for abstract, title in zip(texts, texts[1:])]  # noqa: B905, RUF007
    batch = Batch(papers)
    words, owners = batch.tokens, batch.prose.piece_papers[batch.token_pieces]
    places = zip(owners, words.starts, words.ends, *batch.prose.locate(words.starts, words.ends), strict=True)
    for owner, start, end, in_title, own_start, own_end in places:
        own = (papers[owner].title if in_title else papers[owner].abstract)[own_start:own_end]
        assert re.sub(r"\W", "", to_plain(own)[0]) == batch.prose.text[start:end]


def test_a_vocabulary_finds_every_key_and_no_other():
    keys = np.unique(np.random.default_rng(0).integers(1 << 44, size=40_000, dtype=np.uint64))
    known, rows = Vocabulary(keys[::2]).find(keys)
    assert known.tolist() == list(range(0, len(keys), 2))
    assert rows.tolist() == list(range(len(known)))
