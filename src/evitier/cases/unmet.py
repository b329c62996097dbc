"""Curated resistance that needs a further change. It does not count, and is worth a look."""

from collections.abc import Iterable

from evitier.cases.gathering import Gathering
from evitier.domain.significance import ClinicalEffect
from evitier.evidence.claim import Claim
from evitier.evidence.profile import read_profile


def unmet_claims(gathering: Gathering, curated: Iterable[Claim]) -> list[Claim]:
    """A laboratory may report a second mutation without the first, which leaves an AND half met."""
    found: dict[object, Claim] = {}
    for claim in sorted(curated, key=lambda each: each.level):
        if (
            claim.effect == ClinicalEffect.RESISTANCE
            and claim.level <= "C"
            and _is_partly_met(gathering, claim)
        ):
            found.setdefault((claim.profile, claim.regimens), claim)
    return list(found.values())


def _is_partly_met(gathering: Gathering, claim: Claim) -> bool:
    profile, panel = read_profile(claim.profile), gathering.panel
    if profile.operator != "AND" or len(profile.genes) > 1 or panel.matches(claim.profile):
        return False
    has_change = any(
        part.fit.closeness == "variant" and part.cited.change for part in panel.parts_met(claim.profile)
    )
    return has_change and gathering.nearest_disease(claim.diseases)[1] != "other"
