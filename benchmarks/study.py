"""Accuracy and speed of the `study` annotator, on the labelled sets under `gold/`.

    python benchmarks/study.py $EVITIER_DATA

Each fold is read with a design model that was fitted to the other folds. The rules were written on folds 1
to 4, so fold 0 is also given alone.
"""

import argparse
import re
import time
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score

from evitier import Labeler, read
from evitier.extraction.study.design import CLINICAL
from evitier.training.designs import RECIPE, design_dataset
from evitier.training.fit import fit
from evitier.training.splitting import each_fold

AS_LABELLED = {"trial": CLINICAL, "observational": CLINICAL, "guideline": "review"}
UNTELLING = {"with", "plus", "group", "therapy", "alone", "treatment"}
RESAMPLES = 500


def out_of_fold(data):
    """For each labelled set, its papers' answers paired with the annotator's facts."""
    papers = {name: list(read(data / f"gold/{name}.jsonl")) for name in ("designs", "trials", "results")}
    pairs = {name: [] for name in papers}
    labeler = Labeler(tasks=["study"])
    for rest, own in each_fold(design_dataset(data)):
        labeler.annotators["study"].designs = fit(RECIPE, rest)
        for name in papers:
            in_fold = (paper for paper in papers[name] if paper.columns["fold"] == own.examples[0].fold)
            pairs[name] += [(each.paper.columns, each.study) for each in labeler.label(in_fold)]
    return pairs


def shares_a_word(phrase, answers):
    """A word of four letters or more, or an abbreviation."""

    def telling(text):
        return {*re.findall("[a-z]{4,}", text.lower()), *re.findall("[A-Z]{2,}", text)} - UNTELLING

    return bool(telling(phrase) & telling(" ".join(answers)))


def design_f1(pairs):
    truth = [answers["design"] for answers, _ in pairs]
    said = [AS_LABELLED.get(facts.design, facts.design or "unclear") for _, facts in pairs]
    return f1_score(truth, said, labels=sorted(set(truth)), average="macro", zero_division=0)


def measures(fact, is_right):
    """Three ways to score a fact that may be null, each with the papers that it is over."""

    def right(pairs):
        values = [(getattr(facts, fact), answers[fact]) for answers, facts in pairs]
        return np.mean([value is not None and is_right(value, answer) for value, answer in values])

    def given(pairs):
        return np.mean([getattr(facts, fact) is not None for _, facts in pairs])

    return {"right": right, "given": given, "right when given": lambda pairs: right(pairs) / given(pairs)}


def report(name, measure, pairs):
    draws = np.random.default_rng(0).integers(len(pairs), size=(RESAMPLES, len(pairs)))
    low, high = np.percentile([measure([pairs[at] for at in draw]) for draw in draws], [2.5, 97.5])
    unread = measure([pair for pair in pairs if pair[0]["fold"] == 0])
    print(f"{name:32} n={len(pairs):<5} {measure(pairs):.3f} ({low:.3f} to {high:.3f})  fold 0: {unread:.3f}")


def seconds(work):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(3))


def report_speed(data):
    papers = list(read(data / "civic/abstracts.jsonl")) + list(read(data / "civic/recent.jsonl"))
    texts = [paper.abstract for paper in papers]
    vectorizer = TfidfVectorizer(ngram_range=(1, 2)).fit(texts)
    without, both = Labeler(tasks=["levels"]), Labeler(tasks=["levels", "study"])
    added = seconds(lambda: list(both.label(papers))) - seconds(lambda: list(without.label(papers)))
    baseline = seconds(lambda: vectorizer.transform(texts))
    print(
        f"CPU time that `study` and its effects add to `levels`: {added / len(papers) * 1e6:.0f} µs a paper"
    )
    print(f"scikit-learn's bigram tf-idf of the same papers: {baseline / len(papers) * 1e6:.0f} µs")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    pairs = out_of_fold(data)
    report("design, macro F1", design_f1, pairs["designs"])
    for source, fact, is_right in (
        ("trials", "participants", lambda size, answers: size in answers),
        ("trials", "intervention", shares_a_word),
        ("trials", "comparator", shares_a_word),
        ("results", "result", str.__eq__),
    ):
        for name, measure in measures(fact, is_right).items():
            report(f"{fact}, {name}", measure, [pair for pair in pairs[source] if pair[0][fact]])
    report_speed(data)
