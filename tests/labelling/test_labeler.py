import gc
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.stored import EXAMPLE

import evitier
from evitier import Explain, Labeler, Paper
from evitier.domain.batch import Batch
from evitier.errors import UsageError
from evitier.formats.jsonl import encode

PAPERS = list(evitier.read(EXAMPLE))


def test_batch_size_order_and_workers_change_nothing():
    labeler, explain = Labeler(), Explain()
    alone = {paper.id: encode(labeler.assess([paper], explain)[0]) for paper in PAPERS}
    many = random.Random(0).choices(PAPERS, k=2200)
    assert [encode(each) for each in labeler.label(many, explain=explain, workers=2)] == [
        alone[paper.id] for paper in many
    ]


def test_strings_give_what_papers_give():
    [from_text] = evitier.label([PAPERS[2].abstract])
    [from_paper] = evitier.label([replace(PAPERS[2], title="")])
    assert (from_text.probabilities, from_text.sentences) == (from_paper.probabilities, from_paper.sentences)


def test_nothing_is_guessed_without_an_abstract():
    results = evitier.label(
        [Paper(title="A phase 3 trial"), "", "NA", None, " ... ", Paper(problem="cut off")]
    )
    assert [each.status for each in results] == ["no_abstract"] * 5 + ["failed"]
    assert not any(each.levels or each.sentences for each in results)


def test_a_whole_book_is_refused_as_one_record():
    [book, paper] = evitier.label(["It is long. " * 50_000, PAPERS[0]])
    assert (book.status, "500,000 characters" in book.reason, paper.status) == ("failed", True, "ok")


def test_sentences_index_the_abstract_and_have_all_six_roles():
    [result] = evitier.label(PAPERS[0])
    assert all(result.paper.abstract[each.start : each.end] == each.text for each in result.sentences)
    assert {len(each.probabilities) for each in result.sentences} == {6}


def test_explanations_point_at_words_and_leave_the_prediction_alone():
    [plain], [explained] = evitier.label(PAPERS[3]), evitier.label(PAPERS[3], explain=Explain(("B",)))
    assert explained.probabilities == plain.probabilities
    assert set(explained.explanation) == {"B", "D"}
    reasons = explained.explanation["D"]
    assert "xenografts" in [getattr(explained.paper, each.field)[each.start : each.end] for each in reasons]
    assert [abs(each.weight) for each in reasons] == sorted(
        (abs(each.weight) for each in reasons), reverse=True
    )
    assert abs(explained.explanation_error["D"]) < 1e-3


def test_deleting_the_strongest_words_lowers_the_level():
    [before] = evitier.label(PAPERS[2].abstract, explain=True)
    abstract = before.paper.abstract
    for reason in before.explanation["C"][:5]:
        abstract = abstract[: reason.start] + " " * (reason.end - reason.start) + abstract[reason.end :]
    assert evitier.label(abstract)[0].probabilities["C"] < before.probabilities["C"] - 0.02


def test_results_become_a_frame_or_a_file(tmp_path):
    results = evitier.label(PAPERS)
    frame = results.to_frame()
    assert frame["levels"][2] == "C"
    assert frame["probability_C"].dtype == float
    results[2:3].save(tmp_path / "report.html")
    assert "salivary duct" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_wrong_arguments_say_what_to_give(tmp_path):
    with pytest.raises(UsageError, match=r"evitier\.read"):
        evitier.label(tmp_path)
    with pytest.raises(UsageError, match="is a file"):
        evitier.label(__file__)
    with pytest.raises(UsageError, match="Item 2 is of type int"):
        evitier.label(["text", 3])


SCRAPS = [
    *"a.? \n©β\u200b1%İ\0😀",
    "We found",
    ". ",
    "\n\n",
    "RESULTS:",
    "Methods",
    "<b>",
    "&#xD800;",
    "BRAF",
]
TEXT = st.lists(st.sampled_from(SCRAPS), max_size=12).map("".join)
LABELER = Labeler()


@given(st.lists(st.builds(Paper, TEXT, TEXT), min_size=1, max_size=4))
def test_any_text_is_labelled_alike_alone_and_in_company(papers):
    together = LABELER.assess(papers, Explain())
    assert [encode(each) for each in together] == [
        encode(*LABELER.assess([each], Explain())) for each in papers
    ]


def test_a_batch_is_freed_without_the_collector():
    gc.disable()
    try:
        papers = [replace(paper) for paper in PAPERS]
        LABELER.assess(papers)
        batches = [each for each in gc.get_objects() if type(each) is Batch]
    finally:
        gc.enable()
    assert not any(paper is papers[0] for batch in batches for paper in batch.papers)
