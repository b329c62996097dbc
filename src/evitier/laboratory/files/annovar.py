"""ANNOVAR's tables, which leave some of their columns without a name."""

import re
from collections.abc import Iterable, Iterator

from evitier.laboratory.files.genotypes import stated_frequency
from evitier.laboratory.layout.columns import Header, header_of
from evitier.laboratory.statements.vocabulary import plain

_HEADLESS = re.compile(r"line\d+\t")
_FORMAT = re.compile(r"(?:GT|DP)(?::\w+)*")


def with_header(lines: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """The lines of any text, each with its place. Those of an .exonic_variant_function get a header."""
    for at, (place, line) in enumerate(lines):
        if _HEADLESS.match(line):
            yield from [(place, "Line\tExonicFunc.refGene\tAAChange.refGene\tGene")] * (at == 0)
            line = "\t".join([*line.split("\t")[:3], ""])
        yield place, line


def with_call_columns(header: Header) -> tuple[Header, int | None]:
    """The header with two columns in place of the VCF's own under `Otherinfo`, and where they begin."""
    at = next((at for at, name in enumerate(header.names) if re.match("other ?info", plain(name))), None)
    named = at and header_of([*header.names[:at], "FILTER", "VAF"])
    return (named, at) if named else (header, None)


def call_in(cells: list[str]) -> tuple[str, str]:
    """The filter and the allele frequency in the cells of `Otherinfo`."""
    at = next((at for at, cell in enumerate(cells) if at > 1 and _FORMAT.fullmatch(cell)), None)
    if at is None:
        return "", ""
    # Samples have no names here, so of several it is not known which is the tumour.
    samples = [cell.split(":") for cell in cells[at + 1 :] if ":" in cell]
    call = dict(zip(cells[at].split(":"), samples[0], strict=False)) if len(samples) == 1 else {}
    frequency = stated_frequency(call, 1)
    return cells[at - 2], "" if frequency is None else str(frequency)
