"""Which words of a report are genes. Many aliases of genes are also words or abbreviations."""

import re
from functools import lru_cache

from evitier import lexicon
from evitier.laboratory.statements import mane, vocabulary
from evitier.lexicon.variants import Variant, parse
from evitier.lexicon.variants.fusions import drives_by_fusion, fusion, may_fuse
from evitier.lexicon.variants.genes import is_oncogene, role_of
from evitier.lexicon.variants.symbols import cached_by_genes, family_members, gene_named

_PARTNER = r"[A-Za-z][A-Za-z\d]*(?:-(?:\d\w?|AS\d|\d+[A-Z]\d+\.\d+)(?![A-Za-z\d])|\.\d+)?"
_PLACE = r"(?: ?\((?:(?:exon ?|ex?)?\d\d?|NM_[\d.]+)\))?(?::(?:exon ?|ex?)\d\d?)?"
_PAIR = re.compile(
    rf"(?P<first>{_PARTNER}){_PLACE}(?P<joint> ?:: ?|--|[-_/:]| - )(?P<second>{_PARTNER}){_PLACE}"
    r"(?:\.[A-Z]\d+[A-Z]\d+[\w.]*)?(?![A-Za-z\d])"
)
_FUSION = re.compile("fusion|rearrang|transloc", re.IGNORECASE)


@lru_cache(maxsize=1 << 16)
def is_well_known(gene: str) -> bool:
    known = lexicon.load()
    concept = known.find(gene, "gene")
    return concept is not None and (known.is_well_known(concept) or concept.id is None or bool(role_of(gene)))


@cached_by_genes(1 << 14)
def gene_in_text(name: str) -> str | None:
    """The gene of a word that no column vouches for: a symbol in capitals, or a name of a cancer gene."""
    if len(name) < 2 or not name[0].isalpha() or not (symbol := gene_named(name)):
        return None
    if family_members(symbol) and name.islower() and len(name) > 4:
        return None
    if name == symbol or (name.upper() == symbol.upper() and is_well_known(symbol)):
        return symbol
    if "-" in name and vocabulary.plain(name.rpartition("-")[2]) in vocabulary.words():
        return None
    if lexicon.load().find(name, "disease") and any(map(str.isdigit, name)):  # MEN2A is a name of RET too
        return None
    has_digit = any(map(str.isdigit, name))
    if is_well_known(symbol):
        is_respelt = re.sub("^c-|-", "", name.lower()) == symbol.lower()
        return symbol if has_digit or is_respelt or name.isupper() else None
    return symbol if has_digit and len(name) > 4 and name[:3].isalpha() and name.isupper() else None


@cached_by_genes(1 << 15)
def gene_in_column(cell: str) -> str | None:
    """The first gene of a cell: `KIT`, `KIT^ENSG00000157404.16`, `KIT(218),KDR(83716)`."""
    for name in (cell, *re.split(r"[\^(,;|& ]", cell)[:2]):
        if name.startswith("ENS"):
            name = mane.gene_of(name) or ""
        if name and (symbol := gene_named(name)):
            return symbol
    return None


def unordered_pair(first: str, second: str) -> str:
    """Two genes as `5'::3'`, where a file gives no order. The one that drives takes its usual side."""
    driver, partner = (
        (second, first) if drives_by_fusion(second) > drives_by_fusion(first) else (first, second)
    )
    return f"{driver}::{partner}" if fusion(driver).upstream else f"{partner}::{driver}"


def fusion_at(text: str, at: int) -> tuple[str, int] | None:
    """The fusion whose two genes are written at a place, as `EML4::ALK`, and where it ends."""
    if not (found := _PAIR.match(text, at)):
        return None
    names, joint = (found["first"], found["second"]), found["joint"].strip()
    if joint in ("::", "--"):
        first, second = (gene_named(name) or name for name in names)
        return (f"{first}::{second}", found.end()) if any(map(gene_named, names)) else None
    if any(vocabulary.plain(name) in vocabulary.words() for name in names) or gene_named(found[0]):
        return None
    genes = [gene for name in names if (gene := gene_in_text(name))]
    if len(genes) < 2 or not may_fuse(*genes):
        return None
    is_known = (known := parse(found[0])) is not None and known.alteration == "fusion"
    # `KRAS/NRAS`, `MLH1-PMS2` and `KRAS-TP53 mutations` are lists.
    is_said = joint in "-_" and _FUSION.search(text) is not None
    has_partner = found["joint"] in "-_" and any(map(is_oncogene, genes)) and not all(map(role_of, genes))
    return ("::".join(genes), found.end()) if is_known or is_said or has_partner else None


@lru_cache(maxsize=1 << 12)
def variant_in_one_word(word: str) -> Variant | None:
    """A cancer gene's variant without a space in it, such as `EGFRvIII`, `BRAFV600E` or `t(9;22)`."""
    variant = parse(word)
    if not variant or not variant.gene or not is_well_known(variant.gene) or family_members(variant.gene):
        return None
    if variant.alteration == "mutation" and "-" not in word.replace("MET-MET", ""):
        is_spelt = word.upper().startswith(variant.gene) or word[:3].isupper()
        return variant if is_spelt and (variant.change or variant.form or "mut" in word) else None
    is_translocation = variant.alteration == "fusion" and not word.isupper() and "-" not in word
    return (
        variant
        if variant.alteration == "transcript" or is_translocation or variant.form == "splice"
        else None
    )
