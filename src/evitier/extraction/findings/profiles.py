"""Variants that a finding needs together, as in "EGFR Mutation AND MET Amplification"."""

from collections.abc import Iterator
from itertools import pairwise

from evitier.extraction.findings.evidence import Evidence
from evitier.extraction.findings.pairs import Pair, PaperProfile
from evitier.extraction.findings.reading import BatchReading
from evitier.extraction.findings.results import BAD
from evitier.extraction.findings.subjects import CHANGED, FUSED, WILD, Subject
from evitier.extraction.findings.support import TITLE
from evitier.text.patterns import lazy_regex

_TRAIT = r"[ -]?(?:positive|mutations?|mutant|mutated)?[ -]?(?:positive)?"
# The words between two variants that one tumour has.
_TOGETHER = lazy_regex(
    rf"(?i){_TRAIT}(?:, |(?! ?(?:,|and|or)\b)(?:(?!\b(?:or|than|versus|vs|but|without)\b)[^.;:]){{0,60}}?"
    r" (?:(?<!compared )(?<!associated )with|harbou?ring|plus|and (?=co|con))"
    r" (?:(?:an?|acquired|concurrent|concomitant|co-?occurring|secondary|high) )*)"
)
_ALTERNATIVE_FOLLOWS = lazy_regex(rf"(?i){_TRAIT}(?:, [^ ]+ ?[^ ]*)?,? (?:and|or)\b")
_COMPOUND = lazy_regex(r"(?i)double|triple|compound|resistan")


def joint_profile(pair: Pair, support: list[Evidence], reading: BatchReading) -> list[Subject]:
    """The pair's variant with those that it needs beside it, in the order that the paper names them."""
    own = pair.profile
    if not pair.therapy or own.subject.is_implied or len(pair.paper.profiles) == 1:
        return [own.subject]
    found = {own, *_written_together(pair, 0, reading)}
    if support and (statement := support[0].statement).number:
        found.update(_written_together(pair, statement.number, reading))
    is_resistance = bool(support) and support[0].sign == BAD
    if is_resistance or not own.subject.is_any_mutation:
        found.update(_fusion_around(pair, reading))
    if is_resistance and support[0].statement.is_of_resistance:
        found.update(_background(pair, support[0]))
    others = [each for each in found if each is own or _adds_to(each.subject, own.subject)]
    return [each.subject for each in sorted(others, key=lambda each: (each.subject.state != FUSED, each.row))]


def _adds_to(other: Subject, own: Subject) -> bool:
    """A gene's mutations in general add nothing to one of them."""
    if other.is_implied or WILD in (other.state, own.state):
        return False
    if other.gene != own.gene:
        return True
    return {other.state, own.state} == {FUSED, CHANGED} or (
        other.is_precise and own.is_precise and own.state == other.state == CHANGED
    )


def _fusion_around(pair: Pair, reading: BatchReading) -> list[PaperProfile]:
    """In a paper on resistance, a change in the driver of a fusion lies in that fusion."""
    own = pair.profile
    fusions = [
        each
        for each in pair.paper.profiles
        if (each.subject.state, own.subject.state, each.subject.gene) == (FUSED, CHANGED, own.subject.gene)
        and (each.pieces & (TITLE | own.pieces) or each.pieces.bit_count() > 1)
    ]
    if not (fusions and reading.paper_has(pair.paper.number, "resistance")):
        return []
    return [max(fusions, key=lambda each: each.pieces.bit_count())]


def _background(pair: Pair, evidence: Evidence) -> Iterator[PaperProfile]:
    """The one driver in whose tumours a second change is said to resist."""
    named = {each.subject.name for each in evidence.statement.profiles if each.is_background}
    drivers = [each for each in pair.paper.profiles if each.subject.name in named]
    if len(drivers) == 1 and (drivers[0].pieces & TITLE or drivers[0].in_population):
        yield drivers[0]


def _written_together(pair: Pair, number: int, reading: BatchReading) -> Iterator[PaperProfile]:
    """Those that a title or sentence gives to one tumour: "A-mutant, B-amplified", "L858R/T790M"."""
    if not pair.profile.pieces >> number & 1:
        return
    by_row = {
        each.row: each
        for each in pair.paper.profiles
        if each.pieces >> number & 1 and not each.subject.is_implied
    }
    if len(by_row) < 2:
        return
    mentions, batch, rows = reading.mentions, reading.batch, reading.profiles.of_mention
    piece = batch.prose.title_pieces[pair.paper.number] + number
    own = range(*mentions.pieces.searchsorted([piece, piece + 1]))
    variants = [each for each in own if rows[each] in by_row]
    for one, other in pairwise(variants):
        first, second = by_row[rows[one]], by_row[rows[other]]
        if pair.profile not in (first, second):
            continue
        # A variant's own words may follow its gene's.
        genes = [
            each for each in range(one + 1, other) if mentions.subjects[each].name == second.subject.gene
        ]
        start = batch.tokens.starts[mentions.firsts[genes[-1] if genes else other]]
        between = batch.prose.text[batch.tokens.ends[mentions.lasts[one]] : start]
        is_listed = _ALTERNATIVE_FOLLOWS.match(batch.prose.text, batch.tokens.ends[mentions.lasts[other]])
        if between == "/" and first.subject.gene == second.subject.gene:
            paper = pair.paper.assessment.paper
            codons = {each.subject.variant and each.subject.variant.codons for each in (first, second)}
            if len(codons) == 2 and _COMPOUND.search(paper.title + paper.abstract):
                yield from (first, second)
        elif first.subject.gene != second.subject.gene and _TOGETHER.fullmatch(between) and not is_listed:
            yield from (first, second)
