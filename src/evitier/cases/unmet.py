"""Curated profiles that a patient has only a part of. They do not count, and are worth a look."""

from collections import defaultdict
from collections.abc import Sequence

from evitier.cases.claims import Gathered, Gathering
from evitier.domain.case_evidence import Match
from evitier.domain.case_report import EvidenceRow, Stance
from evitier.evidence.matching import match_variant
from evitier.evidence.profile import read_profile
from evitier.evidence.profile_matching import match_profile
from evitier.lexicon.variants import Variant


def unmet_profiles(gathering: Gathering, rows: Sequence[EvidenceRow]) -> list[Stance]:
    """CIViC's AND profiles of which the patient has one precise change, and not all the rest.

    A laboratory may report a second mutation without the first. A row with nothing closer gets a caution.
    """
    found: dict[tuple[str, str], list[Gathered]] = defaultdict(list)
    for item in gathering.items:
        if item.therapies and (had := _part_had(item.profile, gathering.variants)):
            claim = gathering.of_item(item, Match("variant", had))
            if claim.evidence.same_disease and claim.evidence.counts and claim.evidence.effect != "unclear":
                found[item.profile, claim.evidence.claim].append(claim)
    stances = []
    for (profile, said), claims in found.items():
        best = min((each.evidence for each in claims), key=lambda each: each.level)
        drugs = list(dict.fromkeys(" + ".join(regimen) for each in claims for regimen in each.regimens))
        papers = len({each.evidence.paper.key for each in claims})
        known = {" + ".join(row.names) for row in rows if row.section == "for"}
        if best.effect == "benefit" and known.issuperset(drugs):
            continue
        stances.append(
            Stance(profile, f"{said} ({', '.join(drugs)})", best.effect, best.level, papers, "civic", False)
        )
        for row in rows if best.effect == "no benefit" else ():
            is_weaker = row.lead.match.loose or row.lead.origin == "suggested"
            if not (is_weaker and row.lead.same_disease):
                continue
            if " + ".join(row.names) in drugs:
                row.cautions.append(f"{said} with {profile} ({best.level})")
            elif shared := [name for name in row.names if name in drugs and said == "resistance"]:
                row.cautions.append(f"resistance to {' and '.join(shared)} with {profile} ({best.level})")
    return sorted(stances, key=lambda each: (each.effect == "benefit", each.level))


def _part_had(text: str, variants: Sequence[Variant]) -> tuple[str, ...]:
    profile = read_profile(text)
    if profile.operator != "AND" or any(part.operator == "NOT" for part in profile.parts):
        return ()
    changes = [leaf.variant for leaf in profile.leaves() if leaf.variant and leaf.variant.change]
    had = tuple(
        own.name for own in variants if own.change and any(match_variant(own, each) for each in changes)
    )
    return () if match_profile(text, variants) else had
