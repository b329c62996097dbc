"""Label papers, send the results to a file or the terminal, and say what was done."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from evitier import formats
from evitier.annotators.base import Explain
from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.domain.identity import Repeats
from evitier.domain.paper import Paper
from evitier.errors import EvitierError
from evitier.files import output_file
from evitier.labeler import Labeler
from evitier.models.base import Model
from evitier.models.findings.base import FindingsModel
from evitier.progress import progress
from evitier.reports.output import write_findings, write_results

logger = logging.getLogger(__name__)
T = TypeVar("T")

_FAILURES_NAMED = 20


def label_to(
    labeler: Labeler,
    papers: Iterable[Paper],
    path: Path | None,
    format: str,
    *,
    explain: Explain | None = None,
    workers: int | None = None,
    limit: int | None = None,
    findings: bool = False,
) -> None:
    """Label and write, then say what was done and what was skipped. `findings` writes a row for each."""
    outcome = _Outcome()
    if format in ("table", "html"):
        papers = _noting_repeats(papers)

    def finished(finish: Callable[[list[Assessment]], tuple[list[T], _Outcome]]) -> Iterator[T]:
        with progress("Labelling papers") as advance:
            for results, part in labeler.map(papers, finish, explain=explain, workers=workers):
                outcome.add(part)
                advance(part.statuses.total())
                yield from results

    try:
        if findings:
            logger.info("Draft findings: %s.", f"{write_findings(finished(_as_assessments), path, format):,}")
        elif format == "jsonl":
            # Workers encode their own lines: bytes cross between processes far faster than objects.
            with output_file(path) as file:
                file.writelines(finished(_as_lines))
        else:
            write_results(finished(_as_assessments), path, format, labeler.models.get("levels"), limit)
    finally:
        for usage in filter(None, (model.usage() for model in labeler.models.values())):
            logger.info("%s", usage)
    outcome.report(path, counts=format != "table")


def preview(labeler: Labeler, papers: Iterable[Paper], *, fetching: bool) -> str:
    """What a run would label, and what it would send to a language model."""
    everything = list(papers)
    batch = Batch([paper for paper in everything if paper.abstract and not paper.problem])
    costs = [_cost(model, labeler, batch) for model in labeler.models.values()] if len(batch) else []
    if fetching and (missing := sum(bool(paper.pmid) and not paper.abstract for paper in everything)):
        costs.append(f"Would also ask PubMed for {missing:,} abstracts, which are not counted above.")
    lines = list(filter(None, costs)) or ["Nothing would leave this computer."]
    return "\n".join([f"Would label {len(batch):,} of {len(everything):,} records.", *lines])


def _cost(model: Model, labeler: Labeler, batch: Batch) -> str | None:
    if not isinstance(model, FindingsModel):
        return model.preview(batch)
    # The bundled models stand in for the user's, which may ask a server.
    offline = Labeler(tasks=labeler.annotators[model.task.name].needs)
    return model.preview_draft(batch, offline.label(batch.papers))


@dataclass
class _Outcome:
    statuses: Counter[str] = field(default_factory=Counter)
    fetchable: int = 0
    failures: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, assessments: list[Assessment]) -> "_Outcome":
        fetchable = sum(each.status == "no_abstract" and bool(each.paper.pmid) for each in assessments)
        failures = [f"{each.paper.origin}: {each.reason}" for each in assessments if each.status == "failed"]
        return cls(Counter(each.status for each in assessments), fetchable, failures)

    def add(self, other: "_Outcome") -> None:
        self.statuses += other.statuses
        self.fetchable += other.fetchable
        self.failures += other.failures[: _FAILURES_NAMED - len(self.failures)]

    def report(self, path: Path | None, *, counts: bool) -> None:
        labelled, bare, failed = (self.statuses[status] for status in ("ok", "no_abstract", "failed"))
        for failure in self.failures:
            logger.warning("%s. Not labelled.", failure.rstrip("."))
        if unnamed := failed - len(self.failures):
            logger.warning("%d more records failed; the results give each reason.", unnamed)
        if counts:
            skipped = f"; {bare:,} without an abstract" * bool(bare) + f"; {failed:,} failed" * bool(failed)
            wrote = f" Wrote {path}." if path else ""
            logger.info(f"Labelled {labelled:,} of {self.statuses.total():,} records{skipped}.{wrote}")
        if bare > labelled and self.fetchable:
            logger.warning(
                "These records have PMIDs but no abstracts, as in PubMed's CSV export. Add --fetch-missing to"
                " get them from PubMed, or save the search there again with the format PubMed."
            )
        elif bare > labelled:
            logger.warning("These records have no abstracts. Export them again with abstracts included.")
        if failed and not labelled:
            raise EvitierError("No record could be labelled. The warnings above give the reasons.")


def _noting_repeats(papers: Iterable[Paper]) -> Iterator[Paper]:
    repeats = Repeats()
    yield from map(repeats.note, papers)
    if repeats.count:
        logger.warning(
            "Records that repeat an earlier PMID or DOI: %d. The library merges them.", repeats.count
        )


def _as_assessments(assessments: list[Assessment]) -> tuple[list[Assessment], _Outcome]:
    return assessments, _Outcome.of(assessments)


def _as_lines(assessments: list[Assessment]) -> tuple[list[bytes], _Outcome]:
    return [b"".join(map(formats.jsonl.encode, assessments))], _Outcome.of(assessments)
