"""How much of each knowledge base is understood, and how long loading and asking take.

    python benchmarks/knowledge_sources.py $EVITIER_DATA

A row of TOPOGRAPH is understood if its biomarker, diseases and drugs all are. Times are CPU time.
"""

import argparse
import tempfile
import time
from pathlib import Path

from evitier import lexicon
from evitier.knowledge.registry import read_file
from evitier.library import Library

TABLES = ("civic/evidence.tsv", "knowledge/TOPOGRAPH-master.tsv", "knowledge/hotspots.tsv")
TOP_TIERS = {"1", "1B", "2", "3", "R1"}
GENES = ("EGFR", "KRAS", "TP53", "BRAF", "MSI")


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        knowledge = Library(Path(folder, "library.sqlite")).knowledge
        for table in TABLES:
            start = time.process_time()
            print(knowledge.add(data / table).summary, f"Loaded in {time.process_time() - start:.1f} s.")
        start = time.process_time()
        count = len(knowledge.claims_on(GENES))
        print(f"{count:,} claims on {', '.join(GENES)} in {1000 * (time.process_time() - start):.0f} ms.")

    _, topograph = read_file(data / TABLES[1])
    left = [problem.row.partition(" ")[0] for problem in topograph.problems]
    for name, tiers in (("tiers 1 to 3 and R1", TOP_TIERS), ("all tiers", {*TOP_TIERS, "4", "R2"})):
        claims = [claim for claim in topograph.claims if claim.grade in tiers]
        rows = len(claims) + sum(tier in tiers for tier in left)
        spelt = sum(
            not all(lexicon.load().find(each, "therapy") for each in claim.therapy_names) for claim in claims
        )
        print(
            f"TOPOGRAPH, {name}: {len(claims):,} of {rows:,} rows understood ({len(claims) / rows:.1%}); "
            f"{spelt:,} of them have a drug that is known only by its own spelling."
        )

    _, civic = read_file(data / TABLES[0])
    unplaced = {each.name for claim in civic.claims for each in claim.diseases if not each.id}
    print(f"CIViC's diseases that are placed neither by DOID nor by name: {len(unplaced)}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data)
