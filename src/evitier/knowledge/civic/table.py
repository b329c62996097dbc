"""CIViC's table of evidence items, as claims."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from evitier.domain.civic_values import DRAFT, DRAFT_STATE
from evitier.domain.findings import Term
from evitier.domain.tasks import LEVELS
from evitier.errors import InputError
from evitier.evidence.claim import Citation, Claim, Trust
from evitier.evidence.regimen import alternatives
from evitier.formats.named_rows import NamedRows, read_named_rows
from evitier.formats.source import open_source

KEY = "civic"
LINKS = "https://civicdb.org/links"
REQUIRED = ("citation_id", "source_type", "evidence_level")
# A name may hold a comma beside a bare number: `CP-724,714`, `2,4-pyrimidinediamine`.
_THERAPY = re.compile(r"(?:\d{1,2},)?[^,]+(?:,\d{3}(?=,|$))?")
_REMEDY = "Give CIViC's clinical evidence summaries, or the evidence.tsv of `evitier fetch civic`"


def is_evidence_table(path: Path) -> bool:
    return (table := _table(path)) is not None and "abstract" not in table.columns


def read_evidence(path: Path) -> Iterator[Claim]:
    """For training: the items as the curators wrote them, in order. One that has no level yet has ''."""
    if not (table := _table(path)):
        raise InputError(path, f"there is no column {', '.join(REQUIRED)}", _REMEDY, "line 1")
    if table.cut_at:
        raise InputError(path, "the table is cut short", "Download the file again", table.cut_at)
    for place, row in item_rows(table):
        if (claim := item_claim(row)).level not in ("", *LEVELS.labels):
            raise InputError(path, f"{claim.level!r} is no evidence level", "Use A, B, C, D or E", place)
        yield claim


def item_rows(table: NamedRows) -> Iterator[tuple[str, dict[str, str]]]:
    """The rows of the items that were not rejected."""
    for place, row in table.rows:
        status = row.get("evidence_status", "").lower()
        if status == DRAFT or DRAFT_STATE in row:
            raise InputError(table.name, "this is a draft from evitier, not curated evidence", _REMEDY, place)
        if status != "rejected" and any(row[name] for name in REQUIRED):  # a row of totals has none
            yield place, row


def item_claim(row: Mapping[str, str]) -> Claim:
    kind, cited = row["source_type"].upper(), row["citation_id"]
    id, rating = row.get("evidence_id", ""), row.get("rating", "")
    interaction, level = row.get("therapy_interaction_type", "").lower(), row["evidence_level"].upper()
    return Claim(
        source=KEY,
        trust=Trust.SUBMITTED if row.get("evidence_status", "").lower() == "submitted" else Trust.CURATED,
        profile=row.get("molecular_profile", ""),
        diseases=diseases_of(row),
        therapies=alternatives(therapies_of(row), interaction),
        sequential=interaction == "sequential",
        type=row.get("evidence_type", "").lower(),
        direction=row.get("evidence_direction", "").lower(),
        significance=row.get("significance", "").lower(),
        level=level,
        grade=level,
        citations=(
            Citation(cited if cited and kind == "PUBMED" else f"{kind}:{cited}", row.get("citation", "")),
        ),
        statement=row.get("evidence_statement", ""),
        germline=is_germline(row),
        id=id,
        url=f"{LINKS}/evidence_items/{id}" if id.isdecimal() else None,
        rating=int(rating) if rating in {"1", "2", "3", "4", "5"} else None,
        flagged=is_true(row.get("is_flagged", "")),
    )


def diseases_of(row: Mapping[str, str]) -> tuple[Term, ...]:
    doid = row.get("doid", "").upper().removeprefix("DOID:")
    return (Term(f"DOID:{doid}" if doid else None, row["disease"]),) if row.get("disease") else ()


def therapies_of(row: Mapping[str, str]) -> list[str]:
    return list(filter(None, map(str.strip, _THERAPY.findall(row.get("therapies", "")))))


def is_germline(row: Mapping[str, str]) -> bool:
    origin = row.get("variant_origin", "").lower()
    return "germline" in origin and "somatic" not in origin


def is_true(cell: str) -> bool:
    return cell.lower() in ("true", "1")


def _table(path: Path) -> NamedRows | None:
    with open_source(path) as source:
        return read_named_rows(source, lambda header: REQUIRED if set(REQUIRED) <= set(header) else None)
