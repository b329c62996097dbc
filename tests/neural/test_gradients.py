import numpy as np
import pytest

from evitier.annotators.base import Explain
from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.labeler import Labeler

LONG = "The gene was found in tumour. " * 12 + "We found mice."
PAPERS = [
    Paper("RESULTS: The α gene was found in mice, with risk.", title="The dose"),
    Paper(LONG),
    Paper("METHODS:"),
    Paper("The trial with osimertinib."),
]


def words(attribution, paper):
    rows = np.flatnonzero(attribution.papers == paper)
    texts = [PAPERS[paper].title if attribution.in_title[row] else PAPERS[paper].abstract for row in rows]
    return [
        text[attribution.starts[row] : attribution.ends[row]] for row, text in zip(rows, texts, strict=True)
    ]


@pytest.mark.parametrize("baseline", ["padding", "zero"])
def test_words_add_up_to_the_prediction_less_the_baselines(trained, baseline):
    model, batch = trained("encoder"), Batch(PAPERS)
    attribution = model.explain(batch, np.tile([False, True, False, True, False], (4, 1)), baseline)
    change = attribution.scores - attribution.baselines
    assert np.abs(change).max() > 3
    assert (np.abs(attribution.errors()) < 0.1 + 0.03 * np.abs(change)).all()
    np.testing.assert_allclose(1 / (1 + np.exp(-attribution.scores)), model.predict(batch).probabilities)


def test_word_pieces_merge_into_the_papers_own_words(trained):
    attribution = trained("encoder").explain(Batch(PAPERS), np.eye(4, 5, dtype=bool))
    assert " ".join(words(attribution, 0)) == "The dose The α gene was found in mice with risk"
    assert words(attribution, 3) == ["The", "trial", "with", "osimertinib"]


@pytest.mark.parametrize(("paper", "level", "cue"), [(0, "D", "mice"), (1, "D", "mice"), (3, "B", "trial")])
def test_the_cue_weighs_most_even_past_the_window(trained, paper, level, cue):
    (assessment,) = Labeler([trained("encoder")], []).assess([PAPERS[paper]], Explain((level,)))
    strongest = max(assessment.explanation[level], key=lambda reason: reason.weight)
    assert PAPERS[paper].abstract[strongest.start : strongest.end] == cue
