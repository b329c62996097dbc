"""Whether the snapshot of CIViC has a finding's claim, from the same paper or from others."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice, product
from sqlite3 import Connection

from evitier.domain.finding_reviews import Coverage, CuratedFinding
from evitier.domain.findings import Finding, Term
from evitier.domain.significance import takeaway
from evitier.evidence.claim import Claim, Trust
from evitier.evidence.matching import match_variant
from evitier.evidence.profile import Profile, read_profile
from evitier.evidence.regimen import alternatives, regimen_of
from evitier.lexicon.diseases import relation
from evitier.lexicon.variants import Variant

_MOST_ALTERNATIVES = 100


def index(db: Connection, items: Iterable[Claim]) -> None:
    """Replace the index with a row for each profile and regimen that an item speaks for."""
    db.execute("DELETE FROM civic_claims")
    for item in items:
        disease = item.disease or Term(None, "")
        rows = product(
            _profiles(item.profile),
            _regimens(item.therapies),
            [(item.type, _claim(item), disease.id or "", disease.name)],
        )
        insert = "INSERT OR IGNORE INTO civic_claims VALUES (?, ?, ?, ?, ?, ?)"
        db.executemany(insert, ((profile, regimen, *rest) for profile, regimen, rest in rows))


def coverage(db: Connection, finding: Finding, own_items: Sequence[Claim]) -> Coverage:
    """Where CIViC has a claim. An unclear finding matches an item that points either way.

    Args:
        db: A library with a snapshot.
        finding: The claim.
        own_items: CIViC's items on the finding's paper.
    """
    regimens = _regimens(alternatives((each.name for each in finding.therapies), finding.interaction))
    # Substitutes are one claim each, and the finding is new if any of them is.
    lacking = [each for each in regimens if not any(_is_own(item, finding, each) for item in own_items)]
    if not lacking:
        return "this paper"
    wanted = product(_profiles(finding.profile), lacking)
    return "other papers" if all(_is_indexed(db, finding, *each) for each in wanted) else "new"


def as_finding(item: Claim) -> CuratedFinding:
    finding = Finding(
        profile=item.profile,
        disease=item.disease,
        therapies=[Term(None, name) for name in item.therapy_names],
        type=item.type,
        direction=item.direction,
        significance=item.significance,
        firm=True,
        level=item.level,
        confidence=1.0,
        sentences=[],
        interaction=item.interaction,
    )
    return CuratedFinding(finding, item.statement, item.id, item.url, item.trust == Trust.CURATED)


def _is_own(item: Claim, finding: Finding, regimen: str) -> bool:
    """Curators read the full text, so their variant may be a case of the abstract's class, or the reverse."""
    if item.type != finding.type or (finding.firm and _claim(item) != _claim(finding)):
        return False
    if regimen not in _regimens(item.therapies):
        return False
    disease = finding.disease
    if disease and item.disease and relation(disease, item.disease) == "other":
        return False
    leaves = product(read_profile(finding.profile).leaves(), read_profile(item.profile).leaves())
    return any(
        _is_alike(ours.variant, theirs.variant)
        if ours.variant and theirs.variant
        else ours.text.casefold() == theirs.text.casefold()
        for ours, theirs in leaves
    )


def _is_alike(ours: Variant, theirs: Variant) -> bool:
    """An abstract's "HER2-positive" is curated as either amplification or overexpression."""
    is_raised = {ours.alteration, theirs.alteration} == {"amplification", "overexpression"}
    return bool(match_variant(ours, theirs)) or (is_raised and ours.gene == theirs.gene)


def _is_indexed(db: Connection, finding: Finding, profile: str, regimen: str) -> bool:
    rows = db.execute(
        "SELECT claim, doid, disease FROM civic_claims WHERE (profile, regimen, type) = (?, ?, ?)",
        (profile, regimen, finding.type),
    )
    return any(
        (not finding.firm or claim == _claim(finding)) and _is_same_disease(finding.disease, doid, disease)
        for claim, doid, disease in rows
    )


def _is_same_disease(ours: Term | None, doid: str, name: str) -> bool:
    """A subtype or a parent will do, but an item on cancer as a whole does not settle each cancer."""
    return not (ours and name) or relation(ours, Term(doid or None, name)) in ("same", "subtype", "parent")


def _claim(said: Finding | Claim) -> str:
    if said.type == "functional":
        return f"{said.direction} {said.significance}".lower()
    return takeaway(said.type, said.direction, said.significance)


@lru_cache(maxsize=1 << 14)
def _profiles(text: str) -> list[str]:
    """One spelling for each way of having a profile: `A AND ( B OR C )` is A with B, or A with C."""
    return [" and ".join(sorted(parts)) for parts in _alternatives(read_profile(text))]


def _alternatives(profile: Profile) -> list[frozenset[str]]:
    if profile.operator is None:
        return [frozenset([(profile.variant.name if profile.variant else profile.text).casefold()])]
    parts = [_alternatives(part) for part in profile.parts]
    if profile.operator == "NOT":
        return [frozenset(f"not {name}" for each in parts[0] for name in each)]
    if profile.operator == "OR":
        return [each for part in parts for each in part][:_MOST_ALTERNATIVES]
    return [frozenset().union(*each) for each in islice(product(*parts), _MOST_ALTERNATIVES)]


def _regimens(groups: tuple[tuple[str, ...], ...]) -> list[str]:
    """Their keys. A claim without therapies has one, which is empty."""
    return [regimen_of(group).key for group in groups] or [""]
