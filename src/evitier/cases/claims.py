"""CIViC's items and the library's findings that bear on a patient, in one shape."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from sqlite3 import Connection

from evitier.cases.case import Case
from evitier.cases.mentions import VariantNames
from evitier.cases.therapies import Regimen, regimens
from evitier.domain.appraisal import Mark
from evitier.domain.case_evidence import Benefit, CaseEvidence, CitedPaper, Match
from evitier.domain.significance import clinical_effect as claim_in_words
from evitier.evidence.claim import Claim as EvidenceItem
from evitier.evidence.matching import VariantMatch, members
from evitier.evidence.profile import read_profile
from evitier.evidence.profile_matching import match_profile
from evitier.lexicon.diseases import disease_named, relation
from evitier.lexicon.variants import Variant
from evitier.library import Library, finding_index
from evitier.library.finding_index import Indexed
from evitier.library.storage.records import to_json

_FAMILIES = ("RAS", "RAF", "BRCA", "IDH", "NTRK", "FGFR", "AKT", "MEK")
_LEAST_CONFIDENCE = 0.5
# Finding no resistance is no proof of benefit.
_EFFECTS: dict[str, Benefit] = {
    "benefit": "benefit",
    "no benefit found": "no benefit",
    "resistance": "no benefit",
    "reduced sensitivity": "no benefit",
}


@dataclass
class Gathered:
    """Evidence, with what puts it into a row."""

    evidence: CaseEvidence
    therapies: Sequence[str]
    interaction: str | None

    @property
    def regimens(self) -> list[Regimen]:
        return regimens(tuple(self.therapies), self.interaction == "substitutes")


class Gathering:
    """The claims for one case. A paper has one `CitedPaper`, which all its claims share."""

    def __init__(self, library: Library, db: Connection, case: Case) -> None:
        self._db, self._dropped, self._retracted = db, case.dropped, library.civic_items.retracted
        self.disease, self.variants = case.understood_disease, case.understood_variants
        self._match = cache(lambda profile: match_profile(profile, self.variants))
        self._papers: dict[str, CitedPaper] = {}
        own = {gene for variant in self.variants for named in variant.genes for gene in members(named)}
        self._genes = sorted(own | {family for family in _FAMILIES if own & members(family)})
        self._names = VariantNames(db, self._genes, self.variants)
        self.doubts = self._names.doubts()
        self.items = [item for item in library.civic_items.of_genes(self._genes) if item.level]
        """CIViC's items on the patient's genes, matched or not."""
        rows = db.execute(
            """SELECT value, paper, rank, marks FROM json_each(?)
            CROSS JOIN aliases ON alias = 'pmid:' || value JOIN listing USING (paper)""",
            [to_json(list({item.pmid for item in self.items if item.pmid}))],
        )
        for pmid, id, rank, marks in rows:
            self._listed(pmid, id, rank, marks)

    def claims(self) -> list[Gathered]:
        matched = ((item, self._match(item.profile)) for item in self.items)
        claims = [self.of_item(item, match) for item, match in matched if match]
        # Where curators found that it takes a further variant, a model that credits one alone misread.
        joint = (item for item in self.items if " AND " in item.profile and not self._match(item.profile))
        parts = {
            (item.pmid, leaf.variant.name)
            for item in joint
            for leaf in read_profile(item.profile).leaves()
            if leaf.variant
        }
        for found in finding_index.find(self._db, self._genes, self._match):
            match = self._match(found.finding.profile)
            if match and not (found.origin == "suggested" and self.doubts.rule_out(found.paper, match)):
                claim = self._of_finding(found, match)
                if (
                    found.origin == "suggested"
                    and found.pmid
                    and (found.pmid, found.finding.profile) in parts
                ):
                    claim.evidence.is_thin = True
                claims.append(claim)
        return claims

    def mentioning(self, variant: Variant, limit: int) -> tuple[dict[str, VariantMatch], list[int]]:
        """The names of a variant, its codon and its exon, and the ids of the strongest papers with one."""
        names = self._names.close_to(variant)
        return names, self._names.strongest(names, limit)

    def paper(self, pmid: str | None, id: int | None, key: str = "") -> CitedPaper:
        """The one citation of a paper. `key` is for a conference abstract in CIViC."""
        key = pmid or key or f"id:{id}"
        if not (paper := self._papers.get(key)):
            url = f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/" if pmid and pmid.isdecimal() else None
            # A paper may have got its PMID since it was dropped.
            dropped = key in self._dropped or f"id:{id}" in self._dropped
            paper = CitedPaper(key, pmid, id, url=url, retracted=pmid in self._retracted, dropped=dropped)
            self._papers[key] = paper
        return paper

    def of_item(self, item: EvidenceItem, match: Match) -> Gathered:
        paper = self.paper(item.pmid, None, item.source)
        paper.label = item.citation
        disease = disease_named(item.disease, item.doid) if item.disease else None
        claim = claim_in_words(item.type, item.direction, item.significance)
        caveats = {
            "not yet accepted by CIViC's editors": item.status == "submitted",
            "flagged in CIViC": item.flagged,
            "germline": "germline" in item.origin.lower(),
        }
        evidence = CaseEvidence(
            origin="civic",
            paper=paper,
            profile=item.profile,
            match=match,
            disease=disease,
            relation=relation(self.disease, disease),
            type=item.type or ("predictive" if item.therapies else ""),
            claim=claim,
            effect=_EFFECTS.get(claim, "unclear"),
            level=item.level,
            text=item.statement,
            item_id=item.id,
            item_url=item.url,
            rating=item.rating,
            caveats=[caveat for caveat, applies in caveats.items() if applies],
            accepted=item.status != "submitted",
        )
        return Gathered(evidence, item.therapies, item.interaction)

    def _of_finding(self, found: Indexed, match: Match) -> Gathered:
        finding, is_suggested = found.finding, found.origin == "suggested"
        related = relation(self.disease, finding.disease)
        is_unlikely = finding.confidence is not None and finding.confidence < _LEAST_CONFIDENCE
        is_sure = finding.firm or not is_suggested
        claim = (
            claim_in_words(finding.type, finding.direction, finding.significance) if is_sure else "unclear"
        )
        evidence = CaseEvidence(
            origin=found.origin,
            paper=self._listed(found.pmid, found.paper, found.rank, found.marks),
            profile=finding.profile,
            match=match,
            disease=finding.disease,
            # A model that says only "cancer" has mostly missed which one.
            relation="other" if is_suggested and related == "general" else related,
            type=finding.type,
            claim=claim,
            effect=_EFFECTS.get(claim, "unclear"),
            level=finding.level,
            sentences=finding.sentences,
            result=found.result,
            caveats=["out of scope"] * (is_suggested and Mark.OUT_OF_SCOPE in found.marks),
            confidence=finding.confidence if is_suggested else None,
            is_thin=is_suggested and (is_unlikely or Mark.OUT_OF_SCOPE in found.marks),
        )
        return Gathered(evidence, [each.name for each in finding.therapies], finding.interaction)

    def _listed(self, pmid: str | None, id: int, rank: int, marks: int) -> CitedPaper:
        paper = self.paper(pmid, id)
        paper.rank, paper.retracted = rank, paper.retracted or Mark.RETRACTED in Mark(marks)
        return paper
