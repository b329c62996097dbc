"""Whether a text says that a variant is not there."""

from typing import Literal

from evitier.extraction.variants.passage import Passage
from evitier.lexicon.variants.spelling import endings
from evitier.text.patterns import lazy_regex

Negation = Literal["non", "without", "no"]
"""`without` describes patients or tumours, and so may mean wild type; `no` reports an empty search."""

_HAVING = "have having harbor harbour harboring harbouring carry carrying bear bearing contain show exhibit"
_WITHOUT = [
    "without",
    "lack",
    "lacks",
    "lacked",
    "lacking",
    "negative for",
    "type for",
    "absence of",
    "lack of",
]
_WITHOUT += [f"not {verb}" for verb in _HAVING.split()]
_NO = ["no", "nor"]
_MODIFIERS = ["evidence of", *"a an the any detectable known somatic germline activating sensitizing".split()]
_MODIFIERS += "sensitising secondary concurrent concomitant driver".split()
_EITHER_WAY = [f"{word}{link}" for word in ("with", "presence") for link in (" or ", " and ", "/")]


def _backwards(phrases: list[str]) -> str:
    return "|".join(phrase[::-1] for phrase in phrases)


# Matched on reversed text, which is one try instead of a search.
_BEFORE = lazy_regex(
    rf"(?:(?P<non> ?non)| (?:(?:{_backwards(_MODIFIERS)}) )*"
    rf"(?:(?P<without>{_backwards(_WITHOUT)})(?!{_backwards(_EITHER_WAY)})|(?P<no>{_backwards(_NO)})))\b"
)
_ENDINGS = endings(["non", *_WITHOUT, *_NO, *_MODIFIERS]) | {"non"}
_AFTER = lazy_regex(
    r"\)?(?: (?:mutations?|fusions?|gene))?(?:"
    r"(?P<without> (?:negative|free|wild ?type)\b(?! (?:regul|predict|prognos|surviv|allele)))"
    r"|(?P<no> (?:was|were|is|are) (?:absent|negative|not (?:detected|found|identified|observed|present))"
    r"(?=[.,;]| in any|$))"
    r"|(?P<sign> [ /),]| ?\( \)))"
)
# "T790M- tumours", but not "T790M- and C797S-mutant".
_MINUS = lazy_regex(r"-(?=[/)]|,? (?![a-z/]{2,6} \S{1,20}-|\S{1,20}-)[a-z])| ?\(-\)")
_REACH = 60


def negation(passage: Passage, start: int, end: int) -> Negation | None:
    """How the words around a phrase deny it, if they do."""
    text = passage.folded
    found = _AFTER.match(text, end)
    if found and found.lastgroup == "sign" and not _MINUS.match(passage.even, found.start("sign")):
        found = None
    if not found and text[start - 3 : start] in _ENDINGS:
        found = _BEFORE.match(text[start - 1 : start - _REACH if start > _REACH else None : -1])
    if not found:
        return None
    return "non" if found.lastgroup == "non" else "no" if found.lastgroup == "no" else "without"
