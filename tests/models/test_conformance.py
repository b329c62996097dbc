"""What every light model must do, whatever its task."""

import json
from dataclasses import replace

import numpy as np
import pytest
from support.fictional import write_civic, write_piboso

from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.domain.tasks import TASKS
from evitier.errors import InputError
from evitier.files import sha256
from evitier.models.folder import MANIFEST, load_model
from evitier.training.datasets import load_dataset
from evitier.training.fit import fit
from evitier.training.metrics import measures
from evitier.training.recipes import find_recipe
from evitier.training.scoring import predict
from evitier.training.splitting import parts
from evitier.training.train import save

KINDS = ["levels-signs", "levels-linear", "levels-tfidf", "types-linear", "scope-linear", "roles-sequence"]


@pytest.fixture(scope="module", params=KINDS)
def trained(request, tmp_path_factory):
    name, recipe = request.param.split("-")
    folder = tmp_path_factory.mktemp(request.param)
    task = TASKS[name]
    data = load_dataset(task, [(write_piboso if name == "roles" else write_civic)(folder / "data")])
    divided = parts(data, None if name == "roles" else 0)
    quick = {"networks": 1, "epochs": 10} if name == "roles" else {}
    model = fit(find_recipe(recipe, task).with_settings(quick), divided.train)
    save(model, folder / "model")
    return model, divided.test


def test_it_learns(trained):
    scored = predict(*trained)
    assert measures(scored)["roc_auc"](np.ones(len(scored.truth))) > 0.95


def test_a_saved_model_answers_the_same(trained):
    model, test = trained
    loaded = load_model(model.folder)
    assert loaded.fingerprint == model.fingerprint
    assert np.array_equal(loaded.predict(test.batch).probabilities, model.predict(test.batch).probabilities)


def test_other_papers_in_the_batch_change_nothing(trained):
    model, test = trained
    papers = [replace(paper, title="", abstract=paper.abstract + " BRAF") for paper in test.batch.papers]
    alone = np.vstack([model.logits(Batch([paper])) for paper in papers])
    np.testing.assert_allclose(model.logits(Batch(papers)), alone, atol=1e-10)


@pytest.mark.parametrize("abstract", ["x", "RESULTS:", "中文摘要", "qqq zzz", "1"])
def test_text_without_known_words_gets_finite_scores(trained, abstract):
    assert np.isfinite(trained[0].logits(Batch([Paper(abstract)]))).all()


def test_contributions_add_up_to_the_predicted_log_odds(trained):
    model, test = trained
    if model.task.unit == "sentence":
        pytest.skip("only whole papers' labels are explained")
    prediction = model.predict(test.batch)
    attribution = model.explain(test.batch, np.ones_like(prediction.chosen))
    np.testing.assert_allclose(attribution.errors(), 0, atol=1e-4)
    np.testing.assert_allclose(1 / (1 + np.exp(-attribution.scores)), prediction.probabilities, atol=1e-9)
    assert np.abs(attribution.weights).max() > 0.01


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "Upgrade evitier"),
        ({"thresholds": []}, "damaged"),
        ({"task": "weather"}, "damaged"),
        ({"files": {"gone.npz": ""}}, "gone.npz is missing"),
    ],
)
def test_a_wrong_manifest_is_refused(trained, tmp_path, change, message):
    save(load_model(trained[0].folder), tmp_path / "copy")
    manifest = tmp_path / "copy" / MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(InputError, match=message):
        load_model(tmp_path / "copy")


def test_pickled_weights_are_refused(trained, tmp_path):
    save(load_model(trained[0].folder), tmp_path / "copy")
    pickled = np.array([{}], dtype=object)
    np.savez(tmp_path / "copy/weights.npz", keys=pickled, idf=pickled)
    manifest = json.loads((tmp_path / "copy" / MANIFEST).read_text())
    manifest["files"]["weights.npz"] = sha256(tmp_path / "copy/weights.npz")
    (tmp_path / "copy" / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(InputError, match="allow_pickle"):
        load_model(tmp_path / "copy")
