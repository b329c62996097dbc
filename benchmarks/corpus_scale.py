"""Time and memory of `evitier corpus`, against pubmed_parser feeding a scikit-learn pipeline.

    python benchmarks/corpus_scale.py

Needs two idle cores, Linux or macOS, and pubmed_parser.
"""

import argparse
import os
import pickle
import platform
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

from pubmed_files import PUBMED_RECORDS, Writer, generate, generate_keys, write_deletions

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


@dataclass
class Run:
    name: str
    records: int
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak resident memory of the largest process."""

    @property
    def rate(self) -> float:
        return self.records / self.seconds

    def row(self) -> str:
        hours = PUBMED_RECORDS / self.rate / 3600
        cells = f"{self.seconds:.1f} | {self.rate:,.0f} | {self.megabytes:.0f} | {hours:.1f}"
        return f"| {self.name} | {cells} |"


def measure(name: str, records: int, *arguments: object) -> Run:
    """Run Python in a new process, so that start-up counts."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], env=os.environ | ONE_THREAD)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name} failed.")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Run(name, records, time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)


def measure_corpus(name: str, folder: Path, files: list[Path], records: int, *options: object) -> Run:
    """Add `files` to the inputs in `folder`, and run `evitier corpus` on them."""
    source = folder / "pubmed"
    source.mkdir(parents=True, exist_ok=True)
    for path in (*files, *(Path(f"{file}.md5") for file in files)):
        (source / path.name).symlink_to(path.resolve())
    command = ("-m", "evitier", "corpus", source, "-o", folder / "corpus", *options)
    return measure(name, records * len(files), *command)


def prepare(cache: Path, files: int, records: int) -> None:
    """Generate the files, and fit the pipeline to as many generated abstracts as CIViC's set has."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MultiLabelBinarizer

    generate(cache, files, records)
    generate_keys(cache)
    writer = Writer(seed=2)
    levels, abstracts = zip(*(writer.abstract() for _ in range(1000)), strict=True)
    regression = LogisticRegression(C=10, class_weight="balanced", solver="liblinear")
    pipeline = make_pipeline(TfidfVectorizer(ngram_range=(2, 2)), OneVsRestClassifier(regression))
    pipeline.fit([" ".join(each.values()) for each in abstracts], MultiLabelBinarizer().fit_transform(levels))
    (cache / "pipeline.pickle").write_bytes(pickle.dumps(pipeline))


def label_with_pipeline(cache: Path, file: Path) -> None:
    """The baseline: stream the file, label its abstracts, and keep PMIDs and probabilities."""
    import pubmed_parser

    pipeline = pickle.loads((cache / "pipeline.pickle").read_bytes())
    records = (record for record in pubmed_parser.parse_medline_xml(str(file)) if record["abstract"])
    with tempfile.TemporaryFile("w") as output:
        while batch := list(islice(records, 1000)):
            rows = pipeline.predict_proba([record["abstract"] for record in batch]).round(4).tolist()
            output.writelines(f"{record['pmid']},{row}\n" for record, row in zip(batch, rows, strict=True))


def find_live_rows(cache: Path) -> None:
    """The one step whose memory grows with the corpus, at the size of all PubMed."""
    from evitier.corpus.revisions import live_rows

    live = sum(int(flags.sum()) for _, flags in live_rows(generate_keys(cache)))
    assert live == PUBMED_RECORDS


def compare(cache: Path, count: int, records: int) -> None:
    # A child's peak memory starts from its parent's, so this process must stay small.
    preparing = get_context("spawn").Process(target=prepare, args=(cache, count, records))
    preparing.start()
    preparing.join()
    files = generate(cache, count, records)

    myself, levels = (__file__, "--cache", cache), ("--tasks", "levels", "--workers")
    theirs = measure("Baseline, levels, 1 file", records, *myself, "--pipeline", files[0])
    with tempfile.TemporaryDirectory() as scratch:
        a, b, c, d = (Path(scratch, name) for name in "abcd")
        one = measure_corpus("evitier, levels, 1 file", a, files[:1], records, *levels, 1)
        alone = measure_corpus(f"evitier, levels, {count} files", b, files, records, *levels, 1)
        paired = measure_corpus(f"evitier, levels, {count} files, 2 workers", c, files, records, *levels, 2)
        full = measure_corpus("evitier, all four tasks, 1 file", d, files[:1], records, "--workers", 1)
        size = sum(path.stat().st_size for path in d.glob("corpus/parts/*")) / records * PUBMED_RECORDS
        update = [write_deletions(Path(scratch), count)]
        daily = measure_corpus(f"An update that touches all {count} files", b, update, 0, *levels, 1)
    live = measure("Finding the live rows of 1,500 parts, 39 million PMIDs", 0, *myself, "--live-rows")

    print(f"{platform.platform()}, {os.cpu_count()} cores, {records:,} records a file\n")
    print("| Run | Seconds | Records a second | Peak MB a process | Hours for 39 million (extrapolated) |")
    print("|---|---|---|---|---|", *(run.row() for run in (theirs, one, alone, paired, full)), sep="\n")
    print("\n| Comparison | Ratio |\n|---|---|")
    print(f"| Speed of evitier relative to the baseline, 1 file | {one.rate / theirs.rate:.1f}x |")
    print(f"| The same comparison in CPU time | {theirs.cpu_seconds / one.cpu_seconds:.1f}x |")
    print(f"| Speed of two workers relative to one | {paired.rate / alone.rate:.2f}x |")
    print(f"| Peak memory for {count} files relative to 1 | {alone.megabytes / one.megabytes:.2f}x |")
    print("\n| Keeping current, one core | Seconds | Peak MB |\n|---|---|---|")
    print(*(f"| {run.name} | {run.seconds:.1f} | {run.megabytes:.0f} |" for run in (daily, live)), sep="\n")
    print(f"\nThe parts of 39 million records, all four tasks: {size / 1e9:.0f} GB (extrapolated)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--records", type=int, default=30_000, help="records in a file")
    parser.add_argument("--files", type=int, default=10, help="files in the larger runs")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir(), "evitier-benchmark"))
    parser.add_argument("--pipeline", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--live-rows", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    cache, count, records = options.cache, options.files, options.records
    if options.pipeline:
        label_with_pipeline(cache, options.pipeline)
    elif options.live_rows:
        find_live_rows(cache)
    else:
        compare(cache, count, records)


if __name__ == "__main__":
    main()
