"""The drugs of a trial's arms, under the lexicon's names."""

import re
from collections import defaultdict
from functools import cached_property

from evitier.domain.assessment import Assessment
from evitier.domain.study import StudyFacts, headline_effect
from evitier.evidence.regimen import Regimen, is_class
from evitier.extraction.drug_names import DrugNames, Drugs

_LONGEST_COMPARATOR = 34


class TrialArms:
    """What a study tested, and against what."""

    def __init__(self, assessment: Assessment) -> None:
        self._paper, self.names = assessment.paper, DrugNames(assessment)
        self._facts = facts = assessment.study or StudyFacts()
        self.is_trial = facts.design in ("randomised trial", "trial")
        # Outside a trial's own report, a ratio mostly compares variants and would pass for the therapy's.
        self.is_main_report = self.is_trial and not facts.analysis
        self.overall = [each for each in facts.effects if not each.subgroup and not each.prognostic]
        self.main = headline_effect(facts)

    @cached_property
    def intervention(self) -> Drugs:
        first_arm = next(iter(self._compared), "")
        return self.names.within(self._facts.intervention) or self.names.within(first_arm)

    @cached_property
    def comparator(self) -> Drugs:
        return self.names.within(self._facts.comparator) | self.names.within(self._second_arm)

    @cached_property
    def tested(self) -> Drugs:
        """The drugs that set the intervention apart. The title may add partners that its phrase lacks."""
        given = self.intervention
        titled = [drugs for drugs, _ in self.names.combinations(self._paper.title)]
        whole = next((drugs for drugs in titled if drugs & given or not given), given)
        return (given | whole) - self.comparator

    @cached_property
    def has_several_arms(self) -> bool:
        """Whether one endpoint is given for three groups or more."""
        groups: dict[object, set[object]] = defaultdict(set)
        for each in self.overall:
            if each.arm:
                groups[each.endpoint, each.measure, each.time].add(self.names.within(each.arm) or each.arm)
        return any(len(arms) > 2 for arms in groups.values())

    def tests(self, regimen: Regimen) -> bool:
        """Whether the regimen has all that was tested, and beyond that only what both arms had."""
        drugs = frozenset(drug for drug in regimen.drugs if not is_class(drug))
        classes = frozenset(regimen.drugs) - drugs
        if not self.tested or not classes <= self.names.within(self._facts.intervention, classes=True):
            return False
        backbone = self.comparator | self.names.within(self._facts.population)
        return self.tested <= drugs <= self.tested | backbone

    def misreads(self, regimen: Regimen, is_benefit: bool) -> bool:
        """Whether a finding on this regimen has only a part of what was tested, or credits the comparator."""
        drugs = frozenset(regimen.drugs)
        if not self.is_main_report or self.has_several_arms:
            return False
        given = self.names.within(self._facts.intervention, classes=True)
        other = self.names.within(self._facts.comparator, classes=True) - given
        is_comparator = drugs <= self.comparator or any(map(is_class, drugs & other))
        is_credited = is_benefit and self._facts.result == "positive"
        return drugs < self.tested | self.intervention or (is_credited and is_comparator)

    def comparator_name(self) -> str | None:
        """The comparator, if it has a short and plain name."""
        if self._facts.design != "randomised trial":
            return None
        for words in (self._second_arm, self._facts.comparator or ""):
            name = re.sub(r"^(?:patients|those)\b.*| (?:groups?|arms?)$", "", words)
            is_named = "placebo" in name.lower() or self.names.within(name, classes=True)
            if is_named and len(name) <= _LONGEST_COMPARATOR and name[1:].islower():
                return name.lower()
        return None

    def drugs_of(self, arm: str) -> Drugs:
        """An arm names its drugs, or was defined as in "a and b (doublet group)"."""
        abstract = self._paper.abstract
        named = self.names.combinations(abstract)
        defined = (drugs for drugs, end in named if abstract.startswith(f" ({arm})", end))
        return next(defined, self.names.within(arm))

    @cached_property
    def _compared(self) -> list[str]:
        endpoint = self.main and self.main.endpoint
        return [each.arm for each in self.overall if each.arm and each.endpoint == endpoint][:2]

    @cached_property
    def _second_arm(self) -> str:
        """The second of the two groups that the main result compares, if the first has the intervention."""
        arms = self._compared
        if len(arms) < 2 or self._facts.design != "randomised trial":
            return ""
        first, second = map(self.names.within, arms)
        return arms[1] if (self.intervention & first) - second else ""
