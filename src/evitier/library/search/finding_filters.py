"""How a query by finding applies to findings. All its filters must hold for one and the same finding."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from sqlite3 import Connection
from typing import Any, NamedTuple

import msgspec

from evitier.domain.appraisal import Appraisal
from evitier.domain.finding_reviews import CONFIRMED, StandingFinding
from evitier.domain.findings import Term
from evitier.domain.significance import effects_named
from evitier.domain.tasks import LEVELS
from evitier.evidence.profile import read_profile
from evitier.lexicon import meanings
from evitier.lexicon.meanings import Meaning
from evitier.library.search.query import NAME_KINDS, Query
from evitier.library.storage.records import Entry, bits, to_json

_UNDECIDED = ("suggested", "withdrawn")
_STATES_OF_REVIEW = {
    None: (*CONFIRMED, *_UNDECIDED),
    "unreviewed": _UNDECIDED,
    "needed": _UNDECIDED,
    "reviewed": (*CONFIRMED, "rejected"),
    "disputed": (*CONFIRMED, "rejected", *_UNDECIDED),
    "confirmed": ("accepted",),
    "corrected": ("edited", "added", "rejected"),
}
_COVERAGES = {"in": ("this paper", "other papers"), "new": ("new",)}
_STEPS = 1000
"""The places in each tier of the review queue."""
_names = msgspec.json.Decoder(list[tuple[str, str | None]])


class ListedFinding(NamedTuple):
    """The columns of `listed_findings`. The last four are JSON lists of names, each with its id."""

    level: int
    state: str
    is_disputed: bool
    coverage: str
    type: str
    effect: str
    gene: str
    variant: str
    disease: str
    therapy: str

    @classmethod
    def of(cls, card: Appraisal, standing: StandingFinding) -> "ListedFinding":
        finding = standing.finding
        return cls(
            bits(LEVELS.labels, finding.level),
            standing.state,
            card.disagreement_on(standing.key) is not None,
            standing.in_civic or "",
            finding.type,
            finding.clinical_effect.value,
            *_genes_and_variants(finding.profile),
            _listed(filter(None, [finding.disease])),
            _listed(finding.therapies),
        )


def index(db: Connection, entry: Entry) -> None:
    db.execute("DELETE FROM listed_findings WHERE paper = ?", [entry.id])
    rows = ((entry.id, at, *ListedFinding.of(entry, each)) for at, each in enumerate(entry.findings))
    db.executemany(f"INSERT INTO listed_findings VALUES (?, ?{', ?' * len(ListedFinding._fields)})", rows)


def urgency(card: Appraisal, *, is_wanted: bool) -> int:
    """A paper's place in the queue of findings, highest first.

    Args:
        card: The paper.
        is_wanted: Whether it is in scope and not retracted. Those come first, then claims that CIViC lacks,
            then papers that it lacks, and then the likeliest findings.
    """
    place = 0
    for each in card.findings:
        if each.state in _UNDECIDED:
            tier = 4 * is_wanted + 2 * (each.in_civic not in _COVERAGES["in"]) + (card.curated is None)
            place = max(place, tier * _STEPS + 1 + round((_STEPS - 2) * (each.finding.confidence or 0)))
    return place


class FindingFilter:
    """`names` are what the query's genes, variants, diseases and therapies stand for."""

    def __init__(self, query: Query, names: Iterable[Meaning]) -> None:
        states = set(_STATES_OF_REVIEW[query.review])
        if query.state:
            states = states & set(query.state) if query.review else set(query.state)
        choices: dict[str, Any] = {
            "state": sorted(states),
            "is_disputed": [True] if query.review == "disputed" else None,
            "coverage": _COVERAGES.get(query.civic or ""),
            "type": [query.evidence_type] if query.evidence_type else None,
            "effect": [each.value for name in query.effect for each in effects_named(name)] or None,
        }
        self._choices = {column: values for column, values in choices.items() if values is not None}
        self._names = [(each.kind, _finder(each)) for each in names if each.kind in NAME_KINDS]
        self._levels = bits(LEVELS.labels, query.levels or LEVELS.labels)

    def chosen(self, card: Appraisal) -> list[StandingFinding]:
        return [each for each in card.findings if self._accepts(ListedFinding.of(card, each))]

    def papers(self, db: Connection) -> tuple[str, list[str]]:
        """SQL, with its values, for each `paper` that has such findings, and their `finding_levels`.

        The query's levels are left to the caller, which counts the papers of every level.
        """
        allowed = list(self._choices.items())
        for column, finds in self._names:
            stored = db.execute(f"SELECT DISTINCT {column} FROM listed_findings")
            allowed.append((column, [names for (names,) in stored if finds(names)]))
        where = " AND ".join(f"{column} IN (SELECT value FROM json_each(?))" for column, _ in allowed)
        select = f"SELECT paper, sum(DISTINCT level) AS finding_levels FROM listed_findings WHERE {where}"
        return f"{select} GROUP BY paper", [to_json(values) for _, values in allowed]

    def _accepts(self, listed: ListedFinding) -> bool:
        return (
            bool(listed.level & self._levels)
            and all(getattr(listed, column) in values for column, values in self._choices.items())
            and all(finds(getattr(listed, column)) for column, finds in self._names)
        )


def _finder(wanted: Meaning) -> Callable[[str], bool]:
    """Whether a column has that name, or a case of it: a family's gene, a class's drug, a subtype."""
    accepted = {each.name.casefold() for each in (wanted, *meanings.members(wanted))}
    parts = {each.name.casefold() for each in meanings.implied(wanted) if wanted.kind == "therapy"}

    def finds(column: str) -> bool:
        own = [Meaning(wanted.kind, *each) for each in _names.decode(column)]
        if wanted.kind == "therapy":
            own += [drug for each in own for drug in meanings.implied(each)]
        names = {wide.name.casefold() for each in own for wide in meanings.wider(each)}
        # A regimen such as FOLFOX may be written as its drugs.
        return bool(names & accepted) or (bool(parts) and parts <= names)

    return finds


@lru_cache(maxsize=1 << 14)
def _genes_and_variants(profile: str) -> tuple[str, str]:
    read = read_profile(profile)
    variants = (leaf.variant.name if leaf.variant else leaf.text for leaf in read.leaves())
    return _listed(Term(None, each) for each in sorted(read.genes)), _listed(
        Term(None, each) for each in variants
    )


def _listed(terms: Iterable[Term]) -> str:
    return to_json([(each.name, each.id) for each in terms])
