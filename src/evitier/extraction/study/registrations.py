"""The numbers under which a study is registered."""

from evitier.text.patterns import lazy_regex

_REGISTRIES = {
    "NCT": r"NCT[\s#:-]{0,2}(\d{8})",
    "ISRCTN": r"ISRCTN[\s#:-]{0,2}(\d{8})",
    "ACTRN": r"ACTRN\s?(\d{14})",
    "jRCT": r"jRCT(s?\d{9,10})",
    "JapicCTI-": r"JapicCTI-?\s?(\d{6})",
    "ChiCTR": r"ChiCTR\s?((?:-[A-Z]{2,4}-)?\d{8,10})",
    "CTRI/": r"CTRI/(\d{4}/\d{2,3}/\d{6})",
    "IRCT": r"IRCT\s?(\d{10,14}N\d{1,3})",
    "KCT": r"KCT\s?(\d{7})",
    "PACTR": r"PACTR\s?(\d{15,16})",
    "TCTR": r"TCTR\s?(\d{11})",
    "EudraCT ": r"Eudra[ -]?CT\D{0,30}(20\d\d-\d{6}-\d\d)",
    "UMIN": r"UMIN(?:-CTR)?[\s:]{0,2}(C?\d{9})",
    "DRKS": r"DRKS\s?(\d{8})",
    "CRD": r"CRD\s?(42\d{9,10})",
    "NTR": r"NTR\s?(\d{3,4})",
}
_PATTERNS = {prefix: lazy_regex(rf"{pattern}(?!\d)") for prefix, pattern in _REGISTRIES.items()}
# Most abstracts have none of these letters, and a plain search tells that far faster than the patterns.
_BY_LETTERS = {
    letters: [prefix for prefix in _REGISTRIES if letters in prefix]
    for letters in ("CT", "UMIN", "DRKS", "CRD", "NTR")
}


def registrations_in(title: str, abstract: str) -> list[str]:
    """In the order of the text, each as its registry spells it, such as `NCT01234567`."""
    text = f"{title} {abstract}"
    found = [
        (match.start(), prefix + match[1])
        for letters, prefixes in _BY_LETTERS.items()
        if letters in text
        for prefix in prefixes
        for match in _PATTERNS[prefix].finditer(text)
    ]
    return list(dict.fromkeys(number for _, number in sorted(found)))
