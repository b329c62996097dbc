"""TOPOGRAPH's table as claims."""

import html
import re
from pathlib import Path

from evitier.evidence.claim import Claim, Trust
from evitier.formats.named_rows import NamedRows
from evitier.knowledge.cells import read_citations, read_diseases, read_therapies
from evitier.knowledge.download import download_table
from evitier.knowledge.source import KnowledgeSource, NotUnderstoodError, Snapshot, Watch, read_rows
from evitier.knowledge.topograph.alterations import read_alterations

_URL = "https://raw.githubusercontent.com/fpylin/POTTR/master/data/TOPOGRAPH-master.tsv"
_LEVELS = {"1": "A", "1B": "A", "2": "A", "3": "B", "4": "D", "R1": "A", "R2": "D"}
_MANY_ROWS = 100
_CLAUSE = re.compile(r"[.;]\s")
_APPROVED = re.compile(r"\b(FDA|EMA)[ -](?:granted )?(?:accelerated )?approv(?:ed|al)\b", re.IGNORECASE)
_NOT_APPROVED = re.compile(r"\b(?:not|no|withdr\w+|pending|await\w+|seek\w*)\b", re.IGNORECASE)


class Topograph(KnowledgeSource):
    key, name, downloads = "topograph", "TOPOGRAPH", True
    columns = ("tier", "biomarker", "alteration", "tumour_type", "drugs")
    link = "https://topograph.info"
    credit = "Lin et al. 2021; for research use, and CC BY-SA 4.0 if passed on"

    def read(self, table: NamedRows, path: Path | None) -> Snapshot:
        table.rows = [(at, {name: html.unescape(row[name]) for name in row}) for at, row in table.rows]
        snapshot = Snapshot()
        snapshot.claims, snapshot.problems = read_rows(table, self.columns, self._claim)
        tiers = [row["tier"].upper() for _, row in table.rows]
        # The table is sorted by tier, so what a cut one loses first is its warnings.
        if len(tiers) >= _MANY_ROWS and "R2" not in tiers:
            snapshot.cut_short = "it lacks its last rows, those of tier R2"
        return snapshot

    def download(self, watch: Watch) -> Snapshot:
        return download_table(self, _URL, "EVITIER_TOPOGRAPH_URL", watch)

    def _claim(self, row: dict[str, str]) -> Claim:
        if (tier := row["tier"].upper()) not in _LEVELS:
            raise NotUnderstoodError(f"unknown tier: {tier}")
        profile, is_germline, is_somatic = read_alterations(row["biomarker"], row["alteration"])
        diseases, excepted = read_diseases(row["tumour_type"])
        comment = row.get("comments", "")
        return Claim(
            source=self.key,
            trust=Trust.CURATED,
            profile=str(profile),
            diseases=diseases,
            excepted_diseases=excepted,
            therapies=read_therapies(row["drugs"]),
            significance="resistance" if tier.startswith("R") else "sensitivity/response",
            level=_LEVELS[tier],
            grade=tier,
            citations=read_citations(row.get("evidence", "")),
            statement=comment,
            germline=is_germline,
            somatic=is_somatic,
            approval=_approval(tier, comment),
        )


def _approval(tier: str, comment: str) -> str:
    """Tier 2 also holds what no regulator has approved, so only its comment can tell."""
    if tier in ("1", "1B"):
        return "approved in Australia"
    if tier != "2" or "withdr" in comment.lower():
        return ""
    clauses = (clause for clause in _CLAUSE.split(comment) if not _NOT_APPROVED.search(clause))
    found = next(filter(None, map(_APPROVED.search, clauses)), None)
    return f"{found[1].upper()} approved" if found else ""
