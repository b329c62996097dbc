"""How a query's `civic` and `review` filters, and the queue's order, apply to findings."""

from itertools import product

from evitier.domain.appraisal import Appraisal
from evitier.domain.finding_reviews import StandingFinding
from evitier.library.search.query import Query

_STATES_OF_REVIEW = {
    None: ("suggested", "accepted", "edited", "added", "withdrawn"),
    "unreviewed": ("suggested", "withdrawn"),
    "needed": ("suggested", "withdrawn"),
    "reviewed": ("accepted", "edited", "added", "rejected"),
    "confirmed": ("accepted",),
    "corrected": ("edited", "added", "rejected"),
}
_COVERAGES = {None: (None, "this paper", "other papers", "new"), "in": ("this paper", "other papers")}
# A bit for each pair, so that both filters must hold for one and the same finding.
_PAIRS = product((*_STATES_OF_REVIEW[None], "rejected"), _COVERAGES[None])
_BITS = {pair: 1 << place for place, pair in enumerate(_PAIRS)}
_STEPS = 1000


def listed(card: Appraisal, *, is_wanted: bool) -> tuple[int, int]:
    """A paper's bits, and its place in the queue of findings, highest first.

    Args:
        card: The paper.
        is_wanted: Whether it is in scope and not retracted. Those come first, then claims that CIViC lacks,
            then papers that it lacks, and then the likeliest findings.
    """
    findings, place = card.findings, 0
    for each in findings:
        if each.state in _STATES_OF_REVIEW["unreviewed"]:
            tier = 4 * is_wanted + 2 * (each.in_civic not in _COVERAGES["in"]) + (card.curated is None)
            place = max(place, tier * _STEPS + 1 + round((_STEPS - 2) * (each.finding.confidence or 0)))
    return sum({_BITS[each.state, each.in_civic] for each in findings}), place


def condition(query: Query) -> str:
    return f"listing.findings & {_wanted(query)}"


def chosen(selection: object, findings: list[StandingFinding]) -> list[StandingFinding]:
    """Those for which a query by finding gives their paper; for any other selection, all."""
    if not (isinstance(selection, Query) and selection.by == "finding"):
        return findings
    return [each for each in findings if _BITS[each.state, each.in_civic] & _wanted(selection)]


def _wanted(query: Query) -> int:
    coverages = _COVERAGES.get(query.civic, (query.civic,))
    return sum(_BITS.get(pair, 0) for pair in product(_STATES_OF_REVIEW[query.review], coverages))
