"""From a statement to its alterations. What is denied is never present; what is unclear is asked about."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from evitier.evidence.alteration import Alteration, Oncogenicity
from evitier.laboratory.interpretation import NO_PROTEIN_CHANGE, Interpretation, asking, named, verdict_of
from evitier.laboratory.markers.her2 import is_her2_test, read_her2
from evitier.laboratory.markers.signatures import read_signature
from evitier.laboratory.markers.stains import is_stain, read_stain
from evitier.laboratory.results import questions
from evitier.laboratory.results.changes import as_written, change_of, meanings_of
from evitier.laboratory.results.classes import changes_no_protein, read_arm, read_class, wild_type
from evitier.laboratory.results.presence import observed
from evitier.laboratory.statements.genes import is_well_known
from evitier.laboratory.statements.statement import Statement
from evitier.laboratory.statements.tokens import Token
from evitier.lexicon.variants import Variant, parse
from evitier.lexicon.variants.fusions import fusion
from evitier.lexicon.variants.regions import form_of

_BY_TIER = {"1": "likely oncogenic", "2": "likely oncogenic", "3": "uncertain", "4": "uncertain"}
_TERT_PROMOTER = ("TERT C228T", "TERT C250T")


def read_statement(
    statement: Statement, section: Sequence[Token] = (), in_file: bool = False
) -> Interpretation:
    """The alterations of one statement, or its question.

    Args:
        statement: What a line or a row says of one gene or marker.
        section: What its heading says, which counts where the statement itself is silent.
        in_file: Whether a program wrote it, so that an unknown gene or change is not a typing error.
    """
    if statement.subject and statement.subject.value == "BRAF":
        # Outside a column of classes, BRAF's `class 3` is its mechanism and not ACMG's grade.
        statement.tokens = [
            _as_kind(token) if token.end and token.text.lower() in ("class 3", "class iii") else token
            for token in statement.tokens
        ]
    statement = _with_section(statement, section) if section else statement
    reading = _read(statement, in_file)
    if reading.question or not reading.alterations:
        return reading
    classes = statement.values("class") or [_BY_TIER[tier] for tier in statement.values("tier")]
    if doubt := questions.doubt_about(statement, reading):
        # The answer takes the place of the whole row, so it carries the row's class.
        doubt.suggestions[0] += f" ({classes[0]})" if classes else ""
        return doubt
    is_germline = statement.values("origin")[:1] == ["germline"] and "somatic" not in statement.values(
        "origin"
    )
    if classes or is_germline:
        reading.alterations = [_graded(each, classes, is_germline) for each in reading.alterations]
    return reading


def _as_kind(token: Token) -> Token:
    return token._replace(kind="kind", value="other")


def _graded(result: Alteration, classes: list[str], is_germline: bool) -> Alteration:
    if result.status != "present" or result.variant.alteration in ("wild type", "signature", "expression"):
        return result
    return replace(
        result, germline=is_germline, reported_class=cast(Oncogenicity, classes[0]) if classes else None
    )


def _with_section(statement: Statement, section: Sequence[Token]) -> Statement:
    is_measured = statement.of("score", "degree") or statement.measures("tps", "cps")
    own = {
        "result": statement.of("result", "negation") or is_measured,
        "doubt": statement.of("result", "negation", "measure", "class", "tier") or is_measured,
        "kind": statement.of("protein", "dna", "kind", "score", "method", "degree"),
        "class": statement.of("class"),
        "tier": statement.of("class", "tier"),
        "origin": statement.of("origin"),
        "method": statement.of("method", "protein", "dna", "exon") or {*statement.values("kind")} - {"loss"},
    }
    said = [token for token in section if token.value in ("elsewhere", "notes") or not own[token.kind]]
    return replace(statement, tokens=statement.tokens + said)


def _read(statement: Statement, in_file: bool) -> Interpretation:
    subject = statement.subject
    if subject is None:
        return _without_subject(statement)
    if subject.kind == "marker":
        return read_signature(statement, subject.value)
    if subject.kind == "fusion":
        return observed(statement, _fusion(statement, subject.value))
    if subject.kind == "variant":
        return observed(statement, named(subject.value))
    if subject.kind == "arm":
        return read_arm(statement, subject.value)
    if subject.text == "HR" and statement.of("degree"):  # homologous recombination, not hormone receptors
        return read_signature(statement, "HRD")
    gene = subject.value
    if statement.of("further") and statement.is_denied:
        return Interpretation(note="nothing further was detected")
    if subject.text not in ("", gene) and (meanings := meanings_of(subject.text, statement.description)):
        return asking(f"“{subject.text}” has stood for more than one gene. Which is it?", meanings)
    if statement.of("protein", "dna") or (statement.of("genomic") and gene == "TERT"):
        return _change(statement, gene, in_file)
    if gene == "ERBB2" and is_her2_test(statement):
        return read_her2(statement)
    return read_stain(statement, gene) if is_stain(statement, gene) else read_class(statement, gene, in_file)


def _without_subject(statement: Statement) -> Interpretation:
    """A few changes are so well known that they name their gene."""
    variant = parse(statement.description)
    if not (variant and variant.gene and is_well_known(variant.gene)) or (
        variant.codons and not variant.change
    ):
        return questions.without_gene(statement)
    return observed(statement.with_words_read(), variant)


def _fusion(statement: Statement, pair: str) -> Variant:
    first, second = pair.split("::")
    if first == second:
        is_itd = any(each.text == "ITD" for each in statement.of("kind"))
        return named(f"{first} {'ITD' if is_itd else 'Intragenic Rearrangement'}")
    variant = parse(f"{pair} Fusion") or fusion(first, second)
    return replace(variant, form="frameshift") if "frameshift" in statement.values("kind") else variant


def _change(statement: Statement, gene: str, in_file: bool) -> Interpretation:
    protein, dna, exon, genomic = (
        next(iter(statement.values(kind)), "") for kind in ("protein", "dna", "exon", "genomic")
    )
    if in_file and not protein and dna.startswith("n."):
        return Interpretation(note=NO_PROTEIN_CHANGE)
    variant = change_of(gene, protein, dna, exon, genomic)
    if variant is None and not (in_file and (protein or dna)):
        return Interpretation(note=NO_PROTEIN_CHANGE) if in_file else questions.about_gene(statement)
    variant = variant or as_written(gene, protein, dna, statement.values("kind"))
    if in_file and (variant.form == "synonymous" or changes_no_protein(statement)):
        drives = (gene == "MET" and form_of(variant) == "splice") or variant.name in _TERT_PROMOTER
        if not drives:
            return Interpretation(note=NO_PROTEIN_CHANGE)
    if verdict_of(statement) == "wild type" and not variant.change:
        return wild_type(gene, variant.label)
    if variant.form is None and "splice" in statement.values("kind"):
        variant = replace(variant, form="splice")
    return observed(statement, variant)
