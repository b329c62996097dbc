"""Accuracy of the `study` annotator, on the labelled sets under `gold/`.

    python benchmarks/study.py $EVITIER_DATA
    python benchmarks/study.py $EVITIER_DATA --draw trials.jsonl --against OLDER/src [--seen EARLIER.jsonl]

Each fold is read with a design model that was fitted to the other folds.

`--draw` writes oncology trials for a blind judge: randomised ones of `gold/results.jsonl`, which labels no
arms or sizes, and others whose PMID is divisible by 3. Those of an earlier sample, `--seen`, are left out.
Each has this code's facts and the older code's as `a` and `b`, in random order; the key goes to a file beside
it.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from evitier import Labeler, read
from evitier.extraction.study.design import CLINICAL
from evitier.training.designs import RECIPE, design_dataset
from evitier.training.fit import fit
from evitier.training.splitting import each_fold

AS_LABELLED = {"trial": CLINICAL, "observational": CLINICAL, "guideline": "review"}
UNTELLING = {"with", "plus", "group", "therapy", "alone", "treatment"}
RESAMPLES = 500

JUDGED = ("participants", "intervention", "comparator")
DRAWN, DRAWN_RANDOMISED = 100, 65
NOT_HELD_OUT = {"24263064"}  # read as an example of a fault
CANCER = re.compile(
    r"(?i)cancer|carcinoma|tumou?r|leuka?emia|lymphoma|myeloma|melanoma|sarcoma|glioma|blastoma|NSCLC"
)
OTHER_TITLE = re.compile(
    r"(?i)meta-?analy|review|protocol|cost|real-world|retrospective|rationale|design|emulat|trials\b"
)
RANDOMISED = re.compile(
    r"(?i)randomly (?:assigned|allocated)|(?:were|we) randomi[sz]ed|underwent randomi"
    r"|randomi[sz]ed (?:to|\(?\d ?: ?\d)|\b(?:this|conducted an?) (?:[\w,-]+ ){0,5}randomi[sz]ed"
)
RANDOMISED_TITLE = re.compile(r"(?i)(?<!non-)\brandomi[sz]ed|placebo")
NOT_PEOPLE = re.compile(r"(?i)(?:training|validation|test) (?:set|cohort|group)|\b(?:mice|rats)\b|mendelian")
PHASE = re.compile(
    r"(?i).*(?:\n.*\b(?:this|we conducted an?) (?:[\w,-]+ ){0,5})?\bphase[ -](?:i+[ab]?|[1-4][ab]?)\b"
)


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
    low, high = np.percentile([measure([pairs[at] for at in each]) for each in draws], [2.5, 97.5])
    print(f"{name:32} n={len(pairs):<5} {measure(pairs):.3f} ({low:.3f} to {high:.3f})")


def rows_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def held_out_trials(data, seen):
    """The randomised trials, and the others, which are told by their own words and publication types."""

    def letters(row):
        return re.sub("[^a-z]", "", row["title"].lower())[:70]

    civic = [
        row for name in ("abstracts", "additional", "recent") for row in rows_of(data / f"civic/{name}.jsonl")
    ]
    elsewhere = set(map(letters, civic + rows_of(data / "gold/trials.jsonl")))
    randomised = [row for row in rows_of(data / "gold/results.jsonl") if letters(row) not in elsewhere]
    others = {}
    for row in civic:
        pmid, title, abstract = row["pmid"], row["title"], row["abstract"]
        text, types = f"{title}\n{abstract}", " ".join(row.get("publication_types") or ())
        if int(pmid) % 3 or pmid in NOT_HELD_OUT or not CANCER.search(text) or OTHER_TITLE.search(title):
            continue
        is_stated = RANDOMISED_TITLE.search(title) or "Randomized Controlled Trial" in types
        is_randomised = is_stated or (RANDOMISED.search(abstract) and not NOT_PEOPLE.search(abstract))
        if not is_randomised and ("Clinical Trial" in types or PHASE.match(text)):
            others[pmid] = row | {"id": pmid}
    return ([row for row in rows if row["id"] not in seen] for rows in (randomised, others.values()))


def judged_facts(rows, source):
    """What the code in the folder `source` says of each paper."""
    with tempfile.TemporaryDirectory() as folder:
        papers, results = Path(folder, "papers.jsonl"), Path(folder, "results.jsonl")
        papers.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
        command = [sys.executable, "-m", "evitier", "label", papers, "--tasks", "study", "-o", results]
        subprocess.run(command, env=os.environ | {"PYTHONPATH": str(source)}, check=True)
        studies = (json.loads(line)["study"] for line in results.read_bytes().splitlines())
        return [{fact: study[fact] for fact in JUDGED} for study in studies]


def draw(data, output, older, earlier):
    seen = {row["id"] for row in rows_of(earlier)} if earlier else set()
    chance, (randomised, others) = random.Random(0), held_out_trials(data, seen)
    rows = chance.sample(randomised, max(DRAWN_RANDOMISED, DRAWN - len(others)))
    print(f"{len(rows)} of {len(randomised)} randomised trials; {DRAWN - len(rows)} of {len(others)} others")
    rows += chance.sample(others, DRAWN - len(rows))
    chance.shuffle(rows)
    facts = {"new": judged_facts(rows, Path(__file__).parents[1] / "src"), "old": judged_facts(rows, older)}
    key, lines = {}, []
    for at, row in enumerate(rows):
        sides = key[row["id"]] = dict(zip("ab", chance.sample(list(facts), 2), strict=True))
        paper = {"id": row["id"], "title": row["title"], "abstract": row["abstract"]}
        lines.append(json.dumps(paper | {side: facts[code][at] for side, code in sides.items()}) + "\n")
    output.write_text("".join(lines), "utf-8")
    output.with_suffix(".key.json").write_text(json.dumps(key, indent=1), "utf-8")


def report_accuracy(data):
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--draw", type=Path)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--seen", type=Path)
    options = parser.parse_args()
    if bool(options.draw) != bool(options.against):
        parser.error("--draw and --against go together")
    if options.draw:
        draw(options.data, options.draw, options.against, options.seen)
    else:
        report_accuracy(options.data)
