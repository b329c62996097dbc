"""Whether a patient has a profile, and how closely."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product

from evitier.evidence.alteration import Alteration
from evitier.evidence.matching import CLOSENESS, Closeness, VariantMatch, match_variant, may_have, members
from evitier.evidence.profile import Profile, read_profile
from evitier.lexicon.variants import Variant

_FAMILIES = ("RAS", "RAF", "BRCA", "IDH", "NTRK", "FGFR", "AKT", "MEK")
_MOST_MATCHES = 50


@dataclass(frozen=True)
class MatchedPart:
    """One of the patient's alterations, and the part of a profile that it meets."""

    alteration: Alteration
    cited: Variant
    fit: VariantMatch
    is_alone: bool = True
    """False if two of the patient's mutations meet the same part, as they may `KIT Mutation`."""

    @property
    def distance(self) -> tuple[bool, bool, int]:
        return self.fit.loose, self.fit.narrower, CLOSENESS.index(self.fit.closeness)


@dataclass(frozen=True)
class Match:
    """One way in which a patient has a profile."""

    parts: tuple[MatchedPart, ...] = ()
    negatives: tuple[Alteration, ...] = ()
    """The wild types and negative results that meet its NOT."""
    untested: tuple[str, ...] = ()
    """Genes under a NOT of which the case says nothing."""

    @cached_property
    def alterations(self) -> tuple[Alteration, ...]:
        """What it rests on: negative results only if there is nothing else."""
        return tuple(dict.fromkeys(part.alteration for part in self.parts)) or self.negatives

    @cached_property
    def distance(self) -> tuple[int, bool, bool, int]:
        """Lower for the more specific: a combination before its parts, and each as close as its loosest."""
        loosest = max((part.distance for part in self.parts), default=(False, False, len(CLOSENESS) - 1))
        return -max(len({part.alteration.name for part in self.parts}), 1), *loosest

    @property
    def closeness(self) -> Closeness:
        return CLOSENESS[self.distance[-1]]

    @property
    def loose(self) -> bool:
        return any(part.fit.loose for part in self.parts)

    @property
    def narrower(self) -> bool:
        return any(part.fit.narrower for part in self.parts)


class Panel:
    """All of a patient's results, ready to be matched with many profiles.

    Args:
        alterations: Judged for oncogenicity.
        admits: Whether evidence that fits an alteration so closely may count for it.
    """

    def __init__(
        self, alterations: Iterable[Alteration], admits: Callable[[Alteration, VariantMatch], bool]
    ) -> None:
        self._admits = admits
        self._by_gene: dict[str, list[Alteration]] = defaultdict(list)
        self._matches: dict[str, tuple[Match, ...]] = {}
        for each in alterations:
            for gene in genes_to_look_up([each]):
                self._by_gene[gene].append(each)

    def matches(self, profile: str) -> tuple[Match, ...]:
        """Each way in which the patient has a profile, the most specific first.

        AND needs every part, and OR any. NOT holds unless the patient may have its part; a profile with
        nothing but NOT needs a negative result.
        """
        if profile not in self._matches:
            found = (each for each in self._ways(read_profile(profile)) if each.alterations)
            self._matches[profile] = tuple(sorted(dict.fromkeys(found), key=lambda each: each.distance))
        return self._matches[profile]

    def parts_met(self, profile: str) -> list[MatchedPart]:
        """What the patient has of a profile, whether or not that is all of it."""
        return [part for leaf in read_profile(profile).leaves() for part in self._parts(leaf.variant)]

    def _ways(self, profile: Profile) -> list[Match]:
        if profile.operator is None:
            return [Match((part,)) for part in self._parts(profile.variant)]
        if profile.operator == "NOT":
            return self._lacking(profile.parts[0])
        ways = [self._ways(part) for part in profile.parts]
        if profile.operator == "OR":
            return [each for way in ways for each in way]
        # That a patient may have one part is too little to claim that the patient has them all.
        sure = ([each for each in way if not (each.narrower and each.loose)] for way in ways)
        return [_joined(each) for each in islice(product(*sure), _MOST_MATCHES)]

    def _parts(self, cited: Variant | None) -> list[MatchedPart]:
        if not cited:
            return []
        fits = ((each, match_variant(each.variant, cited)) for each in self._beside(cited))
        admitted = [(each, fit) for each, fit in fits if fit and self._admits(each, fit)]
        is_alone = sum(each.variant.alteration == "mutation" for each, _ in admitted) < 2
        return [MatchedPart(each, cited, fit, is_alone) for each, fit in admitted]

    def _lacking(self, profile: Profile) -> list[Match]:
        cited = [leaf.variant for leaf in profile.leaves() if leaf.variant]
        pairs = [(each, variant) for variant in cited for each in self._beside(variant)]
        if profile.operator in ("AND", "NOT"):
            has_it = bool(self._ways(profile))
        else:
            has_it = any(each.matches_classes and may_have(each.variant, variant) for each, variant in pairs)
        if has_it or not cited:
            return []
        negatives = tuple(dict.fromkeys(each for each, variant in pairs if _rules_out(each, variant)))
        tested = {variant.gene for each, variant in pairs if each.status in ("present", "absent")}
        return [
            Match((), negatives, tuple(each.gene for each in cited if each.gene and each.gene not in tested))
        ]

    def _beside(self, cited: Variant) -> list[Alteration]:
        return list(dict.fromkeys(each for gene in cited.genes for each in self._by_gene.get(gene, ())))


def genes_to_look_up(alterations: Iterable[Alteration]) -> set[str]:
    """Their genes, the members of a family that is named, and the families that evidence may name."""
    own = {gene for each in alterations for named in each.variant.genes for gene in members(named)}
    return own | {family for family in _FAMILIES if own & members(family)}


def _rules_out(result: Alteration, cited: Variant) -> bool:
    if result.status == "absent":
        fit = match_variant(cited, result.variant)
        return fit is not None and not fit.narrower
    kinds = result.variant.alteration, cited.alteration
    return result.status == "present" and kinds in (("wild type", "mutation"), ("signature", "signature"))


def _joined(matches: tuple[Match, ...]) -> Match:
    return Match(
        tuple(part for each in matches for part in each.parts),
        tuple(dict.fromkeys(negative for each in matches for negative in each.negatives)),
        tuple(dict.fromkeys(gene for each in matches for gene in each.untested)),
    )
