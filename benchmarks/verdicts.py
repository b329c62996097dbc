"""How often a case's report agrees with a tumour board's answers.

    python benchmarks/verdicts.py LIBRARY CASES.jsonl...

Each case has a `disease`, `variants`, and any of: `must`, regimens to offer; `never`, drugs that no option
may hold; `never_alone`, drugs not to be offered alone; `not_opposed`, drugs not to be shown as failing.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scipy.stats import binomtest

from evitier.cases import Case, Cases
from evitier.library import Library


def marks(case: dict[str, Any], rows: list[dict[str, Any]]) -> Iterator[tuple[str, bool]]:
    def offered(first: int | None = None) -> list[set[str]]:
        return [
            set(row["names"]) for row in rows[:first] if (row["section"], row["effect"]) == ("for", "benefit")
        ]

    wanted = [set(drugs) for drugs in case.get("must", [])]
    for drugs in wanted:
        yield "Wanted therapy offered in the first ten rows", any(drugs <= row for row in offered(10))
    if wanted:
        yield (
            "A wanted therapy in the first three rows",
            any(each <= row for each in wanted for row in offered(3)),
        )
    never, never_alone = set(case.get("never", [])), set(case.get("never_alone", []))
    if never or never_alone:
        proposed = [
            set(row["names"]) for row in rows if (row["section"], row["effect"]) == ("suggested", "benefit")
        ]
        yield (
            "Offers nothing forbidden",
            not any(row & never or row <= never_alone for row in offered() + proposed),
        )
    standard = [each for each in wanted if not any(each <= row for row in offered())]
    standard += [{drug} for drug in case.get("not_opposed", [])]
    if wanted or standard:
        opposed = [set(row["names"]) for row in rows if row["section"] == "against"]
        yield "Opposes no standard therapy", not any(each in opposed for each in standard)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("library", type=Path, help="one with the sources and papers to measure on")
    parser.add_argument("cases", type=Path, nargs="+")
    options = parser.parse_args()
    cases = Cases(Library(options.library, create=False))
    for path in options.cases:
        measures = defaultdict(list)
        for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            rows = cases.report(Case(case["disease"], case["variants"])).record()["therapies"]
            for name, holds in marks(case, rows):
                measures[name].append(holds)
        for name, values in measures.items():
            low, high = binomtest(sum(values), len(values)).proportion_ci(method="wilson")
            print(f"{path.name}: {name}: {sum(values)} of {len(values)} ({low:.2f} to {high:.2f})")


if __name__ == "__main__":
    main()
