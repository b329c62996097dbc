"""For an alteration with little evidence, the papers that name it, its codon or its exon in its disease."""

from collections.abc import Iterator, Mapping, Sequence

from evitier.cases.citing import describe
from evitier.cases.gathering import Gathering
from evitier.domain.assessment import Assessment
from evitier.domain.findings import Term
from evitier.evidence.alteration import Alteration
from evitier.evidence.case_evidence import CaseEvidence
from evitier.evidence.claim import Citation
from evitier.evidence.matching import CLOSENESS, Closeness, match_variant
from evitier.evidence.verdicts import Mention
from evitier.lexicon.variants import parse
from evitier.library.literature import Literature

_FEW_PAPERS = 5
_CANDIDATES = 25
_MOST_ALTERATIONS = 10


def mentions(literature: Literature, gathering: Gathering, evidence: Sequence[CaseEvidence]) -> list[Mention]:
    close = [each for each in evidence if each.same_disease and not each.match.loose]
    drivers = [each for each in gathering.alterations if each.is_driver and each.variant.change]
    found: dict[str, Mention] = {}
    for driver in drivers[:_MOST_ALTERATIONS]:
        cited = {paper for each in close if driver in each.alterations for paper in each.papers}
        if len(cited) < _FEW_PAPERS:
            names, known = _close_names(literature, driver), {paper.library_id for paper in cited}
            ids = (id for id in literature.strongest_naming(names, _CANDIDATES) if id not in known)
            papers = literature.assessments(ids).items()
            naming = [each for id, paper in papers for each in _naming(id, paper, names, gathering)]
            naming.sort(key=lambda each: CLOSENESS.index(each.closeness))
            found |= {each.paper.key: each for each in naming[:_FEW_PAPERS]}
    return list(found.values())


def _close_names(literature: Literature, driver: Alteration) -> dict[str, Closeness]:
    named = ((name, parse(name)) for name in literature.variant_names(driver.variant.gene or ""))
    fits = ((name, match_variant(driver.variant, cited)) for name, cited in named if cited)
    return {name: fit.closeness for name, fit in fits if fit and fit.closeness != "gene" and not fit.narrower}


def _naming(
    id: int, assessment: Assessment, names: Mapping[str, Closeness], gathering: Gathering
) -> Iterator[Mention]:
    """A paper's closest mention, and of those one among its results."""
    entities = assessment.entities or []
    diseases = [each for each in entities if each.kind == "disease"]
    # A paper whose title names a disease mentions others only in passing.
    about = [each for each in diseases if each.field == "title"] or diseases
    _, relation = gathering.nearest_disease(Term(each.id, each.name) for each in about)
    paper = gathering.paper(Citation(assessment.paper.pmid or f"id:{id}"))
    found = []
    for each in (each for each in entities if each.kind == "variant" and each.name in names):
        around = (said for said in assessment.sentences if said.start <= each.start < said.end)
        sentence = next(around, None) if each.field == "abstract" else None
        place = (
            CLOSENESS.index(names[each.name]),
            not (sentence and "outcome" in sentence.roles),
            not sentence,
        )
        found.append((place, each.name, sentence.text if sentence else ""))
    if found and relation not in ("general", "other") and paper.counts:
        _, name, text = min(found)
        paper.library_id = id
        describe(paper, assessment)
        yield Mention(paper, name, names[name], text)
