from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.domain.tasks import LEVELS
from evitier.models.neural.checkpoints import load_checkpoint
from evitier.models.neural.reader import Reader, ReadingSettings, by_length


@pytest.fixture(scope="module")
def tokenizer(tiny):
    return load_checkpoint(str(tiny.bert))[1]


@given(count=st.integers(0, 3000), max_tokens=st.integers(8, 512))
def test_windows_are_alike_and_cover_the_text(tokenizer, count, max_tokens):
    spans = Reader.of(tokenizer, ReadingSettings(max_tokens)).spans(count)
    assert (spans[0][0], spans[-1][1]) == (0, count)
    (length,) = {end - start for start, end in spans}
    assert length <= max_tokens - 2
    assert all(end - start >= (max_tokens - 2) // 8 for (_, end), (start, _) in pairwise(spans))


def test_cutting_keeps_the_first_window_with_its_start_and_end_tokens(tokenizer):
    (window,), _ = Reader.of(tokenizer, ReadingSettings(8, cut=True)).windows([np.arange(10, 40)])
    assert window.tolist() == [tokenizer.cls_token_id, *range(10, 16), tokenizer.sep_token_id]


def test_a_special_token_in_an_abstract_is_text(tokenizer):
    (tokens,) = Reader.of(tokenizer, ReadingSettings(32)).units(
        Batch([Paper("The gene [SEP] [PAD].")]), LEVELS
    )
    assert not {tokenizer.sep_token_id, tokenizer.pad_token_id} & set(tokens.tolist())


@given(st.lists(st.integers(1, 200)))
def test_groups_hold_every_index_once_within_the_budget(lengths):
    groups = list(by_length(lengths, 200))
    assert sorted(index for group in groups for index in group) == list(range(len(lengths)))
    assert all(len(group) * max(lengths[index] for index in group) <= 200 for group in groups)
    assert all(len({lengths[index] for index in group}) == 1 for group in by_length(lengths, 200, padding=0))
