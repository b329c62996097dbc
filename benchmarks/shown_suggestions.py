"""The suggestions that cases' reports show, and a blind sample of them for a judge; see `findings.py`."""

import csv
import json
import random
import subprocess
import sys
from collections import Counter

from evitier.cases import Case, Cases
from evitier.errors import UsageError

MOST_OF_A_GENE = 4
SEEN = ("disease", "alteration", "suggestion", "sentence", "title", "abstract")


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


def drawn_cases(data, count, seed):
    """Pairs of a disease and one alteration that CIViC or TOPOGRAPH gives a therapy for."""

    def rows(name):
        with (data / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

    pairs = {
        (row["disease"], row["molecular_profile"]) for row in rows("civic/evidence.tsv") if row["therapies"]
    }
    pairs |= {
        (
            disease.strip(),
            f"{row['Biomarker']} {alteration.strip().replace('Oncogenic mutations', 'mutation')}",
        )
        for row in rows("knowledge/TOPOGRAPH-master.tsv")
        for disease in row["Tumour Type"].split(";")
        for alteration in row["Alteration"].split(",")
    }
    single = sorted(
        each for each in pairs if each[0] and {"and", "or", "not"}.isdisjoint(each[1].lower().split())
    )
    random.Random(seed).shuffle(single)
    drawn, taken = [], Counter()
    for disease, variant in single:
        taken[key := (disease.lower(), variant.split()[0])] += 1
        # Otherwise the hundreds of changes in a few genes would fill the list.
        if taken[key] <= MOST_OF_A_GENE:
            drawn.append({"disease": disease, "variants": [variant]})
    return drawn[:count]


def add_sources(library, data):
    """Release 0.2.0 knows only CIViC, under another command."""
    tables = ("civic/evidence.tsv", "knowledge/TOPOGRAPH-master.tsv", "knowledge/hotspots.tsv")
    command, count = (("knowledge", "add"), 3) if hasattr(library, "knowledge") else (("library", "civic"), 1)
    files = (data / name for name in tables[:count])
    subprocess.run([sys.executable, "-m", "evitier", *command, *files, "--db", library.path], check=True)


def shown(library, cases, papers):
    """Each suggestion from `papers` once, with the first case in its own disease that shows it, if any."""
    found, store = {}, Cases(library)
    for case in cases:
        try:
            report = store.report(Case(case["disease"], case["variants"])).record()
        except UsageError:
            continue
        listed = [(row["names"], each) for row in report["therapies"] for each in row["evidence"]]
        for names, each in listed + [(each["names"], each) for each in report.get("new_papers", ())]:
            if each.get("trust", each["origin"]) != "suggested" or not (paper := papers.get(each["pmid"])):
                continue
            key = paper.pmid, each["profile"], frozenset(names), each["claim"]
            if key not in found or each["same_disease"] > found[key]["same_disease"]:
                disease = each["disease"]["name"] if each["disease"] else "an unstated disease"
                found[key] = {
                    "disease": case["disease"],
                    "alteration": "; ".join(case["variants"]),
                    "suggestion": f"{' + '.join(names)}: {each['claim']}, for {each['profile']} in {disease}",
                    "sentence": each["text"],
                    "title": paper.title,
                    "abstract": paper.abstract,
                    **{name: each[name] for name in ("pmid", "effect", "level", "same_disease")},
                    "marked_doubtful": each.get("is_thin", False),
                }
    return list(found.values())


def write_sample(path, systems, seed):
    """`systems` gives each name its suggestions and the size of its sample. The key lies beside `path`."""
    rng = random.Random(seed)
    drawn = [
        (name, each) for name, (own, size) in systems.items() for each in rng.sample(own, min(size, len(own)))
    ]
    rng.shuffle(drawn)
    write_lines(
        path, ({"id": n, **{part: each[part] for part in SEEN}} for n, (_, each) in enumerate(drawn, 1))
    )
    key = {
        "totals": {name: len(own) for name, (own, _) in systems.items()},
        "items": {
            number: {"system": name, **{part: value for part, value in each.items() if part not in SEEN}}
            for number, (name, each) in enumerate(drawn, 1)
        },
    }
    path.with_suffix(".key.json").write_text(json.dumps(key, indent=1), "utf-8")
    return key["totals"]
