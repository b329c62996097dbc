"""Changes written in words around a position: "valine to glutamic acid at codon 600"."""

import re

from evitier.extraction.variants.passage import Found
from evitier.lexicon.variants.notation import dna_change, protein_change, substitution
from evitier.lexicon.variants.residues import ARROW, BASE_NAME, FULL_NAME, THREE_LETTERS, base, letter
from evitier.lexicon.variants.variant import Form, Variant
from evitier.text.patterns import lazy_regex

_REACH = 110
_AMINO_ACID = rf"(?:{FULL_NAME}|(?=[A-Z][a-z]){THREE_LETTERS})"
_STOP = "(?:premature )?(?:stop|termination)"
_BASES = rf"(?:{BASE_NAME}|[ACGT]{{1,3}})"
_ASIDE = r"(?: \(\w{1,3}\))?(?: residue| codon| nucleotide)?"
_PLACE = r"(?:(?: at| in)?(?: the)?(?: codon| position| residue| amino acid| nucleotide){0,2}[ -][-+]?\d+)?"
_LINK = (
    rf"(?: ?{ARROW} ?|(?: (?:is|was|being))?(?: (?:replaced|substituted|changed|converted|substitution))?"
    r"[ -](?P<link>to|into|by|with|for|instead of|in place of)[ -](?:an? |the )?)"
)
_SWAPS = [
    lazy_regex(rf"\b(?P<old>{old}){_ASIDE}{_PLACE}{_LINK}(?P<new>{new})\b")
    for old, new in ((_AMINO_ACID, f"{_AMINO_ACID}|{_STOP}"), (_BASES, _BASES))
]
_GAINED_OR_LOST = lazy_regex(
    rf"\b(?P<what>{_BASES}|[ACGT]+|\d+[- ]?(?:bp|base(?:[- ]pair)?|nucleotide))[- ](?:nucleotide )?"
    r"(?P<edit>del|ins|dup)(?:etion|ertion|lication)"
    r"|\b(?P<leading_edit>del|ins|dup)(?:etion|ertion|lication) of (?:an? |the )?"
    rf"(?P<object>{_AMINO_ACID}|{_BASES}|[ACGT]+|\d+[- ]?(?:bp|base|nucleotide))"
)
_CLAUSE_END = lazy_regex(r"[.;] |, | and (?!\d)")
_ANOTHER_PLACE = lazy_regex(r"(?:codon|position|nucleotide|residue) [-+]?\d")
_OF_PROTEIN = ("codon", "residue", "amino acid")


def worded_change(text: str, floor: int, start: int, end: int, place: str) -> Found | None:
    """The change described in the clause around a position, and the words' span.

    Args:
        text: The title or abstract.
        floor: Where the last variant ended; nothing before it is read again.
        start: Where the position's words begin, as "codon 600" does.
        end: Where they end.
        place: The position's number, with any sign.
    """
    left = max(floor, start - _REACH)
    for stop in _CLAUSE_END.finditer(text, left, start):
        left = stop.end()
    closing = _CLAUSE_END.search(text, end, end + _REACH)
    right = closing.start() if closing else end + _REACH
    in_protein = text[start:end].lower().startswith(_OF_PROTEIN)
    for swap, of_protein in zip(_SWAPS, (True, False), strict=True):
        if of_protein and (text.startswith(("nucl", "base", "nt"), start) or not place.isdigit()):
            continue
        if found := _nearest(swap, text, left, right, start, end):
            old, new = found["old"], found["new"].split()[-1] if "premature" in found["new"] else found["new"]
            # "A substituted for B" names the new residue first, and "changes A for B" the old.
            if found["link"] in ("for", "instead of", "in place of") and "change" not in text[left:start]:
                old, new = new, old
            if of_protein:
                change = substitution(old, int(place), new)
            else:
                change = _in_dna(place, f"{base(old)}>{base(new)}", in_protein)
            return min(found.start(), start), max(found.end(), end), change
    if found := _nearest(_GAINED_OR_LOST, text, left, right, start, end):
        return min(found.start(), start), max(found.end(), end), _gain_or_loss(found, place, in_protein)
    return None


def _nearest(
    pattern: re.Pattern[str], text: str, left: int, right: int, start: int, end: int
) -> re.Match[str] | None:
    """The match closest to the position at `start`, if no other position stands between them."""
    gaps = (
        (text[found.end() : start] or text[end : found.start()], found)
        for found in pattern.finditer(text, left, right)
    )
    gap, found = min(gaps, key=lambda pair: len(pair[0]), default=("", None))
    return None if len(gap) > 60 or _ANOTHER_PLACE.search(gap) else found


def _in_dna(place: str, edit: str, in_codon: bool) -> Variant:
    if in_codon and place.isdigit():
        return Variant(None, "mutation", f"Codon {place} {edit}", codons=(int(place), int(place)))
    return dna_change(place, edit)


def _gain_or_loss(found: re.Match[str], place: str, in_protein: bool) -> Variant:
    what, edit = found["what"] or found["object"], found["edit"] or found["leading_edit"]
    if re.fullmatch(_AMINO_ACID, what) and place.isdigit():
        form: Form = "deletion" if edit == "del" else "insertion"
        return protein_change(f"{letter(what)}{place}{edit}", form, int(place))
    return _in_dna(place, edit + (re.sub(r"\D", "", what) or base(what)), in_protein)
