"""The figures on variants: mentions, their genes, CIViC's profiles, and speed.

    python benchmarks/variants.py $EVITIER_DATA HGNC.tsv

`HGNC.tsv` is an HGNC download with the columns "Approved symbol" and "NCBI Gene ID(supplied by NCBI)".
"""

import csv
import json
import re
import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from evitier import Labeler, Paper
from evitier.domain.batch import Batch
from evitier.evidence.profile import read_profile
from evitier.extraction.variants.mentions import with_variants
from evitier.lexicon.variants import parse

# Curators and authors choose freely among the members of each group.
ALIKE = [
    {"amplification", "overexpression"},
    {"expression", "overexpression"},
    {"expression", "underexpression", "loss"},
]


def table(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def labelled(path):
    rows = [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]
    papers = [Paper(abstract=row["abstract"], title=row["title"]) for row in rows]
    assessments = Labeler(tasks=["entities"]).label(papers)
    return [(row, paper, a.entities) for row, paper, a in zip(rows, papers, assessments, strict=True)]


def show(name, counts, measure):
    """`counts` has a fold and some counts for each paper; the interval resamples papers."""
    counts, random = np.array(counts), np.random.default_rng(0)
    for part, kept in (
        ("all", counts[:, 0] >= 0),
        ("folds 1-4", counts[:, 0] > 0),
        ("fold 0", counts[:, 0] == 0),
    ):
        rows = counts[kept, 1:]
        samples = [measure(*random.choice(rows, len(rows)).sum(0)) for _ in range(1000)]
        low, high = np.percentile(samples, [2.5, 97.5])
        print(f"{name}, {part}: {measure(*rows.sum(0)):.3f} ({low:.3f} to {high:.3f}); counts {rows.sum(0)}")


def touching(entity, spans):
    return [
        s for s in spans if s["field"] == entity.field and s["start"] < entity.end and entity.start < s["end"]
    ]


def tmvar(data, symbols):
    mentions, genes = [], []
    for row, _, entities in labelled(data / "gold/mentions.jsonl"):
        if "variants" not in row:
            continue
        matched, right, wrong, owners = set(), 0, 0, {}
        for entity in (entity for entity in entities if entity.kind == "variant"):
            spans = touching(entity, row["variants"])
            right += bool(spans)
            # tmVar marks only precise changes, and sets those without a position apart.
            is_precise = not (variant := parse(entity.name)) or variant.change
            wrong += bool(is_precise and not spans and not touching(entity, row["partial_variants"]))
            for span in spans:
                matched.add(place := (span["field"], span["start"]))
                gene = re.search(r"^p\|.*Gene:(\d+)", span["label"])
                if gene and gene[1] in symbols:
                    owners.setdefault(place, entity.name.startswith(f"{symbols[gene[1]]} "))
        mentions.append((row["fold"], right, wrong, len(matched), len(row["variants"])))
        genes.append((row["fold"], sum(owners.values()), len(owners)))
    show("Mentions, precision", mentions, lambda right, wrong, *_: right / (right + wrong))
    show("Mentions, F1", mentions, lambda right, wrong, hit, gold: 2 / (1 + wrong / right + gold / hit))
    show("A protein change has the right gene", genes, np.divide)


def is_named(curated, ours, text):
    """A change that the abstract spells out must be found itself; otherwise its gene and class will do."""
    if curated.change and curated.change in text:
        return any(variant.name == curated.name for variant in ours)
    kinds = {curated.alteration}.union(*(group for group in ALIKE if curated.alteration in group))
    return any(set(variant.genes) & set(curated.genes) and variant.alteration in kinds for variant in ours)


def civic(data):
    curated = defaultdict(set)
    for item in table(data / "civic/evidence.tsv"):
        curated[item["citation_id"]] |= {
            leaf.text for leaf in read_profile(item["molecular_profile"]).leaves()
        }
    distinct = set().union(*curated.values())
    print(f"Understood: {sum(parse(name) is not None for name in distinct)} of {len(distinct)}")
    rows, counts = labelled(data / "civic/abstracts.jsonl"), []
    for row, paper, entities in rows:
        ours = {variant for e in entities if e.kind == "variant" and (variant := parse(e.name))}
        wanted = [variant for name in curated[row["pmid"]] if (variant := parse(name))]
        found = any(is_named(variant, ours, f"{paper.title} {paper.abstract}") for variant in wanted)
        counts.append((row["fold"], found, 1))
    show("Papers in which a curated variant is found", counts, np.divide)
    return rows


def speed(rows):
    inputs = [(paper, [e for e in entities if e.kind != "variant"]) for _, paper, entities in rows]
    batch = Batch([paper for paper, _ in inputs])
    abstracts = [paper.abstract for paper, _ in inputs]
    vectoriser = TfidfVectorizer(ngram_range=(1, 2)).fit(abstracts)
    jobs = {
        "variants": lambda: with_variants(batch, [named for _, named in inputs]),
        "bigram tf-idf": lambda: vectoriser.transform(abstracts),
    }
    seconds = defaultdict(list)
    for name, job in list(jobs.items()) * 7:
        start = time.process_time()
        job()
        seconds[name].append(time.process_time() - start)
    for name, runs in seconds.items():
        print(f"{name}: {1e6 * min(runs) / len(inputs):.0f} microseconds of CPU an abstract")


if __name__ == "__main__":
    folder, hgnc = map(Path, sys.argv[1:])
    tmvar(folder, {row["NCBI Gene ID(supplied by NCBI)"]: row["Approved symbol"] for row in table(hgnc)})
    speed(civic(folder))
