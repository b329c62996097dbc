import shutil

import numpy as np
import pytest

from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.models.decision import Decision
from evitier.models.folder import load_model
from evitier.training.train import save


@pytest.fixture
def combine(run, tiny, tmp_path):
    def combine(*members, options=("--validation-fold", 1), data=tiny.levels_file):
        named = [part for member in members for part in ("--member", member)]
        return run("train", "levels", data, "--recipe", "ensemble", *named, *options, "-o", tmp_path / "both")

    return combine


def test_an_ensemble_outlives_its_members_and_explains_itself(combine, trained, tmp_path):
    members = [trained("encoder"), trained("linear")]
    copies = [shutil.copytree(member.folder, tmp_path / member.kind) for member in members]
    assert combine(*copies).status == 0
    for copy in copies:
        shutil.rmtree(copy)
    model = load_model(tmp_path / "both")
    batch = Batch([Paper("The mice, with α risk.", title="The gene"), Paper("We found the trial.")])
    own = [member.decision.calibrate(member.logits(batch)) for member in members]
    np.testing.assert_allclose(model.logits(batch), np.average(own, 0, model.weights), atol=1e-4)
    assert model.predict(batch).chosen.argmax(axis=1).tolist() == [3, 1]

    attribution = model.explain(batch, np.ones((2, 5), bool))
    assert np.bincount(attribution.papers).tolist() == [7, 4]
    assert np.abs(attribution.errors()).max() < 0.2


def test_a_misleading_member_gets_no_weight(combine, trained, tmp_path):
    contrary = load_model(trained("linear").folder)
    contrary.decision = Decision([-1.0] * 5, [0.0] * 5, [0.5] * 5)
    save(contrary, tmp_path / "contrary")
    combine(trained("linear").folder, tmp_path / "contrary")
    assert load_model(tmp_path / "both").weights[1] < 0.25


def test_without_a_validation_fold_it_finds_the_papers_that_no_member_learnt(combine, trained, tmp_path):
    outcome = combine(trained("encoder").folder, trained("linear").folder, options=("--test-fold", 0))
    assert "on 30 papers that none of them learnt from" in outcome.err
    origin, members = load_model(tmp_path / "both").provenance, trained("encoder").provenance
    assert (origin.learnt_from, origin.validated_on) == (members.learnt_from, members.validated_on)


def test_it_refuses_to_weight_members_on_papers_that_they_learnt(combine, trained):
    outcome = combine(trained("encoder").folder, trained("linear").folder, options=("--validation-fold", 2))
    assert outcome.status == 1
    assert "learnt from 30 of the 30 papers" in outcome.err


def test_it_needs_two_members_of_its_own_task(combine, trained):
    assert "at least two" in combine(trained("linear").folder).err
    assert "is a model of roles" in combine(trained("linear").folder, trained("context").folder).err
