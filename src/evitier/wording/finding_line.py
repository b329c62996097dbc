"""A finding in one line, in the words that every view uses."""

from collections.abc import Iterable

from evitier.domain.effects import describe_effect
from evitier.domain.finding_reviews import StandingFinding
from evitier.domain.findings import Finding
from evitier.domain.tasks import TENTATIVE_LEVELS

UNCLEAR = "unclear"
COVERAGE_NAMES = {
    "this paper": "in CIViC from this paper",
    "other papers": "in CIViC from other papers",
    "new": "new to CIViC",
}
_JOINERS = {"substitutes": " or ", "sequential": " then "}


def shown_claim(finding: Finding) -> str:
    """The claim in words if the finding is firm, and otherwise `unclear`."""
    return finding.clinical_effect.value


def topic(finding: Finding) -> str:
    """The therapies; without any, the type of evidence where the claim does not tell it."""
    joiner = _JOINERS.get(finding.interaction or "", " + ")
    return joiner.join(each.name for each in finding.therapies) or finding.type * (
        shown_claim(finding) == UNCLEAR
    )


def details(finding: Finding, is_suggested: bool = False) -> list[str]:
    """Its level, and the result in that variant's patients."""
    is_tentative = is_suggested and finding.level in TENTATIVE_LEVELS
    level = f"{'possible ' * is_tentative}level {finding.level}" if finding.level else ""
    return list(filter(None, [level, describe_effect(finding.effect) if finding.effect else ""]))


def finding_line(finding: Finding, is_suggested: bool = False) -> str:
    """Such as `EGFR T790M in lung cancer · osimertinib: benefit · level B · ORR 61%`."""
    subject = f"{finding.profile} in {finding.disease.name}" if finding.disease else finding.profile
    claim = ": ".join(filter(None, [topic(finding), shown_claim(finding)]))
    return " · ".join([subject, claim, *details(finding, is_suggested)])


def finding_cells(findings: Iterable[StandingFinding]) -> list[str]:
    """For a table of papers: the findings that count, each with who says so."""
    counted = (each for each in findings if each.counts)
    return [f"{finding_line(each.finding, not each.confirmed)} ({each.state})" for each in counted]
