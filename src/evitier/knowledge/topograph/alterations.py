"""TOPOGRAPH's Biomarker and Alteration cells as a profile.

A comma or a semicolon is OR, and `and` binds more tightly. Where that leaves two readings, the one that
matches fewer patients is taken, since it holds under both.
"""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from evitier.evidence.profile import Profile, read_profile
from evitier.knowledge.source import NotUnderstoodError
from evitier.lexicon.variants import Variant, parse
from evitier.lexicon.variants.symbols import gene_named

# A full stop between two fusions is a slip for a comma.
_OR = re.compile(r"[,;](?![^()]*\))|(?<=fusion)\. ")
_AND = re.compile(
    r"(?:\s+and)+\s+|\s\+\s|(?<=\d[A-Z])\+(?=[A-Z]\d)|(?<!and)(?<!:)\s+(?=NOT\s)", re.IGNORECASE
)
_EXCEPT = re.compile(r"\s(?:except|but not)\s", re.IGNORECASE)
_TERM = re.compile(
    r"(?P<not>not\s+)?(?:(?P<marker>[^:*]+):(?!:))?\s*(?P<not_after>not\s+)?(?P<words>.*)", re.I
)
_SECOND_NAME = re.compile(r"([A-Z]\d\S*|\S+ fusion) \(([A-Z]\d\S*|\S+ fusion)\)")
_ANY_FUSION = re.compile(r"(?:\w+ )?fusions?", re.IGNORECASE)
_ONE_FUSION = re.compile(r"\w+-[\w-]+:? ?fusion\w*", re.IGNORECASE)
_GERMLINE = re.compile(r"\(\s*germline\s*\)", re.IGNORECASE)


class _Condition(NamedTuple):
    variants: tuple[Variant, ...]
    """One, or its names under two numberings."""
    is_negated: bool
    is_germline: bool


class Alterations(NamedTuple):
    profile: Profile
    only_germline: bool
    only_somatic: bool


def read_alterations(biomarker: str, alteration: str) -> Alterations:
    markers = list(dict.fromkeys(filter(None, map(str.strip, biomarker.split("+")))))
    items = [item for item in map(str.strip, _OR.split(alteration)) if item]
    if not items:
        raise NotUnderstoodError("no alteration")
    if _EXCEPT.search(items[0]):
        # A list that follows `except` at the start of a cell is all exceptions.
        items = [" except ".join(items)]
    if any(map(_ANY_FUSION.fullmatch, items)):
        # Beside "any fusion" a named one adds nothing, so a slip in its spelling leaves the meaning clear.
        items = [item for item in items if not _ONE_FUSION.fullmatch(item) or _variant(item, markers)]
    options = [_conditions(item, markers) for item in items]
    (*shared, last), *others = options
    # `Fusion AND Amplification, L1196M, C1156Y` lists what was found beside the fusion.
    if shared and not last.is_negated and all(len(each) == 1 and each[0] not in shared for each in others):
        options = [[*shared, *each] for each in ([last], *others)]
    is_germline = all(any(each.is_germline and not each.is_negated for each in option) for option in options)
    somatic = [_without_germline(option) for option in options]
    is_somatic = all(len(kept) < len(option) for kept, option in zip(somatic, options, strict=True))
    return Alterations(
        _joined("OR", map(_profile, somatic if is_somatic else options)), is_germline, is_somatic
    )


def _without_germline(conditions: list[_Condition]) -> list[_Condition]:
    """`X AND NOT X (germline)` is a somatic X, which a profile cannot say."""
    present = {each.variants for each in conditions if not each.is_negated}
    return [
        each for each in conditions if not (each.is_negated and each.is_germline and each.variants in present)
    ]


def _profile(conditions: list[_Condition]) -> Profile:
    absent = {each.variants for each in conditions if each.is_negated}
    if any(each.variants in absent for each in conditions if not each.is_negated):
        raise NotUnderstoodError("an alteration is both asked for and ruled out")
    leaves = (
        (_joined("OR", (read_profile(one.name) for one in each.variants)), each.is_negated)
        for each in conditions
    )
    return _joined("AND", (Profile("NOT", (leaf,)) if is_negated else leaf for leaf, is_negated in leaves))


def _joined(operator: Literal["AND", "OR"], parts: Iterable[Profile]) -> Profile:
    distinct = tuple(dict.fromkeys(parts))
    return distinct[0] if len(distinct) == 1 else Profile(operator, distinct)


def _conditions(item: str, markers: list[str]) -> list[_Condition]:
    return [_condition(text, markers) for text in _AND.split(_EXCEPT.sub(" and NOT ", item))]


def _condition(text: str, markers: list[str]) -> _Condition:
    term = _TERM.fullmatch(" ".join(_GERMLINE.sub("", text).split()))
    assert term  # every part of the pattern is optional
    variants = _variants(term["words"], [term["marker"].strip()] if term["marker"] else markers)
    if not variants:
        if not term["marker"] and len(markers) != 1:
            raise NotUnderstoodError(f"no one biomarker is named for: {text}")
        raise NotUnderstoodError(f"unknown alteration: {text if term['marker'] else f'{markers[0]} {text}'}")
    return _Condition(variants, bool(term["not"] or term["not_after"]), bool(_GERMLINE.search(text)))


def _variants(words: str, markers: list[str]) -> tuple[Variant, ...]:
    """A name in brackets is another transcript's. Each holds its residue, so neither fits another change."""
    if whole := _variant(words, markers):
        return (whole,)
    names = second.groups() if (second := _SECOND_NAME.fullmatch(words)) else ()
    return tuple(filter(None, (_variant(name, markers) for name in names)))


def _variant(words: str, markers: list[str]) -> Variant | None:
    """Words that name no gene, in a row that has several, are of none for sure."""
    named = parse(words)
    if named and {gene_named(marker) for marker in markers}.intersection(named.genes):
        return named
    return parse(f"{markers[0]} {words}") if len(markers) == 1 else None
