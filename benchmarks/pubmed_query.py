"""How many of CIViC's level A and B papers a case's PubMed query finds, evaluated on the local abstracts.

python benchmarks/pubmed_query.py $EVITIER_DATA [QUERIES.json]

`curated` has one case for each disease and single variant that has such a paper; `panels` has the cases of
`cases/`. QUERIES.json, a list of [disease, variants, query], gives other queries to compare; if it does not
exist, it is written. Words are sought in title and abstract, without PubMed's mapping to MeSH headings.
"""

import csv
import json
import re
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from evitier.cases import Case
from evitier.evidence.profile import read_profile
from evitier.evidence.profile_matching import Panel
from evitier.laboratory.oncogenicity import judge
from evitier.lexicon.diseases import disease_named, relation

PART = re.compile(r'"[^"]*"(?:\[[^\]]*\])?|[()]|[^\s()]+')


class Abstracts:
    def __init__(self, data):
        self.texts, self.index = {}, defaultdict(set)
        for name in ("abstracts", "additional", "recent", "background"):
            for row in rows(data / f"civic/{name}.jsonl"):
                words = re.findall("[a-z0-9]+", f"{row.get('title') or ''} {row['abstract']}".lower())
                self.texts[str(row["pmid"])] = f" {' '.join(words)} "
                for word in words:
                    self.index[word].add(str(row["pmid"]))

    def search(self, query):
        return self._group(iter(PART.findall(query)))

    def _group(self, parts):
        """PubMed works from left to right."""
        found, operator = None, "AND"
        for part in parts:
            if part == ")":
                break
            if part in ("AND", "OR"):
                operator = part
                continue
            papers = self._group(parts) if part == "(" else self._term(part)
            found = papers if found is None else found | papers if operator == "OR" else found & papers
            operator = "AND"
        return found or set()

    def _term(self, term):
        text = term.split("[")[0].lower()
        words = re.findall("[a-z0-9]+", text)
        if text.endswith("*"):
            return set().union(*(papers for word, papers in self.index.items() if word.startswith(words[0])))
        return {pmid for pmid in self.index.get(words[0], ()) if f" {' '.join(words)} " in self.texts[pmid]}


def rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def cited(case, items):
    """The papers of the items that a report on the case counts as on its own disease and drivers."""
    panel = Panel(
        judge(case.alterations, [], []), lambda each, fit: each.matches_classes or fit.closeness == "exact"
    )
    return {
        item["citation_id"]
        for item in items
        if relation(case.understood_disease, item["term"]) in ("same", "parent", "general")
        and panel.matches(item["molecular_profile"])
    }


def show(title, counts):
    """`counts` has, for each case, the papers found, wanted and returned."""
    counts = np.array(counts)
    draws = np.random.default_rng(0).integers(len(counts), size=(1000, len(counts)))
    low, high = np.percentile(counts[draws, 0].sum(1) / counts[draws, 1].sum(1), [2.5, 97.5])
    found, wanted, _ = counts.sum(0)
    print(
        f"{title}: {found / wanted:.3f} ({low:.3f} to {high:.3f}) of {wanted} papers in {len(counts)} cases; "
        f"mean of cases {np.mean(counts[:, 0] / counts[:, 1]):.3f}; "
        f"returns {counts[:, 2].mean():.1f} on average"
    )


def main(data, compared=None):
    abstracts = Abstracts(data)
    with (data / "civic/evidence.tsv").open(encoding="utf-8") as table:
        items = [
            row | {"term": disease_named(row["disease"], row["doid"] and f"DOID:{row['doid']}")}
            for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
            if row["evidence_level"] in "AB" and row["disease"] and row["citation_id"] in abstracts.texts
        ]
    single = [each for each in items if read_profile(each["molecular_profile"]).variant]
    panels = [row for name in ("approved", "board") for row in rows(data / f"cases/{name}.jsonl")]
    sets = {
        "curated": sorted({(each["disease"], (each["molecular_profile"],)) for each in single}),
        "panels": [(each["disease"], tuple(each["variants"])) for each in panels],
    }
    others = json.loads(compared.read_text()) if compared and compared.exists() else []
    queries = {"now": {}, "compared": {(disease, tuple(typed)): query for disease, typed, query in others}}
    print(f"{len(abstracts.texts):,} abstracts")
    for name, typed in sets.items():
        wanted = {each: papers for each in typed if (papers := cited(Case(*each), items))}
        queries["now"] |= {each: Case(*each).pubmed_query for each in wanted}
        for version, asked in queries.items():
            if asked:
                found = {each: abstracts.search(asked.get(each, "")) for each in wanted}
                show(
                    f"{name}, {version}",
                    [(len(found[x] & wanted[x]), len(wanted[x]), len(found[x])) for x in wanted],
                )
    if compared and not others:
        compared.write_text(json.dumps([[*case, query] for case, query in queries["now"].items()]))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
