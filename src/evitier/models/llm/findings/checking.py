"""From what a language model wrote to findings: only what the paper, the lexicon and CIViC bear out."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate

from evitier import lexicon
from evitier.domain.assessment import Assessment
from evitier.domain.findings import Finding
from evitier.errors import UsageError
from evitier.evidence.finding_fields import FindingFields, FindingReader
from evitier.evidence.matching import match_variant
from evitier.evidence.profile import read_profile
from evitier.lexicon.variants import Variant, parse
from evitier.models.llm.findings.prompt import WrittenFinding
from evitier.text.normalise import plain

_FEWEST_WORDS = 4
"""Fewer stand in almost any abstract."""
_QUOTATION_MARKS = str.maketrans('"`', "''")
_RIVAL_CLAIMS = ({"benefit", "no benefit"}, {"better outcome", "poor outcome", "no effect on outcome"})


def quoted_sentences(quotation: str, sentences: Sequence[str]) -> list[int]:
    """The indices of the `sentences` that hold `quotation`, but for white space and typography."""
    wanted, texts = _bare(quotation).strip("'").removesuffix("."), [_bare(each) for each in sentences]
    start = "".join(texts).find(wanted)
    if start < 0 or not wanted or len(quotation.split()) < _FEWEST_WORDS:
        return []
    ends = list(accumulate(map(len, texts)))
    first, last = bisect_right(ends, start), bisect_right(ends, start + len(wanted) - 1)
    return [at for at in range(first, last + 1) if texts[at]]


def finding_of(statement: WrittenFinding, assessment: Assessment) -> Finding | None:
    """Held to the rules for a reader's finding, except that an unknown disease is only left out."""
    fields = FindingFields(
        profile=statement.profile,
        therapies=statement.therapies,
        interaction=statement.interaction,
        type=statement.type,
        direction=statement.direction,
        significance=statement.significance,
        level=statement.level,
    )
    for disease in (statement.disease, ""):
        with suppress(UsageError):
            finding = FindingReader(assessment, lexicon.load()).read(fields | {"disease": disease})
            finding.confidence = None
            finding.firm = statement.clear and _is_named(finding, assessment)
            return finding
    return None


def unsettle(findings: Iterable[Finding], others: Iterable[Finding]) -> None:
    """Make unclear each of `findings` that a firm one of `others` contradicts."""
    firm = [other for other in others if other.firm]
    for finding in findings:
        finding.firm = finding.firm and not any(_contradicts(finding, other) for other in firm)


def share_a_subject(first: Finding, second: Finding) -> bool:
    """Whether two findings are about the same treatment, or none, and about variants that match."""
    return not _regimens(first).isdisjoint(_regimens(second)) and any(
        match_variant(ours, theirs) or match_variant(theirs, ours)
        for ours in _variants(first)
        for theirs in _variants(second)
    )


def _bare(text: str) -> str:
    return "".join(plain(text).translate(_QUOTATION_MARKS).lower().split()).replace("--", "-")


def _is_named(finding: Finding, assessment: Assessment) -> bool:
    """Whether the paper names the genes, each precise change and the therapies, which a model may recall."""
    entities = assessment.entities or []
    names = {entity.name for entity in entities}
    variants = [each for name in {x.name for x in entities if x.kind == "variant"} if (each := parse(name))]
    genes = names | {gene for variant in variants for gene in variant.genes}
    changes = {variant.change for variant in variants}
    text = f"{assessment.paper.title}\n{assessment.paper.abstract}".lower()
    return all(
        own.gene in genes and (not own.change or own.change in changes) for own in _variants(finding)
    ) and all(each.name in names or each.name.lower() in text for each in finding.therapies)


def _contradicts(first: Finding, second: Finding) -> bool:
    claims = {first.claim, second.claim}
    return (
        len(claims) == 2 and any(claims <= each for each in _RIVAL_CLAIMS) and share_a_subject(first, second)
    )


def _regimens(finding: Finding) -> set[frozenset[str]]:
    """A drug that fails alone may well help in a combination, so a combination meets only itself."""
    names = [therapy.name.casefold() for therapy in finding.therapies]
    return (
        {frozenset(names)}
        if finding.interaction == "combination" or not names
        else {frozenset([name]) for name in names}
    )


def _variants(finding: Finding) -> list[Variant]:
    return [leaf.variant for leaf in read_profile(finding.profile).leaves() if leaf.variant]
