"""A statement without a precise change: a wild type, a fusion, a copy number, an exon, a class."""

from collections.abc import Iterator
from dataclasses import replace

from evitier.evidence.alteration import Alteration
from evitier.laboratory.interpretation import (
    NO_PROTEIN_CHANGE,
    ORDINARY_COPIES,
    Interpretation,
    named,
    verdict_of,
)
from evitier.laboratory.results import copy_number, questions
from evitier.laboratory.results.changes import as_written, of_gene
from evitier.laboratory.results.presence import observed
from evitier.laboratory.statements.statement import Statement
from evitier.lexicon.variants import parse
from evitier.lexicon.variants.fusions import POSITIVE_MEANS_FUSED, fusion

CHANGING = frozenset(["missense", "nonsense", "frameshift", "in frame", "splice", "start or stop lost"])
_LOSSES = frozenset(["deletion", "deep deletion", "shallow deletion", "loss"])
_SPELLINGS = {"nonsense": "truncating mutation", "missense": "missense mutation"}


def changes_no_protein(statement: Statement) -> bool:
    kinds = set(statement.values("kind"))
    return bool(kinds & {"silent", "noncoding"}) and not kinds & CHANGING


def wild_type(gene: str, region: str) -> Interpretation:
    flags = (f"the result speaks only of {region}",) if region else ()
    variant = of_gene(gene, "wild type") or named(f"{gene} Wildtype")
    return Interpretation([Alteration(variant=variant, value=region, flags=flags)])


def read_class(statement: Statement, gene: str, in_file: bool) -> Interpretation:
    kinds, verdict = set(statement.values("kind")), verdict_of(statement)
    region = " ".join(statement.values("exon", "codon"))
    is_counted = bool(kinds & copy_number.KINDS) or (
        bool(statement.measures(*copy_number.LABELS)) and "mutation" not in kinds
    )
    is_general = kinds <= {"mutation", "variant"} and not statement.of("word") and not is_counted
    if verdict == "wild type" and not kinds & {"fusion", "amplification", "other"}:
        return wild_type(gene, region)
    is_tested_for_fusion = gene in POSITIVE_MEANS_FUSED and verdict and not region and "mutation" not in kinds
    variant = of_gene(gene, statement.description)
    if "fusion" in kinds or (
        is_tested_for_fusion and (is_general or (not kinds and not variant and not is_counted))
    ):
        return observed(statement, fusion(gene))
    if is_general and "ish" in statement.values("method") and verdict:
        return (
            observed(statement, named(f"{gene} Amplification"))
            if verdict != "present"
            else questions.about_gene(statement)
        )
    if is_general and verdict == "absent":
        return wild_type(gene, region)
    if is_general and verdict == "not assessed":
        return observed(statement, named(f"{gene} {'Mutation' if kinds or region else 'Alteration'}"))
    if region and kinds & _LOSSES and (deleted := of_gene(gene, f"{region} deletion")):
        return observed(statement, deleted)
    if is_counted and not kinds & {*CHANGING, "other"} and not (variant and statement.of("word")):
        return _copies(statement, gene)
    if in_file and changes_no_protein(statement):
        return Interpretation(note=NO_PROTEIN_CHANGE)
    if "in frame" in kinds and not (variant and variant.alteration == "mutation"):  # no loss of the gene
        return observed(statement, as_written(gene, "In-frame Change", "", []))
    if variant:
        return observed(statement.with_words_read(), variant)
    variant = next(filter(None, (of_gene(gene, words) for words in _broader(statement, region))), None)
    if variant and variant.alteration != "expression":
        return observed(statement, variant)
    return questions.about_gene(statement)


def _broader(statement: Statement, region: str) -> Iterator[str]:
    """Plainer descriptions from its kinds and verdict, for when the grammar cannot read its own words."""
    kinds = [each.text if each.value == "other" else each.value for each in statement.of("kind")]
    kinds = [kind for kind in kinds if kind not in ("variant", "mutation")]
    yield from (f"{region} {_SPELLINGS.get(kind, kind)}" for kind in kinds)
    is_present = verdict_of(statement) == "present"
    if region or statement.of("class") or "mutation" in statement.values("kind"):
        yield f"{region} mutation"
    elif is_present and statement.of("kind", "origin"):
        yield "mutation"
    elif is_present and "sequencing" not in statement.values("method"):
        yield "positive"


def read_arm(statement: Statement, arm: str) -> Interpretation:
    kinds = set(statement.values("kind"))
    is_kept = "intact" in statement.values("degree")
    change = "gain" if kinds & {"gain", "amplification"} else "deletion" if kinds & _LOSSES or is_kept else ""
    if not (variant := parse(f"{arm} {change or statement.description}")):
        return questions.about_arm(arm)
    reading = observed(statement, variant)
    return (
        Interpretation([replace(each, status="absent") for each in reading.alterations])
        if is_kept
        else reading
    )


def _copies(statement: Statement, gene: str) -> Interpretation:
    label, value, cutoff, flags = copy_number.copy_number_of(statement)
    if not label:
        return (
            Interpretation(note=ORDINARY_COPIES)
            if value or statement.is_denied
            else questions.about_gene(statement)
        )
    if label == "Gain" and not value and not statement.is_denied:
        flags += ("a gain is no amplification: if the laboratory means one, type it so",)
    reading = observed(statement, of_gene(gene, label) or named(f"{gene} {label}"))
    counted = [
        replace(each, value=value, cutoff=cutoff, flags=each.flags + flags) for each in reading.alterations
    ]
    return replace(reading, alterations=counted)
