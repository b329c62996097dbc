"""A workbook's first sheet: what a reviewer wants of each paper, in plain words."""

from typing import Any

from evitier.domain.assessment import READER, Assessment
from evitier.domain.effects import main_effect
from evitier.domain.study import StudyFacts, headline_effect
from evitier.domain.study_corrections import corrected_facts
from evitier.domain.typed_study import fact_name
from evitier.text.display import printable
from evitier.wording.study_line import design_words, with_interval

WIDTHS = {
    "PMID": 10,
    "Title": 28,
    "Year": 7,
    "Level": 10,
    "Design": 14,
    "Size": 7,
    "Population": 17,
    "Intervention": 14,
    "Comparator": 14,
    "Result": 17,
    "Conclusion": 38,
    "Remarks": 20,
}
"""By heading, in characters. Together they fill a sheet of A4."""
_RESULTS = {"positive": "Met its endpoint", "negative": "Negative: missed its endpoint"}


def row(assessment: Assessment) -> list[Any]:
    """A cell for each of `WIDTHS`. A library gives what it knows of the paper in `extras`."""
    paper, facts = assessment.paper, assessment.study or StudyFacts()
    result = "No results yet" if facts.design == "protocol" else _RESULTS.get(facts.result or "")
    effect = headline_effect(facts) if facts.result else main_effect(facts.effects)
    size: int | str | None = facts.participants
    if size and (facts.counted == "samples" or facts.design == "protocol"):
        size = f"{size:,} {'samples' if facts.counted == 'samples' else 'planned'}"
    cells = [
        paper.pmid,
        paper.retraction_mark + paper.heading,
        paper.year,
        _level(assessment),
        design_words(facts),
        size,
        facts.population,
        facts.intervention,
        facts.comparator,
        _lines(result, effect and with_interval(effect)),
        assessment.conclusion,
        _remarks(assessment),
    ]
    return [cell if isinstance(cell, int) else printable(cell or "") for cell in cells]


def _level(assessment: Assessment) -> str:
    if assessment.decided_by == READER:
        return f"{', '.join(assessment.levels) or 'None'} (reader)"
    if curated := assessment.extras.get("civic_levels"):
        return f"{', '.join(curated)} (CIViC)"
    possible = assessment.tentative_levels
    firm = [level for level in assessment.levels if level not in possible]
    levels = ", ".join([*firm, *(f"possible {level}" for level in possible)])
    return levels and f"{levels} (model)"


def _remarks(assessment: Assessment) -> str:
    extras, corrected = assessment.extras, ", ".join(map(fact_name, corrected_facts(assessment.study)))
    problems = {"no_abstract": "No abstract", "failed": f"Not read: {assessment.reason}"}
    return _lines(
        problems.get(assessment.status),
        "Out of CIViC’s scope" * assessment.out_of_scope,
        corrected and f"Corrected by a reader: {corrected}",
        extras.get("collection_note"),
        extras.get("note"),
        *extras.get("disagreements", ()),
        "left_out" in extras and f"Left out: {extras['left_out']}",
        not assessment.paper.pmid and assessment.paper.doi and f"doi:{assessment.paper.doi}",
    )


def _lines(*parts: object) -> str:
    return "\n".join(str(part) for part in parts if part)
