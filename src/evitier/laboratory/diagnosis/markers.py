"""The test results inside a diagnosis: `ER+/HER2-`, `triple-negative`, `EGFR-mutant`, `Ph+`."""

import re

from evitier import lexicon
from evitier.text.normalise import plain

_TRIPLE_NEGATIVE = ("ER negative", "PR negative", "HER2 negative")
_PHRASES = {
    r"triple[ -](?:receptor[ -])?negative|(?=m?TNBC\b)": _TRIPLE_NEGATIVE,
    r"triple[ -]positive": ("ER positive", "PR positive", "HER2 positive"),
    r"MSI[ -]?H(?:igh)?|microsatellite[ -](?:instability[ -]high|unstable|instable)": ("MSI high",),
    r"MSS|microsatellite[ -]stable": ("MSI stable",),
    r"dMMR|MMRd|(?:MMR|mismatch[ -]repair)[ -]deficient": ("dMMR",),
    r"pMMR|MMRp|(?:MMR|mismatch[ -]repair)[ -]proficient": ("pMMR",),
    r"TMB[ -]?H(?:igh)?": ("TMB high",),
    r"1p/?19q[ -]co-?delet(?:ed|ion)": ("1p/19q codeletion",),
}
_LONG_NAMES = {
    r"o?estrogen[ -]receptor": "ER",
    r"progesterone[ -]receptor|PgR": "PR",
    r"hormone[ -]receptor": "HR",
    r"HER-?2(?:/neu|[ -]receptor)?|human epidermal growth factor receptor 2": "HER2",
    r"mutation[ -]negative": "wild type",
    r"Philadelphia(?:[ -]chromosome)?": "Ph",
    r"(?<=with )(mutated|mutant) (\w+)": r"\2-\1",
}
_STATES = {
    "positive": r"positive|pos|\+ve",
    "negative": r"negative|neg|-ve",
    "low": r"low",
    "mutation": r"mutant|mutated|mutations?(?:[ -]positive)?|mut",
    "wild type": r"wild[ -]?type|wt",
    "fusion": r"rearranged|rearrangement|translocated|fusion(?:[ -]positive)?|fused",
    "amplification": r"amplified|amplification",
    "overexpression": r"overexpressing|overexpression",
    "loss": r"deficient|deleted",
    "methylated": r"(?:promoter )?methylated",
    "unmethylated": r"(?:promoter )?unmethylated",
}
_NAME = r"[A-Za-z][A-Za-z0-9]*(?:-L?\d|\.\d|(?:::|-)(?-i:[A-Z][A-Z0-9]{2,}))??"
_CHANGE = r"(?:p\.)?(?-i:[A-Z]\d{2,4}[A-Z]?)|ITD|TKD|exon ?\d+(?: (?:del|ins|skip)\w*)?|ex\d+(?:del|ins)"
_ANY_STATE = "|".join(_STATES.values())
_RESULT = re.compile(
    rf"(?<![\w.])(?P<denial>non-?)?(?P<names>{_NAME}(?:/{_NAME})*?)"
    rf"(?:[ -](?P<change>{_CHANGE})\b)?"
    rf"(?:[ :-]*(?<![a-z]{{2}})(?P<state>{_ANY_STATE})\b"
    r"| ?\(?(?P<sign>\+|-(?![A-Za-z0-9]| (?:or|and) \w+-\w))\)?|(?(change)|(?!)))",
    re.IGNORECASE,
)
_SCORE = re.compile(
    r"\b(?:(?:ER|PR|PD-L1(?: TPS)?) ?[<>]?\d{1,3} ?%|HER2 (?:IHC )?(?:0|[123]\+)|PD-L1 CPS \d+)"
)
_RECEPTORS = {"ER", "PR", "HR", "HER2"}
_GAP = "\0"
"""Stands where a result was cut out."""
_PAIRS = {"IDH", "BRCA"}
"""Each stands for two genes, numbered 1 and 2."""
_OTHER_TESTS = {"HRD", "PH", "HPV", "EBV"}


def split_markers(diagnosis: str) -> tuple[tuple[str, ...], str]:
    """The results, each as a line of a laboratory's report, and the diagnosis without them."""
    text, lines = plain(diagnosis), list[str]()
    for pattern, name in _LONG_NAMES.items():
        text = re.sub(rf"(?i)\b(?:{pattern})\b", name, text)
    for pattern, results in _PHRASES.items():
        for found in re.finditer(rf"(?i)\b(non-?)?(?:{pattern})\b", text):
            lines += () if found[1] else results
            text = text.replace(found[0], _GAP) if found[0] else text

    lines += _SCORE.findall(text)
    text = _SCORE.sub(_GAP, text)

    def take(found: re.Match[str]) -> str:
        names = found["names"].split("/")
        if not all(map(_is_tested, names)):
            return found[0]
        if not found["denial"]:
            lines.extend(line for name in names for line in _lines(name.upper(), found))
        return _GAP

    rest = re.sub(rf"{_GAP}(?:[ ,]*and +{_GAP})*", " ", _RESULT.sub(take, text))
    return tuple(dict.fromkeys(lines)), " ".join(re.sub(r"(?<!\w)/|/(?!\w)", " ", rest).split())


def _is_tested(name: str) -> bool:
    known = lexicon.load()
    if name.upper() in _RECEPTORS | _OTHER_TESTS:
        return True
    return not known.find(name, "disease") and all(known.find(each, "gene") for each in _genes(name))


def _genes(name: str) -> list[str]:
    return [name] if lexicon.load().find(name, "gene") else re.split("::|-", name)


def _lines(name: str, found: re.Match[str]) -> list[str]:
    state = {"+": "positive", "-": "negative"}.get(found["sign"]) or next(
        (each for each, words in _STATES.items() if re.fullmatch(words, found["state"] or "", re.I)), ""
    )
    if name == "HR":
        # Hormone receptor-positive tumours that lack ER are so rare that trials treat the two as one.
        return [f"ER {state}", *(["PR negative"] if state == "negative" else [])]
    if name == "PH":
        return ["BCR::ABL1 fusion"] if state == "positive" else []
    if name == "EBV" or (not state and found["change"][-1].isdigit()):  # a site alone: `H3 K27-altered`
        return []
    if name in _PAIRS and state in ("wild type", "negative"):
        return [f"{name}{number} wild type" for number in (1, 2)]
    if found["change"]:
        return [
            f"{name} {found['change']} {'negative' if state in ('negative', 'wild type') else ''}".strip()
        ]
    return [f"{name} {state}"]
