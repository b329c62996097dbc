import hashlib
import json
import shutil

import numpy as np
import pytest

from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.domain.tasks import ROLES
from evitier.models import role_rules
from evitier.models.folder import BUNDLED, load_bundled, load_model

DIGESTS = {1: "7fa4d568363b3860"}
HEADINGS = "BACKGROUND|AIM|METHODS|OUTCOME MEASURES|PATIENTS|INTERVENTION|DESIGN|SETTING|RESULTS|CONCLUSION"
# Fictional, with cases on both sides of each rule.
ABSTRACTS = [
    " ".join(f"{heading}: Tumours grew." for heading in HEADINGS.split("|")) + " Copyright 2020 Example Ltd.",
    "Mutations are rare. We sequenced tumours. We also found one. We have very often shown it. Cells grew.",
    "We found a mutation. Tumours grew.",
    "Expression was measured after therapy. RNA was measured. They found us, as did we. Findings differ.",
]


@pytest.fixture
def without_rules(tmp_path):
    folder = shutil.copytree(BUNDLED / "roles", tmp_path / "roles")
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["settings"]["rules"] = False
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


def shifts(batch):
    zeros = np.zeros((len(batch.unit_papers(ROLES)), len(ROLES.labels)))
    return role_rules.apply_role_rules(zeros, batch, sections=True, molecular=True)


def test_a_change_to_the_rules_comes_with_a_new_version():
    effects = shifts(Batch([Paper(text) for text in ABSTRACTS])).tolist()
    digest = hashlib.sha256(json.dumps([role_rules._SHIFTS, role_rules._WORDS, effects]).encode()).hexdigest()
    assert DIGESTS.get(role_rules.VERSION) == digest[:16], "Raise role_rules.VERSION and add its digest here."


def test_new_rules_change_the_fingerprint_of_a_model_of_roles_alone(monkeypatch):
    roles, levels = load_bundled("roles").fingerprint, load_bundled("levels").fingerprint
    monkeypatch.setattr(role_rules, "VERSION", role_rules.VERSION + 1)
    assert load_bundled("roles").fingerprint != roles
    assert load_bundled("levels").fingerprint == levels


def test_the_setting_turns_the_rules_off(without_rules):
    batch = Batch([Paper(text) for text in ABSTRACTS])
    difference = load_bundled("roles").logits(batch) - load_model(without_rules).logits(batch)
    worded = ~batch.is_heading()
    assert difference[worded].any()
    np.testing.assert_allclose(difference[worded], shifts(batch)[worded], atol=1e-9)
