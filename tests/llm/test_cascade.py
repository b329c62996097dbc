import json
import os
import shutil

import pytest
from support.llm_server import abstract_in, completion, flags

from evitier.annotators.base import Explain
from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.domain.tasks import LEVELS
from evitier.labeler import Labeler
from evitier.models.folder import load_model
from evitier.training.datasets import load_dataset
from evitier.training.recipes import find_recipe
from evitier.training.splitting import parts
from evitier.training.train import train as train_model

CLEAR = "Report 999 is on lung tumours and one xenograft."
UNCLEAR = "Nothing here resembles what was learnt."


@pytest.fixture(scope="module")
def light(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("light")
    train_model(find_recipe(None, LEVELS), parts(load_dataset(LEVELS, [data])), folder, score=False)
    return folder


@pytest.fixture
def cascade(train, light):
    return train("--member", light, "--prompt", "chain-of-thought", recipe="cascade")


def test_the_light_model_is_trained_like_the_bundled_one():
    assert find_recipe("cascade", LEVELS).base == find_recipe(None, LEVELS).name


def test_only_papers_in_doubt_are_sent_and_the_output_says_who_decided(llm, cascade, light, label):
    llm.faults.append(completion(flags("E", reasoning="It is indirect.")))
    clear, unclear = label(cascade, CLEAR, UNCLEAR)
    assert [abstract_in(request) for request in llm.requests] == [UNCLEAR]
    assert (clear.levels, clear.decided_by, clear.reasoning) == (["D"], "linear", None)
    assert clear.probabilities == label(light, CLEAR)[0].probabilities
    assert (unclear.levels, unclear.decided_by, unclear.probabilities) == (["E"], "llm:tiny", None)
    assert unclear.reasoning == "It is indirect."


def test_a_failed_answer_is_no_label(llm, cascade, label):
    llm.rule = lambda request: completion("Hm.")
    clear, unclear = label(cascade, CLEAR, UNCLEAR)
    assert (clear.status, unclear.status, unclear.levels) == ("ok", "failed", [])


def test_the_light_model_stands_where_the_language_model_gives_no_level(llm, cascade, light, label):
    (result,) = label(cascade, UNCLEAR)
    assert len(llm.requests) == 1
    assert (result.levels, result.decided_by) == (label(light, UNCLEAR)[0].levels, "linear")
    assert result.needs_review


@pytest.mark.parametrize(("doubt_above", "sent"), [(0, 2), (1, 0)])
def test_the_threshold_decides_how_much_is_sent(llm, train, light, label, doubt_above, sent):
    folder = train("--member", light, "--set", f"doubt_above={doubt_above}", recipe="cascade")
    preview = load_model(folder).preview(Batch([Paper(CLEAR), Paper(UNCLEAR)]))
    assert (f"Would send {sent} abstracts" in preview, llm.requests) == (True, [])
    label(folder, CLEAR, UNCLEAR)
    assert len(llm.requests) == sent


def test_explanations_are_the_light_models(cascade, light):
    ours, theirs = (Labeler([x], tasks=()).assess([Paper(CLEAR)], Explain())[0] for x in (cascade, light))
    assert ours.explanation["D"] == theirs.explanation["D"] != []


def test_without_a_member_the_light_model_is_trained_on_the_training_part(train, label):
    folder = train(recipe="cascade")
    assert label(folder, CLEAR)[0].levels == ["D"]
    assert len(load_model(folder / "light").provenance.learnt_from) == 50


def test_the_folder_stands_alone_and_knows_what_its_member_learnt(train, light, label, tmp_path):
    member = shutil.copytree(light, tmp_path / "member")
    folder = train("--member", member, "--test-fold", 0, recipe="cascade")
    shutil.rmtree(member)
    assert label(folder, CLEAR)[0].levels == ["D"]
    assert len(json.loads((folder / "manifest.json").read_text())["learnt_from"]) == 50


def test_a_member_without_probabilities_is_refused(run, train, data, tmp_path):
    options = ["--recipe", "cascade", "--llm-model", "tiny", "--member", train()]
    result = run("train", "levels", data, "-o", tmp_path / "cascade", *options)
    assert (result.status, "cannot lead a cascade" in result.err) == (2, True)


def test_the_library_explains_a_cascade_as_label_does_and_asks_no_server(llm, cascade, run, tmp_path):
    (source := tmp_path / "in.txt").write_text(f"{CLEAR}\n\n{UNCLEAR}\n")
    llm.faults.append(completion(flags("E", reasoning="It is indirect.")))
    labelled = run("label", source, "--model", cascade, "--explain", "-o", "-").out
    options = "--db", tmp_path / "library.sqlite", "--model", cascade
    run("library", "add", source, *options)
    shutil.rmtree(os.environ["EVITIER_CACHE_DIR"])
    found = run("library", "search", "--json", "--explain", *options).out
    expected, given = (
        {line["abstract"]: line["explanation"] for line in map(json.loads, text.splitlines())}
        for text in (labelled, found)
    )
    assert (given, len(llm.requests), list(given[UNCLEAR])) == (expected, 1, ["E"])
