"""From a statement to its alterations. What is denied is never present, and what is unclear draws a question."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from evitier.evidence.alteration import Alteration, Oncogenicity, ResultStatus
from evitier.laboratory import copy_number, questions
from evitier.laboratory.changes import as_written, change_of, meanings_of
from evitier.laboratory.genes import is_well_known
from evitier.laboratory.her2 import is_her2_test, read_her2
from evitier.laboratory.markers import is_stain, read_signature, read_stain
from evitier.laboratory.reading import Reading, asking, named, verdict_of
from evitier.laboratory.statements import Statement
from evitier.laboratory.tokens import Token
from evitier.lexicon.variants import Variant, parse
from evitier.lexicon.variants.fusions import POSITIVE_MEANS_FUSED, fusion

NO_PROTEIN_CHANGE = "changes no protein"
ORDINARY_COPIES = "ordinary copy number"
CHANGING = frozenset(["missense", "nonsense", "frameshift", "in frame", "splice", "start or stop lost"])
_UNCHANGING = frozenset(["silent", "noncoding"])
_CLASS_NAMES = {"nonsense": "truncating mutation", "missense": "missense mutation", "variant": "alteration"}
_BY_TIER = {"1": "likely oncogenic", "2": "likely oncogenic", "3": "uncertain", "4": "uncertain"}
_STATUSES: dict[str, ResultStatus] = {
    "": "present",
    "present": "present",
    "absent": "absent",
    "wild type": "absent",
    "not assessed": "not assessed",
    "equivocal": "not assessed",
    "filtered": "filtered",
}


def read_statement(statement: Statement, section: Sequence[Token] = (), in_file: bool = False) -> Reading:
    """Args:
    statement: What a line or a row says of one gene or marker.
    section: What its heading says, which counts where the statement itself is silent.
    in_file: Whether a program wrote it, so that an unknown gene or change is no slip of the hand.
    """
    statement = _under(statement, section)
    reading = _read(statement, in_file)
    if reading.question or not reading.alterations:
        return reading
    classes = statement.values("class") or [_BY_TIER[tier] for tier in statement.values("tier")]
    if doubt := questions.doubt_about(statement, reading):
        # The answer takes the place of the whole row, so it carries the row's class.
        doubt.suggestions[0] += f" ({classes[0]})" if classes else ""
        return doubt
    is_germline = "germline" in statement.values("origin") and "somatic" not in statement.values("origin")
    reading.alterations = [
        replace(
            each,
            germline=is_germline,
            reported_class=cast(Oncogenicity, classes[0]) if classes and each.status == "present" else None,
        )
        if classes or is_germline
        else each
        for each in reading.alterations
    ]
    return reading


def _under(statement: Statement, section: Sequence[Token]) -> Statement:
    tokens = list(statement.tokens)
    is_measured = bool(statement.of("score", "degree") or statement.measures("tps", "cps"))
    for token in section:
        if token.kind in ("result", "doubt"):
            applies = not statement.of("result", "negation") and not is_measured
        elif token.kind == "kind":
            applies = not statement.of("protein", "dna", "kind", "score", "method")
        elif token.kind in ("class", "tier"):
            applies = not statement.of("class", token.kind)
        else:
            applies = not statement.of(token.kind, "protein" if token.kind == "method" else "")
        tokens += [token] * applies
    return replace(statement, tokens=tokens) if section else statement


def _read(statement: Statement, in_file: bool) -> Reading:
    subject = statement.subject
    if subject is None:
        words = " ".join(each.text for each in statement.of("protein", "dna", "exon", "kind", "word"))
        variant = parse(words)
        if not (variant and variant.gene and is_well_known(variant.gene)) or (
            variant.codons and not variant.change
        ):
            return questions.without_gene(statement)
        return _observed(
            replace(statement, tokens=[each for each in statement.tokens if each.kind != "word"]), variant
        )
    if subject.kind == "marker":
        return read_signature(statement, subject.value)
    if subject.kind == "fusion":
        return _observed(statement, _fusion(subject.value))
    if subject.kind == "variant":
        return _observed(statement, named(subject.value))
    gene = subject.value
    if statement.of("further") and statement.is_denied:
        return Reading(note="nothing further was detected")
    if meanings := subject.text != gene and meanings_of(subject.text, _words(statement)):
        return asking(f"“{subject.text}” has stood for more than one gene. Which is it?", meanings)
    if statement.of("protein", "dna") or (statement.of("genomic") and gene == "TERT"):
        return _change(statement, gene, in_file)
    if gene == "ERBB2" and is_her2_test(statement):
        return read_her2(statement)
    if is_stain(statement, gene):
        return read_stain(statement, gene)
    return _class(statement, gene, in_file)


def _fusion(pair: str) -> Variant:
    first, second = pair.split("::")
    if first == second:
        return named(f"{first} Intragenic Rearrangement")
    return parse(f"{pair} Fusion") or fusion(first, second)


def _change(statement: Statement, gene: str, in_file: bool) -> Reading:
    protein, dna, exon, genomic = (
        next(iter(statement.values(kind)), "") for kind in ("protein", "dna", "exon", "genomic")
    )
    kinds = statement.values("kind")
    variant = change_of(gene, protein, dna, exon, genomic)
    if variant is None and not in_file:
        return questions.about_gene(statement)
    if variant is None and not (protein or dna):
        return Reading(note=NO_PROTEIN_CHANGE)
    variant = variant or as_written(gene, protein, dna, kinds)
    is_unchanged = variant.form == "synonymous" or (_UNCHANGING & {*kinds} and not CHANGING & {*kinds})
    is_known_effect = (variant.form == "splice" and gene == "MET") or variant.name in (
        "TERT C228T",
        "TERT C250T",
    )
    if in_file and is_unchanged and not is_known_effect:
        return Reading(note=NO_PROTEIN_CHANGE)
    if verdict_of(statement) == "wild type" and not variant.change:
        return _wild_type(gene, variant.label)
    if "splice" in kinds and variant.form is None:
        variant = replace(variant, form="splice")
    return _observed(statement, variant)


def _class(statement: Statement, gene: str, in_file: bool) -> Reading:
    """A statement without a precise change: an exon, a copy number, a fusion, a wild type."""
    kinds, verdict = set(statement.values("kind")), verdict_of(statement)
    region = " ".join(statement.values("exon", "codon"))
    is_general = kinds <= {"mutation", "variant"} and not statement.of("word")
    if verdict == "wild type" and not kinds & {"fusion", "amplification", "other"}:
        return _wild_type(gene, region)
    if "fusion" in kinds or (
        is_general and "mutation" not in kinds and verdict and _is_tested_for_fusion(statement, gene)
    ):
        return _observed(statement, fusion(gene))
    if verdict == "absent" and is_general:
        return _wild_type(gene, region)
    if (
        not region
        and (kinds & copy_number.KINDS or statement.measures(*copy_number.LABELS))
        and not kinds & CHANGING
    ):
        whole = parse(f"{gene} {_words(statement)}")
        if "other" not in kinds and not (
            whole and (whole.alteration == "chromosome" or statement.of("word"))
        ):
            return _copies(statement, gene)
    if in_file and kinds & _UNCHANGING and not kinds & CHANGING:
        return Reading(note=NO_PROTEIN_CHANGE)
    if verdict == "not assessed" and is_general:
        return _observed(statement, named(f"{gene} {'Mutation' if kinds or region else 'Alteration'}"))
    known = [each for each in statement.tokens if each.kind != "word"]
    specific = [
        _CLASS_NAMES.get(kind, kind) for kind in dict.fromkeys(statement.values("kind")) if kind != "variant"
    ]
    if variant := parse(f"{gene} {_words(statement)}"):
        return _observed(replace(statement, tokens=known), variant)
    is_mutated = verdict == "present" or statement.of("class")
    tried = [f"{region} {each}" for each in specific] + [f"{region} mutation"] * bool(
        region or (kinds and is_mutated)
    )
    tried += (
        ["mutation"] if statement.of("class") or (verdict == "present" and statement.of("origin")) else []
    )
    tried += (
        ["positive"]
        if verdict == "present" and not kinds and "sequencing" not in statement.values("method")
        else []
    )
    for words in tried:
        variant = parse(f"{gene} {words}")
        if variant and (words != "positive" or variant.alteration != "expression"):
            return _observed(statement, variant)
    return questions.about_gene(statement)


def _is_tested_for_fusion(statement: Statement, gene: str) -> bool:
    return gene in POSITIVE_MEANS_FUSED and not statement.of("exon", "codon")


def _words(statement: Statement) -> str:
    return " ".join(
        each.text or each.value for each in statement.of("protein", "dna", "exon", "codon", "kind", "word")
    )


def _wild_type(gene: str, region: str) -> Reading:
    flags = (f"The result speaks only of {region}.",) if region else ()
    return Reading([Alteration(variant=named(f"{gene} Wildtype"), value=region, flags=flags)])


def _copies(statement: Statement, gene: str) -> Reading:
    label, value, cutoff, flags = copy_number.copy_number_of(statement)
    if not label and (value or statement.is_denied):
        return Reading(note=ORDINARY_COPIES)
    if not label:
        return questions.about_gene(statement)
    if label == "Gain" and not value and not statement.is_denied:
        flags += ("A gain is no amplification. If the laboratory means one, type it so.",)
    reading = _observed(statement, named(f"{gene} {label}"))
    reading.alterations = [
        replace(each, value=value, cutoff=cutoff, flags=each.flags + flags) for each in reading.alterations
    ]
    return reading


def _observed(statement: Statement, variant: Variant) -> Reading:
    verdict, measure = verdict_of(statement), _allele_frequency(statement, variant)
    frequency = None if measure is None else _fraction(measure)
    is_nil = measure is not None and (
        measure.number == 0 or (measure.text.strip().startswith("<") and not verdict)
    )
    is_denied_by_heading = any(not each.text for each in statement.of("result")) and verdict == "absent"
    if (
        verdict == "conflicting"
        or (is_nil and verdict == "present")
        or (is_denied_by_heading and frequency and not is_nil)
    ):
        return questions.present_or_absent(variant.name)
    flags = [f"The laboratory wrote {variant.written}."] if variant.written else []
    flags += ["The laboratory calls it equivocal."] * (verdict == "equivocal")
    flags += [each.value for each in statement.of("flag")]
    population = next((_fraction(each) for each in statement.measures("population")), None)
    result = Alteration(
        variant=variant,
        status="absent" if is_nil else _STATUSES[verdict],
        value=" ".join(statement.values("exon")) if variant.alteration == "fusion" else "",
        allele_frequency=None if is_nil else frequency,
        population_frequency=population,
        flags=tuple(flags),
    )
    return Reading([result])


def _allele_frequency(statement: Statement, variant: Variant) -> Token | None:
    if labelled := statement.measures("frequency"):
        return labelled[0]
    if variant.alteration not in ("mutation", "fusion", "transcript"):
        return None
    unlabelled = statement.measures("")
    percents = [each for each in unlabelled if "%" in each.text]
    return next(iter(percents or [each for each in unlabelled if 0 <= (each.number or 0) < 1]), None)


def _fraction(measure: Token) -> float | None:
    number = measure.number or 0
    fraction = round(number / 100 if "%" in measure.text or number > 1 else number, 8)
    return fraction if 0 <= fraction <= 1 else None
