import json
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.errors import EvitierError
from evitier.models.decision import sigmoid
from evitier.models.folder import load_model
from evitier.training.export import export
from evitier.training.recipes import RECIPES
from evitier.training.train import train

ODD = [Paper("Trial"), Paper("METHODS:"), Paper("The " + "gene risk " * 60 + "case. " + "We found. " * 30)]


@pytest.fixture(scope="module")
def exported(trained, tiny, tmp_path_factory):
    """Exporting is slow, so the encoder is exported once, inside an ensemble."""

    @cache
    def exported(kind):
        original, folder = trained("encoder" if kind == "ensemble" else kind), tmp_path_factory.mktemp("onnx")
        if kind == "ensemble":
            recipe = RECIPES[kind].with_settings({"members": [original.folder, trained("linear").folder]})
            original = train(recipe, tiny.levels, tmp_path_factory.mktemp(kind))
        export(original.folder, folder, int8=kind != "fusion")
        return original, load_model(folder)

    return exported


@pytest.mark.parametrize(("kind", "tolerance"), [("ensemble", 0.05), ("context", 0.05), ("fusion", 1e-4)])
def test_an_export_agrees_with_its_original_whatever_the_batch(exported, tiny, kind, tolerance):
    original, model = exported(kind)
    papers = [*tiny.roles.test.batch.papers, *tiny.levels.test.batch.papers, *ODD]
    logits = model.logits(Batch(papers))
    np.testing.assert_allclose(sigmoid(logits), sigmoid(original.logits(Batch(papers))), atol=tolerance)
    np.testing.assert_allclose(
        np.vstack([model.logits(Batch([paper])) for paper in papers]), logits, atol=1e-4
    )
    assert model.decision == original.decision
    assert model.provenance.learnt_from == original.provenance.learnt_from


def test_an_export_labels_without_pytorch(exported):
    script = (
        "import json, sys; from evitier.labeler import Labeler; from evitier.domain.paper import Paper;"
        "(found,) = Labeler([sys.argv[1]], []).label([Paper('The gene was found in mice.')]);"
        "print(json.dumps([found.levels, sorted({'torch', 'transformers'} & set(sys.modules))]))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, exported("ensemble")[1].folder])
    assert json.loads(printed) == [["D"], []]


def test_an_export_names_the_folder_to_explain_with(exported):
    original, model = exported("ensemble")
    with pytest.raises(EvitierError) as refusal:
        model.explain(Batch(ODD), np.ones((3, 5), bool))
    assert str(refusal.value).endswith(f"{original.folder.name}.")


def test_an_export_holds_no_path_of_its_machine(exported, tmp_path_factory):
    folder = exported("ensemble")[1].folder
    for path in (folder / "README.md", *folder.rglob("manifest.json")):
        assert tmp_path_factory.getbasetemp().name not in path.read_text()


def test_only_an_encoder_is_exported_and_never_over_itself(run, trained, tmp_path):
    assert "no PyTorch encoder" in run("export", trained("linear").folder, "-o", tmp_path / "out").err
    folder = trained("encoder").folder
    assert "would replace" in run("export", folder, "-o", folder).err
