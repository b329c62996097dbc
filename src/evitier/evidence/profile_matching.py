"""Whether a patient has a profile, and how closely."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from evitier.domain.case_evidence import CLOSENESS, Match
from evitier.evidence.matching import match_variant
from evitier.evidence.profile import Profile, read_profile
from evitier.lexicon.variants import Variant


def match_profile(text: str, variants: Sequence[Variant]) -> Match | None:
    """How a patient has a profile; None if the patient does not.

    AND needs every part and is as close as its loosest. OR takes its closest part. NOT holds unless the
    patient may have its part, and is no match by itself.

    Args:
        text: A profile as CIViC spells it.
        variants: All of the patient's variants.
    """
    found = _match(read_profile(text), variants)
    return found if found and found.variants else None


def _match(profile: Profile, variants: Sequence[Variant]) -> Match | None:
    if profile.operator is None:
        return _closest(_match_one(profile, own) for own in variants)
    found = [_match(part, variants) for part in profile.parts]
    if profile.operator == "OR":
        return _closest(iter(found))
    if profile.operator == "NOT":
        return None if found[0] else Match("variant", ())
    # That a patient may have one part is too little to claim that the patient has them all.
    parts = [each for each in found if each and not (each.narrower and each.loose)]
    if len(parts) < len(found):
        return None
    names = {name for each in parts for name in each.variants}
    return Match(
        max((each.closeness for each in parts), key=CLOSENESS.index),
        tuple(own.name for own in variants if own.name in names),
        tuple(name for each in parts for name in each.cited),
        loose=any(each.loose for each in parts),
        narrower=any(each.narrower for each in parts),
    )


def _match_one(leaf: Profile, own: Variant) -> Match | None:
    cited = leaf.variant
    found = cited and match_variant(own, cited)
    if not cited or not found:
        return None
    return Match(
        found.closeness,
        (own.name,),
        (cited.name if cited.name == own.name else leaf.text,),
        found.loose,
        found.narrower,
    )


def _closest(matches: Iterator[Match | None]) -> Match | None:
    """The closest match, with all the patient's variants that match as closely."""
    found = sorted(filter(None, matches), key=lambda each: (not each.variants, each.distance))
    if not found:
        return None
    alike = [each for each in found if each.distance == found[0].distance]
    names = dict.fromkeys(name for each in alike for name in each.variants)
    cited = dict.fromkeys(name for each in alike for name in each.cited) if len(names) > 1 else found[0].cited
    return replace(found[0], variants=tuple(names), cited=tuple(cited))
