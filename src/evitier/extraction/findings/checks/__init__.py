"""The named checks that a draft must pass, each with an example that runs as its test."""

from functools import cache

from evitier.extraction.findings.checks import cautions, doubts, exclusions
from evitier.extraction.findings.checks.base import DraftCheck
from evitier.extraction.findings.drafts import Draft

CHECKS = (*exclusions.CHECKS, *doubts.CHECKS, *cautions.CHECKS)


def failed_check(draft: Draft) -> DraftCheck | None:
    """The first that applies, which is also the gravest."""
    return next((check for check in _checks_of(draft.claim) if check.applies(draft)), None)


@cache
def _checks_of(claim: str) -> list[DraftCheck]:
    return [check for check in CHECKS if claim in check.claims or not check.claims]
