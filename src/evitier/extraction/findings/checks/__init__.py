"""The named checks that a suggestion must pass, each with an example that runs as its test."""

from functools import cache

from evitier.extraction.findings.checks import cautions, doubts, exclusions
from evitier.extraction.findings.checks.base import FindingCheck
from evitier.extraction.findings.suggestions import SuggestedClaim

CHECKS = (*exclusions.CHECKS, *doubts.CHECKS, *cautions.CHECKS)


def failed_check(suggestion: SuggestedClaim) -> FindingCheck | None:
    """The first that applies, which is also the gravest."""
    for check in _checks_of(suggestion.claim):
        if check.applies(suggestion):
            return check
    return None


@cache
def _checks_of(claim: str) -> list[FindingCheck]:
    return [check for check in CHECKS if claim in check.claims or not check.claims]
