"""The tables in `data/`, each of which names its source in the lines that begin with `#`."""

import csv
from importlib.resources import files


def table(name: str) -> list[dict[str, str]]:
    """A table's rows by their header. Empty cells at a row's end may be left out."""
    text = (files("evitier.lexicon.variants") / "data" / f"{name}.tsv").read_text(encoding="utf-8")
    lines = (line for line in text.splitlines() if not line.startswith("#"))
    return list(csv.DictReader(lines, delimiter="\t", restval=""))


def listed(cell: str) -> list[str]:
    """The names of a cell that separates them by commas."""
    return cell.split(", ") if cell else []
