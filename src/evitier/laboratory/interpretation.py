"""The interpretation of one statement: alterations, or a question."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from evitier.evidence.alteration import Alteration
from evitier.laboratory.statements.statement import Statement
from evitier.lexicon.variants import Variant, parse

NO_PROTEIN_CHANGE = "changes no protein"
ORDINARY_COPIES = "ordinary copy number"
ONLY_MENTIONED = " This may be a remark, an earlier result or another person's."
"""Ends a question that is needless once another line gives the result."""
STANDS_ELSEWHERE = "Its result stands on another line."
PASSENGER_CLASSES = ("uncertain", "likely benign", "benign")
UNCLEAR = ("not assessed", "equivocal", "filtered")
"""The verdicts that leave a marker without a result."""


@dataclass
class Interpretation:
    alterations: list[Alteration] = field(default_factory=list)
    note: str = ""
    """Without alterations and without a question, why the statement gives none."""
    question: str = ""
    suggestions: list[str] = field(default_factory=list)
    about: str = ""
    """The name of the result, where the question is only whether it is there."""


def asking(question: str, suggestions: Iterable[str] = ()) -> Interpretation:
    return Interpretation(question=question, suggestions=list(suggestions))


def named(name: str) -> Variant:
    """The variant for a name that this package wrote, and that so needs no checking."""
    gene, _, label = name.partition(" ")
    return parse(name) or Variant(gene, "unspecified", label)


def verdict_of(statement: Statement) -> str:
    """A meaning of `[result]` in `words.toml`, `conflicting`, or empty if the statement has none."""
    results = set(statement.values("result"))
    negations = statement.of("negation")
    if "not assessed" in results and "present" in results and not negations:
        return "conflicting"
    for verdict in ("filtered", "not assessed", "equivocal"):
        if verdict in results:
            return verdict
    if "wild type" in results:
        denies_wild_type = negations and not statement.of("kind") and "present" not in results
        return "conflicting" if denies_wild_type else "wild type"
    if negations and results != {"present", "absent"}:
        return "absent"
    return "conflicting" if len(results) > 1 else next(iter(results), "")
