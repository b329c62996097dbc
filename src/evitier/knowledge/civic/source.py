"""CIViC's evidence items as a source."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import lru_cache
from pathlib import Path

from evitier import lexicon
from evitier.domain.civic_values import INTERACTIONS
from evitier.domain.findings import Term
from evitier.domain.significance import DIRECTIONS, EFFECTS
from evitier.domain.tasks import LEVELS
from evitier.errors import InputError
from evitier.evidence.claim import Claim
from evitier.evidence.profile import read_profile, unknown_parts
from evitier.formats.named_rows import NamedRows
from evitier.knowledge.civic.table import KEY, REQUIRED, item_claim, item_rows
from evitier.knowledge.source import KnowledgeSource, RowProblem, Snapshot, Watch, day_in, today
from evitier.lexicon.diseases import disease_named
from evitier.manifest import MANIFEST, open_manifest

SHOWN = ("molecular_profile", "disease", "therapies")
_DOID_DIGITS = 7
_NEUTRAL = ("", "n/a", "na")
# CIViC allows these too, but they are neither for nor against anything.
_CLASSES = ("pathogenic", "benign", "oncogenic")
_UNCLEAR = (*_CLASSES, *(f"likely {name}" for name in _CLASSES), "uncertain significance")


class Civic(KnowledgeSource):
    key, name, columns, downloads = KEY, "CIViC", REQUIRED, True
    link = "https://civicdb.org"
    credit = "Griffith et al. 2017; CC0"

    def read(self, table: NamedRows, path: Path | None) -> Snapshot:
        snapshot = snapshot_of(item_rows(table))
        if not any(claim.pmid for claim in snapshot.claims):
            raise InputError(
                table.name, "this lists no paper from PubMed", "Give CIViC's whole evidence table"
            )
        snapshot.date, snapshot.retracted = (path and _fetch_of(path)) or (last_review(table), [])
        return snapshot

    def download(self, watch: Watch) -> Snapshot:
        from evitier.knowledge.civic.api import CIVIC, download_evidence, retracted_pmids
        from evitier.sources.http import Client, ServiceError

        with Client(CIVIC, stop=watch.stop, on_wait=watch.on_wait) as client:
            evidence = download_evidence(client, accepted_only=False, on_progress=watch.on_progress)
        if not evidence:
            raise ServiceError(
                f"CIViC sent no evidence items. Check {CIVIC.url_variable}, or try again later."
            )
        snapshot = snapshot_of(
            (f"EID{each.item.id}", each.row) for each in evidence if not each.paper.retracted
        )
        return replace(snapshot, date=today(), retracted=retracted_pmids(evidence))


def snapshot_of(rows: Iterable[tuple[str, Mapping[str, str]]]) -> Snapshot:
    """An item with an unknown value is listed, and is kept as unclear so that its paper stays marked."""
    snapshot = Snapshot()
    for place, row in rows:
        claim = placed(item_claim(row))
        if reason := unknown_value(claim, row.get("therapy_interaction_type", "").lower()):
            snapshot.problems.append(RowProblem.of(place, row, SHOWN, reason))
            claim = replace(claim, level="")
        elif claim.profile and (unknown := unknown_parts(read_profile(claim.profile))):
            snapshot.problems.append(RowProblem.of(place, row, SHOWN, f"unknown variant: {unknown[0]}"))
        snapshot.claims.append(claim)
    return snapshot


def placed(claim: Claim) -> Claim:
    """With the lexicon's id for its disease, which is found by name where CIViC gives none."""
    return replace(claim, diseases=tuple(map(_placed, claim.diseases)))


def unknown_value(claim: Claim, interaction: str = "") -> str | None:
    significances = (
        *EFFECTS.get(claim.type, [each for known in EFFECTS.values() for each in known]),
        *_UNCLEAR,
    )
    for what, value, known in (
        ("level", claim.level, LEVELS.labels),
        ("type", claim.type, EFFECTS),
        ("direction", claim.direction, DIRECTIONS),
        ("significance", claim.significance, significances),
        ("interaction of therapies", interaction, INTERACTIONS),
    ):
        if value not in (*known, *_NEUTRAL):
            return f"unknown {what}: {value}"
    return None


def last_review(table: NamedRows) -> str:
    return max((day_in(row.get("last_review_date", "")) for _, row in table.rows), default="")


@lru_cache(maxsize=1 << 12)
def _placed(disease: Term) -> Term:
    doid, known = disease.id, lexicon.load()
    if doid and not known.find(doid, "disease"):
        # A spreadsheet drops the zeros that begin an id such as 0050686.
        padded = "DOID:" + doid.removeprefix("DOID:").zfill(_DOID_DIGITS)
        doid = padded if known.find(padded, "disease") else doid
    return disease_named(disease.name, doid)


def _fetch_of(table: Path) -> tuple[str, list[str]] | None:
    """If `evitier fetch` wrote the table, the day that it did and the retracted PMIDs that it left out."""
    with suppress(OSError, InputError), open_manifest(table.with_name(MANIFEST)) as manifest:
        if manifest["dataset"] == "civic":
            day = date.fromisoformat(manifest["fetched"][:10]).isoformat()
            return day, [str(pmid) for pmid in manifest.get("retracted", ())]
    return None
