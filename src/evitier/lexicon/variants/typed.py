"""Read one variant as CIViC spells it, or as people and laboratory reports type it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from evitier.lexicon.variants.chromosomes import chromosomal
from evitier.lexicon.variants.description import described
from evitier.lexicon.variants.fusions import (
    TRANSLOCATION,
    drives_by_fusion,
    fusion,
    is_known_fusion,
    may_fuse,
    translocation,
)
from evitier.lexicon.variants.genes import is_oncogene, role_of
from evitier.lexicon.variants.hotspots import FAMOUS, in_gene
from evitier.lexicon.variants.respelling import respelt
from evitier.lexicon.variants.spelling import evened, folded
from evitier.lexicon.variants.symbols import cached_by_genes, family_members, gene_named
from evitier.lexicon.variants.typed_classes import MARKER_NAMES, typed_marker
from evitier.lexicon.variants.variant import Variant
from evitier.text.patterns import lazy_regex

_LONGEST = 600  # a tandem duplication, spelt out
_TRANSCRIPT = r"(?:[NX][MPGC]_|ENS[TP]|LRG_)\d+(?:\.\d+|t\d)?"
_FREQUENCY = r"(?:\b(?:[VM]?AF|allele fr\w+)[ :=]+[\d.,]+ ?%?|(?<![\w.])[\d.,]+ ?%(?: VAF)?)"
_COPIES = r"(?:\b(?:CN|copy number)[ :=]+\d[\d.]*|(?<![\w.])\d+ copies|(?<![\w.])[\d.]+ muts?(?:ations)?/Mb)"
_BESIDE_THE_POINT = lazy_regex(f"{_TRANSCRIPT}|{_FREQUENCY}|{_COPIES}", re.IGNORECASE)
_ARTICLE = lazy_regex(r"^(?:[Aa]n?|[Tt]he) ")
_EMPTY_BRACKETS = lazy_regex(r"[(\[][ ,;]*[)\]]")

_FUSED = r"(?:gene )?(?:fusions?|rearrange(?:ments?|d)|translocation)(?: gene| transcript| protein)?"
_JUNCTION = lazy_regex(r" \(?((?:e\d+(?:[-+]\d+)?|\?)::(?:e\d+(?:[-+]\d+)?|\?))\)?(?= |$)", re.IGNORECASE)
_BREAKPOINTS = r"\(?(?:[eb]\d+a\d+|[a-z]\d+[;:][a-z]\d+|p\d{3}|v(?:ariant )?\d[ab/]*)\)?"
_PAIR = lazy_regex(
    rf"(?:(?P<said_first>{_FUSED}):? (?:of )?)?(?P<pair>[\w?.-]+ ?(?:::|[-/:]) ?[\w?.-]+)"
    rf"(?: {_BREAKPOINTS})?(?P<said>[ -]{_FUSED})?(?: {_BREAKPOINTS})?(?:[ -]positive|[ -]detected|\+)?",
    re.IGNORECASE,
)
_EXON_OF_PARTNER = lazy_regex(r"(?<=\w)\((?:ex?)?\d\d?\)")
_TWO_SYMBOLS = lazy_regex(r"[A-Z][A-Z\dorf]{2,9}-[A-Z][A-Z\dorf]{2,9}")
_SYMBOL = lazy_regex(r"[A-Z][A-Z\dorf.-]+")
_JOINT = lazy_regex(" ?(::|--?|[/:]) ?")
_ANY_PARTNER = ("v", "V", "?")
_HGVS_PREFIX = lazy_regex(r"[cgmnpr]\.", re.IGNORECASE)
# Each of these names has stood for both genes.
_SHARED_NAMES = {"MLL4": ("KMT2B", "KMT2D"), "TAZ": ("TAFAZZIN", "WWTR1")}
_SHARED_NAME = lazy_regex(rf"\b(?:{'|'.join(_SHARED_NAMES)})\b", re.IGNORECASE)
_GENE_LAST = lazy_regex(r"(?P<words>.+?)(?: (?:of|in)(?: the)?)? (?P<gene>\S+)(?: gene)?", re.IGNORECASE)


@cached_by_genes(20_000)
def parse(text: str) -> Variant | None:
    """One variant, or None where the text is not surely one: a gene alone, two variants, a negative result.

    Args:
        text: A variant in any usual spelling, such as `EGFR ex19del`, `her2 amp`, `EML4-ALK` or
            `NM_004333.6(BRAF):c.1799T>A (p.Val600Glu)`.
    """
    found = readings(text)
    return found[0] if len(found) == 1 else None


def parse_all(text: str) -> tuple[Variant, ...]:
    """As `parse`, but `EML4-ALK L1196M` gives the fusion and then the change of ALK."""
    if not (variant := parse(text)):
        return ()
    if variant.alteration == "mutation":
        for name, words in _splits(_tidied(text)):
            if (fused := _fusion(name)) and described(words, fused.gene) == variant:
                return fused, variant
    return (variant,)


def readings(text: str) -> tuple[Variant, ...]:
    """Each variant that a text may mean: two where its gene's name has stood for two genes, as MLL4 has."""
    if len(text) > _LONGEST:
        return ()
    text = _tidied(text)
    if shared := _SHARED_NAME.search(text):
        genes = _SHARED_NAMES[shared[0].upper()]
        texts = [text.replace(shared[0], gene) for gene in genes]
        named = [each for gene, each in zip(genes, texts, strict=True) if gene in text.upper()]
        return tuple(filter(None, map(_variant, named or texts)))
    return (variant,) if (variant := _variant(text)) else ()


def _tidied(text: str) -> str:
    text = _EMPTY_BRACKETS.sub(" ", _BESIDE_THE_POINT.sub(" ", evened(text)))
    return respelt(_ARTICLE.sub("", " ".join(text.split()).strip(" .,;:")))


def _variant(text: str) -> Variant | None:
    named = _marker(text) or _fusion(text) or chromosomal(text) or _of_gene(text)
    return named or _without_gene(text) or _unfamiliar_fusion(text)


def _marker(text: str) -> Variant | None:
    # CIViC repeats the gene in `AR AR-V7`, and reports repeat the name in brackets.
    words = re.sub(r"^(\w+) (?=\1|h )|:| status(?=.)", "", folded(text))
    variants = {typed_marker(" ".join(part.strip(")").split())) for part in words.split(" (")}
    return typed_marker(words) or (variants.pop() if len(variants) == 1 else None)


def _fusion(text: str) -> Variant | None:
    if found := TRANSLOCATION.fullmatch(text):
        return translocation(found)
    if junction := _JUNCTION.search(text):
        fused = _fusion(text.replace(junction[0], ""))
        return fused and replace(fused, label=junction[1].lower())
    found = _PAIR.fullmatch(_EXON_OF_PARTNER.sub("", text))
    if not found or ("::" not in (pair := found["pair"]) and gene_named(pair)):
        return None
    for joint in _JOINT.finditer(pair):
        names = [name for name in (pair[: joint.start()], pair[joint.end() :]) if name not in _ANY_PARTNER]
        genes = [gene for name in names if (gene := gene_named(name))]
        if len(genes) == len(names) == 1 and joint[1] == "::":
            return fusion(genes[0], upstream=pair.startswith(names[0]))
        if len(genes) == 1 and joint[1] == "::" and drives_by_fusion(genes[0]):
            # A partner may be an RNA gene or a locus that the lexicon lacks.
            symbols = [gene_named(name) or name for name in names]
            return fusion(*symbols) if all(map(_SYMBOL.fullmatch, symbols)) else None
        if len(genes) == 2:
            if genes[0] == genes[1] and joint[1] != "/":
                return Variant(genes[0], "unspecified", "Intragenic Rearrangement")
            said = found["said"] or found["said_first"] or joint[1] == "--"
            if (said and may_fuse(*genes)) or is_known_fusion(genes[0], joint[1], genes[1]):
                return fusion(*genes)
    return None


def _unfamiliar_fusion(text: str) -> Variant | None:
    """`AKAP9-BRAF`: a gene with many partners, and one of no role in cancer. `JAK2-STAT3` is a pathway."""
    variant = _fusion(f"{text} fusion") if _TWO_SYMBOLS.fullmatch(text) else None
    if not (variant and variant.partner and (drives_by_fusion(variant.gene) or is_oncogene(variant.gene))):
        return None
    return None if role_of(variant.partner) or family_members(variant.partner) else variant


def _of_gene(text: str) -> Variant | None:
    for name, words in _splits(text):
        if _HGVS_PREFIX.match(name) or name.upper() in MARKER_NAMES:
            continue
        gene = None if "::" in name else gene_named(name.removesuffix("1/2"))
        # A mutation of a fusion, as in `BCR-ABL T315I`, is one of the gene that drives it.
        fused = None if gene else _fusion(name)
        if fused and (variant := described(words, fused.gene)) and variant.alteration == "mutation":
            return variant
        if gene and (variant := described(words, gene)):
            return variant
    return None


def _splits(text: str) -> Iterator[tuple[str, str]]:
    """The ways to cut a text into a gene's name and the rest, likeliest first."""
    text = text.lstrip("( ")
    symbol, space, rest = text.partition(" ")
    if space and role_of(symbol):
        yield symbol, space + rest  # before longer names, by which `AR c.*27del` would be of the gene ARC
    cuts = [cut.start() for cut in re.finditer(r"[ (),:;_+*-]", text)]
    for cut in reversed(cuts):
        yield text[:cut], text[cut:]
    if found := _GENE_LAST.fullmatch(text):
        yield found["gene"], found["words"]
    if found := re.fullmatch(r"(?i)(germline|somatic|high|low) (\S+)( .+)", text):
        yield found[2], found[1] + found[3]
    first_word = text[: cuts[0]] if cuts else text
    if not gene_named(first_word) and not described(text, None):
        for cut in range(len(first_word) - 2, 2, -1):
            yield text[:cut], text[cut:]


def _without_gene(text: str) -> Variant | None:
    """An rs number, or a change so well known that it names its gene."""
    variant = described(text, None)
    if variant and (gene := FAMOUS.get(variant.label)):
        return in_gene(variant, gene)
    return variant if variant and variant.label.startswith("rs") else None
