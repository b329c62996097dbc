"""What a laboratory's report says beside its variants: headings, verdicts and measurements."""

import re
from typing import Literal

Status = Literal["absent", "uncertain", "doubtful"]
"""`doubtful` follows a "no" that may speak of it too."""

_UNCERTAIN = (
    r"VUS|VOUS|(?:variants? )?(?:of |with )?(?:unknown|uncertain|unclear) (?:clinical )?significance"
    r"|(?:likely )?benign|tier (?:III|IV|3|4)|equivocal|indeterminate|inconclusive"
)
_OF_NOTE = r"(?:(?:pathogenic|reportable|actionable|clinically|significant|gene) ){0,2}"
_ALTERATIONS = rf"{_OF_NOTE}(?:mutations?|alterations?|variants?|fusions?|rearrangements?)"
_ABSENT = (
    r"(?:not|none|un) ?(?:detected|found|identified|present|tested|assessed|evaluable)|not(?= amplified)"
    r"|(?:pertinent )?negatives?(?: for| findings| results)?|neg|absent|nd|pending|failed|without"
    r"|non(?=-ampl)"
    rf"|no {_ALTERATIONS}(?: were| was)?(?: detected| found| identified)?(?: in)?|no(?: evidence of)?"
)
_STATUSES: dict[Status, re.Pattern[str]] = {
    "uncertain": re.compile(rf"\b(?:{_UNCERTAIN})\b", re.IGNORECASE),
    "absent": re.compile(rf"\b(?:{_ABSENT})\b|(?<=\w) ?\(-\)|(?<=[A-Z\d])-$|(?<![\d.,])0 ?%", re.IGNORECASE),
}
_MEASUREMENT = (
    r"(?:(?:[VM]?AF|allele fr\w+|TPS|CPS|depth|coverage)[ :=]*)?(?<![\w.+*>_-])[<>≥]?"
    r"(?:\d+(?:[.,]\d+)? ?%|0[.,]\d+|\d{3,5}x)(?: VAF)?"
)
_IDENTIFIER = r"\b(?:chr\w+(?::[\w.>/-]+)?|COS[MV]\d+|(?:[NX][MPGC]_|ENS[TP])\d+(?:\.\d+)?)"
_METHOD = "by (?:NGS|FISH|IHC)"
_VERDICT = rf"\b(?:tier [IV12]+[A-D]?|(?:likely )?(?:pathogenic|oncogenic)(?! variant)|subclonal|{_METHOD})\b"
_ASIDE = re.compile(f"{_MEASUREMENT}|{_IDENTIFIER}|{_VERDICT}", re.IGNORECASE)
_EMPTY_BRACKETS = re.compile(r"[(\[][ ,;]*[)\]]")
_PLAIN_CELL = re.compile(
    r"[\d.,/ %]*|i{1,2}[a-d]?|n/?a|snv|snp|indel|cnv|yes|detected|present|somatic|germline|missense|nonsense"
    r"|(?:missense|frameshift|stop[_ ]gained|in-?frame)[_ ]?\w*(?: variant)?",
    re.IGNORECASE,
)
_HEADING_WORDS = frozenset(
    """aa acid actionable af allele alteration amino and biomarker cdna change class classification clinical
    clinically coding consequence coverage depth detected dna effect exon finding fraction frequency gene
    genomic germline hgvs hgvsc hgvsp id identified interpretation level mutation name nucleotide of other
    pathogenic potential protein refseq relevant reportable result significance significant somatic status
    strong summary symbol the therapy tier transcript tumor tumour type vaf variant with""".split()
)


def status_in(text: str) -> tuple[Status | None, str]:
    """Whether a text calls something absent or of uncertain significance, and the text without that."""
    for status, words in _STATUSES.items():
        if words.search(text):
            return status, words.sub(" ", text)
    return None, text


def without_asides(text: str) -> str:
    """A cell without its frequencies, transcripts and tiers; empty if it has nothing else."""
    text = " ".join(_EMPTY_BRACKETS.sub(" ", _ASIDE.sub(" ", text)).split()).strip(" :-–\"'")
    return "" if _PLAIN_CELL.fullmatch(text) else text


def is_heading(text: str) -> bool:
    words = re.findall(r"[^\W_]+", text.casefold())
    return all(word in _HEADING_WORDS or word.removesuffix("s") in _HEADING_WORDS for word in words)
