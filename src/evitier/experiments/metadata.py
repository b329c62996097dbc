"""What curators entered about each paper, which a new paper lacks and which gives its level away."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from evitier.domain.civic_values import civic_spelling
from evitier.domain.identity import identity
from evitier.domain.paper import Paper
from evitier.evidence.claim import Claim
from evitier.knowledge.civic.table import read_evidence
from evitier.models.dataset import Dataset, Example

_NOTHING = "Nothing curated"


def evidence_of(data: Dataset, sources: Iterable[str]) -> dict[str, list[Claim]]:
    """Each paper's items in the sources' evidence tables; a paper that has none is left out."""
    papers = {paper.pmid or paper.id: identity(paper) for paper in data.batch.papers}
    found: dict[str, list[Claim]] = {}
    for source in map(Path, sources):
        table = source / "evidence.tsv" if source.is_dir() else source
        if table.name.lower().endswith(("evidence.tsv", "evidencesummaries.tsv")) and table.is_file():
            for item in read_evidence(table):
                if (cited := item.citations[0].key) in papers:
                    found.setdefault(papers[cited], []).append(item)
    return found


def as_metadata(example: Example, evidence: dict[str, list[Claim]]) -> Example:
    """The same paper, with its profiles, diseases, therapies and significance for a text."""
    claims = {
        " ".join(
            filter(
                None,
                (
                    item.profile,
                    *(each.name for each in item.diseases),
                    *item.therapy_names,
                    civic_spelling(item.significance),
                ),
            )
        )
        for item in evidence.get(identity(example.paper), [])
    }
    text = ". ".join(sorted(filter(None, claims))) or _NOTHING
    return replace(example, paper=Paper(text, pmid=identity(example.paper)))
