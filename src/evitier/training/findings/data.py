"""Abstracts with the items that curators made of them."""

import logging
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from os import PathLike
from pathlib import Path

from evitier.domain.assessment import Assessment
from evitier.domain.identity import identity
from evitier.domain.paper import Paper
from evitier.domain.tasks import FINDINGS, LEVELS
from evitier.errors import InputError
from evitier.evidence.claim import Claim
from evitier.files import sha256
from evitier.knowledge.civic.table import is_evidence_table, read_evidence
from evitier.labeler import Labeler
from evitier.models.dataset import Dataset, Example
from evitier.models.findings.curated import CuratedItem, CuratedPaper
from evitier.training.datasets import EVIDENCE, load_dataset
from evitier.training.findings.reviewed import has_reviewed_findings, reviewed_papers

logger = logging.getLogger(__name__)

_MOST_STATEMENTS = 3


def evidence_tables(sources: Sequence[str | PathLike[str]]) -> list[Path]:
    """CIViC's evidence tables among files and folders."""
    paths = (path / EVIDENCE if path.is_dir() else path for path in map(Path, sources))
    return [path for path in paths if path.is_file() and is_evidence_table(path)]


def load_curated(sources: Sequence[str | PathLike[str]], **columns: str | None) -> Dataset:
    """The papers that have CIViC's items or readers' findings, and the statements of all CIViC's items."""
    reviews = [source for source in sources if has_reviewed_findings(source)]
    others = [source for source in sources if source not in reviews]
    items = _items_by_pmid(others) if others else {}
    cited, hashes = _cited(others, items, columns) if others else ([], {})
    known = {identity(example.paper): (example, items[example.paper.pmid]) for example in cited}
    for example, confirmed in (each for source in reviews for each in reviewed_papers(source)):
        # Rejecting a suggestion does not overrule what CIViC's curators made of the same paper.
        earlier, curated = known.get(identity(example.paper), (example, []))
        known[identity(example.paper)] = earlier, curated + confirmed
    if not known:
        raise InputError(
            sources[0], "no finding here is confirmed", "Accept, edit or add some, and export again"
        )
    papers = _curated(list(known.values()), "entities", "study")
    statements = _curated(
        [each for pmid, own in items.items() for each in _statements(pmid, own)], "entities"
    )
    return Dataset(
        FINDINGS, papers, statements, hashes | {Path(each).name: sha256(Path(each)) for each in reviews}
    )


def _items_by_pmid(sources: Sequence[str | PathLike[str]]) -> dict[str | None, list[Claim]]:
    if not (tables := evidence_tables(sources)):
        remedy = (
            f"Give a folder that `evitier fetch civic` wrote, abstracts together with CIViC's {EVIDENCE}, "
            "or readers' findings from `evitier library export --corrections`"
        )
        raise InputError(
            sources[0], "findings are learnt from CIViC's evidence table, and there is none here", remedy
        )
    items: dict[str | None, list[Claim]] = defaultdict(list)
    for item in (item for table in tables for item in read_evidence(table)):
        if item.pmid and item.profile and item.type and item.level:
            items[item.pmid].append(item)
    return items


def _cited(
    sources: Sequence[str | PathLike[str]], pmids: Container[str | None], columns: dict[str, str | None]
) -> tuple[list[Example], dict[str, str]]:
    """The abstracts that have these PMIDs, and the files' hashes."""
    abstracts = load_dataset(LEVELS, sources, **columns)
    cited = [example for example in abstracts.examples if example.paper.pmid in pmids]
    if not cited:
        remedy = "Give each abstract its PMID, and a table whose items have a molecular profile and a type"
        raise InputError(
            evidence_tables(sources)[0], "none of these items is about one of the abstracts", remedy
        )
    if len(cited) < len(abstracts):
        logger.info(
            "Left out %d papers that have no item in the evidence table.", len(abstracts) - len(cited)
        )
    return cited, abstracts.hashes


def _statements(pmid: str | None, items: list[Claim]) -> Iterable[tuple[Example, list[Claim]]]:
    """One text for each claim of a paper, so that a paper with fifty items does not count fifty times."""
    by_claim: dict[str, list[Claim]] = defaultdict(list)
    for item in items:
        by_claim[CuratedItem.of(item).claim].append(item)
    for own in by_claim.values():
        texts = list(dict.fromkeys(item.statement for item in own))[:_MOST_STATEMENTS]
        yield Example(Paper(" ".join(texts), pmid=pmid), ()), own


def _curated(examples: list[tuple[Example, list[Claim]]], *tasks: str) -> list[Example]:
    assessments: Iterable[Assessment] = Labeler(tasks=tasks).label(example.paper for example, _ in examples)
    return [
        CuratedPaper(
            example.paper,
            example.labels,
            example.fold,
            example.split,
            evidence=tuple(items),
            assessment=assessment,
            items=tuple(map(CuratedItem.of, items)),
        )
        for (example, items), assessment in zip(examples, assessments, strict=True)
    ]
