"""Cross-validate the bundled models of levels, scope and types, beside bigram tf-idf.

    python benchmarks/levels.py $EVITIER_DATA [levels] [scope] [types]

Every paper, scored or not, is judged by the model that was fitted and tuned without its fold.
"""

import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.stats import binomtest

import evitier
from evitier.domain.batch import Batch
from evitier.domain.tasks import LEVELS, SCOPE, TYPES
from evitier.training import supplements
from evitier.training.fit import cross_validate, fit
from evitier.training.metrics import estimates, paired_difference
from evitier.training.recipes import find_recipe
from evitier.training.scoring import Scored, predict
from evitier.training.splitting import each_fold


@cache
def fold_models(task, data):
    """For each fold: its model, and its papers."""
    folds = each_fold(supplements.bundled_dataset(task, data))
    return {own.examples[0].fold: (fit(find_recipe(None, task), rest), own) for rest, own in folds}


def out_of_fold(task, data, rewrite=lambda example: example):
    return Scored.joined(
        [
            predict(model, replace(own, examples=list(map(rewrite, own.examples))))
            for model, own in fold_models(task, data).values()
        ]
    )


def baseline_of(task, data):
    return cross_validate(find_recipe("tfidf", task), supplements.bundled_dataset(task, data))


def scored_papers(task, data):
    return [example for _, own in fold_models(task, data).values() for example in own.examples]


def shown(estimate, scale=100):
    digits = 1 if scale == 100 else 3
    return "{} ({} to {})".format(*(f"{scale * each:.{digits}f}" for each in vars(estimate).values()))


def compare(title, ours, baseline, measure="weighted_f1"):
    scale = 1 if measure == "roc_auc" else 100
    found = (
        estimates(ours)[measure],
        estimates(baseline)[measure],
        paired_difference(ours, baseline, measure),
    )
    print("{}: {}; baseline {}; difference {}".format(title, *(shown(each, scale) for each in found)))


def share_given_first_label(title, task, data, papers):
    given = []
    for fold, (model, _) in fold_models(task, data).items():
        own = [paper for paper in papers if paper.columns["fold"] == fold]
        given.append(model.predict(Batch(own)).chosen[:, 0])
    count = int(np.concatenate(given).sum())
    low, high = binomtest(count, len(papers)).proportion_ci(method="wilson")
    share = f"{count} of {len(papers)}, {count / len(papers):.1%} ({low:.1%} to {high:.1%})"
    print(f"{title}: {share}; fold 0 alone, {given[0].sum()} of {len(given[0])}")


def levels(data):
    ours, baseline = out_of_fold(LEVELS, data), baseline_of(LEVELS, data)
    untitled = out_of_fold(LEVELS, data, lambda each: replace(each, paper=replace(each.paper, title="")))
    in_fold_0 = np.array([each.fold == 0 for each in scored_papers(LEVELS, data)])
    compare("Levels, weighted F1", ours, baseline)
    compare("Without titles", untitled, baseline)
    compare("Fold 0 alone", ours.rows(in_fold_0), baseline.rows(in_fold_0))
    compare("Exactly right", ours, baseline, "exactly_right")
    compare("F1 of A, fold 0 alone", ours.rows(in_fold_0), baseline.rows(in_fold_0), "f1:A")
    for level in LEVELS.labels:
        compare(f"F1 of {level}", ours, baseline, f"f1:{level}")
    print("Predictions of each level:", ours.chosen.sum(axis=0))
    trials = list(evitier.read(data / supplements.TRIAL_RESULTS))
    for result in ("negative", "positive"):
        papers = [paper for paper in trials if paper.columns["result"] == result]
        share_given_first_label(f"Trials that are {result} and given A", LEVELS, data, papers)

    # A paper that is judged out of scope is flagged, as if its levels were in full doubt.
    scoped = out_of_fold(SCOPE, data)
    inside = np.isin(ours.papers, scoped.papers[scoped.chosen[:, 0]])
    flagged = estimates(replace(ours, probabilities=np.where(inside[:, None], ours.probabilities, 0.5)))
    print("Left unflagged by needs_review:", shown(flagged["not_in_doubt"]))
    print("Of those, exactly right:", shown(flagged["exactly_right_when_not_in_doubt"]))


def scope(data):
    ours, baseline = out_of_fold(SCOPE, data), baseline_of(SCOPE, data)
    compare("Scope, ROC AUC", ours, baseline, "roc_auc")
    examples = scored_papers(SCOPE, data)
    for title, rows in {
        "Fold 0 alone": np.array([each.fold == 0 for each in examples]),
        'With "mutation"': np.array(["mutation" in each.paper.abstract.lower() for each in examples]),
    }.items():
        compare(title, ours.rows(rows), baseline.rows(rows), "roc_auc")

    recent = list(evitier.read(data / supplements.RECENT))
    lung = evitier.label([paper for paper in recent if paper.columns["sample"] == "lung"], tasks=["entities"])
    targeted, unrelated = [], []
    for each in lung:
        if {"variant", "therapy"} <= {entity.kind for entity in each.entities if entity.field == "title"}:
            targeted.append(each.paper)
        elif not {"variant", "gene"} & {entity.kind for entity in each.entities}:
            unrelated.append(each.paper)
    for title, papers in {
        "lung, alteration and drug in the title": targeted,
        "lung, no gene or variant": unrelated,
        "unselected, 2018": list(evitier.read(data / "civic/background.jsonl")),
        "unselected, 2021": [paper for paper in recent if paper.columns["sample"] == "2021"],
        "not oncology": list(evitier.read(data / "gold/designs.jsonl")),
        "genetics without cancer": [
            paper
            for paper in evitier.read(data / supplements.GENETICS)
            if not supplements.names_cancer(paper)
        ],
    }.items():
        share_given_first_label(f"In scope, {title}", SCOPE, data, papers)


def types(data):
    compare("Types, weighted F1", out_of_fold(TYPES, data), baseline_of(TYPES, data))


if __name__ == "__main__":
    sections = {"levels": levels, "scope": scope, "types": types}
    for name in sys.argv[2:] or sections:
        sections[name](Path(sys.argv[1]))
