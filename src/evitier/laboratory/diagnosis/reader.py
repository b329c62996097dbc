"""Find the disease in a diagnosis: `NSCLC`, `metastatic lung adenocarcinoma, stage IV`, `LUAD`."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from evitier import lexicon
from evitier.domain.findings import Term
from evitier.laboratory.diagnosis.markers import split_markers
from evitier.laboratory.diagnosis.words import best_disease, is_remark, without_course
from evitier.lexicon.concepts import LONGEST_NAME, Concept
from evitier.lexicon.diseases import ANY_CANCER, groups_of, is_general
from evitier.lexicon.own_names import OwnNames, respelt

# OncoTree's codes that clinicians use for something else as often.
_AMBIGUOUS = {
    "ACC": ("adrenocortical carcinoma", "adenoid cystic carcinoma"),
    "GCT": ("germ cell cancer", "granulosa cell tumor", "bone giant cell tumor", "granular cell tumor"),
    "MF": ("myelofibrosis", "mycosis fungoides", "myofibroma"),
    "PNET": ("pancreatic neuroendocrine tumor", "neuroectodermal tumor"),
    "SS": ("synovial sarcoma", "Sezary's disease"),
    "TGCT": ("tenosynovial giant cell tumor", "testicular germ cell cancer"),
}
# Breast cancer's subtypes, each after the results that it needs. The first that fits counts.
_BY_RECEPTORS = (
    ({"ER negative", "PR negative", "HER2 negative"}, "triple-negative breast cancer"),
    ({"ER positive", "HER2 negative"}, "HR-positive, HER2-negative breast cancer"),
    ({"ER positive", "HER2 positive"}, "HR-positive, HER2-positive breast cancer"),
    ({"HER2 positive"}, "HER2-positive breast cancer"),
    ({"ER positive"}, "ER-positive breast cancer"),
    ({"HER2 negative"}, "HER2-negative breast cancer"),
)
_HER2 = {"HER2 low": "HER2 negative", "HER2 amplification": "HER2 positive"}
_BRACKETS = re.compile(r"\s*\(([^()]*)\)")
_CLAUSE = re.compile(r"(?=[,;(]| (?:with|of the|on|arising) )")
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


def read_diagnosis(text: str, names: OwnNames = ()) -> Diagnosis:
    """An empty text stands for any cancer. A word that might name another disease draws a question.

    Args:
        text: As typed.
        names: The user's own, which come first.
    """
    if not (typed := respelt(text.strip(), names, "disease", "gene")):
        return Diagnosis(text, Term(ANY_CANCER, "cancer"), "No disease was given.")
    if len(typed) > LONGEST_NAME:
        return Diagnosis(text, Term(None, text), question=_QUESTION)
    described = without_course(typed)
    if choices := _AMBIGUOUS.get(described.strip(" ,.").upper()):
        return Diagnosis(text, Term(None, text), question=_QUESTION, suggestions=choices)
    markers, unmarked = split_markers(described)
    own = (of for _, of in names if of.kind == "disease" and of.name in (typed, unmarked.strip(" ,;.")))
    named = next(own, None) or _named(typed)
    disease, nearest = (named, None) if named else _described(typed, unmarked)
    disease, remarks = (disease, []) if disease else _without_remarks(described)
    if not disease:
        # The word that is not understood may deny a result, so none is taken.
        suggestions = dict.fromkeys([*([nearest.name] if nearest else []), *_spelt_like(unmarked)])
        return Diagnosis(text, Term(None, text), "", _QUESTION, tuple(suggestions)[:3])
    subtype = _by_receptors(disease, markers) or disease
    note = "" if subtype == named else f"It is matched as {subtype.name}."
    if remarks:
        note += f" Left aside: {', '.join(remarks)}."
    if split_markers(typed)[0] != markers:
        note += " The results in its history are not read; give them with the variants."
    return Diagnosis(text, Term(subtype.id, subtype.name), note, markers=markers)


def _without_remarks(text: str) -> tuple[Concept | None, list[str]]:
    """The disease once clauses such as `unfit for surgery` are left aside, and those clauses."""
    kept, *clauses = _CLAUSE.split(text)
    disease, remarks, last = _described(kept, split_markers(kept)[1])[0], [], kept
    for clause in clauses:
        fuller = _described(kept + clause, split_markers(kept + clause)[1])[0]
        # A clause after a result may deny it.
        if not fuller and disease and not split_markers(last)[0] and is_remark(clause, disease):
            remarks.append(clause.strip(" ,;()."))
        else:
            kept, disease = kept + clause, fuller
        last = clause
    return (disease, remarks) if disease and not is_general(disease) else (None, [])


def _named(text: str) -> Concept | None:
    """The disease of which this is a whole name or OncoTree's code."""
    known = lexicon.load()
    coded, named = known.coded(text), known.find(text, "disease")
    # MBC is metastatic breast cancer to a clinician, and metaplastic to OncoTree: the wider holds for both.
    if coded and not (named and named in groups_of(coded) and known.is_well_known(named)):
        return coded
    return named or known.coded(text.upper())


def _described(typed: str, unmarked: str) -> tuple[Concept | None, Concept | None]:
    """The disease, or else the one that explains most of the words."""
    outside = _BRACKETS.sub("", typed)
    # A code or an abbreviation after the name: `Lung Adenocarcinoma (LUAD)`.
    if (named := _named(outside)) and all(_named(each) == named for each in _BRACKETS.findall(typed)):
        return named, None
    for spelling in (without_course(typed), unmarked):
        if named := _named(spelling.strip(" ,;.")):
            return named, None
    return best_disease(unmarked)


def _by_receptors(disease: Concept, markers: tuple[str, ...]) -> Concept | None:
    """Evidence on breast cancer is sorted by receptors, and hardly ever by histology."""
    known, stated = lexicon.load(), {_HER2.get(each, each) for each in markers}
    if stated and known.find("breast carcinoma", "disease") in (disease, *groups_of(disease)):
        return next((known.find(name, "disease") for needed, name in _BY_RECEPTORS if needed <= stated), None)
    return None


def _spelt_like(text: str) -> list[str]:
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
    return [name for name in nearest if likeness[name] >= _LEAST_LIKENESS]
