"""How long a case's report takes on 100,000 papers.

    python benchmarks/cases.py $EVITIER_DATA

CIViC's abstracts and the recent ones are labelled once, and stored again and again under new ids, so a
common gene has thousands of findings. Times are CPU time, for the report with its HTML, in a running program.
"""

import argparse
import io
import tempfile
import time
from pathlib import Path

from library_scale import repeated

from evitier import Labeler, formats
from evitier.cases import Case, report_on, write_report
from evitier.library import Library, Query

CASES = (
    Case("NSCLC", ["EGFR ex19del", "EGFR T790M"]),
    Case("colorectal cancer", ["BRAF V600E"]),
    Case("breast cancer", ["ERBB2 mutation"]),
    Case("GIST", ["KIT A829P"]),
    Case(
        "lung adenocarcinoma",
        """EGFR L858R; KRAS G12C; TP53 R175H; PIK3CA H1047R; MET amplification; BRAF V600E; STK11 Q37*;
        CDKN2A deletion; ERBB2 amplification; RB1 R320*""".split(";"),
    ),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds civic/ and knowledge/")
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--db", type=Path, help="keep the library in this file, or use the one there")
    options = parser.parse_args()
    civic = options.data / "civic"
    with tempfile.TemporaryDirectory() as folder:
        library = Library(options.db or Path(folder, "library.sqlite"))
        if len(library) < options.size:
            for table in ("civic", "knowledge/TOPOGRAPH-master.tsv", "knowledge/hotspots.tsv"):
                library.knowledge.add(options.data / table)
            papers = formats.read_all([civic / "abstracts.jsonl", civic / "recent.jsonl"])
            labeler = Labeler()
            labelled = list(labeler.label(papers))
            library.add(repeated(labelled, range(len(library), options.size)), models=labeler.fingerprints)
        print("| Case | Papers on its first gene | Rows | First, ms | Again, ms |\n|---|---|---|---|---|")
        for case in CASES:
            times = []
            for _ in range(2):
                start = time.process_time()
                report = report_on(library, case)
                write_report(report, io.BytesIO(), "html")
                times.append(1000 * (time.process_time() - start))
            papers_on_gene = len(library.ids(Query(gene=case.understood_variants[0].gene)))
            name, rows = f"{case.disease}; {', '.join(report.variants)}", len(report.therapies)
            print(f"| {name} | {papers_on_gene:,} | {rows} | {times[0]:.0f} | {times[1]:.0f} |")


if __name__ == "__main__":
    main()
