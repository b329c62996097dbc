"""A diagnosis as people type it: `NSCLC`, `metastatic lung adenocarcinoma, stage IV`."""

import re
from difflib import SequenceMatcher

from evitier import lexicon
from evitier.domain.findings import Term
from evitier.evidence.typed import Typed
from evitier.lexicon.concepts import LONGEST_NAME
from evitier.lexicon.diseases import ANY_CANCER

_EXTENT = (
    r"(?:locally )?advanced|metastatic|recurrent|relapsed|refractory|unresectable|resected|early|primary"
    r"|newly diagnosed|(?:chronic|accelerated|blast) phase|stage (?:[0-4]|I{1,3}|IV)[abc]?|(?:WHO )?grade \w+"
)
_QUALIFIER = re.compile(rf"\b(?:{_EXTENT})\b(?:/| or )?|[,;]", re.IGNORECASE)
_MARKER = re.compile(
    r"\b\w+(?:[ -](?:positive|negative|mutant|mutated|resistant)\b|[+-](?= |/))/?", re.IGNORECASE
)
_BRACKETS = re.compile(r"\(([^()]*)\)")
_OF_THE = re.compile(r"(.+?) of (?:the )?(.+)", re.IGNORECASE)
_LEAST_LIKENESS = 0.6


def read_disease(text: str) -> tuple[Typed, Term]:
    """What to show of it, and the disease. One that is not known keeps its typed name, without an id."""
    if not text:
        return Typed(text, "understood", "any cancer", "No disease was given."), Term(ANY_CANCER, "cancer")
    plain = " ".join(_QUALIFIER.sub(" ", text[:LONGEST_NAME]).split())
    unmarked = " ".join(_MARKER.sub(" ", plain).split())
    for spelling in (text, plain, _BRACKETS.sub("", plain), *_BRACKETS.findall(plain), unmarked):
        turned = _OF_THE.fullmatch(spelling.strip())
        for name in (spelling, *([f"{turned[2]} {turned[1]}"] if turned else ())):
            if concept := lexicon.load().find(name, "disease"):
                note = "" if spelling == text else f"Only “{spelling.strip()}” is matched."
                return Typed(text, "understood", concept.name, note), Term(concept.id, concept.name)
    question = (
        "Which disease is this? Until it is known, only evidence under this very name counts as its own."
    )
    return Typed(text, "unknown", None, question, _suggestions(unmarked)), Term(None, text)


def _suggestions(text: str) -> list[str]:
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
    return [name for name in nearest[:3] if likeness[name] >= _LEAST_LIKENESS]
