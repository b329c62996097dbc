"""The user's own table: a board's house rules, or a licensed export."""

import re
from importlib.resources import files
from pathlib import Path

from evitier.domain.significance import DIRECTIONS, EFFECTS
from evitier.evidence.claim import Claim, Trust
from evitier.evidence.profile import read_profile
from evitier.formats.named_rows import NamedRows
from evitier.knowledge.cells import read_citations, read_diseases, read_therapies
from evitier.knowledge.source import KnowledgeSource, NotUnderstoodError, Snapshot, read_rows

TEMPLATE = files("evitier") / "examples" / "own-table.csv"
_COLUMNS = {
    "molecular_profile": "profile",
    "diseases": "disease",
    "therapies": "therapy",
    "citations": "citation",
    "comments": "comment",
}
_EFFECTS = {
    effect.value: (kind, direction, significance)
    for kind, significances in reversed(EFFECTS.items())
    for significance, effects in reversed(significances.items())
    for direction, effect in zip(DIRECTIONS, effects, strict=True)
    if effect != "unclear"
}
_EFFECTS |= dict.fromkeys(
    ("sensitivity", "sensitive", "response", "sensitivity/response"), _EFFECTS["benefit"]
)
_EFFECTS |= dict.fromkeys(("resistant", "avoid", "no benefit"), _EFFECTS["resistance"])
_GERMLINE = re.compile(r"\(germline\)|\bgermline\b", re.IGNORECASE)
_OPERATOR = re.compile(r"(?<![^\s(])(?:and|or|not)(?![^\s(])", re.IGNORECASE)
# `read_profile` takes only spaced brackets as grouping.
_GROUP = re.compile(r"(?<!\S)\(([^()]*\b(?:AND|OR)\b[^()]*)\)")


class OwnTable(KnowledgeSource):
    key, name = "own", "Own table"
    columns = ("profile", "disease", "therapy", "effect")
    credit = "Added by this library's users"
    days_fresh = 365

    def required(self, header: list[str]) -> tuple[str, ...] | None:
        spelt = {_COLUMNS.get(name, name): name for name in header}
        return tuple(spelt[name] for name in self.columns) if spelt.keys() >= set(self.columns) else None

    def read(self, table: NamedRows, path: Path | None) -> Snapshot:
        table.rows = [(at, {_COLUMNS.get(name, name): row[name] for name in row}) for at, row in table.rows]
        claims, problems = read_rows(table, self.columns, self._claim)
        return Snapshot(claims, problems=problems)

    def _claim(self, row: dict[str, str]) -> Claim:
        if not (effect := _EFFECTS.get(" ".join(row["effect"].lower().rstrip(".").split()))):
            raise NotUnderstoodError(f"unknown effect: {row['effect']}. Write benefit or resistance")
        kind, direction, significance = effect
        diseases, excepted = read_diseases(row["disease"])
        has_therapy = kind == "predictive" or row["therapy"]
        return Claim(
            source=self.key,
            trust=Trust.CURATED,
            profile=_profile(_GERMLINE.sub("", row["profile"])),
            diseases=diseases,
            excepted_diseases=excepted,
            therapies=read_therapies(row["therapy"], any_name=True) if has_therapy else (),
            type=kind,
            direction=direction,
            significance=significance,
            level="A",
            grade=row.get("grade", ""),
            citations=read_citations(row.get("citation", "")),
            statement=row.get("comment", ""),
            germline=bool(_GERMLINE.search(row["profile"])),
        )


def _profile(cell: str) -> str:
    text = _GROUP.sub(r"( \1 )", _OPERATOR.sub(lambda word: word[0].upper(), cell))
    profile = read_profile(" ".join(text.split()))
    if unknown := next((leaf for leaf in profile.leaves() if not leaf.variant), None):
        raise NotUnderstoodError(f"unknown alteration: {unknown.text}" if unknown.text else "no profile")
    return str(profile)
