"""The words for a report's alterations, papers and sources, so that the terminal, page and workbook agree."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from textwrap import shorten
from typing import Any
from urllib.parse import quote

from evitier.domain.tasks import TENTATIVE_LEVELS
from evitier.evidence.alteration import Alteration
from evitier.evidence.case_evidence import CaseEvidence, CitedPaper
from evitier.evidence.claim import Claim, Trust
from evitier.evidence.typed import Typed
from evitier.knowledge import registry
from evitier.knowledge.states import SourceState

STATUS_NAMES = {
    "understood": "matched as",
    "absent": "not matched",
    "uncertain": "uncertain significance",
    "heading": "a heading",
    "unknown": "in question",
    "ignored": "ignored",
}
# docs/accuracy.md has the method. Measure it again whenever the bundled model or its rules change.
BUNDLED_RELIABILITY = (
    "Of the suggestions that reached reports in a test, 83% (95% interval 75% to 88%) were right and useful, "
    "as judged by a language model."
)
NO_EVIDENCE = "No evidence found is not evidence of no effect."
# Clinicians know these stains by their protein, and not by the gene that CIViC names.
_STAINS = {"CD274 Expression": "PD-L1", "ESR1 Expression": "ER", "PGR Expression": "PR"}
_MOST_NAMED = 12
_SHORT_SENTENCE, _LONGEST_EXCERPT = 40, 220


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def day(iso: str) -> str:
    when = date.fromisoformat(iso)
    return f"{when.day} {when:%B %Y}"


def some(names: Sequence[str], separator: str = ", ", most: int = _MOST_NAMED) -> str:
    shown = [shorten(name, 90, placeholder="…") for name in names[:most]]
    return separator.join(shown) + f" and {len(names) - most:,} more" * (len(names) > most)


def doubt(typed: Typed) -> str:
    """A piece with a name was understood, but may not hold."""
    return f"“{typed.text}” {'is in question' if typed.name else 'was not understood'}"


def question(typed: Typed) -> str:
    hint = f" Did you mean {' or '.join(typed.suggestions)}?" if typed.suggestions else ""
    return f"{doubt(typed)}. {typed.note}{hint}"


def questions(understood: Iterable[Typed]) -> list[str]:
    """One for each piece in question, or one for them all if they are many."""
    unknown = [each for each in understood if each.status == "unknown"]
    if len(unknown) <= _MOST_NAMED // 4:
        return list(map(question, unknown))
    return [f"In question, so not matched: {some([each.text for each in unknown], '; ')}."]


def variant(name: str) -> str:
    """A profile as clinicians write it: without CIViC's `v` for an unknown partner, or its capital AND."""
    if name in _STAINS:
        return f"{name} ({_STAINS[name]})"
    plain = re.sub(r"\bv::|::v\b|(?<=\() | (?=\))", "", name)
    return re.sub(r"\b(?:AND|OR|NOT)\b", lambda found: found[0].lower(), plain)


def named(alterations: Iterable[Alteration]) -> str:
    return " + ".join(("no " if each.status == "absent" else "") + variant(each.name) for each in alterations)


def meaning(alteration: Alteration) -> str:
    """Its oncogenicity with the basis; for a marker, its cut-off."""
    if not alteration.oncogenicity:
        return capitalised(alteration.cutoff)
    by = " (overruled by the analyst)" * alteration.overruled
    return capitalised(": ".join(filter(None, [alteration.oncogenicity + by, alteration.basis])))


def measured(alteration: Alteration) -> str:
    frequency = alteration.allele_frequency
    allele = "" if frequency is None else f"allele frequency {100 * frequency:.3g}%"
    return ", ".join(filter(None, [alteration.value, allele, "germline" * alteration.germline]))


def source_name(claim: Claim) -> str:
    if claim.trust in (Trust.SUGGESTED, Trust.CONFIRMED):
        return claim.trust.name.lower()
    return registry.source_named(claim.source).name


def grade(claim: Claim) -> str:
    """`TOPOGRAPH 1B`, `CIViC B (submitted)`, `suggested possible A`."""
    # Models seldom get A and E right.
    possible = "possible " * (claim.trust == Trust.SUGGESTED and claim.level in TENTATIVE_LEVELS)
    return f"{source_name(claim)} {possible}{claim.grade}".strip() + " (submitted)" * (
        claim.trust == Trust.SUBMITTED
    )


def disease(evidence: CaseEvidence) -> str:
    if evidence.relation == "general" and evidence.disease and evidence.disease.name.lower() == "cancer":
        return "any cancer"
    parts = evidence.disease.name.split() if evidence.disease else ["an unstated disease"]
    return " ".join(word.lower() if word[1:].islower() else word for word in parts)


def cited_profile(evidence: CaseEvidence) -> str:
    """The part of its profile that the patient has."""
    parts = evidence.match.parts
    return variant(" + ".join(part.cited.name for part in parts) or evidence.claim.profile)


def excerpt(statement: str) -> str:
    """A source's own words on a study: its phase and size, and the first sentence that gives a result."""
    sentences = re.split(r"(?<=\.) (?=[A-Z])", statement)
    facts = [each for each in sentences if len(each) < _SHORT_SENTENCE and re.search(r"(?i)phase|N ?=", each)]
    if not (result := next((each for each in sentences if re.search(r"%|months|\bHR\b", each)), None)):
        return shorten(statement, _LONGEST_EXCERPT, placeholder=" …")
    result = re.sub(r" \([^)]* …$", " …", shorten(result, _LONGEST_EXCERPT, placeholder=" …"))
    return " … ".join(dict.fromkeys([*facts[:2], result]))


def caveats(evidence: CaseEvidence) -> list[str]:
    claim = evidence.claim
    applies = {
        "not yet accepted by its source's editors": claim.trust == Trust.SUBMITTED,
        "flagged in its source": claim.flagged,
        "germline": claim.germline,
    }
    return [caveat for caveat in applies if applies[caveat]] + list(
        filter(None, [claim.approval, claim.guideline])
    )


def reference(paper: CitedPaper) -> str:
    """What finds the paper again."""
    if paper.doi and paper.key.startswith("id:"):
        return f"doi {paper.doi}"
    return (
        f"PMID {paper.pmid}" if paper.pmid else re.sub("^id:", "library no. ", paper.key).replace(":", " ", 1)
    )


def citation(paper: CitedPaper) -> str:
    """`Mok 2017, PMID 27959700`."""
    return ", ".join(filter(None, [short_label(paper), reference(paper)]))


def short_label(paper: CitedPaper) -> str:
    """Empty where a citation is only words, which `reference` gives."""
    return "" if paper.label == paper.key else paper.label.replace(" et al.", "").replace(",", "")


def link(paper: CitedPaper) -> str | None:
    if paper.pmid:
        return f"https://pubmed.ncbi.nlm.nih.gov/{paper.pmid}/"
    if re.fullmatch(r"NCT\d{8}", paper.key):
        return f"https://clinicaltrials.gov/study/{paper.key}"
    doi = paper.key.removeprefix("doi:") if paper.key.startswith("doi:") else paper.doi
    return f"https://doi.org/{quote(doi, errors='replace')}" if doi else None


def credits(sources: Sequence[SourceState]) -> list[str]:
    """A sentence for each link and credit, which sources of the same makers share."""
    dated: dict[tuple[str, str], list[str]] = {}
    for each in sources:
        if each.date:
            dated.setdefault((each.link, each.credit), []).append(f"{each.name} as of {day(each.date)}")
    return [
        ", ".join(filter(None, (*names, link))) + (f" ({credit})." if credit else ".")
        for (link, credit), names in dated.items()
    ]


def source_warnings(sources: Sequence[SourceState]) -> list[str]:
    missing = [each.name for each in sources if each.missing]
    warnings = [
        f"{each.name} is old: it dates from {day(each.date)}." for each in sources if each.old and each.date
    ]
    if missing:
        warnings.insert(0, f"Not loaded, so this report lacks their evidence: {', '.join(missing)}.")
    return warnings


def reliability(scores: Mapping[str, Any]) -> str:
    """How often the suggestions of a model with these scores were right."""
    measures = scores.get("measures", {})
    if not (whole := measures.get("whole_finding_right")) or not (wrong := measures.get("firm_and_reversed")):
        return "The reliability of the model behind these suggestions has not been measured."
    return (
        f"Tested on {scores['papers']:,} curated papers, a paper’s first suggestion was wholly right for "
        f"{whole['value']:.0%} (95% interval {whole['low']:.0%} to {whole['high']:.0%}), and a suggested "
        f"benefit or lack of it was the reverse of the curators’ for {wrong['value']:.0%} "
        f"({wrong['low']:.0%} to {wrong['high']:.0%})."
    )
