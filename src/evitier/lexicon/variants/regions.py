"""Where a change lies in its gene, and what it does there."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from evitier.lexicon.variants.genes import Span, Transcript, transcript_of
from evitier.lexicon.variants.tables import table
from evitier.lexicon.variants.variant import Form, Variant
from evitier.text.patterns import lazy_regex

# Papers still use these older numbers, which CIViC has replaced.
_RENUMBERED = {("PIK3CA", 9): 10, ("PIK3CA", 20): 21, ("NPM1", 12): 11}
_CODING = lazy_regex(
    r"c\.(?P<first>\d+)(?P<first_offset>[-+]\d+)?(?:_(?P<last>\d+)(?P<last_offset>[-+]\d+)?)?"
    r"(?:[ACGT]>[ACGT]|(?P<edit>del|dup|(?=ins))(?P<old>[ACGT]+|\d+)?(?:ins(?P<new>[ACGT]+|\d+))?)"
)
# How far into its introns a change may cause an exon to be skipped: to the branch point, and the donor's end.
_BEFORE_EXON, _AFTER_EXON = -50, 6


class Region(NamedTuple):
    name: str
    codons: Span
    drivers: frozenset[str]
    """The kinds of change that are likely drivers there: missense, in-frame, truncating or skipping."""


class _Site(NamedTuple):
    codons: Span | None
    exons: Span | None
    form: Form | None


def codons_of(variant: Variant) -> Span | None:
    """As `variant.codons`, or else from its DNA change."""
    return _site(variant, variant.dna).codons


def exons_of(variant: Variant) -> Span | None:
    """The first and last exon that a mutation may lie in or beside, from its place or else as written."""
    return _site(variant, variant.dna).exons


def form_of(variant: Variant) -> Form | None:
    """As `variant.form`, or else from its DNA change. A delins counts by whether it shortens the protein."""
    return _site(variant, variant.dna).form


def regions_of(gene: str | None) -> list[Region]:
    return _regions().get(gene or "", [])


def is_within(inner: Span | None, outer: Span) -> bool:
    return inner is not None and outer[0] <= inner[0] and inner[1] <= outer[1]


def skipped_exon(variant: Variant) -> int | None:
    """The exon that a mutation leaves out, if it is one whose skipping drives."""
    exons = exons_of(variant)
    is_skipped = exons and form_of(variant) == "splice" and exons[0] in _skippable(variant.gene)
    return exons[0] if exons and is_skipped else None


@lru_cache(maxsize=1 << 14)
def _site(variant: Variant, dna: str | None) -> _Site:
    codons, exons, form = variant.codons, variant.exons, variant.form
    if form == "delins" and codons:
        gained = len(variant.label.rpartition("ins")[2]) - (codons[1] - codons[0] + 1)
        form = "insertion" if gained > 0 else "deletion" if gained < 0 else "delins"
    if exons and (exon := _RENUMBERED.get((variant.gene or "", exons[0]))):
        exons = exon, exon
    transcript = transcript_of(variant.gene)
    if transcript and (found := _CODING.fullmatch(dna or variant.label)):
        in_dna = _in_dna(found, transcript, _skippable(variant.gene))
        skips = in_dna.exons and in_dna.exons[0] in _skippable(variant.gene)
        if not codons or (in_dna.form == "splice" and (skips or form in ("synonymous", "substitution"))):
            return _Site(codons or in_dna.codons, in_dna.exons or exons, in_dna.form or form)
    if not (transcript and codons and (exon := transcript.exon_of_codon(codons[0]))):
        return _Site(codons, exons, form)
    if variant.change and form in ("substitution", "splice"):
        # The codon that spans a skippable exon's donor, or is named for either of its splice sites.
        for each in _skippable(variant.gene):
            first, last = ((base + 2) // 3 for base in transcript.bases_of(each))
            if codons[0] == last or (form == "splice" and first - 1 <= codons[0] <= last):
                return _Site(codons, (each, each), "splice")
    return _Site(codons, (exon, exon), form)


def _in_dna(found: re.Match[str], transcript: Transcript, skippable: list[int]) -> _Site:
    first = int(found["first"]), int(found["first_offset"] or 0)
    last = (int(found["last"]), int(found["last_offset"] or 0)) if found["last"] else first
    shift = _shift(transcript, first, last, skippable)
    first, last = (first[0] - shift, first[1]), (last[0] - shift, last[1])
    # An intron's place is counted from the nearer exon.
    low, high = transcript.exon_of_base(first[0]), transcript.exon_of_base(last[0])
    if not (low and high) or last < first:
        return _Site(None, None, None)
    if low < high:
        low, high = low + (first[1] > 0 and low + 1 <= high - (last[1] < 0)), max(high - (last[1] < 0), low)
    start, end = transcript.bases_of(low)
    codons = (first[0] + 2) // 3, (last[0] + 2) // 3
    sites = [((start, -2), (start, -1)), ((end, 1), (end, 2))]
    if low in skippable:
        sites = [
            ((start, _BEFORE_EXON if found["edit"] == "del" else -2), (start, -1)),
            ((end, 0), (end, _AFTER_EXON)),
        ]
    is_outside = first[0] == last[0] and first[1] * last[1] > 0
    if low == high and any(first <= closing and last >= opening for opening, closing in sites):
        return _Site(None if is_outside else codons, (low, low), "splice")
    if is_outside:
        return _Site(None, None, None)
    if low < high or first[1] or last[1]:
        return _Site(codons, (low, high), "deletion" if found["edit"] == "del" else None)
    return _Site(codons, (low, low), _form_in_exon(found, last[0] - first[0] + 1))


def _shift(transcript: Transcript, first: Span, last: Span, skippable: list[int]) -> int:
    """By how many bases a change is ahead, where only another numbering puts it at an exon's edge."""

    def is_at_edge(shift: int) -> bool:
        edges = [base - shift - (offset < 0) for base, offset in (first, last) if offset]
        donors = [transcript.bases_of(exon)[1] for exon in skippable]
        return set(edges) <= set(transcript.exon_ends) if edges else last[0] - shift in donors

    shifts = [0, *(3 * each.shift for each in transcript.numberings if first[0] >= 3 * each.first)]
    return next(filter(is_at_edge, shifts), 0)


def _form_in_exon(found: re.Match[str], span: int) -> Form | None:
    if found["edit"] is None or (not found["edit"] and not found["new"]):
        return None
    old, new = (
        int(bases) if bases.isdigit() else len(bases) for bases in (found["old"] or "", found["new"] or "")
    )
    gained = new + {"del": -1, "dup": 1, "": 0}[found["edit"]] * (span if found["last"] else old or 1)
    return "frameshift" if gained % 3 else "insertion" if gained > 0 else "deletion" if gained else None


def _skippable(gene: str | None) -> list[int]:
    return [int(region.name.split()[1]) for region in regions_of(gene) if "skipping" in region.drivers]


@cache
def _regions() -> dict[str, list[Region]]:
    regions = defaultdict(list)
    for row in table("regions"):
        if not row["codons"] and (transcript := transcript_of(row["gene"])):
            start, end = transcript.bases_of(int(row["region"].removeprefix("Exon ")))
            codons = (start + 3) // 3, (end + 1) // 3
        else:
            first, last = row["codons"].split("-")
            codons = int(first), int(last)
        regions[row["gene"]].append(Region(row["region"], codons, frozenset(row["drivers"].split())))
    return dict(regions)
