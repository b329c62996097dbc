"""ANNOVAR's tables, which leave some of their columns without a name."""

import re
from collections.abc import Iterable, Iterator

from evitier.laboratory.files.genotypes import stated_frequency

_HEADLESS = re.compile(r"line\d+\t")
_EXONIC_HEADER = "Line\tExonicFunc.refGene\tAAChange.refGene\tGene"
_OTHER_INFO = re.compile(r"\tOtherinfo.*")
_FORMAT = re.compile(r"(?:GT|DP)(?::\w+)*")


def with_named_columns(lines: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """The lines of any text, each with its place. Only ANNOVAR's are changed."""
    named = 0
    for at, (place, line) in enumerate(lines):
        if _HEADLESS.match(line):  # .exonic_variant_function
            yield from [(place, _EXONIC_HEADER)] * (at == 0)
            line = "\t".join([*line.split("\t")[:3], ""])
        elif "\tAAChange." in line and _OTHER_INFO.search(line):
            line = _OTHER_INFO.sub("\tFILTER\tVAF", line)
            named = line.count("\t") - 1
        elif named:
            cells = line.split("\t")
            line = "\t".join([*cells[:named], *_call(cells[named:])])
        yield place, line


def _call(cells: list[str]) -> tuple[str, str]:
    """The filter and the allele frequency in the VCF's own columns, which follow the annotations."""
    at = next((at for at, cell in enumerate(cells) if at > 1 and _FORMAT.fullmatch(cell)), None)
    if at is None:
        return "", ""
    # Samples have no names here, so of several it is not known which is the tumour.
    call = dict(zip(cells[at].split(":"), cells[-1].split(":"), strict=False)) if len(cells) == at + 2 else {}
    frequency = stated_frequency(call, 1)
    return cells[at - 2], "" if frequency is None else str(frequency)
