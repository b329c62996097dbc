"""CIViC's assertions: editors' summaries of several items, with AMP tier, approval and guideline."""

import re
from collections.abc import Mapping
from pathlib import Path

from evitier.errors import InputError
from evitier.evidence.claim import Citation, Claim, Trust
from evitier.evidence.regimen import alternatives
from evitier.formats.named_rows import NamedRows, column_name
from evitier.knowledge.civic import table as items
from evitier.knowledge.civic.source import SHOWN, Civic, last_review, placed, unknown_value
from evitier.knowledge.source import KnowledgeSource, NotUnderstoodError, Snapshot, Watch, read_rows, today

_TIERS = {
    "tier_i_level_a": ("A", "Tier I, level A"),
    "tier_i_level_b": ("A", "Tier I, level B"),
    "tier_ii_level_c": ("C", "Tier II, level C"),
    "tier_ii_level_d": ("D", "Tier II, level D"),
    "tier_iii": ("D", "Tier III"),
    "tier_iv": ("D", "Tier IV"),
}
_NO_TIER = ("", "na", "n_a", "not_applicable")
# An assertion classifies a variant where an item only supports a significance, or does not.
_CLASSIFIED = {"oncogenic": "oncogenicity", "predisposing": "predisposition"}
_CLASSES = {"oncogenic": "supports", "pathogenic": "supports", "benign": "does not support"}
_JOINED_BY = {
    "combination": re.compile(r"combin|\bplus\b|\s\+\s", re.IGNORECASE),
    "substitutes": re.compile(r"\bor\b|monotherap|single.agent", re.IGNORECASE),
}


class CivicAssertions(KnowledgeSource):
    """Its claims count as CIViC's, since they rest on its items and are no second opinion."""

    key, name, downloads = "civic-assertions", "CIViC assertions", True
    columns = ("molecular_profile", "assertion_type", "assertion_direction", "significance", "amp_category")
    link, credit = Civic.link, Civic.credit

    def read(self, table: NamedRows, path: Path | None) -> Snapshot:
        if "acceptedandsubmitted" in table.name.lower():
            problem = "this table does not say which assertions CIViC's editors have accepted"
            raise InputError(table.name, problem, "Give the table of accepted assertions")
        claims, problems = read_rows(table, SHOWN, _claim)
        return Snapshot(claims, problems=problems, date=last_review(table))

    def download(self, watch: Watch) -> Snapshot:
        from evitier.knowledge.civic.api import CIVIC, download_assertions
        from evitier.sources.http import Client

        with Client(CIVIC, stop=watch.stop, on_wait=watch.on_wait) as client:
            rows = download_assertions(client, watch.on_progress)
        snapshot = self.read(
            NamedRows(self.name, [], [(f"AID{row['assertion_id']}", row) for row in rows]), None
        )
        snapshot.date = today()
        return snapshot


def _claim(row: Mapping[str, str]) -> Claim:
    kind, direction, significance = (row[name].lower() for name in CivicAssertions.columns[1:4])
    tier = column_name(row["amp_category"])
    if tier not in (*_TIERS, *_NO_TIER):
        raise NotUnderstoodError(f"unknown AMP tier: {row['amp_category']}")
    level, grade = _TIERS.get(tier, ("D", significance.capitalize()))
    classed = _CLASSES.get(significance.removeprefix("likely "))
    if classed and kind in _CLASSIFIED and direction == "supports":
        direction, significance = classed, _CLASSIFIED[kind]
    therapies, id = items.therapies_of(row), row.get("assertion_id", "")
    interaction = row.get("therapy_interaction_type", "").lower() or _interaction(row, len(therapies))
    guideline = " ".join(filter(None, (row.get("nccn_guideline"), row.get("nccn_guideline_version"))))
    claim = Claim(
        source=items.KEY,
        trust=Trust.CURATED,
        profile=row["molecular_profile"],
        diseases=items.diseases_of(row),
        therapies=alternatives(therapies, interaction),
        sequential=interaction == "sequential",
        type=kind,
        direction=direction,
        significance=significance,
        level=level,
        grade=grade,
        citations=tuple(map(Citation, row.get("pmids", "").split())),
        statement=row.get("assertion_summary", ""),
        germline=items.is_germline(row) or kind == "predisposing",
        id=id and f"AID{id}",
        url=f"{items.LINKS}/assertions/{id}" if id.isdecimal() else None,
        approval="FDA approved" if items.is_true(row.get("regulatory_approval", "")) else "",
        guideline=f"NCCN {guideline}" if row.get("nccn_guideline") else "",
        flagged=items.is_true(row.get("is_flagged", "")),
    )
    if reason := unknown_value(claim, interaction):
        raise NotUnderstoodError(reason)
    return placed(claim)


def _interaction(row: Mapping[str, str], therapies: int) -> str:
    """The table, unlike the API, does not say how several therapies are given. Its summary may."""
    said = [name for name, words in _JOINED_BY.items() if words.search(row.get("assertion_summary", ""))]
    if therapies > 1 and len(said) != 1:
        raise NotUnderstoodError("the table does not say whether its therapies are given together")
    return said[0] if therapies > 1 else ""
