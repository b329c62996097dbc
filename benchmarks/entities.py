"""Gene mentions against BioRED, and the speed of the entities annotator, for docs/accuracy.md.

python benchmarks/entities.py $EVITIER_DATA
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from variants import labelled, show, touching

from evitier import Labeler, Paper, lexicon
from evitier.domain.batch import Batch
from evitier.lexicon.mentions import MentionFinder


def gene_mentions(data):
    counts = []
    for row, _, entities in labelled(data / "gold/mentions.jsonl"):
        if "genes" in row:
            touched = [touching(entity, row["genes"]) for entity in entities if entity.kind == "gene"]
            reached = {id(span) for spans in touched for span in spans}
            counts.append(
                [row["fold"], sum(map(bool, touched)), len(touched), len(reached), len(row["genes"])]
            )
    show("Gene mentions, precision", counts, lambda right, given, *_: right / given)
    show(
        "Gene mentions, F1", counts, lambda right, given, found, wanted: 2 / (given / right + wanted / found)
    )


def speed(data):
    rows = [
        json.loads(line) for line in (data / "civic/abstracts.jsonl").read_text("utf-8").split("\n") if line
    ]
    papers, abstracts = (
        [Paper(row["abstract"], row["title"]) for row in rows],
        [row["abstract"] for row in rows],
    )
    baseline = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), OneVsRestClassifier(LogisticRegression()))
    baseline.fit(abstracts, np.array([[level in row["levels"] for level in "ABCDE"] for row in rows]))
    labeler, finder = Labeler(tasks=["entities"]), MentionFinder(lexicon.load())
    batches = [Batch(papers[first : first + 256]) for first in range(0, len(papers), 256)]
    steps = {
        "Baseline": lambda: baseline.predict_proba(abstracts),
        "Entities alone": lambda: sum(1 for _ in labeler.label(papers)),
        "Without variants, once split": lambda: [len(finder.find(b.papers, b.prose)) for b in batches],
    }
    best = dict.fromkeys(steps, float("inf"))
    for name, step in list(steps.items()) * 7:
        start = time.process_time()
        step()
        best[name] = min(best[name], time.process_time() - start)
    for name, seconds in best.items():
        print(f"{name}: {1e6 * seconds / len(rows):.0f} µs of CPU each, {best['Baseline'] / seconds:.2f}x")


if __name__ == "__main__":
    gene_mentions(Path(sys.argv[1]))
    speed(Path(sys.argv[1]))
