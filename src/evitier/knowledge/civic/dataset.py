"""Hisch and Wang's data set: CIViC's items, filtered, merged to one row an abstract, and split."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import orjson

from evitier.domain.civic_values import COLUMNS
from evitier.domain.identity import text_digest
from evitier.domain.paper import Paper
from evitier.domain.tasks import LEVELS, TYPES
from evitier.evidence.claim import Claim
from evitier.files import atomic_file
from evitier.knowledge.civic.api import CIVIC, CitedItem, download_evidence, retracted_pmids
from evitier.sources.background import fetch_background
from evitier.sources.dataset_folder import dataset_folder, is_as_fetched
from evitier.sources.http import Client, ServiceError
from evitier.splits import stratified_parts

_log = logging.getLogger(__name__)

_SPLIT_SHARES = {"train": 8, "validation": 1, "test": 1}
_FOLDS = 5
_BACKGROUND = "background.jsonl"
_PAPER_KEYS = ("id", "pmid", "title", "abstract", "year", "journal")


def fetch_civic(
    output: Path,
    *,
    accepted_only: bool = False,
    require_all_fields: bool = False,
    seed: int = 0,
    background: bool | None = None,
) -> dict[str, Any]:
    """Write CIViC's items, their abstracts, background papers and a manifest, and return the manifest.

    Args:
        output: The folder to write. Only an earlier download of CIViC is replaced.
        accepted_only: Leave out items that no editor has accepted yet.
        require_all_fields: Drop items that lack any of disease, significance, profile and therapies.
        seed: Decides the folds, the split and the background papers.
        background: Whether to get papers outside the scope from PubMed. None gets them too, but only warns
            if PubMed fails, unless the folder has some from an earlier download.
    """
    with Client(CIVIC, resume=True) as client, dataset_folder(output, "civic") as (draft, manifest):
        evidence = download_evidence(client, accepted_only=accepted_only)
        kept, removed = _filter(evidence, require_all_fields)
        if not kept:
            client.forget()
            raise ServiceError(
                f"CIViC sent {len(evidence):,} evidence items and none passes the filters, so nothing was "
                f"written. Check {CIVIC.url_variable}, or try again later."
            )
        rows = _merge(kept)
        _assign_parts(rows, [row["levels"] for row in rows], seed)
        others = _background(output / _BACKGROUND, rows, evidence, seed, wanted=background)
        write_evidence(draft / "evidence.tsv", (each.row for each in evidence if not each.paper.retracted))
        _write_rows(draft / "abstracts.jsonl", rows)
        if others:
            _write_rows(draft / _BACKGROUND, others)
        manifest.update(
            settings={"accepted_only": accepted_only, "require_all_fields": require_all_fields, "seed": seed},
            items={"downloaded": len(evidence), "removed": removed, "kept": len(kept)},
            background=len(others),
            retracted=retracted_pmids(evidence),
            abstracts={
                "all": _counts(rows),
                **{split: _counts([row for row in rows if row["split"] == split]) for split in _SPLIT_SHARES},
            },
        )
    _log.info("Wrote %s. Next: evitier train levels %s -o MODEL", output, output)
    return manifest


def write_evidence(path: Path, rows: Iterable[Mapping[str, str]]) -> None:
    """Write rows that have every one of `COLUMNS`. Tabs and line breaks in a cell become spaces."""
    with atomic_file(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        print(*COLUMNS, sep="\t", file=file)
        for row in rows:
            print(*(" ".join(row[column].split()) for column in COLUMNS), sep="\t", file=file)


def summarise(manifest: dict[str, Any]) -> str:
    """What each filter removed and what each part holds, as text."""
    items = manifest["items"]
    lines = [f"{items['downloaded']:>7,} evidence items downloaded"]
    lines += [f"{count:>7,} removed: {name.replace('_', ' ')}" for name, count in items["removed"].items()]
    lines += [f"{items['kept']:>7,} kept", ""]
    lines.append(f"{'':<10}{'abstracts':>10}" + "".join(f"{level:>7}" for level in LEVELS.labels))
    for part, counts in manifest["abstracts"].items():
        lines.append(f"{part:<10}{counts['total']:>10,}" + "".join(f"{counts[x]:>7,}" for x in LEVELS.labels))
    lines.append(f"{'background':<10}{manifest['background']:>10,}")
    return "\n".join(lines)


def _filter(evidence: list[CitedItem], require_all_fields: bool) -> tuple[list[CitedItem], dict[str, int]]:
    removed = {}

    def drop(name: str, unwanted: Callable[[CitedItem], bool]) -> None:
        nonlocal evidence
        kept = [each for each in evidence if not unwanted(each)]
        removed[name], evidence = len(evidence) - len(kept), kept

    drop("retracted_source", lambda each: each.paper.retracted)
    drop("no_abstract", lambda each: not each.paper.abstract)
    drop("no_level", lambda each: each.item.level not in LEVELS.labels)
    claims = Counter((each.paper.id, _claim(each.item)) for each in evidence)
    drop("duplicate_claim", lambda each: claims[each.paper.id, _claim(each.item)] > 1)
    enough = all if require_all_fields else any
    drop("missing_fields", lambda each: not enough(_claim(each.item)))
    return evidence, removed


def _claim(item: Claim) -> tuple[object, ...]:
    significance = "" if item.significance == "n/a" else item.significance
    return item.disease and item.disease.name, significance, item.profile, frozenset(item.therapy_names)


def _merge(evidence: list[CitedItem]) -> list[dict[str, Any]]:
    """One row a paper. Sources that have the same text are one paper, so it cannot be in two parts."""
    text_of: dict[str, str] = {}
    groups: dict[str, list[CitedItem]] = {}
    for each in evidence:
        text = text_of.setdefault(each.paper.id, text_digest(each.paper.abstract))
        groups.setdefault(text, []).append(each)
    rows = []
    for group in groups.values():
        paper = min((each.paper for each in group), key=lambda paper: paper.pmid is None)
        row = {key: getattr(paper, key) for key in _PAPER_KEYS}
        row["levels"] = sorted({each.item.level for each in group})
        row["types"] = sorted({each.item.type for each in group}.intersection(TYPES.labels))
        rows.append(row)
    return sorted(rows, key=lambda row: (len(row["id"]), row["id"]))


def _background(
    earlier: Path, rows: list[dict[str, Any]], evidence: list[CitedItem], seed: int, *, wanted: bool | None
) -> list[dict[str, Any]]:
    if earlier.exists() and not is_as_fetched(earlier):
        _log.warning("%s is your own, so it is kept. Remove it to get new background papers.", earlier)
        return []
    if wanted is False:
        return list(map(orjson.loads, earlier.read_bytes().splitlines())) if earlier.exists() else []
    cited = [Paper(row["abstract"], year=row["year"]) for row in rows]
    try:
        papers = fetch_background(cited, {each.paper.pmid or "" for each in evidence}, seed)
    except ServiceError as error:
        if wanted or earlier.exists():
            raise ServiceError(f"{error} Nothing was written; --no-background does without PubMed.") from None
        _log.warning("The folder has no background papers, so it cannot train scope. %s", error)
        return []
    if len(papers) < len(rows):
        _log.warning(
            "Only %d of the %d papers have a background paper of their year.", len(papers), len(rows)
        )
    others = [{key: getattr(paper, key) for key in _PAPER_KEYS} for paper in papers]
    _assign_parts(others, [[str(paper.year)] for paper in papers], seed)
    return others


def _write_rows(path: Path, rows: list[dict[str, Any]]) -> None:
    path.write_bytes(b"".join(orjson.dumps(row) + b"\n" for row in rows))


def _assign_parts(rows: list[dict[str, Any]], strata: list[list[str]], seed: int) -> None:
    folds = stratified_parts(strata, [1] * _FOLDS, seed)
    # With one seed for both, the folds would follow the split.
    splits = stratified_parts(strata, list(_SPLIT_SHARES.values()), seed + 1)
    for row, fold, split in zip(rows, folds, splits, strict=True):
        row.update(fold=fold, split=list(_SPLIT_SHARES)[split])


def _counts(rows: list[dict[str, Any]]) -> dict[str, int]:
    return {"total": len(rows), **{x: sum(x in row["levels"] for row in rows) for x in LEVELS.labels}}
