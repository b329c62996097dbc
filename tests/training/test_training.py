"""`evitier train` and `evitier evaluate` on fictional data."""

import json

import numpy as np
import pytest
from support.fictional import papers, write_civic, write_jsonl, write_piboso

from evitier.domain.tasks import LEVELS
from evitier.models.decision import sigmoid
from evitier.models.folder import load_model
from evitier.training.calibration import fit_decision, platt_line
from evitier.training.datasets import load_dataset
from evitier.training.fit import cross_validate
from evitier.training.metrics import weighted_f1
from evitier.training.recipes import find_recipe
from evitier.training.splitting import each_fold

QUICK = ("--set", "contrast=1", "--set", "statement_weight=0.1")


def test_train_then_evaluate_then_label(run, tmp_path):
    data, model = write_civic(tmp_path / "civic"), tmp_path / "model"
    trained = run("train", "levels", data, "--test-fold", 0, *QUICK, "-o", model)
    assert (trained.status, "Weighted F1" in trained.out) == (0, True)

    [scores] = json.loads(run("evaluate", data, "--model", model, "--json").out)
    assert (scores["papers"], scores["left_out"]) == (20, 80)
    assert scores["measures"]["weighted_f1"]["value"] > 0.9
    labelled = run("label", data / "abstracts.jsonl", "--model", model, "-o", "-")
    assert json.loads(labelled.out.splitlines()[4])["levels"] == ["E"]


def test_statements_of_held_out_papers_stay_out_of_inner_folds_too(tmp_path):
    data = load_dataset(LEVELS, [write_civic(tmp_path)])
    rest, outer = next(each_fold(data))
    for train, inner in each_fold(rest):
        stated = {statement.paper.pmid for statement in train.statements}
        assert stated == {example.paper.pmid for example in train.examples}
        assert not stated & {example.paper.pmid for example in outer.examples + inner.examples}


def test_a_named_test_part_is_never_learnt(run, tmp_path):
    names = ["train"] * 8 + ["validation", "test"]
    rows = [paper | {"split": names[at % 10]} for at, paper in enumerate(papers())]
    run("train", "levels", write_jsonl(tmp_path / "in.jsonl", rows), *QUICK, "-o", tmp_path / "model")
    origin = load_model(tmp_path / "model").provenance
    assert origin.learnt_from == [row["pmid"] for row in rows if row["split"] != "test"]
    assert origin.scores["papers"] == 10


def test_a_spreadsheet_without_pmids_trains_and_is_known_again(run, tmp_path):
    rows = [f'"{paper["abstract"]}";{"+".join(paper["levels"]).lower()}' for paper in papers(40)]
    table = tmp_path / "mine.csv"
    table.write_text("\n".join(["Abstract;Level", *rows]))
    assert run("train", "levels", table, *QUICK, "--no-score", "-o", tmp_path / "model").status == 0
    done = run("evaluate", table, "--model", tmp_path / "model")
    assert (done.status, "no paper is left to score" in done.err) == (1, True)


def test_evaluate_picks_the_bundled_models_that_the_data_has_labels_for(run, tmp_path):
    found = json.loads(run("evaluate", write_civic(tmp_path / "civic", 20), "--json").out)
    assert [each["task"] for each in found] == ["levels", "types", "scope", "findings"]
    [roles] = json.loads(run("evaluate", write_piboso(tmp_path / "piboso") / "test.csv", "--json").out)
    assert {"roc_auc", "roc_auc_without_headings", "f1:population"} <= roles["measures"].keys()


def test_a_label_without_examples_is_named_and_never_given(run, tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", (paper for paper in papers(70) if paper["levels"] != ["E"]))
    done = run("train", "levels", source, *QUICK, "--no-score", "-o", tmp_path / "model")
    assert "No training example has the label E" in done.err
    assert load_model(tmp_path / "model").decision.thresholds[4] > 1


@pytest.mark.parametrize(
    ("change", "arguments", "status", "message"),
    [
        ({"levels": ["F"]}, [], 1, "in.jsonl, line 1: 'f' is not one of the levels"),
        ({"levels": None}, [], 1, 'column or key "levels"'),
        ({"levels": ["B"]}, [], 1, "the same levels"),
        ({"fold": "first"}, [], 1, "the fold is 'first'"),
        ({}, ["--set", "strenght=3"], 2, "Did you mean strength?"),
        ({}, ["--set", "strength=much"], 2, "must be a number"),
        ({}, ["--recipe", "fusion"], 2, "no recipe fusion for levels"),
        ({}, ["--test-fold", "9"], 2, "no fold 9"),
    ],
)
def test_bad_data_or_settings_leave_nothing(run, tmp_path, change, arguments, status, message):
    source = write_jsonl(tmp_path / "in.jsonl", (paper | change for paper in papers(20)))
    done = run("train", "levels", source, *arguments, "-o", tmp_path / "model")
    assert (done.status, message in done.err) == (status, True), done.err
    assert list(tmp_path.iterdir()) == [source]


def test_a_folder_of_other_files_is_not_replaced(run, tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", papers(20))
    done = run("train", "levels", source, "-o", tmp_path)
    assert (done.status, "holds something else" in done.err, source.exists()) == (1, True, True)


def test_a_folder_with_another_kind_of_manifest_is_not_replaced(run, tmp_path):
    data = write_civic(tmp_path, 20)
    (data / "manifest.json").write_text('{"format_version": 1, "dataset": "civic"}')
    done = run("train", "levels", data, "-o", data)
    assert (done.status, "dataset" in (data / "manifest.json").read_text()) == (1, True)


def test_training_on_predictions_is_pointed_out(run, tmp_path):
    run("label", write_jsonl(tmp_path / "in.jsonl", papers(30)), "-o", tmp_path / "out.jsonl")
    done = run("train", "levels", tmp_path / "out.jsonl", *QUICK, "--no-score", "-o", tmp_path / "model")
    assert "evitier's own results" in done.err


def test_training_again_replaces_the_model_and_keeps_the_users_files(run, tmp_path):
    source, model = write_jsonl(tmp_path / "in.jsonl", papers(30)), tmp_path / "model"
    run("train", "levels", source, "--recipe", "tfidf", "--no-score", "-o", model)
    (model / "notes.txt").write_text("mine")
    run("train", "levels", source, *QUICK, "--no-score", "-o", model)
    assert {path.name for path in model.iterdir()} == {
        "README.md",
        "manifest.json",
        "notes.txt",
        "weights.npz",
    }


def test_calibration_recovers_the_true_line():
    random = np.random.default_rng(0)
    scores = random.normal(size=5000)
    assert platt_line(scores, random.random(5000) < sigmoid(2 * scores - 1)) == pytest.approx(
        (2, -1), abs=0.15
    )


def test_a_rare_label_that_the_model_cannot_find_is_not_given_to_everything():
    logits = np.random.default_rng(0).normal(size=(200, 1))
    truth = np.arange(200)[:, None] < 4
    decision = fit_decision(find_recipe(None, LEVELS), logits, truth, truth)
    assert decision.choose(sigmoid(decision.calibrate(logits))).mean() < 0.05


def test_a_rare_level_is_given_as_often_as_it_occurs():
    logits = np.linspace(-1, 1, 1000)[:, None]
    truth = np.isin(np.arange(1000), [*range(0, 1000, 80), 990, 995])[:, None]
    decision = fit_decision(find_recipe(None, LEVELS), logits, truth, truth)
    assert decision.choose(sigmoid(decision.calibrate(logits))).sum() == truth.sum()


def test_the_baseline_recipe_gives_the_reference_score(real_data):
    scored = cross_validate(find_recipe("tfidf", LEVELS), load_dataset(LEVELS, [real_data / "civic"]))
    assert weighted_f1(scored, np.ones(len(scored.truth))) == pytest.approx(0.784, abs=0.003)


def test_a_later_file_corrects_an_earlier_one(tmp_path):
    first, second = papers(2)
    earlier = write_jsonl(tmp_path / "civic.jsonl", [first, second, second | {"levels": ["C"]}])
    later = write_jsonl(tmp_path / "corrections.jsonl", [first | {"levels": ["D"], "fold": None}])
    examples = load_dataset(LEVELS, [earlier, later]).examples
    assert [(each.labels, each.fold) for each in examples] == [(({"D"},), 0), (({"B", "C"},), 1)]
