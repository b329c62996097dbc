"""The user's own table: a board's house rules, or a licensed export."""

import re
from difflib import get_close_matches
from functools import lru_cache
from importlib.resources import files
from pathlib import Path

from evitier import lexicon
from evitier.domain.significance import DIRECTIONS, EFFECTS
from evitier.evidence.claim import Claim, Trust
from evitier.evidence.profile import read_profile
from evitier.evidence.regimen import classes_of, is_class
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
_ORIGIN = re.compile(r"\((?:germline|somatic)\)|\b(?:germline|somatic)\b", re.IGNORECASE)
_NO_THERAPY = re.compile(r"\W*|n/?a|none", re.IGNORECASE)
_CONJUGATE = re.compile(r"\w+mab \w+(?:tecan|tin|sine)", re.IGNORECASE)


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
            raise NotUnderstoodError(
                f"unknown effect: {row['effect'] or 'none'}. Write benefit or resistance"
            )
        kind, direction, significance = effect
        diseases, excepted = read_diseases(row["disease"])
        therapy = "" if _NO_THERAPY.fullmatch(row["therapy"]) else row["therapy"]
        origins = {each.strip("()").lower() for each in _ORIGIN.findall(row["profile"])}
        return Claim(
            source=self.key,
            trust=Trust.CURATED,
            profile=_profile(_ORIGIN.sub("", row["profile"])),
            diseases=diseases,
            excepted_diseases=excepted,
            therapies=_therapies(therapy) if therapy or kind == "predictive" else (),
            type=kind,
            direction=direction,
            significance=significance,
            level="A",
            grade=row.get("grade", ""),
            citations=read_citations(row.get("citation", "")),
            statement=row.get("comment", ""),
            germline=origins == {"germline"},
            somatic=origins == {"somatic"},
        )


def _profile(cell: str) -> str:
    profile = read_profile(" ".join(cell.split()))
    if unknown := next((leaf for leaf in profile.leaves() if not leaf.variant), None):
        raise NotUnderstoodError(f"unknown alteration: {unknown.text}" if unknown.text else "no profile")
    return str(profile)


def _therapies(cell: str) -> tuple[tuple[str, ...], ...]:
    """Any name will do, except a slip for a known drug: a rule to avoid that drug would never apply."""
    groups = read_therapies(cell, any_name=True)
    for name in (name for group in groups for name in group):
        if meant := _drug_meant(name):
            raise NotUnderstoodError(f"unknown therapy: {name}. If you mean {meant}, write only that")
    return groups


@lru_cache(maxsize=1 << 12)
def _drug_meant(name: str) -> str | None:
    """The drug that an unknown name holds among other words, or misspells."""
    known = lexicon.load()
    if known.find(name, "therapy") or is_class(name) or _CONJUGATE.fullmatch(name):
        return None
    words = re.findall(r"[a-z]{6,}", name.lower())
    drugs = [each.name for each in known.concepts("therapy")]
    alike = (drug for word in words for drug in get_close_matches(word, drugs, 1, 0.87))
    return next((drug for drug in alike if classes_of(drug) and not is_class(drug)), None)
