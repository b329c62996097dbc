"""How long reading takes: a VCF of 50,000 rows, and a report on 250, 500 and 1,000 pasted variants.

    python benchmarks/laboratory.py $EVITIER_DATA

The variants are random missense changes. Each row of the VCF changes a protein on three transcripts, which is
the slowest kind of row. The reports use CIViC, TOPOGRAPH and the hotspots. Times are CPU time.
"""

import argparse
import random
import resource
import tempfile
import time
from pathlib import Path

from evitier import laboratory
from evitier.cases import Case, report_on
from evitier.lexicon.variants.tables import table
from evitier.library import Library

RESIDUES = "Ala Arg Asn Asp Cys Gln Glu Gly His Ile Leu Lys Met Phe Pro Ser Thr Trp Tyr Val".split()
FIELDS = "Allele|Consequence|SYMBOL|Feature|BIOTYPE|HGVSc|HGVSp|CANONICAL"
HEADER = f"""##fileformat=VCFv4.2
##INFO=<ID=CSQ,Number=.,Type=String,Description="Format: {FIELDS}">
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
##FORMAT=<ID=AD,Number=R,Type=Integer,Description="Depths">
#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tNORMAL\tTUMOR
"""
SOURCES = ("civic/evidence.tsv", "knowledge/TOPOGRAPH-master.tsv", "knowledge/hotspots.tsv")


def changes(count: int) -> list[tuple[str, str, str]]:
    chance, genes = random.Random(count), [row["gene"] for row in table("genes")]
    found = []
    for _ in range(count):
        codon, (old, new) = chance.randint(2, 900), chance.sample(RESIDUES, 2)
        found.append((chance.choice(genes), f"c.{3 * codon - 1}A>T", f"p.{old}{codon}{new}"))
    return found


def time_vcf(path: Path, rows: int) -> None:
    with path.open("w") as file:
        file.write(HEADER)
        for place, (gene, dna, protein) in enumerate(changes(rows), 1):
            entries = (
                f"T|missense_variant|{gene}|ENST{n}|protein_coding|{dna}|{protein}|{'YES' * (n == 2)}"
                for n in range(3)
            )
            file.write(f"1\t{place}\t.\tA\tT\t.\tPASS\tCSQ={','.join(entries)}\tGT:AD\t0/0:50,0\t0/1:40,20\n")
    start = time.process_time()
    (summary,) = laboratory.read_text([], [laboratory.read_file(path)]).files
    seconds, megabytes = (
        time.process_time() - start,
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    )
    print(f"VCF, {summary.rows_read:,} of {rows:,} rows read: {seconds:.1f} s, {megabytes:.0f} MB at most")


def time_reports(library: Library) -> None:
    report_on(library, Case("NSCLC", ["EGFR L858R"]))
    for count in (250, 500, 1000):
        rows = ("\t".join([*change, "21%"]) for change in changes(count))
        start = time.process_time()
        report = report_on(library, Case("NSCLC", ["\n".join(["Gene\tcDNA\tProtein\tVAF", *rows])]))
        print(f"Report on {len(report.alterations):,} pasted variants: {time.process_time() - start:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        time_vcf(Path(folder, "calls.vcf"), 50_000)
        library = Library(Path(folder, "library.sqlite"))
        for source in SOURCES:
            library.knowledge.add(data / source)
        time_reports(library)


if __name__ == "__main__":
    main()
