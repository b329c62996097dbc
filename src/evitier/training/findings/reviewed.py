"""The findings that a library's readers confirmed, as `library export --corrections` writes them."""

import logging
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

import msgspec

from evitier import formats
from evitier.domain.finding_reviews import CONFIRMED_KEY, REJECTED_KEY
from evitier.domain.findings import Finding
from evitier.errors import InputError
from evitier.evidence.claim import Citation, Claim, claim_from
from evitier.models.dataset import Example

logger = logging.getLogger(__name__)


def has_reviewed_findings(source: str | PathLike[str]) -> bool:
    if not Path(source).is_file():
        return False
    with Path(source).open("rb") as file:
        return any(f'"{CONFIRMED_KEY}":'.encode() in line for line in file)


def reviewed_papers(source: str | PathLike[str]) -> Iterator[tuple[Example, list[Claim]]]:
    """Each paper that has confirmed findings, with those. All its other candidates count as wrong."""
    only_rejected = 0
    for paper in formats.read(source):
        if paper.problem:
            raise InputError(paper.origin, paper.problem.rstrip("."), "Mend or remove that record")
        columns = paper.columns or {}
        try:
            findings = msgspec.convert(columns.get(CONFIRMED_KEY) or [], list[Finding])
        except msgspec.ValidationError as error:
            raise InputError(
                paper.origin, f"{CONFIRMED_KEY} is damaged ({error})", "Export it again"
            ) from error
        if findings and paper.abstract:
            levels = frozenset(each.level for each in findings)
            cited = Citation(paper.pmid or paper.id)
            yield Example(paper, (levels,)), [claim_from(each, cited, confirmed=True) for each in findings]
        only_rejected += not findings and bool(columns.get(REJECTED_KEY))
    if only_rejected:
        logger.info(
            "Left out %d papers whose findings were only rejected: none is known to be right.", only_rejected
        )
