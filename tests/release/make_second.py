"""How `stored/library-2.sqlite` and `expected/library-2.json` were made. They are never made again.

With RELEASE a checkout of commit 3a8ebfc, from the folder `tests`:

    PYTHONPATH=$RELEASE/src python release/make_second.py

Every patient, paper and result is fictional.
"""

import csv
import json
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from evitier import Paper
from evitier.cases import Cases
from evitier.library import ConflictError, Library

HERE = Path(__file__).parent
COLON, LUNG = ("Colorectal Cancer", "9256"), ("Lung Non-small Cell Carcinoma", "3908")
STUDIES = [
    ("BRAF V600E", COLON, "Cetuximab,Encorafenib", "A", "Sensitivity/Response"),
    ("BRAF V600E", COLON, "FOLFOX Regimen", "B", "Resistance"),
    ("BRAF V600E", COLON, "Bevacizumab,FOLFIRI Regimen", "B", "Sensitivity/Response"),
    ("BRAF V600E", COLON, "Vemurafenib", "C", "Sensitivity/Response"),
    ("EGFR T790M", LUNG, "Osimertinib", "A", "Sensitivity/Response"),
    ("EGFR T790M AND ( EGFR L858R OR EGFR Exon 19 Deletion )", LUNG, "Erlotinib", "B", "Resistance"),
]
TOLD = [
    ("BRAF V600E", "colorectal cancer", "encorafenib plus cetuximab"),
    ("BRAF V600E", "colorectal cancer", "FOLFOX"),
    ("BRAF V600E", "colorectal cancer", "FOLFIRI plus bevacizumab"),
    ("BRAF V600E", "colorectal cancer", "vemurafenib"),
    ("EGFR T790M", "non-small cell lung cancer", "osimertinib"),
    ("EGFR T790M", "non-small cell lung cancer", "erlotinib"),
    ("EML4-ALK fusion", "non-small cell lung cancer", "alectinib"),
    ("KRAS G12C", "non-small cell lung cancer", "sotorasib"),
]
KEPT = [
    *("pmid", "title", "abstract", "year", "journal", "predicted_levels", "confirmed_levels"),
    *("withdrawn_levels", "note", "civic_levels"),
]


def paper(number, variant, disease, therapy, patients=120):
    abstract = (
        f"BACKGROUND: This study is fictional. METHODS: In a phase 2 trial, {patients + number} patients "
        f"with {variant} {disease} received {therapy}. RESULTS: The response rate to {therapy} was "
        f"{40 + number}% in patients with {variant}. CONCLUSIONS: Treatment with {therapy} is active in "
        f"{variant} {disease}."
    )
    title = f"Fictional: {therapy} in {variant} {disease}"
    return Paper(
        abstract, title, pmid=str(98_000_000 + number), year=2015 + number, journal="Invented Results"
    )


def write_table(path):
    header = (files("evitier") / "examples/case/evidence.tsv").read_text().splitlines()[0].split("\t")
    with path.open("w", newline="") as file:
        table = csv.DictWriter(file, header, delimiter="\t")
        table.writeheader()
        for number, (profile, (disease, doid), therapies, level, significance) in enumerate(STUDIES, 1):
            table.writerow(
                {"molecular_profile": profile, "disease": disease, "doid": doid, "therapies": therapies}
                | {"therapy_interaction_type": "Combination" if "," in therapies else ""}
                | {"evidence_type": "Predictive", "evidence_direction": "Supports", "evidence_level": level}
                | {"significance": significance, "evidence_statement": f"Fictional statement {number}."}
                | {"citation_id": 98_000_000 + number, "source_type": "PubMed", "rating": 4}
                | {"evidence_status": "accepted", "evidence_id": 98_000_000 + number, "is_flagged": "false"}
                | {"variant_origin": "Somatic", "last_review_date": "2026-02-03 00:00:00 UTC"}
            )


def review(library):
    library.review(1, ["B"])
    library.review(1, ["A", "B"])
    library.review(4, [])
    library.note(1, "Its own note, with β", was="")
    with suppress(ConflictError):
        library.note(1, "A rival note", was="")
    library.notes.write("Lung board", 5, "For the lung board")
    library.accept_finding(5, library.get(5).findings[0].key, "supports", "sensitivity")
    library.reject_finding(6, library.get(6).findings[0].key)
    library.edit_finding(
        7, library.get(7).findings[0].key, level="C", significance="resistance", direction="supports"
    )
    library.add_finding(
        2,
        type="predictive",
        direction="supports",
        profile="BRAF V600E",
        disease="colorectal cancer",
        therapies=["FOLFOX"],
        significance="resistance",
        level="B",
    )
    library.review(8, ["C"])
    library.add([paper(8, *TOLD[7], patients=300)])


def add_cases(library):
    cases = Cases(library)
    colon = cases.add("Fictional Alder", "colorectal cancer", ["BRAF V600E"], "For the March board")
    lung = cases.add("Fictional Rowan", "NSCLC", ["EGFR L858R", "EGFR T790M", "EGRF C797S"])
    cases.delete(cases.add("Fictional Deleted", "melanoma", ["NRAS Q61K"]))
    library.collect(colon.collection, [1, 2, 3])
    library.notes.write(colon.collection, 1, "Alder had this")
    library.notes.write(lung.collection, 5, "Rowan may have this")
    comments = {"cetuximab + encorafenib": "Agreed at the board", "FOLFOX": "Given in 2025"}
    for key, text in zip(cases.keys(colon, list(comments)), comments.values(), strict=True):
        cases.comment(colon, key, text)
    for key in cases.keys(colon, ["FOLFIRI + bevacizumab", "98000004"]):
        cases.drop(colon, key)
    cases.drop(lung, *cases.keys(lung, ["erlotinib"]))
    cases.comment(lung, *cases.keys(lung, ["Tagrisso"]), "First choice")
    return cases


def stored(library, cases):
    def findings(entry):
        decided = (each for each in entry.findings if each.state != "suggested")
        return [[each.key, each.state, each.finding.profile, each.finding.level] for each in decided]

    return {
        "papers": {
            entry.id: {key: entry.record()[key] for key in KEPT} | {"decided": findings(entry)}
            for entry in library.entries()
        },
        "cases": [
            {key: case.record()[key] for key in ("id", "name", "created", "comment", "collection", "typed")}
            for case in cases
        ],
        "remarks": {case.name: [sorted(case.dropped), case.row_comments] for case in cases},
        "civic_date": library.civic_date,
    }


if __name__ == "__main__":
    library = Library(HERE / "stored/library-2.sqlite")
    papers = [paper(number, *told) for number, told in enumerate(TOLD, 1)]
    library.add(papers[:4])
    library.add(papers[4:], collection="Lung board")
    library.remove([library.add([Paper(title="Fictional: deleted", pmid="98000009")]).last_id])
    with TemporaryDirectory() as folder:
        write_table(table := Path(folder, "evidence.tsv"))
        library.use_civic(table)
    review(library)
    text = json.dumps(stored(library, add_cases(library)), indent=1, ensure_ascii=False)
    (HERE / "expected/library-2.json").write_text(f"{text}\n", encoding="utf-8")
