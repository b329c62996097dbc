"""`train findings` and `evaluate`, on a fictional folder in the layout of `fetch civic`."""

import json
from itertools import product

import pytest

from evitier.domain.civic_values import COLUMNS
from evitier.domain.significance import takeaway
from evitier.domain.tasks import FINDINGS
from evitier.knowledge.civic.dataset import write_evidence
from evitier.models.folder import load_bundled, load_model
from evitier.training.findings.data import load_curated
from evitier.training.fit import fit
from evitier.training.recipes import find_recipe
from evitier.training.splitting import each_fold

PROFILES = ("BRAF V600E", "KRAS G12C", "EGFR L858R", "RET M918T", "KIT V559D")
DRUGS = ("zorvatinib", "quentatinib", "tarlexumab")
WORDINGS = {"Sensitivity/Response": "responded to", "Resistance": "were resistant to"}


@pytest.fixture(scope="module")
def civic(tmp_path_factory):
    folder, papers, items = tmp_path_factory.mktemp("civic"), [], []
    for number, (profile, drug, significance) in enumerate(product(PROFILES, DRUGS, WORDINGS)):
        claim = f"Patients with {profile} {WORDINGS[significance]} {drug}."
        abstract = f"We studied {20 + number} patients with melanoma. A few had a TP53 mutation. {claim}"
        papers.append({"pmid": str(1000 + number), "abstract": abstract, "levels": ["B"], "fold": number % 5})
        item = {"molecular_profile": profile, "doid": "1909", "therapies": drug, "significance": significance}
        item |= {"evidence_type": "Predictive", "evidence_direction": "Supports", "evidence_level": "B"}
        item |= {"evidence_statement": claim, "citation_id": str(1000 + number), "source_type": "PubMed"}
        items.append(dict.fromkeys(COLUMNS, "") | item)
    (folder / "abstracts.jsonl").write_text("".join(json.dumps(paper) + "\n" for paper in papers))
    write_evidence(folder / "evidence.tsv", items)
    return folder


def test_a_trained_model_is_scored_saved_and_used(run, civic, tmp_path):
    model = tmp_path / "model"
    trained = run("train", "findings", civic, "--test-fold", 0, "-o", model)
    assert trained.status == 0
    assert "First finding wholly right" in trained.out
    assert "Firm and reversed" in (model / "README.md").read_text()
    assert sorted(path.name for path in model.iterdir()) == ["README.md", "manifest.json", "weights.npz"]

    (scores,) = json.loads(run("evaluate", civic, "--model", model, "--json").out)
    assert (scores["task"], scores["papers"], scores["left_out"]) == ("findings", 6, 24)
    assert scores["measures"]["whole_finding_right"]["value"] == 1
    assert scores["measures"] == load_model(model).provenance.scores["measures"]

    def confidences(*options):
        output = tmp_path / f"{len(options)}.jsonl"
        assert run("label", civic / "abstracts.jsonl", "-o", output, *options).status == 0
        return [json.loads(line)["findings"][0]["confidence"] for line in output.read_text().splitlines()]

    assert confidences("--model", model) != confidences()


def test_a_held_out_papers_statements_are_not_learnt(civic):
    rest, own = next(each_fold(load_curated([civic])))
    learnt = fit(find_recipe(None, FINDINGS), rest).provenance.learnt_from
    assert len(learnt) == len(rest)
    assert not {example.paper.pmid for example in own.examples} & {
        each.paper.pmid for each in rest.statements
    }


def test_abstracts_without_the_evidence_table_are_refused(run, civic, tmp_path):
    outcome = run("train", "findings", civic / "abstracts.jsonl", "-o", tmp_path / "model")
    assert outcome.status == 1
    assert "evidence.tsv" in outcome.err
    assert not (tmp_path / "model").exists()


def test_the_bundled_model_states_its_reliability():
    measures = load_bundled("findings").provenance.scores["measures"]
    assert measures["firm_and_reversed"]["value"] < 0.12 < 0.6 < measures["firm_share"]["value"]


@pytest.mark.parametrize(
    ("values", "claim"),
    [
        (("Predictive", "Supports", "Reduced Sensitivity"), "no benefit"),
        (("Predictive", "Does Not Support", "Sensitivity/Response"), "no benefit"),
        (("Predictive", "Does Not Support", "Resistance"), "no resistance found"),
        (("Prognostic", "Does Not Support", "Poor Outcome"), "no effect on outcome"),
        (("Diagnostic", "Supports", "Positive"), "diagnostic"),
    ],
)
def test_what_a_reader_takes_away(values, claim):
    assert takeaway(*values) == claim
