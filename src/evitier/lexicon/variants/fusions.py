"""Which two genes joined by a hyphen or slash are a fusion, and which of them drives it."""

import re
from functools import lru_cache

from evitier.lexicon.variants.variant import Variant
from evitier.text.patterns import lazy_regex

_TRK = "NTRK NTRK1 NTRK2 NTRK3"
POSITIVE_MEANS_FUSED = frozenset(f"ALK NRG1 RET ROS1 {_TRK}".split())
# With a hyphen before them these are a fusion, even where the text does not say so.
_TELLING = POSITIVE_MEANS_FUSED | frozenset("ABL1 ABL2 ETV1 FLI1 NUTM1 PDGFRA PDGFRB RARA TFE3".split())
# Genes that fuse with many partners, by the side that they take.
_DOWNSTREAM = _TELLING | frozenset(
    "BRAF CRLF2 CSF1R DDIT3 ERG ETV4 FGFR1 JAK2 MAML2 NR4A3 PDGFB RAF1 TFEB ZNF384".split()
)
_UPSTREAM = frozenset(
    "CIC DUX4 EWSR1 FGFR2 FGFR3 FOS FUS KMT2A MEF2D NUP98 PAX5 SRF SS18 TMPRSS2 VGLL2 YAP1 ZFTA".split()
)
_DRIVERS = frozenset(
    f"ABL1 ALK BRAF EGFR ERBB2 FGFR FGFR1 FGFR2 FGFR3 FLT3 JAK2 KDR KIT KRAS MET {_TRK} PDGFRA PDGFRB RET"
    " ROS1 SRC".split()
)
TRANSLOCATION = lazy_regex(r"t\((\d\d?)[;:](\d\d?)\)(?: ?\(([pq]\d\d)[\d.]*[;:][pq][\d.]+\))?")
# By the two chromosomes, and by the first band where they have several well-known fusions.
_TRANSLOCATIONS = {
    "1;13": "PAX7::FOXO1",
    "1;19 q23": "TCF3::PBX1",
    "2;5": "NPM1::ALK",
    "2;13": "PAX3::FOXO1",
    "4;11": "KMT2A::AFF1",
    "6;9 p22": "DEK::NUP214",
    "6;9 p23": "DEK::NUP214",
    "8;14": "IGH::MYC",
    "8;21": "RUNX1::RUNX1T1",
    "9;11": "KMT2A::MLLT3",
    "9;22": "BCR::ABL1",
    "9;22 q22": "EWSR1::NR4A3",
    "11;14": "IGH::CCND1",
    "11;22 p13": "EWSR1::WT1",
    "11;22 q24": "EWSR1::FLI1",
    "12;16 q13": "FUS::DDIT3",
    "12;21": "ETV6::RUNX1",
    "14;18": "IGH::BCL2",
    "15;17": "PML::RARA",
    "16;16": "CBFB::MYH11",
}
_KNOWN = frozenset(_TRANSLOCATIONS.values()) | frozenset(
    "BCR::FGFR1 BCR::JAK2 CIC::DUX4 COL1A1::PDGFB DNAJB1::PRKACA EML4::ALK ETV6::NTRK3 FGFR2::BICC1"
    " FGFR3::TACC3 FIP1L1::PDGFRA KIAA1549::BRAF MYB::NFIB NAB2::STAT6 NUP98::NSD1 P2RY8::CRLF2 PAX8::PPARG"
    " PCM1::JAK2 SS18::SSX1 SS18::SSX2 TCF3::HLF TMPRSS2::ERG"
    " ASPSCR1::TFE3 BRD4::NUTM1 CCDC6::RET CD74::NRG1 CD74::ROS1 CRTC1::MAML2 EGFR::RAD51 EGFR::SEPTIN14"
    " EZR::ROS1 GOPC::ROS1 KIF5B::ALK KIF5B::RET LMNA::NTRK1 NCOA4::RET PTPRZ1::MET SDC4::ROS1 SLC34A2::ROS1"
    " STRN::ALK TPM3::NTRK1 TPR::NTRK1 WWTR1::CAMTA1 ZFTA::RELA".split()
)
TRANSLOCATED = _DOWNSTREAM | _UPSTREAM | frozenset("BCL2 BCL6 CCND1 ETV6 FOXO1 IGH MYB MYC RUNX1".split())
"""Genes whose "translocation" is a chromosome's, where that of others is their protein's."""
FUSING = frozenset("ABL1 ALK EWSR1 FLI1 KMT2A NUP98 RARA RET ROS1 RUNX1".split())
"""Genes whose partners often go by old names."""


@lru_cache(maxsize=5_000)
def fusion(first: str, second: str | None = None, upstream: bool = False) -> Variant:
    """The fusion of a 5' and a 3' gene, or of one gene with any partner."""
    if second is None:
        return Variant(
            first, "fusion", "Fusion", upstream=first in _UPSTREAM or (upstream and first not in _DOWNSTREAM)
        )
    if f"{second}::{first}" in _KNOWN:
        first, second = second, first
    if second not in _DRIVERS and (first in _UPSTREAM or (first in _DRIVERS and second not in _DOWNSTREAM)):
        return Variant(first, "fusion", "Fusion", partner=second, upstream=True)
    return Variant(second, "fusion", "Fusion", partner=first)


def is_known_pair(variant: Variant) -> bool:
    return variant.name.split()[0] in _KNOWN


def is_reversed(variant: Variant) -> bool:
    """Whether a gene that drives only from the 3' side stands on the other."""
    return bool(variant.partner) and variant.upstream and variant.gene in POSITIVE_MEANS_FUSED | {"BRAF"}


def drives_by_fusion(gene: str | None) -> bool:
    return gene in TRANSLOCATED or gene in ("FGFR", "MET")


def may_fuse(first: str, second: str) -> bool:
    """False for a pair such as ALK/ROS1, which is a list even before the word "fusions"."""
    return first != second and not (first in _DRIVERS and second in _DRIVERS)


def is_known_fusion(first: str, joint: str, second: str) -> bool:
    """Whether two genes are a fusion with no word to say so, as in "BCR/ABL" but not in "PTEN/AKT1"."""
    if joint == "::" or f"{first}::{second}" in _KNOWN or f"{second}::{first}" in _KNOWN:
        return True
    return (
        joint != "/"
        and may_fuse(first, second)
        and (second in _TELLING or first in ("EWSR1", "KMT2A", "NUP98"))
    )


def translocation(found: re.Match[str]) -> Variant | None:
    """The fusion that a match of `TRANSLOCATION` is known to make."""
    pair = f"{found[1]};{found[2]}"
    genes = _TRANSLOCATIONS.get(f"{pair} {found[3]}") or _TRANSLOCATIONS.get(pair)
    return fusion(*genes.split("::")) if genes else None
