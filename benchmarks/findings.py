"""How well findings agree with CIViC's curators, each paper drafted by models that never saw it.

    python benchmarks/findings.py DATA_FOLDER CACHE_FOLDER [RESULTS.jsonl]

The models of each fold are kept in the cache. Delete a task's folders there after changing its recipe.
"""

import sys
from pathlib import Path

import numpy as np
from strength import model_without

import evitier
from evitier import formats
from evitier.domain.entities import prominent_names
from evitier.domain.findings import Finding, Term
from evitier.domain.tasks import FINDINGS, LEVELS, SCOPE
from evitier.labeler import Labeler
from evitier.models.folder import MANIFEST, load_model, write_model
from evitier.training.card import MEASURE_NAMES
from evitier.training.findings.data import load_curated
from evitier.training.findings.scores import agreement, summarise_findings
from evitier.training.fit import fit
from evitier.training.recipes import find_recipe
from evitier.training.splitting import FOLDS


def labeler_without(fold, curated, data, cache):
    folder = cache / f"findings-{fold}"
    if not (folder / MANIFEST).exists():
        rest = curated.take(index for index, each in enumerate(curated.examples) if each.fold != fold)
        write_model(fit(find_recipe(None, FINDINGS), rest), folder)
    return Labeler(
        [load_model(folder), *(model_without(fold, task, data, cache) for task in (LEVELS, SCOPE))]
    )


def most_prominent(result):
    """The baseline: the most mentioned variant, disease and therapy, and a word of the conclusion."""
    ids = {entity.name: entity.id for entity in result.entities}
    profiles = prominent_names(result.entities, "variant")
    diseases, therapies = (
        [Term(ids[name], name) for name in prominent_names(result.entities, kind)[:1]]
        for kind in ("disease", "therapy")
    )
    claim = (
        "predictive",
        "supports",
        "resistance" if "resistan" in result.conclusion else "sensitivity/response",
    )
    claim = claim if therapies else ("prognostic", "supports", "poor outcome")
    return [
        Finding(name, next(iter(diseases), None), therapies, *claim, True, "B", 0, [])
        for name in profiles[:1]
    ]


def show_calibration(pairs):
    confidences, right = np.array(
        [
            (finding.confidence, any(all(same.values()) for _, same in agreement(finding, paper)))
            for paper, result in pairs
            for finding in result.findings
        ]
    ).T
    print(f"{len(right) / len(pairs):.1f} findings a paper. Confidence against the share wholly right:")
    for fifth in range(5):
        if (own := np.minimum(confidences * 5, 4).astype(int) == fifth).any():
            print(f"  {confidences[own].mean():.2f} against {right[own].mean():.2f}, {own.sum()} findings")


def main(data, cache, output=None):
    curated = load_curated([data / "civic", data / "civic/additional.jsonl"])
    results, background = [], []
    for fold in range(FOLDS):
        labeler = labeler_without(fold, curated, data, cache)
        for name, found in (("abstracts", results), ("background", background)):
            papers = evitier.read(data / f"civic/{name}.jsonl")
            found += labeler.label(paper for paper in papers if paper.columns["fold"] == fold)
    if output:
        formats.write(results, output)
    by_pmid = {each.paper.pmid: each for each in curated.examples}
    pairs = [(by_pmid[result.paper.pmid], result) for result in results if result.paper.pmid in by_pmid]
    columns = {
        "Model": [(paper, result.findings) for paper, result in pairs],
        "Fold 0": [(paper, result.findings) for paper, result in pairs if paper.fold == 0],
        "Baseline": [(paper, most_prominent(result)) for paper, result in pairs],
    }
    scores = [summarise_findings(drafted, "")["measures"] for drafted in columns.values()]
    print(f"{len(pairs)} papers".ljust(42), *(name.ljust(22) for name in columns))
    for name in scores[0]:
        cells = ("{value:.1%} ({low:.0%} to {high:.0%})".format(**each[name]).ljust(22) for each in scores)
        print(MEASURE_NAMES[name].ljust(42), *cells)
    show_calibration(pairs)
    print(
        f"Of {len(background)} background papers, {sum(bool(each.findings) for each in background)} get any."
    )


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
