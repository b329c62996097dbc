"""One spelling for papers and queries, so that `V600E`, `p.V600E` and `Val600Glu` find each other."""

import re
from functools import lru_cache

from evitier.lexicon.variants.residues import LETTER_OF
from evitier.text.normalise import plain

_AMINO_ACIDS = {name.upper(): letter for name, letter in LETTER_OF.items() if len(name) == 3}
_AMINO_ACIDS |= {"TER": "X", "*": "X"}
_LONG, _SHORT = "|".join(map(re.escape, _AMINO_ACIDS)), "[AC-IK-NP-TVWXY]"
_EVENT = "fs|del|dup|ins"
_WORD_WITH_DIGIT = re.compile(r"\b(?:p\. ?\(?)?[A-Za-z]++\d[A-Za-z0-9]*+\*?(?:/[A-Za-z]\b)*")
_CHANGE = re.compile(
    # A gene is often glued on, as in BRAFV600E; a single digit after one is more likely CDKN2A.
    rf"(?:p\. ?\(?|p|(?P<gene>[a-z][a-z0-9]{{2,7}}?)(?=[a-z]+\d\d))??"
    rf"(?:(?P<long>{_LONG})(?P<place>\d+)(?P<to>{_LONG})?|(?P<short>{_SHORT})(?P<at>\d+)(?P<into>{_SHORT}|\*)?)"
    rf"(?P<event>(?:{_EVENT})[a-z0-9]*\*?)?(?P<others>(?:/{_SHORT})*)",
    re.IGNORECASE,
)
_SUBSTITUTION = re.compile(r"(?<![a-z0-9])([a-z][0-9]+)([a-z])\b")
_AMERICAN = {
    **{"tumour": "tumor", "aemi": "emi", "oesoph": "esoph", "oestr": "estr", "paediatr": "pediatr"},
    **{"haem": "hem", "randomis": "randomiz", "signalling": "signaling"},
}


def canonical(text: str) -> str:
    """Plain ASCII, with each protein change in its one-letter form and apart from its gene."""
    return _WORD_WITH_DIGIT.sub(lambda word: _canonical_word(word[0]), plain(text).replace("_", " "))


@lru_cache(maxsize=1 << 16)
def _canonical_word(word: str) -> str:
    change = _CHANGE.fullmatch(word)
    if change is None:
        return word
    old, new = (change["long"] or change["short"]).upper(), (change["to"] or change["into"] or "").upper()
    if not (new or change["event"]) and (change["gene"] or change["short"]):
        return word.removeprefix("p.")  # no change at all, but a name such as p53 or a site such as V600
    site = _AMINO_ACIDS.get(old, old) + (change["place"] or change["at"])
    first = site + _AMINO_ACIDS.get(new, new) + (change["event"] or "")
    others = [site + other.upper() for other in change["others"].split("/")[1:]]
    return " ".join(filter(None, [change["gene"], first, *others]))


def folded(text: str) -> str:
    """Lower case and American spelling."""
    text = text.lower()
    for british, american in _AMERICAN.items():
        text = text.replace(british, american)
    return text


def searchable(canonical_text: str) -> str:
    """The text as it is indexed. `V600E` becomes `v600 0e0`: `V600` finds it, and no stemmer clips it."""
    return _SUBSTITUTION.sub(r"\1 0\g<2>0", folded(canonical_text))
