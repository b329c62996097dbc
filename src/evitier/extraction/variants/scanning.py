"""Find the changes of a text by their numbers, before any is tied to a gene."""

import re
from functools import lru_cache

from evitier.extraction.variants.passage import VariantMention
from evitier.extraction.variants.worded import worded_change
from evitier.lexicon.variants.exons import EDIT_BEFORE, EXON, SHORT_NAME, exon_changes, short_named
from evitier.lexicon.variants.fusions import TRANSLOCATION, translocation
from evitier.lexicon.variants.hotspots import codon_change
from evitier.lexicon.variants.notation import LEAD, NOTATION, read_notation
from evitier.lexicon.variants.residues import LETTER_OF
from evitier.lexicon.variants.spelling import zeroed
from evitier.text.patterns import lazy_regex

# In zeroed text, the first digit of a number that may be a variant's; most of an abstract's numbers fail
# here, at the speed of C, and percentages and decimals first. The branches are for a number after a
# capital, a small letter, a word and a sign, and then for one that only what follows gives away. A
# look-behind's last dot is the digit itself.
_ANCHOR = lazy_regex(
    rb"""0(?<!00)(?<!0\.0)(?!0*+(?:%|\.0))(?:
        (?<=[A-Z].)(?:
            (?<![A-Z]{2}.)(?:[\dA-Z*=_?]|fs|del|ins|dup|stop)
          | \d(?:\d*+(?:[A-Z*=_]|fs|del|ins|dup)|\d\b)|(?<=RS.|VS.)
        )
      | (?<=[a-z].)(?:
            (?P<short_exon>(?<=[Ee]x.|on.))
          | \d*+(?:[A-Z*_]|fs|del|ins|dup|[a-z]{3}\b)|(?<=rs.|el.)|(?<=[A-Z][a-z]{2}.)\d|(?<=\bc.)
        )
      | (?<=[nsed][ ].)(?:
            (?P<exon>(?<=xon..|\ ex..)|(?<=xons..))
          | (?P<place>(?<=odon..|tion..|tide..|idue..|acid..|base..|dons..))
          | (?<=\ rs..)|(?<=ine..|ate..)\d*+[ -](?:to\b|[a-z]+ine\b)
        )
      | (?<=[-+(*.].)(?:
            (?P<signed_place>(?<=tion...|tide...))
          | (?P<translocation>(?<=t\(.)\d?[;:])
          | (?P<joined_exon>(?<=xon-.))
          | (?<=[cgm]\..)|(?<=[cgm]\...)|(?<=[/>][ACGT]..)|(?<=el..)0
        )
      | [\d_+]{0,40}+(?:-\d++)?+[ )(-]{0,2}+
            (?:[ACGT]++[ ]?[-/>&]|[ACGT]\b(?<=\d.)|[Dd]el|ins(?![a-z])|dup|[A-Z][a-z]{2}\b(?<!The)|>[A-Z])
      | (?<=[A-Z][a-z]{2}[ -].)\d*+[ -]to\b
      | (?<=[cgm]\.[ ].)|(?<=[Dd]el[ ].)0|(?P<nt>(?<=\ nt[ ].))
    )""",
    re.VERBOSE,
)
_LEADING_WORDS = frozenset(
    [*LETTER_OF, *"acgt", "c.", "g.", "p.", "m.", "del", "delta", "rs", "nt", "ivs"]
    + [f"{old}{sign}{new}" for old in "acgt" for sign in "/>" for new in "acgt"]
)
_LONGEST_WORD = 40
_PLACE = lazy_regex(
    r"(?:amino acid |nucleotide |base )?(?:codons?|position|nucleotide|residue|amino acid|base|nt)"
    r" (?P<sign>[-+]?)\Z",
    re.IGNORECASE,
)
_NUMBER = lazy_regex(r"\d{1,9}(?:,\d{3})?(?![\w%]|\.\d)")
_CODONS = lazy_regex(r"\d{1,4}(?:(?:/|,? (?:and|or|and/or) |, )\d{2,4}(?![\d%]|\.\d)){0,6}")
_SAME_CHANGE = lazy_regex(r"\)? (?:point |missense )?")
_OF_MUTATIONS = lazy_regex(r"[Mm]uta|substitution")


def changes_in(text: str) -> list[VariantMention]:
    """Every run of words or symbols in an evened text that has the shape of a change, in order."""
    mentions: list[VariantMention] = []
    floor = 0
    for anchor in _ANCHOR.finditer(zeroed(text)):
        at, kind = anchor.start(), anchor.lastgroup
        if at < floor:
            continue
        if kind is None:
            found = _in_symbols(text, floor, at)
        elif kind == "translocation":
            found = _translocation(text, at)
        elif kind.endswith("exon"):
            found = _by_exon(text, floor, at)
        else:
            found = _in_symbols(text, floor, at) or _in_words(text, floor, at)
        if found:
            mentions.append(found)
            floor = found.end
    return mentions


def _in_symbols(text: str, floor: int, at: int) -> VariantMention | None:
    words = text[max(at - _LONGEST_WORD, floor) : at].rsplit(" ", 2)
    before = words[-1]
    if len(words) > 1 and words[-2].lstrip("([").lower() in _LEADING_WORDS:
        before = f"{words[-2]} {before}"
    short_name = text[at : at + 2] in ("19", "20")
    for length in _lead_lengths(before):
        start = at - length
        if short_name and (found := SHORT_NAME.match(text, start)):
            return VariantMention(start, found.end(), short_named(found[0]))
        if (found := NOTATION.match(text, start)) and (changes := read_notation(found)):
            end = found.end()
            if text.startswith(")", end) and found[0].count("(") > found[0].count(")"):
                end += 1
            return VariantMention(start, end, changes)
    return None


@lru_cache(maxsize=20_000)
def _lead_lengths(before: str) -> tuple[int, ...]:
    """How far before its first digit a change may start, furthest first."""
    return tuple(
        len(before) - start
        for start in range(max(len(before) - 20, 0), len(before) + 1)
        if LEAD.fullmatch(before, start) and _may_start(before[:start], before[start:])
    )


def _may_start(word: str, lead: str) -> bool:
    """A change starts a word, or follows what may be a gene's name in it, as in `BRAFV600E`."""
    if word[-1:].isalnum():
        return lead[:1].isalpha() and " " not in lead and (len(word.lstrip("([")) > 2 or word[-1].isdigit())
    return not lead.startswith("(") and bool(lead or not word.endswith("."))


def _in_words(text: str, floor: int, at: int) -> VariantMention | None:
    place = _PLACE.search(text, max(at - 24, floor), at)
    if not (place and (number := _NUMBER.match(text, at))):
        return None
    position = place["sign"] + number[0].replace(",", "")
    if worded := worded_change(text, floor, place.start(), number.end(), position):
        start, end, change = worded
        return VariantMention(start, end, (change,))
    codons = _CODONS.match(text, at) if "odon" in place[0] else None
    if codons and _OF_MUTATIONS.search(text, max(at - 80, 0), at + 60):
        changes = tuple(codon_change(int(codon)) for codon in re.findall(r"\d+", codons[0]))
        return VariantMention(place.start(), codons.end(), changes)
    return None


def _by_exon(text: str, floor: int, at: int) -> VariantMention | None:
    reach = max(at - 6, 0)
    start = reach + text[reach:at].lower().rfind("ex")
    if start < max(floor, reach) or not (found := EXON.match(text, start)):
        return None
    edit = found["edit"]
    if not edit and (before := EDIT_BEFORE.search(text, max(start - 60, floor), start)):
        # In "the L858R mutation in exon 21", the exon is only the place of a change that is already named.
        edit = None if floor and _SAME_CHANGE.fullmatch(text, floor, before.start()) else before["edit"]
    elif (
        not edit
        and found["numbers"] == "14"
        and text[max(start - 4, 0) : start].strip(" -(Δ").endswith("MET")
    ):
        edit = "skipping"
    changes = exon_changes(found["numbers"], edit) if edit else ()
    return VariantMention(start, found.end(), changes) if changes else None


def _translocation(text: str, at: int) -> VariantMention | None:
    if (found := TRANSLOCATION.match(text, at - 2)) and (variant := translocation(found)):
        return VariantMention(found.start(), found.end(), (variant,), variant.gene)
    return None
