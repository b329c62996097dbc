"""The words that every view of a case has, so that the terminal, the page and the workbook agree."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from textwrap import shorten
from typing import Any

from evitier.domain.case_evidence import CaseEvidence, CitedPaper, Origin
from evitier.domain.case_report import CaseReport, EvidenceRow, Section, Stance
from evitier.domain.tasks import TENTATIVE_LEVELS
from evitier.evidence.typed import Typed
from evitier.text.display import counted

SECTION_NAMES: dict[Section, str] = {
    "for": "Evidence of benefit",
    "against": "Resistance, no benefit or harm",
    "unclear": "No clear effect",
    "suggested": "Only suggested by a model: read the sentence first",
    "loose": "Only weak evidence on other or unnamed changes of the gene",
    "elsewhere": "Only in other cancers",
}
OTHER_EVIDENCE = "Prognosis, diagnosis and predisposition"
UNMET = "With a further variant that the case does not list (not counted)"
ORIGIN_NAMES: dict[Origin, str] = {"civic": "CIViC", "reader": "confirmed", "suggested": "suggested"}
STATUS_NAMES = {
    "understood": "matched as",
    "absent": "not detected",
    "uncertain": "uncertain significance",
    "heading": "a heading",
    "unknown": "not understood",
}
LEVELS_IN_BRIEF = "A validated, B clinical, C case study, D preclinical, E inferential"
NO_EVIDENCE = "No evidence found is not evidence of no effect."
_MOST_NAMED = 12


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def day(iso: str) -> str:
    when = date.fromisoformat(iso)
    return f"{when.day} {when:%B %Y}"


def title(report: CaseReport) -> str:
    return report.name or f"{variant(', '.join(report.variants))} in {report.disease.name}"


def question(typed: Typed) -> str:
    hint = f" Did you mean {' or '.join(typed.suggestions)}?" if typed.suggestions else ""
    return f"“{typed.text}” was not understood. {typed.note}{hint}"


def questions(report: CaseReport) -> list[str]:
    """One for each piece that was not understood, or one for them all if they are many."""
    unknown = [each for each in (report.typed_disease, *report.typed_variants) if each.status == "unknown"]
    if len(unknown) <= _MOST_NAMED // 4:
        return list(map(question, unknown))
    return [f"Not understood, so not matched: {_some([each.text for each in unknown], '; ')}."]


def _some(names: Sequence[str], separator: str = ", ") -> str:
    shown = [shorten(name, 60, placeholder="…") for name in names[:_MOST_NAMED]]
    return separator.join(shown) + f" and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)


def variant(name: str) -> str:
    """A profile as clinicians write it: without CIViC's `v` for an unknown partner, or its capital AND."""
    plain = re.sub(r"\bv::|::v\b|(?<=\() | (?=\))", "", name)
    return re.sub(r"\b(?:AND|OR|NOT)\b", lambda found: found[0].lower(), plain)


def origin(evidence: CaseEvidence) -> str:
    return ORIGIN_NAMES[evidence.origin] if evidence.accepted else "submitted"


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


def closeness(evidence: CaseEvidence) -> str:
    match = evidence.match
    if match.narrower:
        return "one kind of it"
    return f"same {match.closeness}" if match.closeness != "gene" or match.loose else "same class of change"


def disease(evidence: CaseEvidence) -> str:
    if evidence.relation == "general" and evidence.disease and evidence.disease.name.lower() == "cancer":
        return "any cancer"
    words = evidence.disease.name.split() if evidence.disease else ["an unstated disease"]
    name = " ".join(word.lower() if word[1:].islower() else word for word in words)
    return {"subtype": f"{name} (subtype)", "parent": f"{name} (wider)"}.get(evidence.relation, name)


def setting(row: EvidenceRow) -> str:
    """The diseases that a row rests on, unless they are the patient's or stand in its title."""
    if row.lead.relation in ("same", "subtype", "parent") or row.type != "predictive":
        return ""
    diseases = list(dict.fromkeys(disease(each) for each in row.evidence if each.decides))
    return f"In {diseases[0]}" + f" and {len(diseases) - 1} more" * (len(diseases) > 1)


def fit(row: EvidenceRow) -> str:
    """The row's match, and its disease where that is not the patient's."""
    where = setting(row)
    return closeness(row.closest) + f"; i{where[1:]}" * bool(where)


def stance_lines(stances: Sequence[Stance]) -> list[tuple[Stance, str, str]]:
    """A line for each claim: its first stance, its label, and `EGFR T790M (A, 5 papers), ...`."""
    lines: dict[tuple[str, bool, bool], list[Stance]] = {}
    for stance in stances:
        lines.setdefault((stance.claim, stance.decides, stance.origin == "suggested"), []).append(stance)
    return [
        (
            alike[0],
            capitalised(claim if decides else f"{'suggested' if is_suggested else 'also'} {claim}"),
            ", ".join(map(_support, alike)),
        )
        for (claim, decides, is_suggested), alike in lines.items()
    ]


def _support(stance: Stance) -> str:
    subject = " ".join(filter(None, [variant(stance.subject), stance.where]))
    level = possible(stance.level, stance.origin)
    return f"{subject} ({level}, {counted(stance.papers, 'paper')})"


def possible(level: str, origin: Origin) -> str:
    """Models seldom get A and E right."""
    return f"possible {level}" if origin == "suggested" and level in TENTATIVE_LEVELS else level


def short_label(paper: CitedPaper) -> str:
    """`Mok 2017`."""
    return paper.label.replace(" et al.", "").replace(",", "")


def reference(paper: CitedPaper) -> str:
    """What finds the paper again."""
    return f"PMID {paper.pmid}" if paper.pmid else paper.key.replace("id:", "library no. ").replace(":", " ")


def best_studies(row: EvidenceRow) -> list[CaseEvidence]:
    """The leading paper; and the best that disputes it, or else a stronger study that agrees."""
    lead = row.lead
    others = [each for each in row.evidence[1:] if each.decides and each.paper is not lead.paper]
    if row.verdict == "conflicting" and (opposed := [each for each in others if each.side != lead.side]):
        return [lead, opposed[0]]
    studies = [each for each in others if each.side == lead.side and _is_clinical(each)]
    if not studies or row.section not in ("for", "against"):
        return [lead]
    return [lead, min(studies, key=lambda each: ("patients" not in each.study, each.paper.rank or 0))]


def _is_clinical(evidence: CaseEvidence) -> bool:
    return bool(evidence.study) and evidence.level <= "B" and not evidence.paper.is_review


def sources(report: CaseReport) -> str:
    civic = f"CIViC as of {day(report.civic_date)}" if report.civic_date else "No evidence from CIViC"
    return f"{civic}; {counted(report.library_papers, 'paper')} in the library."


def notes(report: CaseReport) -> list[tuple[str, str]]:
    """Each note on a paper, after the words that name the paper."""
    named = []
    for each in report.notes:
        parts = each.paper.label, reference(each.paper), "the paper’s own note" * each.is_own
        named.append((", ".join(filter(None, parts)), each.text))
    return named


def omissions(report: CaseReport) -> list[str]:
    """What would otherwise have counted."""
    lists = {
        "Rows that the analyst dropped": [row.title for row in report.dropped_rows],
        "Papers that the analyst dropped": [reference(each) for each in report.left_out if each.dropped],
        "Retracted, and not counted": [reference(each) for each in report.left_out if each.retracted],
    }
    return [f"{label}: {_some(names)}." for label, names in lists.items() if names]


def unmatched(report: CaseReport) -> list[str]:
    """What was typed, understood, and not matched."""
    lists = {
        label: [_named(each) for each in report.typed_variants if each.status == status]
        for status, label in (("absent", "Not detected"), ("uncertain", "Of uncertain significance"))
    }
    return [f"{label}, so not matched: {_some(texts, '; ')}." for label, texts in lists.items() if texts]


def _named(typed: Typed) -> str:
    """As it was typed, less a closing verdict that the list's label repeats."""
    return re.sub(r"(?i)[ :]+not detected\.?$", "", typed.text)


def without_evidence(report: CaseReport) -> list[str]:
    """The patient's variants on which nothing was found."""
    rows = (*report.therapies, *report.other_evidence, *report.dropped_rows)
    found = {name for row in rows for each in row.evidence for name in each.match.variants}
    return [name for name in report.variants if name not in found]
