"""Protein and DNA changes written in symbols: HGVS, and the older habits of papers."""

import re
from collections.abc import Callable
from functools import lru_cache

from evitier.lexicon.variants.residues import (
    ARROW,
    FULL_NAME,
    ONE_LETTER,
    RESIDUE,
    STOP,
    THREE_LETTERS,
    letter,
    letters,
)
from evitier.lexicon.variants.variant import Form, Variant
from evitier.text.patterns import lazy_regex

Changes = tuple[Variant, ...]

_END = r"(?![A-Za-z\d])"

_CODON = r"[1-9]\d{0,4}"
_PROTEIN = r"(?:p\. ?\(?|p(?=[A-Z]))?"
_FIRST = rf"{_PROTEIN}(?P<ref>{RESIDUE})(?P<first>{_CODON})"
_LAST = rf"(?:[_-](?P<last_ref>{RESIDUE})?(?P<last>{_CODON}))?"
_RESIDUES = rf"(?:(?:{THREE_LETTERS}){{1,150}}|{ONE_LETTER}{{1,150}})"
_NAMED = rf"(?:{FULL_NAME}|{THREE_LETTERS})"
_DELETED = r"(?:[Dd]el(?:ta)?|DEL|[Δ∆])"

_SIGN = "[-+*]"
_INTRON = r"IVS ?-?(?:\d{1,3}|[IVX]{1,4})"
_PLACE = rf"(?:{_INTRON}|{_SIGN}?\d{{1,9}}(?:,\d{{3}})?)(?: ?[-+] ?(?:\d{{1,6}}|\?))?"
_PLACES = rf"(?P<place>{_PLACE}(?:[_-]{_PLACE})?)"
_DNA = r"(?P<level>[cgmnr]\. ?|[cg](?=\d)|nt ?)?"
_BASES = "(?:[ACGTU]{1,60}|[acgtu]{1,60})"
_LENGTH_OR_BASES = rf"(?:{_BASES}|\d{{1,6}}(?: ?bp)?| [ACGT]{{1,60}}\b(?! [a-z])|\([ACGT]{{1,60}}\))"
_DNA_EDIT = rf"(?:del{_LENGTH_OR_BASES}?(?:/?ins{_LENGTH_OR_BASES}?)?|(?:ins|dup|inv){_LENGTH_OR_BASES}?)"


def protein_change(label: str, form: Form | None, first: int, last: int | None = None) -> Variant:
    """A precise change of a protein whose gene is not yet known."""
    return Variant(None, "mutation", label, label, form, (first, last or first))


def substitution(ref: str, codon: int, alt: str) -> Variant:
    """One residue for another, each in any spelling."""
    ref, alt = letter(ref), letter(alt)
    form: Form = "nonsense" if alt == "*" else "synonymous" if alt in (ref, "=") else "substitution"
    is_start_lost = (ref, codon) == ("M", 1) and form == "substitution"
    return protein_change(f"{ref}{codon}{alt}", "truncating" if is_start_lost else form, codon)


def dna_change(place: str, edit: str, level: str | None = None) -> Variant:
    """A change of DNA, taken as the coding sequence's unless `level` says otherwise."""
    place = re.sub("[ ,]", "", place).removeprefix("+")
    level = level or ("g" if re.match(r"\d{6}", place) else None)  # Too far for a coding sequence.
    prefix = "" if place.startswith("IVS") else f"{level[0] if level and level[0] in 'gmr' else 'c'}."
    label = prefix + place + edit
    at_splice_site = re.search(r"[\dIVX][+-][12](?!\d)", place)
    return Variant(None, "mutation", label, label, "splice" if at_splice_site else None)


def _substitutions(found: re.Match[str]) -> Changes:
    return tuple(substitution(found["ref"], int(found["first"]), alt) for alt in found["alt"].split("/"))


def _frameshift(found: re.Match[str]) -> Changes:
    # One frameshift is written with or without its new residue and length, so the name has neither.
    return (protein_change(f"{letter(found['ref'])}{found['first']}fs", "frameshift", int(found["first"])),)


def _in_frame(found: re.Match[str]) -> Changes:
    parts = found.groupdict()
    first, last = int(parts["first"]), int(parts["last"] or parts["first"])
    if last < first:
        return ()
    place = f"{letter(parts['ref'])}{first}"
    edit, new = parts.get("edit", "del").lower(), letters(parts["new"] or "")
    last_ref = letter(parts["last_ref"] or "")
    if edit == "dup" and last == first and new.isalpha() and new[0] == place[0]:  # S768dupSVD
        last, last_ref = first + len(new) - 1, new[-1]
    if last > first:
        place += f"_{last_ref}{last}"
    if parts.get("stop"):
        return (protein_change(f"{place}{edit.replace('del', 'delins')}{new}*", "nonsense", first, last),)
    if edit != "del":
        return (protein_change(place + edit + (new if edit == "ins" else ""), "insertion", first, last),)
    if new:
        return (protein_change(f"{place}delins{new}", "delins", first, last),)
    return (protein_change(f"{place}del", "deletion", first, last),)


def _base_change(found: re.Match[str]) -> Changes:
    return (dna_change(found["place"], f"{found['ref']}>{found['alt']}".upper(), found["level"]),)


def _dna_edit(found: re.Match[str]) -> Changes:
    edit = re.sub("[ ()/]|bp", "", found["edit"] + found.groupdict().get("bases", ""))
    edit = re.sub("DEL|INS|DUP|INV", lambda word: word[0].lower(), edit.upper())
    return (dna_change(found["place"], edit, found["level"]),)


def _splice_site(found: re.Match[str]) -> Changes:
    return (protein_change(f"X{found['first']}_splice", "splice", int(found["first"])),)


def _rs_number(found: re.Match[str]) -> Changes:
    label = f"rs{found['number']}"
    return (Variant(None, "polymorphism", label, label),)


def _codon(found: re.Match[str]) -> Changes:
    codon = int(found["first"])
    return (Variant(None, "mutation", f"{letter(found['ref'])}{codon}", codons=(codon, codon)),)


_RS_NUMBER = r"(?:rs|RS|Rs) ?(?P<number>[1-9]\d{2,10})(?:[ACGT](?:[>/][ACGT])?)?"
_BASES_AROUND = rf"(?P<level>[cgm]\. ?)(?P<ref>[ACGT])(?P<place>{_PLACE})(?P<alt>[ACGT])"  # c.G1714C
_FRAMESHIFT = rf"{_FIRST}{RESIDUE}? ?(?:fs|FS)(?: ?{STOP}(?:\d{{1,4}}|\?)?|\d{{1,4}}{STOP}?)?"
_THEN_STOP = r"(?P<stop>Ter|\*(?!\d))?"
_SPLICE_SITE = rf"{_PROTEIN}(?:{RESIDUE}|X)(?P<first>{_CODON})_?splice"  # X1010_splice
_INSERTION = (
    rf"{_FIRST}{_LAST} ?(?P<edit>ins|INS|dup|DUP)(?:ertion|lication)?(?P<new>{_RESIDUES}|\d{{1,2}})?"
    + _THEN_STOP
)
_DELETION = (  # E746_A750del, L747_P753delinsS, V600_K601>E
    rf"{_FIRST}{_LAST}(?: ?(?i:del(?:etion)?)(?:{_RESIDUES}|\d{{1,2}})??(?:ins|INS|{_END})|>(?=[A-Z]))"
    rf"(?P<new>{_RESIDUES})?{_THEN_STOP}"
)
_DELETION_FIRST = (  # delE746-A750, ΔF508
    rf"{_PROTEIN}{_DELETED}[ (]?(?P<ref>{RESIDUE})(?P<first>{_CODON}){_LAST}(?: ?ins(?P<new>{_RESIDUES}))?"
)
_PLAIN_SUBSTITUTION = (  # V600E, as most changes are written, is spared the other forms
    rf"(?P<ref>{ONE_LETTER})(?P<first>{_CODON})(?P<alt>{ONE_LETTER})(?![^ ,.;)-]| fs| FS)"
)
_SUBSTITUTION = (
    rf"{_PROTEIN}(?P<ref>{RESIDUE}|[*X])(?P<first>{_CODON})"
    rf"(?P<alt>(?:{STOP}|{RESIDUE}|=|(?:(?<=M1)|(?<=Met1))\?)(?:/{RESIDUE}{_END}){{0,8}})"
)
_SPACED_SUBSTITUTION = (  # Glu 4 Lys, Gly(388)Arg, valine 600 to glutamate
    rf"{_PROTEIN}(?P<ref>{_NAMED})[ (-]?(?P<first>{_CODON})\)?"
    rf"(?: ?{ARROW} ?|[ -](?:to|by|with)[ -](?:an? )?|[ -])?(?!his\b|met\b|pro\b)(?P<alt>{_NAMED}|{STOP})"
)
_BASE_CHANGE = rf"{_DNA}{_PLACES}[ ,-]{{0,2}}\(?(?P<ref>{_BASES}) ?{ARROW} ?(?P<alt>{_BASES})"
_ALLELES = rf"{_DNA}(?P<place>{_PLACE})[ -]?\(?(?P<ref>[ACGT])/(?P<alt>[ACGT])"  # -1082(G/A)
_ALLELES_FIRST = (  # T/C-344
    rf"{_DNA}(?P<ref>[ACGT])(?:/|{ARROW})(?P<alt>[ACGT]) ?\(?(?P<place>{_SIGN}?\d{{2,6}})(?![.,]\d|%)"
)
_PLACE_BETWEEN = (  # T-189C, G(1359)A, A 1166C, and a place too far along to be a codon
    rf"{_DNA}(?P<ref>[ACGT])[ (]?(?P<place>{_SIGN}\d{{2,6}}|(?<=[ (])\d{{3,6}}|\d{{6,9}})\)? ?(?P<alt>[ACGT])"
)
_DNA_EDITED = rf"{_DNA}{_PLACES} ?(?P<edit>{_DNA_EDIT})"
_DNA_EDIT_FIRST = rf"{_DNA}(?P<edit>del|ins)(?P<place>\d{{2,6}})(?P<bases>[ACGT]{{1,60}})"  # del642T

# The first form that fits is taken.
_FORMS: dict[str, Callable[[re.Match[str]], Changes]] = {
    _PLAIN_SUBSTITUTION: _substitutions,
    _RS_NUMBER: _rs_number,
    _BASES_AROUND: _base_change,
    _FRAMESHIFT: _frameshift,
    _SPLICE_SITE: _splice_site,
    _INSERTION: _in_frame,
    _DELETION: _in_frame,
    _DELETION_FIRST: _in_frame,
    _SUBSTITUTION: _substitutions,
    _SPACED_SUBSTITUTION: _substitutions,
    _BASE_CHANGE: _base_change,
    _ALLELES: _base_change,
    _ALLELES_FIRST: _base_change,
    _PLACE_BETWEEN: _base_change,
    _DNA_EDITED: _dna_edit,
    _DNA_EDIT_FIRST: _dna_edit,
    _FIRST: _codon,
}
_READERS = [(lazy_regex(form), reader) for form, reader in _FORMS.items()]
NOTATION = lazy_regex(
    "(?:" + "|".join(re.sub(r"\(\?P<\w+>", "(?:", form) + "()" for form in _FORMS) + f"){_END}"
)
"""Any change in symbols. An empty group after each form tells which one matched."""

LEAD = lazy_regex(
    rf"(?:[cgmnrp]\. ?\(?|[cgp]|nt ?)?(?:(?:{_DELETED}|ins)[ (]?)?"
    rf"(?:rs ?|R[Ss]|IVS ?-?(?:[IVX]{{1,4}} ?)?|[ACGT](?:/|{ARROW})[ACGT] ?|{_NAMED} ?"
    rf"|[ACGT] |{ONE_LETTER}|X)?\(?{_SIGN}?"
)
"""What may stand between the start of a change and its first digit."""

# At these hotspots, X stands for any residue; elsewhere it is a stop.
_ANY_RESIDUE = frozenset(
    "A146X C797X D816X D835X D842X D1228X E542X E545X E709X G12X G13X G719X H1047X L861X Q61X Q546X R132X"
    " R140X R172X V600X Y537X Y1230X".split()
)


def read_notation(found: re.Match[str]) -> Changes:
    """The changes, still without a gene, that a match of `NOTATION` stands for: `V600E/K` is two."""
    return _read(found[0], found.lastindex or 0)


def change_named(label: str) -> Variant:
    """The change that one of this package's own tables names."""
    found = NOTATION.fullmatch(label)
    assert found, label
    return read_notation(found)[0]


@lru_cache(maxsize=20_000)
def _read(written: str, number: int) -> Changes:
    if written.endswith("Xaa") or written.removeprefix("p.") in _ANY_RESIDUE:
        return (change_named(written.rpartition("X")[0]),)
    form, reader = _READERS[number - 1]
    found = form.fullmatch(written)
    return reader(found) if found else ()
