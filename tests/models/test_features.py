from hashlib import sha256

import pytest
from support.stored import EXAMPLE

import evitier
from evitier.domain.batch import Batch
from evitier.models.light.features import family_of, paper_counts, sentence_counts
from evitier.models.light.sign_features import sign_counts

FORMAT_1_FAMILIES = 12


def digest(count):
    counts = count(Batch(list(evitier.read(EXAMPLE))))
    known = family_of(counts.keys) < FORMAT_1_FAMILIES
    return sha256(
        repr([each[known].tolist() for each in (counts.units, counts.keys, counts.counts)]).encode()
    )


@pytest.mark.parametrize(
    ("count", "expected"),
    [(paper_counts, "6fd4b8f8a7b2"), (sentence_counts, "0ee59e949156"), (sign_counts, "ba03ba23438b")],
)
def test_features_are_those_that_users_saved_models_know(count, expected):
    assert digest(count).hexdigest().startswith(expected)
