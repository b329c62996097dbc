"""How long it takes to list 1,000 cases.

    python benchmarks/case_list.py $EVITIER_DATA

The cases are those of `cases/board.jsonl` and `approved.jsonl`, stored again and again, and every twentieth
is signed. Times are CPU time in a running program. The baseline reads each case's text, as version 0.2.0 did.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

from fastapi.testclient import TestClient

from evitier.cases import Cases
from evitier.library import Library
from evitier.web.guard import Access
from evitier.web.server import create_app

SIGNED_EVERY, RUNS = 20, 5


def filled(path: Path, data: Path, size: int) -> Cases:
    cases = Cases(Library(path))
    for table in ("civic", "knowledge/TOPOGRAPH-master.tsv", "knowledge/hotspots.tsv"):
        cases.library.knowledge.add(data / table)
    files = (data / "cases" / name for name in ("board.jsonl", "approved.jsonl"))
    typed = [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    for number, each in enumerate(islice(cycle(typed), size)):
        case = cases.add(f"Case {number}", each["disease"], each["variants"], priors=["FOLFOX: progressed"])
        if number % SIGNED_EVERY == 0:
            cases.sign(case, "The benchmark")
    return cases


def milliseconds(task: Callable[[], object]) -> float:
    start = time.process_time()
    task()
    return 1000 * (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds cases/, civic/ and knowledge/")
    parser.add_argument("--size", type=int, default=1000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        cases = filled(Path(folder, "library.sqlite"), options.data, options.size)
        client = TestClient(create_app(cases.library, Access()), "http://127.0.0.1:8000")
        tasks = {
            "Python": cases.listing,
            "API": lambda: client.get("/api/v1/cases").raise_for_status(),
            "Page": lambda: client.get("/cases").raise_for_status(),
            "Baseline": lambda: [case.changed().record() for case in cases],
        }
        print("| List | Median, ms | Fastest to slowest, ms |\n|---|---|---|")
        for name, task in tasks.items():
            times = [milliseconds(task) for _ in range(RUNS)]
            print(f"| {name} | {statistics.median(times):.0f} | {min(times):.0f} to {max(times):.0f} |")


if __name__ == "__main__":
    main()
