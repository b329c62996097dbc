"""Read what is typed after a gene, all of it: `exon 21 c.2573T>G (p.L858R)`, `amp`, `Non-V600`."""

import re
from dataclasses import dataclass, field, replace

from evitier.lexicon.variants import classes
from evitier.lexicon.variants.classes import CLASS, class_in_gene, class_named, other_than, star_allele
from evitier.lexicon.variants.exons import EXON, SHORT_NAME, exon_changes, short_named
from evitier.lexicon.variants.genes import transcript_of
from evitier.lexicon.variants.hotspots import codon_change, contradicts_itself, in_gene
from evitier.lexicon.variants.notation import NOTATION, Changes, read_notation, substitution
from evitier.lexicon.variants.regions import codons_of, form_of
from evitier.lexicon.variants.spelling import folded
from evitier.lexicon.variants.typed_classes import typed_class
from evitier.lexicon.variants.variant import Variant
from evitier.text.patterns import lazy_regex

_WORDS_WITHOUT_BEARING = (
    "gene|protein|mrna|in ?frame|in|of|at|the|somatic|germline|(?:likely )?pathogenic|detected|present|point"
    "|missense|nonsense|(?:homo|hetero)zyg(?:ous|osity)|variant|substitution|intronic|nuclear|cytoplasmic|p16"
    r"|[35]' ?utr|intron \d+|focal|high level|rare|partial|large|copy neutral|n terminal|hotspot"
)
_REGION_OF_CHANGE = r"(?:splice site|splice region|promoter)(?= +\(?(?:[a-z]\.?)?[ \d])|null(?= \()"
_FILLER = lazy_regex(rf"(?:[ ()\[\],:;_]|(?:{_WORDS_WITHOUT_BEARING}|{_REGION_OF_CHANGE})\b)*")
# Compiled on first use, since labelling imports this module and never needs it.
_CLASS = lazy_regex(rf"{CLASS}\b|\+$")
_CODON = lazy_regex(r"codon (\d{1,5})\b")
_SILENT = lazy_regex(r"p\.\(?=\)?")
_BARE_CODON = lazy_regex(r"\bp\.-?([1-9]\d*)(?=_\d+(?:ins|dup)|fs)")
_NEIGHBOURS = lazy_regex(r"([A-Z])(\d{1,5})/([A-Z]?)(\d{1,5})")


@dataclass
class _Pieces:
    changes: list[Changes] = field(default_factory=list)
    exon: re.Match[str] | None = None
    kinds: list[Variant] = field(default_factory=list)


def described(words: str, gene: str | None) -> Variant | None:
    """The one variant of `gene` that evened `words` describe; None if any of them is not understood."""
    words = words.lstrip(" ):").removeprefix(f"{gene} ")
    plain = folded(words).strip()
    if gene and (named := typed_class(plain, gene)):
        return named
    if gene and (allele := star_allele(gene, plain.removeprefix(gene.lower()).removesuffix(" homozygosity"))):
        return allele
    if (pair := _NEIGHBOURS.fullmatch(words.upper())) and int(pair[4]) == int(pair[2]) + 1:
        label = f"{pair[1]}{pair[2]}/{pair[3] or pair[1]}{pair[4]}"
        return Variant(gene, "mutation", label, codons=(int(pair[2]), int(pair[4])))
    if plain.startswith("non "):
        left_out = described(words.lstrip("-")[4:], gene)
        if left_out and left_out.codons:
            return other_than(left_out)
    if (silent := _SILENT.search(words)) and (variant := described(words.replace(silent[0], " "), gene)):
        return _unchanged(variant)
    words = _BARE_CODON.sub(lambda found: _with_residue(found, gene), words)
    pieces = _cut(words) or _cut(_in_usual_case(words))
    return _joined(pieces, gene) if pieces else None


def _with_residue(found: re.Match[str], gene: str | None) -> str:
    """Some tools leave the residue out: `p.598_599insDFR`, `p.-287fs`."""
    transcript, codon = transcript_of(gene), int(found[1])
    residue = transcript.protein[codon - 1 : codon] if transcript else ""
    return f"p.{residue}{codon}" if residue else found[0]


def _unchanged(variant: Variant) -> Variant | None:
    """A DNA change that was given with `p.(=)`, under the name of its residue where that is known."""
    transcript, codons = transcript_of(variant.gene), codons_of(variant)
    if variant.codons or not variant.change or form_of(variant):
        return variant if form_of(variant) in ("splice", "synonymous") else None
    if transcript and codons and (residue := transcript.protein[codons[0] - 1 : codons[0]]):
        return replace(substitution(residue, codons[0], "="), gene=variant.gene, dna=variant.label)
    return replace(variant, form="synonymous")


def _in_usual_case(words: str) -> str:
    return re.sub(r"\b[CGP]\.|(?<=\d)(?:DEL|INS|DUP)", lambda part: part[0].lower(), words.upper())


def _cut(words: str) -> _Pieces | None:
    pieces, plain, at = _Pieces(), folded(words), 0
    while (filler := _FILLER.match(plain, at)) and (at := filler.end()) < len(words):
        # The sign of `-124C>T` is no hyphen.
        signed = at - 1 if words[at].isdigit() and f" {words[:at]}".endswith((" -", "(-")) else at
        if found := SHORT_NAME.match(words, at):
            pieces.changes.append(short_named(found[0]))
        elif (found := EXON.match(words, at)) and not pieces.exon and not found["gene"]:
            pieces.exon = found
        elif (found := NOTATION.match(words, signed)) and (changes := read_notation(found)):
            pieces.changes.append(changes)
        elif found := _CODON.match(plain, at):
            pieces.changes.append((codon_change(int(found[1])),))
        elif found := _CLASS.match(plain, at):
            kind = classes.GAIN if "gain" in found[0] else class_named(found[0])
            pieces.kinds.append(kind or classes.POSITIVE)
        else:
            return None
        at = found.end()
    return pieces


def _joined(pieces: _Pieces, gene: str | None) -> Variant | None:
    kinds = pieces.kinds
    if not pieces.changes and not pieces.exon:
        if len(kinds) > 1:
            kinds = [kind for kind in kinds if kind is not classes.POSITIVE]
        if len(set(kinds)) > 1 and all(kind.alteration == "mutation" for kind in kinds):
            kinds = [kind for kind in kinds if kind is not classes.MUTATION]
        return class_in_gene(kinds[0], gene) if gene and len(set(kinds)) == 1 else None
    variant = _one_change(pieces.changes, gene) if pieces.changes else None
    if pieces.exon:
        variant = _in_exon(pieces, pieces.exon, variant, gene) if variant or not pieces.changes else None
    if variant is None:
        return None
    if kinds == [classes.PHOSPHORYLATION] and not variant.change:
        return Variant(gene, "phosphorylation", f"{variant.label} Phosphorylation", codons=variant.codons)
    fitting = ("mutation", "polymorphism", "unspecified")
    if any(kind.alteration not in fitting and kind.label not in ("Positive", "Deletion") for kind in kinds):
        return None
    # `in_gene` is cached, and variants that differ only in `dna` are equal.
    named = in_gene(replace(variant, dna=None), gene)
    variant = replace(named, dna=variant.dna or named.dna)
    return None if contradicts_itself(variant) else variant


def _one_change(changes: list[Changes], gene: str | None) -> Variant | None:
    """The protein change, with its DNA change if that is given too; None for two of either."""
    named = [group for group in changes if group[0].codons or group[0].exons]
    # Two names of one change, as in `D1028H (D1010H)`, count once.
    in_protein = list({tuple(in_gene(each, gene) for each in group): group for group in named}.values())
    in_dna = list(
        dict.fromkeys(
            group[0] for group in changes if group[0].alteration == "mutation" and group not in named
        )
    )
    if len(in_protein) > 1 or len(in_dna) > 1 or not (in_protein or in_dna or len(set(changes)) == 1):
        return None
    if not in_protein:
        return in_dna[0] if in_dna else changes[0][0]
    first, *others = in_protein[0]
    if others:
        return replace(
            first, label="/".join([first.label, *(other.label[-1] for other in others)]), change=None
        )
    return replace(first, dna=in_dna[0].label) if in_dna else first


def _in_exon(
    pieces: _Pieces, exon: re.Match[str], change: Variant | None, gene: str | None
) -> Variant | None:
    edits = (kind.label for kind in pieces.kinds if kind.label in ("Deletion", "Truncating Mutation"))
    edit = exon["edit"] or next(edits, "mutation")
    regions = exon_changes(exon["numbers"], edit)
    if len(regions) != 1:
        return None
    if change is None or (regions[0].form == "splice" and not change.codons):
        return regions[0]
    if regions[0].form and change.form == "substitution" and regions[0].form != "splice":
        return None
    return replace(change, exons=regions[0].exons)
