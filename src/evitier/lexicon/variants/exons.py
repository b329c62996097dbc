"""Changes named by their exon: `ex19del`, "exon 14 skipping", "insertions in exon 20"."""

import re
from functools import lru_cache

from evitier.lexicon.variants.variant import Form, Variant
from evitier.text.patterns import lazy_regex

_EDITS: dict[str, tuple[str, Form | None]] = {
    "del": ("Deletion", "deletion"),
    "ins": ("Insertion", "insertion"),
    "dup": ("Insertion", "insertion"),
    "ski": ("Skipping Mutation", "splice"),
    "spl": ("Skipping Mutation", "splice"),
    "fra": ("Frameshift", "frameshift"),
    "tru": ("Truncating Mutation", "truncating"),
    "mut": ("Mutation", None),
    "alt": ("Mutation", None),
}
_EDIT = (
    r"(?:del(?:etions?|eted|s)?|ins(?:ertions?)?|dup(?:lications?)?|skip(?:ping|ped)?"
    r"|splic(?:e[ -]site|e|ing)|frameshifts?|mut(?:ations?|ants?|ated)?|alter(?:ations?|ed))"
)
_QUALIFIERS = r"(?:(?:in-? ?frame|short|small|activating|point|missense|somatic|gene)[ -]){0,2}"
_NUMBER = r"\d\d?(?![\d%]|\.\d)"
_RANGE = rf"{_NUMBER}(?:(?:-| to ){_NUMBER})?"
_LAST = rf"(?:exon (?=\d+ muta))?{_RANGE}"
# A comma continues a list only if "and" or "or" ends it: "in exon 20, 6 patients had" is one exon.
_NUMBERS = rf"{_RANGE}(?:(?:/{_NUMBER}){{1,3}}|(?:, {_RANGE}){{0,6}},? (?:and|or|and/or|&) {_LAST})?"
_EXONS = rf"ex(?:ons?)?[ -]?(?P<numbers>{_NUMBERS})"
_GENE = r"(?-i:(?:c-)?[A-Z]{2}[A-Z\d]{1,6})"

EXON = lazy_regex(
    rf"{_EXONS}(?:\)?(?: (?P<gene>{_GENE}))??[ -]?{_QUALIFIERS}(?P<edit>{_EDIT})(?: mutations?)?)?"
    r"(?![a-z\d])",
    re.IGNORECASE,
)
EDIT_BEFORE = lazy_regex(
    rf"\b(?P<edit>{_EDIT})(?: mutations?)?"
    r"(?:(?: (?:were|was|are|is|found|located|detected|identified|occurr\w+|clustered)){0,2}"
    r" (?:in|of|within|at|involving|affecting)(?: the)?"
    r"(?: (?-i:[a-z-]{0,2}[A-Z][\w-]{1,8}))?(?: gene)?)? ?\(?\Z",
    re.IGNORECASE,
)
# EGFR's common mutations go by these short names with no word for the exon.
SHORT_NAME = lazy_regex(
    r"(?<!\.)(?:del[ -]?19|del\(19\)(?!\()|e?19[ -]?del|e?20[ -]?ins|ins[ -]?20)(?![a-z\d])", re.IGNORECASE
)


@lru_cache(maxsize=2_000)
def exon_changes(numbers: str, edit: str) -> tuple[Variant, ...]:
    """A variant for each exon or range of exons in `numbers`, such as "9 and 11" or "18-21"."""
    words, form = _EDITS[edit[:3].lower()]
    changes = []
    for first, last in re.findall(r"(\d+)(?:(?:-| to )(\d+))?", numbers):
        exons = int(first), int(last or first)
        if 0 < exons[0] <= exons[1]:
            place = f"{exons[0]}-{exons[1]}" if last else exons[0]
            changes.append(Variant(None, "mutation", f"Exon {place} {words}", form=form, exons=exons))
    return tuple(changes)


def short_named(written: str) -> tuple[Variant, ...]:
    """The variant that a match of `SHORT_NAME` stands for."""
    return exon_changes("19", "del") if "19" in written else exon_changes("20", "ins")
