"""A diagnosis as people write it: `NSCLC`, `metastatic lung adenocarcinoma, stage IV`, `LUAD`."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from evitier import lexicon
from evitier.domain.findings import Term
from evitier.laboratory.diagnosis_markers import split_markers
from evitier.lexicon.concepts import LONGEST_NAME
from evitier.lexicon.diseases import ANY_CANCER

_EXTENT = (
    r"(?:locally )?advanced|metastatic|recurrent|relapsed|refractory|unresectable|resected|early|primary"
    r"|newly diagnosed|(?:chronic|accelerated|blast) phase|stage (?:[0-4]|I{1,3}|IV)[abc]?|(?:WHO )?grade \w+"
)
_QUALIFIER = re.compile(rf"\b(?:{_EXTENT})\b(?:/| or )?|[,;]", re.IGNORECASE)
_BRACKETS = re.compile(r"\(([^()]*)\)")
_OF_THE = re.compile(r"(.+?) of (?:the )?(.+)", re.IGNORECASE)
_LEAST_LIKENESS = 0.6
_QUESTION = "Which disease is this? Until it is known, only evidence under this very name counts as its own."


@dataclass(frozen=True)
class Diagnosis:
    text: str
    disease: Term
    """One that is not known keeps its typed name, without an id."""
    note: str = ""
    """What was left aside or assumed."""
    question: str = ""
    """Empty if the disease is known."""
    suggestions: tuple[str, ...] = ()
    markers: tuple[str, ...] = ()
    """The results that it states, as lines of a report: `ER positive`, `EGFR mutation`."""


def read_diagnosis(text: str) -> Diagnosis:
    """An empty text stands for any cancer."""
    if not text.strip():
        return Diagnosis(text, Term(ANY_CANCER, "cancer"), "No disease was given.")
    plain = " ".join(_QUALIFIER.sub(" ", text[:LONGEST_NAME]).split())
    markers, unmarked = split_markers(plain)
    for spelling in (text, plain, _BRACKETS.sub("", plain), *_BRACKETS.findall(plain), unmarked):
        turned = _OF_THE.fullmatch(spelling.strip())
        for name in (spelling, *([f"{turned[2]} {turned[1]}"] if turned else ())):
            if concept := lexicon.load().find(name, "disease"):
                note = "" if spelling == text else f"Only “{spelling.strip()}” is matched."
                return Diagnosis(text, Term(concept.id, concept.name), note, markers=markers)
    return Diagnosis(text, Term(None, text), "", _QUESTION, _suggestions(unmarked), markers)


def _suggestions(text: str) -> tuple[str, ...]:
    known, wanted = lexicon.load(), text.casefold()
    starts = {wanted, wanted[:3], *(word[:5] for word in wanted.split()[:6])}
    likeness = {
        concept.name: max(
            1.0 if name.startswith(wanted) else SequenceMatcher(None, wanted, name).ratio()
            for name in map(str.casefold, known.synonyms(concept))
        )
        + 0.1 * known.is_well_known(concept)
        for start in sorted(starts)
        for concept in known.suggest(start, "disease", 15)
    }
    nearest = sorted(likeness, key=lambda name: (-likeness[name], len(name)))
    return tuple(name for name in nearest[:3] if likeness[name] >= _LEAST_LIKENESS)
