"""Gains and losses of a chromosome, an arm or a band: `del(17p)`, `1p/19q codeletion`, `trisomy 8`."""

import re

from evitier.lexicon.variants.variant import Variant
from evitier.text.patterns import lazy_regex

_NUMBER = r"(?:2[0-2]|1\d|[1-9]|[xy])"
_PLACE = rf"(?:chr(?:omosome)? ?)?(?P<number>{_NUMBER})(?P<arm>[pq](?:\d\d?(?:\.\d\d?)?)?)?"
_CHANGES = {
    "del": "Deletion",
    "deletion": "Deletion",
    "deleted": "Deletion",
    "loss": "Deletion",
    "-": "Deletion",
    "gain": "Gain",
    "+": "Gain",
    "amp": "Amplification",
    "amplification": "Amplification",
    "loh": "LOH",
    "trisomy": "Trisomy",
    "monosomy": "Monosomy",
}
_OF_WHOLE_CHROMOSOME = {
    "Deletion": "Monosomy",
    "Gain": "Trisomy",
    "Trisomy": "Trisomy",
    "Monosomy": "Monosomy",
}
_CHANGE = rf"(?:copy number )?(?P<change>{'|'.join(map(re.escape, _CHANGES))})"
_FORMS = [
    lazy_regex(rf"{_CHANGE}(?: of)? ?\(?{_PLACE}\)?"),
    lazy_regex(rf"{_PLACE}(?: arm)?:? ?{_CHANGE}"),
]
_CODELETION = lazy_regex(
    r"(co-?del\w* (?:of )?)?1p(?: and |[/ ,;-]*)19q(?(1)|:?[ -](?:co-? ?del\w*|loss|deletion))"
)


def chromosomal(text: str) -> Variant | None:
    """The change of a chromosome that an evened text names."""
    text = re.sub(r"\)\((?=[pq])", "", text.lower())  # del(17)(p13)
    if _CODELETION.fullmatch(text):
        return Variant("1p/19q", "chromosome", "Codeletion")
    found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if not found:
        return None
    place, label = found["number"].upper() + (found["arm"] or ""), _CHANGES[found["change"]]
    if found["arm"]:
        return Variant(place, "chromosome", label)
    # "del19" and "19del" are EGFR's exon, and "+3" may be a stain's score.
    is_clear = "chr" in text or found["change"] in ("trisomy", "monosomy")
    whole = _OF_WHOLE_CHROMOSOME.get(label)
    return Variant(place, "chromosome", whole) if whole and is_clear else None
