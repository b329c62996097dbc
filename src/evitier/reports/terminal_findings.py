"""A paper's findings, and CIViC's items on it, as lines for the terminal."""

from collections.abc import Iterator
from typing import NamedTuple

from evitier.domain.appraisal import Appraisal
from evitier.domain.finding_reviews import StandingFinding
from evitier.wording import disagreement_line
from evitier.wording.finding_line import COVERAGE_NAMES, finding_line

_MOST_ITEMS = 3


class Line(NamedTuple):
    words: str
    style: str = ""
    label: str = ""


def finding_lines(card: Appraisal, *, whole: bool = False) -> Iterator[Line]:
    """`whole` numbers the findings, and adds the rejected ones and all of CIViC's items."""
    previous, conclusion = "", "" if whole else card.assessment.conclusion
    for number, each in enumerate(card.findings, 1):
        keys = card.matching_findings
        if whole or (each.state != "rejected" if keys is None else each.key in keys):
            label = f"{number}. " * whole + f"{each.state.capitalize()}: "
            yield Line(_words(each), "green" if each.confirmed else "" if each.counts else "dim", label)
            if each.place:
                yield Line(each.cited, "dim", "  ")
            elif each.quotation:
                known = {conclusion: "From the conclusion.", previous: "From the same sentence."}
                yield Line(known.get(each.quotation, f'"{each.quotation}"'), "dim", "  ")
            previous = each.quotation
    items = card.curated_findings
    for item in items if whole else items[:_MOST_ITEMS]:
        parts = [finding_line(item.finding), "" if item.accepted else "not yet accepted", item.url]
        yield Line(" · ".join(filter(None, parts)), "bold", "CIViC: ")
    if not whole and items[_MOST_ITEMS:]:
        yield Line(f"and {len(items) - _MOST_ITEMS:,} more", "dim", "CIViC: ")


def opinion_lines(card: Appraisal) -> Iterator[Line]:
    """Where readers disagree, each opinion with the number by which it can be dismissed."""
    for disagreement in card.disagreements:
        yield Line(f"{disagreement_line.heading(card, disagreement)}:", "yellow")
        for each in disagreement.opinions:
            yield Line(f"{each.words} ({disagreement_line.source(each)})", label=f"  Opinion {each.id}: ")


def _words(standing: StandingFinding) -> str:
    parts = [finding_line(standing.finding, standing.state == "suggested")]
    if standing.earlier:
        parts.append(f"{standing.earlier} before the abstract changed")
    elif standing.in_civic and standing.counts:
        parts.append(COVERAGE_NAMES[standing.in_civic])
    return " · ".join(parts)
