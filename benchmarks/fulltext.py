"""Full texts: how fast they are added, what their bodies add to their abstracts, and a report among 2,000.

Times are CPU time. The same files are added in each round, which fills caches.
Needs `fulltext/` and `civic/` in EVITIER_DATA.
"""

import argparse
import io
import json
import os
import random
import statistics
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import evitier
from evitier.cases import Cases
from evitier.domain.full_text import FullText, TextBlock
from evitier.domain.paper import Paper
from evitier.evidence.matching import match_variant
from evitier.evidence.profile import read_profile
from evitier.knowledge.civic.table import read_evidence
from evitier.lexicon.variants import parse
from evitier.library import Library
from evitier.reports.case.html import write_case

DATA = Path(os.environ.get("EVITIER_DATA", Path(__file__).parents[2] / "shared/data"))
FILES = sorted((DATA / "fulltext").iterdir())
ROUNDS = 5
DRIVERS = ["BRAF V600E", "KRAS G12D", "FGFR3 S249C", "NRAS Q61K"]


def speed(folder: Path, labeler: evitier.Labeler) -> None:
    for kind, ending in (("JATS articles", ".nxml"), ("PDFs", ".pdf")):
        files, rates = [file for file in FILES if file.suffix == ending], []
        for turn in range(ROUNDS + 1):
            library, start = Library(folder / f"{turn}{ending}.sqlite", labeler), time.process_time()
            for file in files:
                library.add(evitier.read(file))
            rates.append(len(files) / (time.process_time() - start))
        rates = rates[1:]  # the first round loads the models
        print(f"{kind} a second: {statistics.median(rates):.1f} ({min(rates):.1f} to {max(rates):.1f})")


def curated_changes(folder: Path, labeler: evitier.Labeler) -> None:
    """The changes and codons that CIViC's items cite each paper for. A PDF's name is its PMID."""
    claims, library = list(read_evidence(DATA / "civic/evidence.tsv")), Library(folder / "c.sqlite", labeler)
    counts = dict.fromkeys(("curated", "in the title or abstract", "in the body"), 0)
    for file in FILES:
        entry = library.get(library.add(evitier.read(file)).last_id or 0)
        pmid = entry.assessment.paper.pmid or file.stem
        profiles = (read_profile(each.profile) for each in claims if each.pmid == pmid)
        leaves = (leaf.variant for profile in profiles for leaf in profile.leaves())
        places = entry.tags.get("variant", []), [each.variant for each in library.passages(entry.id)]
        for change in sorted({each for each in leaves if each and each.codons}, key=lambda each: each.name):
            found = [any(_names(name, change.name) for name in names) for names in places]
            for key, is_counted in zip(counts, (True, *found), strict=True):
                counts[key] += is_counted
            print(f"  {pmid} {change.name}: abstract {found[0]}, body {found[1]}")
    print("Changes:", ", ".join(f"{count} {key}" for key, count in counts.items()))


def _names(found: str, curated: str) -> bool:
    own, cited = parse(curated), parse(found)
    fit = own and cited and match_variant(own, cited)
    return bool(fit and fit.closeness == "variant")


def report(folder: Path, labeler: evitier.Labeler, texts: int) -> None:
    """Each text is a real one's paragraphs and rows that name a variant, with passengers of its own."""
    library, rng = Library(folder / "r.sqlite", labeler), random.Random(0)
    library.knowledge.add(DATA / "civic/evidence.tsv")
    real = [paper for file in FILES for paper in evitier.read(file)]
    genes = "ATM BRCA2 NF1 KMT2D NOTCH1 APC ARID1A FAT1 ERBB4 ROS1".split()
    passengers = [f"{rng.choice(genes)} A{100 + n}T" for n in range(3000)]
    marks = ("V600", "G12", "S249C", "Q61")

    def made(number: int) -> Paper:
        paper = real[number % len(real)]
        blocks = [x for x in paper.full_text.blocks if any(mark in x.text for mark in marks)][:6]
        own = " ".join(f"A tumour with {name} did not respond." for name in rng.sample(passengers, 10))
        text = FullText("JATS", [*blocks, TextBlock("paragraph", own, "Results", "results")])
        return replace(paper, pmid=str(90_000_000 + number), doi=None, full_text=text)

    library.add(map(made, range(texts)))
    cases = Cases(library)
    for variants in (DRIVERS, DRIVERS + passengers[:300]):
        case, times = cases.add(str(len(variants)), "melanoma", variants), []
        for _ in range(ROUNDS):
            start = time.process_time()
            write_case(made_report := cases.report(case.id), io.BytesIO())
            times.append(time.process_time() - start)
        quoted = sum(len(each.passages) for each in made_report.passages)
        print(
            f"A report on {len(variants)} alterations among {texts:,} full texts, with {quoted} passages: "
            f"{statistics.median(times):.2f} s ({min(times):.2f} to {max(times):.2f})"
        )


def draw(folder: Path, labeler: evitier.Labeler, file: Path) -> None:
    """100 of the passages that reports show, with one patient for each alteration that the papers name."""
    library = Library(folder / "d.sqlite", labeler)
    for source in ("civic/evidence.tsv", "knowledge/hotspots.tsv"):
        library.knowledge.add(DATA / source)
    library.add(paper for each in FILES for paper in evitier.read(each))
    cases, shown = Cases(library), []
    for name in sorted({each.variant for id in library.ids() for each in library.passages(id)}):
        shown += cases.report(cases.add(name, "multiple myeloma", [name]).id).record()["passages"]
    with file.open("w", encoding="utf-8") as out:
        for number, each in enumerate(random.Random(0).sample(shown, 100), 1):
            passage = library.passage(each["library_id"], each["passage_id"])
            blocks = library.full_text(passage.library_id, passage.full_text).blocks
            at = next(n for n, x in enumerate(blocks) if x.holds(passage.quotation.text))
            before = blocks[max(at - (8 if blocks[at].cells else 1), 0) : at + 1]
            keys = ("text", "words", "match", "title", "section", "caption", "columns")
            row = {"id": number, "alteration": each["variant"], **{key: each[key] for key in keys}}
            print(json.dumps(row | {"context": "\n".join(x.text for x in before)}), file=out)
    print(f"Drew 100 of {len(shown)} passages.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=int, default=2000, help="How many the report's library has.")
    parser.add_argument("--draw", type=Path, metavar="FILE", help="Only write passages to be judged.")
    options, labeler = parser.parse_args(), evitier.Labeler()
    with TemporaryDirectory() as folder:
        if options.draw:
            draw(Path(folder), labeler, options.draw)
        else:
            speed(Path(folder), labeler)
            curated_changes(Path(folder), labeler)
            report(Path(folder), labeler, options.texts)
