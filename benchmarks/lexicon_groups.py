"""The lexicon's drug classes against POTTR's, and its disease groups against OncoTree's main types.

python benchmarks/lexicon_groups.py $EVITIER_DATA [--misses]
"""

import csv
import json
import re
import sys
from pathlib import Path

from scipy.stats import binomtest

from evitier import lexicon
from evitier.lexicon.diseases import groups_of


def drug_classes(data):
    """For each drug that has a class here and each of POTTR's classes that the lexicon has: is it in it?"""
    known, agrees = lexicon.load(), {}
    with (data / "knowledge/drug-classes.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            drug = known.find(row["drug"].split("|")[0], "therapy")
            for title in re.split("[;|]", (row["drug_class"] or "").replace("_", " ")) if drug else ():
                name, _, detail = title.strip().partition(",")
                kind = known.find(f"{detail} {name}", "therapy") or known.find(name, "therapy")
                if kind and known.is_class(kind) and not known.is_class(drug) and known.classes(drug):
                    agrees[drug.name, kind.name] = kind in known.classes(drug)
    return agrees


def disease_groups(data):
    """For each tumour type whose main type the lexicon has: is it in that group?"""

    def below(node):
        return [each for child in node["children"].values() for each in (child, *below(child))]

    known, agrees = lexicon.load(), {}
    for node in below(json.loads((data / "knowledge/oncotree.json").read_bytes())["TISSUE"]):
        disease, group = known.coded(node["code"]), known.find(node["mainType"], "disease")
        if group and node["level"] > 1:
            agrees[disease.name, group.name] = group in (disease, *groups_of(disease))
    return agrees


if __name__ == "__main__":
    for measure in (drug_classes, disease_groups):
        agrees = measure(Path(sys.argv[1]))
        low, high = binomtest(right := sum(agrees.values()), len(agrees)).proportion_ci(method="wilson")
        print(f"{measure.__name__}: {right} of {len(agrees)} ({low:.3f} to {high:.3f})")
        if "--misses" in sys.argv:
            print("; ".join(f"{one} in {group}" for (one, group), agree in agrees.items() if not agree))
