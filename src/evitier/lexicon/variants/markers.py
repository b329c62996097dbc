"""Variants with a name of their own, which needs no gene beside it: MSI, TMB, EGFRvIII."""

from evitier.lexicon.variants.fusions import fusion
from evitier.lexicon.variants.variant import Variant
from evitier.text.patterns import lazy_regex

_MSI = r"(?:msi|microsatellite instability)"
_MMR = r"(?:mmr|(?:dna )?mismatch repair(?: \(mmr\))?)"
_TMB = r"(?:[bt]?tmb|(?:tumou?r )?mutation(?:al)? (?:burden|load)(?: \(tmb\))?)"
_LEVEL = "(?:level |frequency )?"
_MSI_HIGH = Variant("MSI", "signature", "High")
_TMB_HIGH = Variant("TMB", "signature", "High")
_STABLE = Variant("MSI", "signature", "Stable")
_PHILADELPHIA = fusion("BCR", "ABL1")
# For folded text.
_MARKERS = {
    rf"{_MSI} (?:low|l)|low {_LEVEL}{_MSI}": Variant("MSI", "signature", "Low"),
    r"mss|microsatellite stab(?:le|ility)|(?:msi|ms) stable": _STABLE,
    rf"pmmr|{_MMR} proficien(?:t|cy)|proficient {_MMR}": _STABLE,
    rf"(?:high {_LEVEL})?{_MSI}(?: high| h)?|microsatellite (?:un|in)stable": _MSI_HIGH,
    rf"dmmr|mmr ?d|{_MMR} deficien(?:t|cy)|(?:deficient|defective) {_MMR}": _MSI_HIGH,
    rf"{_TMB} (?:low|l)|low(?:er)? {_TMB}": Variant("TMB", "signature", "Low"),
    rf"{_TMB} (?:high|h)|(?:high(?:er)?|elevated|h) (?:nonsynonymous |somatic )?{_TMB}": _TMB_HIGH,
    r"tumou?r mutation(?:al)? (?:burden|load)": _TMB_HIGH,
    r"egfr ?v(?:ariant )?iii": Variant("EGFR", "transcript", "VIII"),
    r"ar ?v7|(?:ar|androgen receptor) splice variant 7": Variant("AR", "transcript", "AR-V7"),
    r"philadelphia (?:chromosome(?: \(ph\))?(?: positive)?|positive)": _PHILADELPHIA,
    r"ph(?:\+|\(\+\)| positive)": _PHILADELPHIA,
}
MARKER = lazy_regex(rf"\b(?:{'|'.join(f'({words})' for words in _MARKERS)})(?!\w| like\b)")
MARKER_VARIANTS = list(_MARKERS.values())


def marker_named(words: str) -> Variant | None:
    """The marker that folded words name as a result: "tumour mutational burden" alone is none."""
    found = MARKER.fullmatch(words)
    if not (found and found.lastindex) or (words.startswith("tumo") and words.endswith(("burden", "load"))):
        return None
    return MARKER_VARIANTS[found.lastindex - 1]
