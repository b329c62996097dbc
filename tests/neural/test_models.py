"""What holds for trained encoder, fusion and context models."""

import json
import shutil

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from support.tiny_models import FILLER

from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.errors import InputError
from evitier.models.folder import load_model

every_kind = pytest.mark.parametrize("kind", ["encoder", "context", "fusion"])


def logits(model, *abstracts):
    return model.logits(Batch([Paper(abstract) for abstract in abstracts]))


@pytest.mark.parametrize(("kind", "least"), [("encoder", 0.97), ("context", 0.97), ("fusion", 0.9)])
def test_it_learns(trained, kind, least):
    origin = trained(kind).provenance
    assert origin.scores["measures"]["roc_auc"]["value"] > least
    assert origin.training["training_losses"][-1] < origin.training["training_losses"][0]


@every_kind
def test_a_copied_folder_gives_the_same_scores_and_holds_no_pickle(trained, tiny, tmp_path, kind):
    model, batch = trained(kind), tiny.roles.test.batch
    copy = shutil.copytree(model.folder, tmp_path / "copy")
    np.testing.assert_allclose(load_model(copy).logits(batch), model.logits(batch), atol=1e-5)
    assert {path.suffix for path in copy.rglob("*.*")} == {".json", ".safetensors", ".md"}


@every_kind
def test_scores_do_not_depend_on_the_batch(trained, kind):
    abstracts = ["The trial.", "METHODS:", "The mice was found. The " + "gene risk " * 60 + "case. We found."]
    alone = np.vstack([logits(trained(kind), abstract) for abstract in abstracts])
    np.testing.assert_allclose(logits(trained(kind), *abstracts), alone, atol=1e-4)


def test_headings_and_greek_letters_do_not_change_levels(trained):
    plain, dressed = logits(
        trained("encoder"), "The alpha trial. We found risk.", "METHODS: The α trial. RESULTS: We found risk."
    )
    np.testing.assert_allclose(dressed, plain, atol=1e-5)


def test_text_past_the_window_counts(trained):
    opening = " ".join(FILLER * 3)
    with_mice, with_trial = logits(trained("encoder"), f"{opening} mice.", f"{opening} trial.")
    assert with_mice[3] > with_trial[3] + 1


@pytest.mark.parametrize("kind", ["context", "fusion"])
def test_a_heading_is_other_and_leaves_its_neighbours_alone(trained, kind):
    model = trained(kind)
    headed = Batch([Paper("The adults. Copyright 2020 Example Press.", spans=[(0, 11), (12, 41)])])
    assert model.predict(headed).chosen[1].tolist() == [False] * 5 + [True]
    np.testing.assert_allclose(model.logits(headed)[:1], logits(model, "The adults."), atol=1e-5)


def test_only_context_tells_a_sentence_by_its_place(trained):
    abstract = "The gene was found in risk. The tablets dose. The gene was found in risk."
    first, _, last = logits(trained("context"), abstract)
    assert (first.argmax(), last.argmax()) == (2, 3)
    first, _, last = logits(trained("fusion"), abstract)
    np.testing.assert_allclose(first, last, atol=1e-5)


def test_fusion_leaves_its_encoder_as_it_was(trained, tiny):
    original = load_file(tiny.roberta / "model.safetensors")
    for name, weight in trained("fusion").network.encoder.named_parameters():
        assert torch.equal(weight, original[f"roberta.{name}"])


@pytest.mark.parametrize("name", ["head.safetensors", "encoder/model.safetensors", "tokenizer.json"])
def test_a_damaged_folder_is_refused(trained, tmp_path, name):
    copy = shutil.copytree(trained("encoder").folder, tmp_path / "copy")
    (copy / name).write_bytes((copy / name).read_bytes()[:100])
    with pytest.raises(InputError, match="damaged"):
        load_model(copy)


def test_a_folder_that_names_code_of_its_own_is_refused(trained, tmp_path):
    copy = shutil.copytree(trained("encoder").folder, tmp_path / "copy")
    (copy / "encoder/own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
    (copy / "encoder/config.json").write_text(json.dumps(config))
    with pytest.raises(InputError):
        load_model(copy)
    assert not (tmp_path / "ran").exists()
