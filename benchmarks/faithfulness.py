"""Does deleting the five words that count most for a level lower it more than deleting five random ones?

    python benchmarks/faithfulness.py $EVITIER_DATA [--model DIR] [--papers N] [--baseline zero]

The papers are fold 0's. Without --model, the default recipe is trained on the other folds.
"""

import argparse
import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from evitier import Explain, Labeler
from evitier.domain.batch import Batch
from evitier.domain.tasks import LEVELS
from evitier.models.folder import load_model
from evitier.training.fit import fit
from evitier.training.recipes import find_recipe
from evitier.training.splitting import parts
from evitier.training.supplements import bundled_dataset

WORDS = 5
RANDOM_DRAWS = 5


def without(paper, spans):
    texts = {"title": paper.title, "abstract": paper.abstract}
    for field, start, end in sorted(spans, reverse=True):
        texts[field] = texts[field][:start] + texts[field][end:]
    return replace(paper, **texts)


def drops(model, assessment, chance):
    """How far the likeliest level's log-odds fall: for the top words, and on average for random ones."""
    paper, level = assessment.paper, max(assessment.levels, key=assessment.probabilities.get)
    top = [(each.field, each.start, each.end) for each in assessment.explanation[level] if each.weight > 0]
    words = [
        (field, *word.span())
        for field in ("title", "abstract")
        for word in re.finditer(r"\w+", getattr(paper, field))
    ]
    deletions = [[], top[:WORDS], *(chance.sample(words, WORDS) for _ in range(RANDOM_DRAWS))]
    logits = model.decision.calibrate(model.logits(Batch([without(paper, spans) for spans in deletions])))
    whole, without_top, *others = logits[:, LEVELS.labels.index(level)]
    return whole - without_top, whole - np.mean(others), np.abs(whole - np.array(others)).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--papers", type=int)
    parser.add_argument("--baseline", default="padding")
    options = parser.parse_args()
    data = parts(bundled_dataset(LEVELS, options.data), test_fold=0)
    model = load_model(options.model) if options.model else fit(find_recipe(None, LEVELS), data.train)
    chance, papers = random.Random(0), data.test.batch.papers
    papers = chance.sample(papers, options.papers or len(papers))
    explained = [
        each
        for each in Labeler([model], []).label(papers, explain=Explain(words=60, baseline=options.baseline))
        if each.levels
    ]

    found = np.array([drops(model, each, chance) for each in explained])
    resampled = found[np.random.default_rng(0).integers(len(found), size=(1000, len(found)))].mean(axis=1)
    top, signed, either_way = found.mean(axis=0)
    low, high = np.percentile(resampled[:, 0] / resampled[:, 2], [2.5, 97.5])
    errors = np.abs([error for each in explained for error in each.explanation_error.values()])
    print(f"{len(found)} papers; mean fall in log-odds: top words {top:.3f}, random words {signed:.3f}")
    print(f"Random words' change in either direction: {either_way:.3f}")
    print(f"Top words over that: {top / either_way:.1f}x ({low:.1f} to {high:.1f})")
    print(f"Completeness error: median {np.median(errors):.4f}, largest {errors.max():.4f}")


if __name__ == "__main__":
    main()
