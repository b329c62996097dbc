"""How good findings are, each paper labelled by models that never saw it.

    python benchmarks/findings.py score DATA CACHE [RESULTS.jsonl]
    python benchmarks/findings.py shown DATA CACHE SHOWN.jsonl [--cases FILE] [--pairs 4000] [--seed 1]
    python benchmarks/findings.py draw SHOWN.jsonl RELEASE_SHOWN.jsonl SAMPLE.jsonl

`score` compares them with CIViC's curators' items. `shown` lists the suggestions that cases' reports show;
run it again with a release's `src` as PYTHONPATH, and another cache. `draw` samples both for a judge.
The models of each fold are kept in the cache. Delete a task's folders there after changing its recipe.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from shown_suggestions import add_sources, drawn_cases, read_lines, shown, write_lines, write_sample
from strength import model_without

import evitier
from evitier import formats
from evitier.domain.entities import prominent_names
from evitier.domain.findings import Finding, Term
from evitier.domain.tasks import FINDINGS, LEVELS, SCOPE
from evitier.labeler import Labeler
from evitier.library import Library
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


def out_of_fold(curated, data, cache, *names):
    """The results for each of these files of papers."""
    found = {name: [] for name in names}
    for fold in range(FOLDS):
        labeler = labeler_without(fold, curated, data, cache)
        for name, results in found.items():
            papers = evitier.read(data / f"civic/{name}.jsonl")
            results += labeler.label(paper for paper in papers if paper.columns["fold"] == fold)
    return found.values()


def curated_in(data):
    return load_curated([data / "civic", data / "civic/additional.jsonl"])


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


def score(data, cache, output):
    curated = curated_in(data)
    results, background = out_of_fold(curated, data, cache, "abstracts", "background")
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


def list_shown(data, cache, output, cases, pairs, seed):
    labeler = Labeler()
    learnt = set(labeler.models["findings"].provenance.learnt_from)
    results = [
        each
        for each in labeler.label(evitier.read(data / "civic/recent.jsonl"))
        if each.paper.pmid not in learnt
    ]
    for own in out_of_fold(curated_in(data), data, cache, "abstracts", "additional"):
        results += own
    patients = [*(read_lines(cases) if cases else ()), *drawn_cases(data, pairs, seed)]
    with tempfile.TemporaryDirectory() as folder:
        library = Library(Path(folder, "library.sqlite"), labeler)
        add_sources(library, data)
        library.add(results)
        found = shown(library, patients, {each.paper.pmid: each.paper for each in results})
    write_lines(output, found)
    print(f"The reports of {len(patients):,} cases show {len(found):,} suggestions.")


def draw(today, release, output, seed):
    print(
        write_sample(output, {"today": (read_lines(today), 150), "release": (read_lines(release), 100)}, seed)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    modes = parser.add_subparsers(required=True)

    def mode(name, run, *paths):
        own = modes.add_parser(name)
        own.set_defaults(run=run)
        for path in paths:
            own.add_argument(path, type=Path)
        return own

    mode("score", score, "data", "cache").add_argument("output", type=Path, nargs="?")
    listing = mode("shown", list_shown, "data", "cache", "output", "--cases")
    listing.add_argument("--pairs", type=int, default=4000)
    for own in (listing, mode("draw", draw, "today", "release", "output")):
        own.add_argument("--seed", type=int, default=1)
    options = vars(parser.parse_args())
    options.pop("run")(**options)


if __name__ == "__main__":
    main()
