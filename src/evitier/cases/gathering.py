"""The claims of every source, and of the library's papers, that bear on a patient."""

from collections.abc import Iterable, Sequence

from evitier.cases import rules
from evitier.domain.appraisal import Mark
from evitier.domain.findings import Term
from evitier.evidence.alteration import Alteration
from evitier.evidence.case_evidence import CaseEvidence, CitedPaper
from evitier.evidence.claim import Citation, Claim
from evitier.evidence.profile_matching import Panel, genes_to_look_up
from evitier.evidence.regimen import Regimen
from evitier.lexicon.diseases import Relation, concept_of, is_general, relation
from evitier.library.literature import Literature

_NEAREST_FIRST: tuple[Relation, ...] = ("same", "parent", "subtype", "general", "other")
_OWN: tuple[Relation, ...] = ("same", "parent", "subtype")


class Gathering:
    """The evidence for one patient. A paper has one `CitedPaper`, which all its claims share.

    Args:
        disease: The patient's.
        alterations: Judged for oncogenicity.
        dropped: The keys of papers that the analyst left out.
        retracted: The PMIDs that a source marks as retracted.
    """

    def __init__(
        self, disease: Term, alterations: Sequence[Alteration], dropped: frozenset[str], retracted: set[str]
    ) -> None:
        self.disease, self.alterations = disease, alterations
        self.panel = Panel(alterations, rules.only_a_driver_matches_a_class)
        self.papers: dict[str, CitedPaper] = {}
        self._dropped, self._retracted = dropped, retracted
        # Most cancers are subtypes of "cancer" or "carcinoma", and none is then known to be the patient's.
        self._is_unspecified = (concept := concept_of(disease)) is not None and is_general(concept)

    @property
    def left_out(self) -> set[str]:
        """The keys of all that is dropped or retracted, whether it is cited or not."""
        return {*self._dropped, *self._retracted}

    def evidence(self, curated: Iterable[Claim], literature: Literature) -> list[CaseEvidence]:
        """All that matches, whether its papers count or not."""
        claims = [*curated, *literature.claims_on(genes_to_look_up(self.alterations), self._is_wanted)]
        found = [each for claim in claims if (each := self._bearing(claim))]
        self.locate(literature)
        # People who have read a paper know better than a model what it says.
        read = {paper for each in found if not each.is_suggested for paper in each.papers}
        return [each for each in found if not each.is_suggested or read.isdisjoint(each.papers)]

    def excepted(self, curated: Iterable[Claim]) -> set[Regimen]:
        """The regimens of claims that fit the patient, but leave out the patient's disease."""
        excepting = (each for each in curated if self._is_excepted(each) and self.panel.matches(each.profile))
        return {regimen for each in excepting for regimen in each.regimens}

    def nearest_disease(self, diseases: Iterable[Term]) -> tuple[Term | None, Relation]:
        nearest = min(diseases, key=lambda each: _NEAREST_FIRST.index(self._relation(each)), default=None)
        return nearest, self._relation(nearest)

    def paper(self, citation: Citation) -> CitedPaper:
        key = citation.key
        if not (paper := self.papers.get(key)):
            paper = CitedPaper(
                key, citation.pmid, retracted=key in self._retracted, dropped=key in self._dropped
            )
            self.papers[key] = paper
        paper.label = paper.label or citation.label
        return paper

    def locate(self, literature: Literature) -> None:
        """Find the cited papers in the library."""
        for key, listed in literature.listed(self.papers).items():
            paper = self.papers[key]
            paper.library_id, paper.rank = listed.id, listed.rank
            paper.has_abstract = Mark.NO_ABSTRACT not in listed.marks
            paper.disputed = Mark.DISPUTED in listed.marks
            paper.retracted |= Mark.RETRACTED in listed.marks
            # A paper may have got its PMID since it was dropped.
            paper.dropped |= f"id:{listed.id}" in self._dropped

    def _bearing(self, claim: Claim) -> CaseEvidence | None:
        if not (matches := self.panel.matches(claim.profile)):
            return None
        disease, kind = self.nearest_disease(claim.diseases)
        if kind == "general" and self._is_excepted(claim):
            return None
        return CaseEvidence(claim, matches, disease, kind, [self.paper(each) for each in claim.citations])

    def _relation(self, cited: Term | None) -> Relation:
        kind = relation(self.disease, cited)
        return "other" if kind == "subtype" and self._is_unspecified else kind

    def _is_excepted(self, claim: Claim) -> bool:
        return self.nearest_disease(claim.excepted_diseases)[1] in ("same", "parent")

    def _is_wanted(self, profile: str, disease: Term | None, is_confirmed: bool) -> bool:
        """A suggestion is worth a reader's time only in this disease, and on what the patient surely has."""
        matches = self.panel.matches(profile)
        if is_confirmed or not matches:
            return bool(matches)
        is_own = disease is not None and self.nearest_disease([disease])[1] in _OWN
        # A paper on a gene's mutations at large has studied the common ones.
        loose = (part.alteration for part in matches[0].parts if part.fit.loose)
        is_rare = any(
            each.variant.form == "substitution" and each.oncogenicity != "oncogenic" for each in loose
        )
        return is_own and not (matches[0].narrower or is_rare)
