"""MANE Select: the one transcript of each gene that NCBI and Ensembl agree on for clinical reports."""

import gzip
from functools import cache
from importlib.resources import files


def gene_of(identifier: str) -> str | None:
    """The symbol of an Ensembl gene, or of the gene whose MANE Select transcript this is."""
    return _symbols().get(identifier.partition(".")[0])


def is_select(transcript: str) -> bool:
    return transcript.partition(".")[0] in _symbols()


@cache
def y_chromosome() -> frozenset[str]:
    return frozenset(row[0] for row in _rows() if row[-1])


@cache
def _symbols() -> dict[str, str]:
    return {identifier: row[0] for row in _rows() for identifier in row[1:-1]}


def _rows() -> list[list[str]]:
    text = gzip.decompress((files("evitier.laboratory") / "data" / "mane.tsv.gz").read_bytes()).decode()
    return [line.split("\t") for line in text.splitlines()[1:]]
