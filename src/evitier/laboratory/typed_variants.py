"""Variants as people type them, or paste them from a laboratory's report. Every piece is accounted for."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from evitier import lexicon
from evitier.evidence.typed import Typed
from evitier.laboratory.laboratory_words import Status, is_heading, status_in
from evitier.laboratory.pieces import Piece, has_columns, pieces_of, variants_in
from evitier.lexicon.variants import Variant, parse
from evitier.lexicon.variants.regions import exons_of, form_of
from evitier.lexicon.variants.symbols import gene_named

_BULLET = re.compile(r"^(?:[-*•·▪–]|\d{1,3}[.)])\s+")
_MEASURED = re.compile(r"%|\b(?:IHC|TPS|CPS)\b", re.IGNORECASE)
_ABSENT = "Not detected, so not matched. To match evidence on a wild type, type it as “wild type”."
_UNCERTAIN = "Not known to be pathogenic, so not matched."
_DOUBTFUL = "Does the tumour have it? Put what it has and what it lacks on separate lines."
_MOST_SUGGESTIONS = 3


class TypedReading(NamedTuple):
    typed: Typed
    variant: Variant | None = None
    """Set only for one that the tumour has."""


def read_variants(entries: Sequence[str]) -> list[TypedReading]:
    """What each piece of the entries stands for, in order."""
    readings = []
    for entry in entries:
        lines = [_BULLET.sub("", line.strip()) for line in entry.splitlines() if line.strip()]
        under: Status | None = None
        for line in lines:
            status, rest = status_in(line)
            if len(lines) > 1 and is_heading(rest):
                # The names of a table's columns do not end the section that it stands in.
                under = status or (under if has_columns(line) else None)
                readings.append(TypedReading(Typed(" ".join(line.split()), "heading")))
            else:
                readings += (each for piece in pieces_of(line, under) for each in _readings(piece))
    return readings


def _readings(piece: Piece) -> Iterator[TypedReading]:
    text, variants = " ".join(piece.text.split()), variants_in(piece.words)
    status, names = piece.status, ", ".join(each.name for each in variants) or None
    if status == "absent" and variants and all(each.alteration == "wild type" for each in variants):
        status = None
    # In `EGFR L858R (T790M not detected)` the words speak of only one.
    if status == "doubtful" or (status and len(variants) > 1 and "/" not in piece.words):
        yield TypedReading(Typed(text, "unknown", None, _DOUBTFUL))
    elif status == "absent":
        yield TypedReading(Typed(text, "absent", names, _ABSENT))
    elif status == "uncertain":
        yield TypedReading(Typed(text, "uncertain", names, _UNCERTAIN))
    elif not variants or not all(each.gene for each in variants):
        yield TypedReading(Typed(text, "unknown", None, *_question(text, piece.words)))
    else:
        asides = f"Left aside: {', '.join(piece.asides)}." if piece.asides else ""
        for each in variants:
            yield TypedReading(Typed(text, "understood", each.name, f"{_place(each)} {asides}".strip()), each)


def _place(variant: Variant) -> str:
    exons, form = exons_of(variant), form_of(variant)
    if not (variant.change and exons):
        return ""
    edit = {"deletion": "deletion", "insertion": "insertion", "splice": "splice change"}.get(form or "")
    return f"An exon {exons[0]} {edit}." if edit else f"In exon {exons[0]}."


def _question(text: str, words: str) -> tuple[str, list[str]]:
    first, _, rest = words.partition(" ")
    if first.upper() == "TMB":
        return "Does the laboratory call this high?", ["TMB High", "TMB Low"]
    if gene_named(first):
        readable = [each.name for word in rest.split()[:8] if (each := parse(f"{first} {word}"))]
        classes = (
            ("expression", "overexpression")
            if _MEASURED.search(text)
            else ("mutation", "amplification", "fusion")
        )
        suggestions = readable or [f"{first} {each}" for each in classes]
        return f"Which change of {first} is this?", suggestions[:_MOST_SUGGESTIONS]
    if (
        rest
        and parse(f"TP53 {rest}")
        and (meant := [each.name for gene in _genes_like(first) if (each := parse(f"{gene} {rest}"))])
    ):
        return f"Which gene is “{first}”?", meant[:_MOST_SUGGESTIONS]
    return "Which variant is this? Give a gene and its change, such as BRAF V600E.", []


def _genes_like(word: str) -> list[str]:
    """Well-known genes that are one slip of the hand away."""
    genes, word = _well_known_genes(word[:1].upper()), word.upper()
    swapped = [gene for gene in genes if sorted(gene) == sorted(word)]
    return list(dict.fromkeys(swapped + get_close_matches(word, genes, _MOST_SUGGESTIONS, 0.7)))


@cache
def _well_known_genes(initial: str) -> list[str]:
    known = lexicon.load()
    return [each.name for each in known.suggest(initial, "gene", 80) if known.is_well_known(each)]
