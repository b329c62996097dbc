import json
import logging
import os
import socket
import subprocess
import sys

import numpy as np
import pytest
import torch
from support import tiny_models

from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.domain.tasks import LEVELS
from evitier.models.base import Run
from evitier.models.folder import load_model
from evitier.models.neural import checkpoints, loop
from evitier.models.neural.finetuning import FineTuning
from evitier.models.neural.network import Network
from evitier.training.calibration import log_loss
from evitier.training.datasets import load_dataset
from evitier.training.fit import fit
from evitier.training.recipes import RECIPES


@pytest.fixture
def fitted(tiny):
    def fitted(recipe="encoder", data=tiny.levels, train=None, run=None, **settings):
        settings = {"checkpoint": tiny.bert, "epochs": 2, "batch_size": 16} | settings
        return fit(RECIPES[recipe].with_settings(settings), train or data.train, data.validation, run)

    return fitted


@pytest.fixture
def command(tiny, tmp_path):
    return [
        "train",
        "levels",
        tiny.levels_file,
        "--recipe",
        "encoder",
        "--epochs",
        1,
        "-o",
        tmp_path / "model",
    ]


@pytest.fixture
def interrupt(monkeypatch):
    """Call a function, and stop its training before the given step as Ctrl-C would."""

    def interrupt(step, function, **arguments):
        passes = FineTuning.passes

        def stopping(self, at, *rest):
            if at == step:
                raise KeyboardInterrupt
            return passes(self, at, *rest)

        with monkeypatch.context() as patch:
            patch.setattr(FineTuning, "passes", stopping)
            with pytest.raises(KeyboardInterrupt):
                function(**arguments)

    return interrupt


def test_the_commands_train_quietly_and_evaluate(run, command, tiny, tmp_path):
    outcome = run(*command, "--checkpoint", tiny.roberta, "--test-fold", 0)
    assert [line.split()[0] for line in outcome.err.splitlines()] == ["Training", "Epoch", "Saved."]
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    outcome = run("evaluate", tiny.levels_file, "--model", tmp_path / "model", "--json")
    assert '"left_out": 120' in outcome.out


def test_the_papers_recipe_reads_only_the_abstracts_first_window(fitted):
    model = fitted("paper-encoder", epochs=1)
    opening = "the gene " * 20
    scores = model.logits(Batch([Paper(opening + "mice"), Paper(opening + "trial", title="case")]))
    np.testing.assert_allclose(scores[0], scores[1], atol=1e-6)
    assert model.decision.slopes == [1.0] * 5
    assert not model.decision.at_least_one


def test_the_ablation_has_no_first_token_vector(fitted, tiny, trained):
    ablation = fitted("fusion-ablation", tiny.roles, epochs=1)
    assert 2 * ablation.network.output.in_features == trained("fusion").network.output.in_features


def test_a_window_is_never_larger_than_the_checkpoints(fitted, caplog):
    assert fitted(max_tokens=100, epochs=1).reader.reading.max_tokens == tiny_models.WINDOW
    assert "reads at most 32 tokens at once" in caplog.text


@pytest.mark.parametrize("family", ["distilbert", "mpnet", "deberta-v2"])
def test_other_families_train_and_explain(fitted, tiny, tmp_path, family):
    model = fitted(checkpoint=tiny_models.write_checkpoint(tmp_path, family), epochs=1)
    attribution = model.explain(Batch([Paper("The gene was found in mice. " * 6)]), np.eye(1, 5, dtype=bool))
    assert np.abs(attribution.weights).sum() > 0
    assert np.abs(attribution.errors()).max() < 0.05


def test_a_seed_decides_the_model(fitted):
    first, again, other = (fitted(epochs=1, run=Run(seed)).provenance.training for seed in (0, 0, 1))
    assert first == again != other


def test_training_stops_early_and_keeps_the_best_epoch(fitted, tiny):
    few = tiny.levels.train.take(range(12))
    model = fitted(train=few, epochs=60, patience=3, learning_rate=0.01, mixed_precision="never")
    losses = model.provenance.training["validation_losses"]
    assert len(losses) == model.provenance.training["best_epoch"] + 3 < 60
    validation = tiny.levels.validation
    assert log_loss(model.logits(validation.batch), validation.truth) == pytest.approx(min(losses), abs=1e-5)


@pytest.mark.parametrize("balance", ["weights", "upsample"])
def test_balancing_lifts_a_rare_label(fitted, tiny, balance):
    train = tiny.levels.train
    has_e = train.truth[:, 4]
    rare = train.take([*np.flatnonzero(~has_e), *np.flatnonzero(has_e)[:2]])
    plain, balanced = (
        fitted(train=rare, balance=how, epochs=1).logits(tiny.levels.test.batch)[:, 4].mean()
        for how in ("none", balance)
    )
    assert balanced > plain + 0.5


@pytest.mark.parametrize(("seconds", "resumed"), [(600, 6), (-1, 8)], ids=["at an epoch", "within one"])
def test_a_stopped_run_resumes_to_the_same_model(
    fitted, interrupt, tmp_path, caplog, monkeypatch, seconds, resumed
):
    monkeypatch.setattr(loop, "_SNAPSHOT_SECONDS", seconds)
    interrupt(8, fitted, run=Run(0, tmp_path), attention_dropout=True)
    with caplog.at_level(logging.INFO, "evitier"):
        model = fitted(run=Run(0, tmp_path), attention_dropout=True)
    assert f"Resuming after step {resumed}." in caplog.text
    assert model.provenance.training == fitted(attention_dropout=True).provenance.training


@pytest.mark.parametrize("change", ["data", "settings", "damage"])
def test_a_snapshot_that_does_not_fit_is_not_resumed(fitted, interrupt, tiny, tmp_path, caplog, change):
    interrupt(8, fitted, run=Run(0, tmp_path))
    changes = {"data": {"train": tiny.levels.train.take(range(1, 90))}, "settings": {"learning_rate": 0.1}}
    if change == "damage":
        (tmp_path / "snapshot.safetensors").write_bytes(b"cut short")
    with caplog.at_level(logging.INFO, "evitier"):
        fitted(run=Run(0, tmp_path), **changes.get(change, {}))
    assert "starting anew" in caplog.text
    assert "Resuming" not in caplog.text


@pytest.mark.skipif(sys.platform != "linux", reason="the loopback interface has another name")
def test_two_processes_train_the_model_that_one_would(run, command, tiny, tmp_path):
    # 120 papers in batches of 17 leave one paper for the last step, and so one process idle.
    options = ["--checkpoint", tiny.bert, "--validation-fold", 1, "--set", "batch_size=17"]
    options += ["--set", "mixed_precision=never"]
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", 2]
    launch += ["--main_process_ip", "127.0.0.1", "--main_process_port", port, "-m", "evitier"]
    environment = os.environ | {
        "CUDA_VISIBLE_DEVICES": "",
        "OMP_NUM_THREADS": "1",
        "GLOO_SOCKET_IFNAME": "lo",
    }
    arguments = [str(argument) for argument in (*launch, *command, *options)]
    finished = subprocess.run(arguments, env=environment, capture_output=True, text=True, timeout=600)
    assert finished.returncode == 0, finished.stderr
    assert finished.stderr.count("Epoch 1") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    two = load_model(tmp_path / "model")
    assert two.provenance.training["processes"] == 2
    run(*command, *options)
    batch = tiny.levels.test.batch
    np.testing.assert_allclose(two.logits(batch), load_model(tmp_path / "model").logits(batch), atol=1e-3)


def test_a_label_without_examples_is_named_and_never_given(run, command, tiny, tmp_path):
    command[2] = tiny_models.write_rows(tmp_path / "few.jsonl", tiny_models.level_rows(30, list("ABCD")))
    assert "No training example has the label E" in run(*command, "--checkpoint", tiny.bert).err
    everything = load_dataset(LEVELS, [tiny.levels_file])
    assert not load_model(tmp_path / "model").predict(everything.batch).chosen[:, 4].any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--checkpoint", "./absent"], "no such folder"),
        (["--checkpoint", "biomed-roberta-long"], "evitier pretrain biomed-roberta"),
        (["--set", "batch_size=0"], "batch_size must be greater than or equal to 1"),
        (["--set", "learning_rate=1e30"], "Lower the learning rate"),
    ],
)
def test_wrong_settings_get_a_remedy(run, command, tiny, tmp_path, options, message):
    outcome = run(*command, "--checkpoint", tiny.bert, *options)
    assert outcome.status
    assert message in outcome.err
    assert not (tmp_path / "model").exists()


def test_a_folder_that_is_no_checkpoint_gets_a_remedy(run, command, tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bert"}))
    assert "Give a folder with an encoder's config.json" in run(*command, "--checkpoint", tmp_path).err


def test_a_failed_download_gets_a_remedy(run, command, monkeypatch):
    def offline(*arguments, **options):
        raise OSError("No route to the hub.\nA long explanation")

    monkeypatch.setattr(checkpoints.AutoConfig, "from_pretrained", offline)
    error = run(*command, "--checkpoint", "biolinkbert").err
    assert "michiyasunaga/BioLinkBERT-base cannot be downloaded or loaded (No route to the hub)" in error


def test_running_out_of_memory_gets_a_remedy(run, command, tiny, monkeypatch):
    monkeypatch.setattr(Network, "read", lambda *arguments: torch.empty(1 << 58))
    outcome = run(*command, "--checkpoint", tiny.bert)
    assert outcome.status == 1
    assert "ran out of memory. Lower the setting max_tokens" in outcome.err
