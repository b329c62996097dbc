"""How a patient's prior therapies bear on the rows."""

from collections.abc import Sequence

from evitier.cases import rules, weighing
from evitier.domain.significance import ClinicalEffect
from evitier.evidence.alteration import Alteration
from evitier.evidence.history import PriorMark, PriorResistance, PriorTherapy
from evitier.evidence.regimen import Regimen, classes_of, stands_for, targets_of
from evitier.evidence.verdicts import Row

_GENERATIONS = ("first-generation ", "second-generation ", "third-generation ", "fourth-generation ")
_MOST_RESISTANCES = 6


def mark_of(regimen: Regimen, priors: Sequence[PriorTherapy]) -> PriorMark | None:
    """A therapy marks its own row; if not tolerated, its combinations; after progression, its class too.

    Of several prior therapies, the one that was typed last is named.
    """
    latest = list(reversed(priors))
    if given := next((each for each in latest if all(_had(each, drug) for drug in regimen.drugs)), None):
        return PriorMark(given, "given")
    stopped = [each for each in latest if each.outcome in ("progressed", "not tolerated")]
    shared = {drug: each for each in reversed(stopped) for drug in regimen.drugs if _had(each, drug)}
    alike = {
        drug: each
        for each in reversed(stopped)
        for drug in regimen.drugs
        if each.outcome == "progressed" and any(_is_no_advance(drug, on) for on in each.regimen.drugs)
    }
    spent = shared | alike
    # A regimen without targeted drugs is new by any drug that it brings.
    active = [drug for drug in regimen.drugs if targets_of(drug)] or regimen.drugs
    new = tuple(drug for drug in active if drug not in spent)
    if untolerated := next((each for each in shared.values() if each.outcome == "not tolerated"), None):
        return PriorMark(untolerated, "combination")
    if first := next((drug for drug in regimen.drugs if drug in spent), None):
        return PriorMark(shared.get(first, spent[first]), "combination" if first in shared else "class", new)
    return None


def answers_another_driver(row: Row) -> bool:
    """Whether it adds a drug against a further driver, as a MET inhibitor to osimertinib."""
    new = row.prior.new_drugs if row.prior else ()
    drivers = {each.variant.gene for each in row.verdict.on if each.is_driver}
    return len(drivers) > 1 and any(targets_of(drug) & drivers for drug in new)


def resistances(rows: Sequence[Row], priors: Sequence[PriorTherapy]) -> list[PriorResistance]:
    """For each therapy on which the disease progressed, the best evidence on each alteration resisting it."""
    failed = (each for each in reversed(priors) if each.outcome == "progressed")
    found = {each.evidence: each for prior in failed for each in _resisting(rows, prior)}
    return list(found.values())[:_MOST_RESISTANCES]


def _resisting(rows: Sequence[Row], prior: PriorTherapy) -> list[PriorResistance]:
    given = [row for row in rows if row.regimen and all(_had(prior, drug) for drug in row.regimen.drugs)]
    # The alteration for which it was given does not explain why it stopped working.
    targets = {each for row in given if row.is_option for each in row.verdict.on}
    regimens = {
        evidence: row.regimen
        for row in given
        for evidence in rules.vouched_for(row.evidence)
        if row.regimen and evidence.effect == ClinicalEffect.RESISTANCE and not evidence.match.narrower
    }
    best: dict[frozenset[Alteration], PriorResistance] = {}
    for each in sorted(weighing.strongest_first(regimens), key=lambda each: regimens[each].is_class):
        own = frozenset(each.match.alterations)
        # Of evidence on a combination and on a part of it, the first says enough.
        if own - targets and not any(own <= other or own >= other for other in best):
            best[own] = PriorResistance(regimens[each], each)
    return [best[own] for own in sorted(best, key=len)]


def _had(prior: PriorTherapy, drug: str) -> bool:
    """A class stands for each of its members, whichever side names it."""
    return any(
        stands_for(own, drug) or stands_for(drug, own) or own.casefold() == drug.casefold()
        for own in prior.regimen.drugs
    )


def _is_no_advance(drug: str, failed: str) -> bool:
    """Whether a drug is of the narrowest class of one that failed, or of an earlier generation of it."""
    (kind, generation), (failed_kind, failed_generation) = _class_of(drug), _class_of(failed)
    return bool(kind) and kind == failed_kind and generation <= failed_generation


def _class_of(drug: str) -> tuple[str, int]:
    kinds = (drug, *classes_of(drug))
    for generation, prefix in enumerate(_GENERATIONS):
        if kind := next((each for each in kinds if each.startswith(prefix)), None):
            return kind.removeprefix(prefix), generation
    # A class as wide as chemotherapy has neither a target nor a parent, and says nothing of its members.
    return next((each for each in kinds[1:2] if targets_of(each) or classes_of(each)), ""), 0
