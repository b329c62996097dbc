"""Whether each alteration drives the tumour, and why. When in doubt, it is uncertain."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from types import MappingProxyType

from evitier.domain.significance import ClinicalEffect
from evitier.evidence.alteration import Alteration, Oncogenicity
from evitier.evidence.claim import Claim, Trust
from evitier.evidence.hotspot import Hotspot
from evitier.evidence.profile import read_profile
from evitier.laboratory.oncogenicity.kind_of_change import Judgement, by_kind, is_misnumbered, is_out_of_frame
from evitier.lexicon.variants import Variant, parse
from evitier.lexicon.variants.fusions import is_reversed
from evitier.lexicon.variants.genes import is_hereditary, is_suppressor, role_of
from evitier.lexicon.variants.hotspots import usual_genes
from evitier.lexicon.variants.regions import codons_of, form_of
from evitier.lexicon.variants.tables import table

_JUDGED = ("mutation", "fusion", "amplification", "gain", "loss", "polymorphism", "transcript", "unspecified")
_E = ClinicalEffect
_OF_DRIVERS = (_E.ONCOGENIC, _E.GAIN_OF_FUNCTION, _E.LOSS_OF_FUNCTION, _E.NEOMORPHIC, _E.DOMINANT_NEGATIVE)
_OF_THERAPY = (_E.BENEFIT, _E.RESISTANCE, _E.REDUCED_SENSITIVITY)
_OF_PASSENGERS = (_E.NOT_FOUND_ONCOGENIC, _E.UNALTERED_FUNCTION)

# The thresholds of the ClinGen/CGC/VICC standard (Horak et al., Genet Med 2022).
_BENIGN_FREQUENCY, _LIKELY_BENIGN_FREQUENCY = 0.05, 0.01
_TUMOURS_AT_RESIDUE, _TUMOURS_WITH_CHANGE = 50, 10
_LOW_ALLELE_FREQUENCY = 0.05
# Below this, ESMO advises no germline test: 30% for a substitution and 20% for an indel.
_GERMLINE_SUBSTITUTION, _GERMLINE_INDEL = 0.3, 0.2


def judge(
    alterations: Iterable[Alteration],
    claims: Iterable[Claim] = (),
    hotspots: Iterable[Hotspot] = (),
    overruled: Mapping[str, tuple[Oncogenicity, str]] = MappingProxyType({}),
) -> list[Alteration]:
    """The alterations with their `oncogenicity`, `basis` and `flags`. Markers and wild types keep None.

    Args:
        alterations: A patient's results. Only those that are present are judged.
        claims: Those on the patient's genes. A model's suggestions among them do not count.
        hotspots: Those in the patient's genes.
        overruled: The user's own judgement and its reason, by the name of an alteration.
    """
    effects = _effects(claims)
    by_gene = defaultdict(list)
    for hotspot in hotspots:
        by_gene[hotspot.gene].append(hotspot)
    judged = []
    for each in alterations:
        variant = each.variant
        if (
            each.status == "present"
            and variant.alteration in _JUDGED
            and variant.label != "Loss of Expression"
        ):
            oncogenicity, basis = overruled.get(each.name) or _judgement(
                each, effects.get(each.name, set()), by_gene[variant.gene or ""]
            )
            each = replace(each, oncogenicity=oncogenicity, basis=basis, overruled=each.name in overruled)
            each = replace(each, flags=tuple(dict.fromkeys([*each.flags, *_flags(each)])))
        judged.append(each)
    return judged


def _effects(claims: Iterable[Claim]) -> dict[str, set[ClinicalEffect]]:
    """What people claim of each variant, by its name."""
    effects = defaultdict(set)
    for claim in claims:
        # How carriers of a germline variant respond says nothing of whether it drives.
        if claim.trust > Trust.SUGGESTED and not (claim.germline and claim.effect in _OF_THERAPY):
            for leaf in read_profile(claim.profile).leaves(negated=False):
                if leaf.variant:
                    effects[leaf.variant.name].add(claim.effect)
    return effects


def _judgement(alteration: Alteration, effects: set[ClinicalEffect], hotspots: list[Hotspot]) -> Judgement:
    variant, frequency = alteration.variant, alteration.population_frequency or 0
    if alteration.reported_class:
        return alteration.reported_class, "the laboratory's class"
    if frequency > _LIKELY_BENIGN_FREQUENCY and variant.alteration != "polymorphism":
        oncogenicity: Oncogenicity = "benign" if frequency > _BENIGN_FREQUENCY else "likely benign"
        return oncogenicity, f"common in the population ({frequency:.1%})"
    if variant.name in _polymorphisms():
        return "benign", "common polymorphism"
    kind = by_kind(variant)
    if variant.alteration == "polymorphism" or form_of(variant) == "synonymous" or is_out_of_frame(variant):
        return kind
    # A source's row on a class, such as a gene's deletions, does not show that each of them drives.
    claimed = effects if variant.change or variant.partner else set()
    signs = [*filter(None, [_by_hotspot(variant, hotspots), _by_claims(variant, claimed)]), kind]
    drivers = [sign for sign in signs if sign[0] in ("oncogenic", "likely oncogenic")]
    if not drivers:
        return signs[0]
    if not claimed.isdisjoint(_OF_PASSENGERS) and len(drivers) == 1 and drivers[0][0] != "oncogenic":
        return "uncertain", f"{drivers[0][1]}, but a curated study found no effect"
    return min(drivers, key=lambda sign: sign[0] != "oncogenic")


def _by_claims(variant: Variant, effects: set[ClinicalEffect]) -> Judgement | None:
    is_doubted = not effects.isdisjoint(_OF_PASSENGERS)
    if not effects.isdisjoint(_OF_DRIVERS):
        return "likely oncogenic" if is_doubted else "oncogenic", "curated evidence on its function"
    # Outside cancer genes, a change that predicts a response is the patient's own: pharmacogenomics.
    is_disabled_oncogene = form_of(variant) in ("nonsense", "frameshift") and not is_suppressor(variant.gene)
    if not effects.isdisjoint(_OF_THERAPY) and role_of(variant.gene) and not is_disabled_oncogene:
        return "likely oncogenic", "curated evidence on this change and a therapy"
    return ("likely benign", "a curated study found no effect") if is_doubted else None


def _by_hotspot(variant: Variant, hotspots: list[Hotspot]) -> Judgement | None:
    form, codons = form_of(variant), codons_of(variant)
    if not codons:
        return None
    for hotspot in hotspots:
        if hotspot.kind == "in-frame indel":
            if (
                form in ("insertion", "deletion", "delins")
                and hotspot.first <= codons[1]
                and codons[0] <= hotspot.last
            ):
                return "likely oncogenic", "hotspot of in-frame changes"
        elif hotspot.kind == "residue" and variant.form == "substitution" and _is_at(variant, hotspot):
            seen = {letter: count for letter, count in hotspot.changes if letter != "*"}
            same, is_frequent = seen.get(variant.label[-1], 0), sum(seen.values()) >= _TUMOURS_AT_RESIDUE
            if is_frequent and same >= _TUMOURS_WITH_CHANGE:
                return "oncogenic", "hotspot"
            # Long suppressors collect recurrent passengers, so a change must be seen more often there.
            if is_frequent or same >= (_TUMOURS_WITH_CHANGE if role_of(variant.gene) == "suppressor" else 1):
                return "likely oncogenic", "hotspot"
            if variant.gene not in usual_genes(variant):
                where = " in a tumour suppressor" if is_suppressor(variant.gene) else ", but another change"
                return "uncertain", f"minor hotspot{where}"
    is_missense = variant.form == "substitution" or (variant.form is None and not variant.change)
    return ("likely oncogenic", "hotspot") if is_missense and variant.gene in usual_genes(variant) else None


def _is_at(variant: Variant, hotspot: Hotspot) -> bool:
    """A source may number a gene otherwise than we do, so its residue is read as a typed one is."""
    if not variant.label.startswith(hotspot.reference):
        return False
    residue = parse(f"{hotspot.gene} {hotspot.reference}{hotspot.first}")
    return residue is not None and variant.label[:-1] == residue.label


def _flags(alteration: Alteration) -> Iterable[str]:
    variant, frequency = alteration.variant, alteration.allele_frequency
    if frequency is not None and frequency < _LOW_ALLELE_FREQUENCY:
        yield f"low allele frequency ({frequency:.1%})"
    if is_misnumbered(variant):
        yield "its residue is not that of the usual transcript: check the name"
    if is_reversed(variant):
        yield f"{variant.gene} is the 5' partner, so this may be the reciprocal of a driving fusion"
    if not alteration.is_driver:
        return
    if alteration.germline:
        yield "germline: calls for genetic counselling"
    elif is_hereditary(variant.gene) and variant.alteration == "mutation":
        is_substitution = form_of(variant) in ("substitution", "nonsense", "splice")
        if frequency is None or frequency >= (_GERMLINE_SUBSTITUTION if is_substitution else _GERMLINE_INDEL):
            yield "may be germline: consider a germline test and genetic counselling"


@cache
def _polymorphisms() -> frozenset[str]:
    return frozenset(
        f"{row['gene']} {each}" for row in table("polymorphisms") for each in row["changes"].split()
    )
