"""What people add to a name when they type it, and CIViC when it lists one."""

import re
from collections.abc import Iterator

from evitier.text.patterns import lazy_regex

BY_SPELLING = {"TTF-1": "NKX2-1", "PDK-1": "PDPK1", "P-gp": "ABCB1", "p-ERK": "ERK", "pERK": "ERK"}
"""Names whose letters alone are those of another gene."""

_SALTS = """acetate anhydrous besylate bismesylate bromide calcium camsylate chloride citrate dihydrate
    dihydrochloride dimaleate dimesylate diphosphate disodium ditosylate esylate fumarate hcl hemihydrate
    hydrate hydrobromide hydrochloride lactate malate maleate mesilate mesylate monohydrate phosphate
    potassium s-malate sodium succinate sulfate sulphate tartrate tosylate trihydrate""".split()
_SALT = lazy_regex(rf"(?<=\w{{5}})(?<!methyl)(?: (?:{'|'.join(_SALTS)}))+$", re.IGNORECASE)
_BIOSIMILAR_SUFFIX = lazy_regex(r"(?<=\w{6})-[a-z]{4}$")
_AFTERWORD = lazy_regex(r"(?<=\w) (?:gene|regimen|protocol|compound|mixture)$", re.IGNORECASE)
# A name's key has no signs, so `ER- breast cancer` would be taken for `ER+ breast cancer`.
_SIGN = lazy_regex(r"(?i)(?:(?<=\b(?:ER|PR|HR|Ph))|(?<=\bHER2)) ?([+\u2212-])(?=[ /,]+\w)")
_CLASS_AND_CODE = lazy_regex(r"(?:inhibitor|antibody|antagonist|agonist)\W+(\S.*)", re.IGNORECASE)


def parent_drug(name: str) -> str:
    """A drug's name without its salt or a biosimilar's suffix."""
    return _SALT.sub("", _BIOSIMILAR_SUFFIX.sub("", name))


def without_afterword(name: str) -> str:
    return _AFTERWORD.sub("", name)


def spellings(typed: str) -> Iterator[str]:
    """`typed`, then the name in `FOLFOX Regimen`, `Imatinib Mesylate`, `GISTs` or `MEK Inhibitor U0126`."""
    typed = _SIGN.sub(lambda sign: " positive " if sign[1] == "+" else " negative ", typed)
    yield BY_SPELLING.get(typed, typed)
    yield parent_drug(without_afterword(typed))
    if len(typed) > 4 and typed[-2].isalpha():
        yield typed.lower().removesuffix("s")
    yield from _CLASS_AND_CODE.findall(typed)
