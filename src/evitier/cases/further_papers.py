"""For a variant with little evidence, the papers that name it, its codon or its exon in its disease."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evitier.cases.arms import Arms
from evitier.cases.citing import describe
from evitier.cases.claims import Gathered, Gathering
from evitier.cases.drug_names import DrugNames
from evitier.domain.case_evidence import CLOSENESS, CaseEvidence, Match
from evitier.domain.case_report import Mention
from evitier.domain.findings import Term
from evitier.evidence.matching import VariantMatch
from evitier.lexicon.diseases import ANY_CANCER, relation
from evitier.library import Entry, Library

_FEW_PAPERS = 5
_CANDIDATES = 25


class _Naming(NamedTuple):
    mention: Mention
    entry: Entry
    disease: Term
    sentence: int | None


def further_papers(
    library: Library, gathering: Gathering, claims: Sequence[Gathered]
) -> tuple[list[Mention], list[Gathered]]:
    """The papers that only name it; and, with no effect, those with a therapy's result in its exon."""
    close = [each.evidence for each in claims if each.evidence.same_disease and not each.evidence.match.loose]
    mentions: dict[int, Mention] = {}
    hints: list[Gathered] = []
    for variant in gathering.variants:
        own = (each.paper for each in close if variant.name in each.match.variants)
        cited = {paper.library_id or paper.key for paper in own}
        if len(cited) >= _FEW_PAPERS:
            continue
        known = cited | gathering.doubts.excluding
        names, ids = gathering.mentioning(variant, _CANDIDATES)
        entries = library.entries(id for id in ids if id not in known)
        found = [each for entry in entries for each in _naming(entry, names, gathering)]
        for each in sorted(found, key=lambda each: CLOSENESS.index(each.mention.closeness))[:_FEW_PAPERS]:
            if hint := _hint(each, variant.name, gathering):
                hints.append(hint)
            else:
                mentions[each.entry.id] = each.mention
    return list(mentions.values()), hints


def _naming(entry: Entry, names: dict[str, VariantMatch], gathering: Gathering) -> Iterator[_Naming]:
    """A paper's closest mention, and of those one among its results."""
    entities, sentences = entry.assessment.entities or [], entry.assessment.sentences
    named = [each for each in entities if each.kind == "disease" and each.id != ANY_CANCER]
    # A paper whose title names a disease mentions others only in passing.
    titled = [each for each in named if each.field == "title"]
    diseases = (Term(each.id, each.name) for each in titled or named)
    own = [each for each in diseases if relation(gathering.disease, each) in ("same", "subtype", "parent")]
    paper = gathering.paper(entry.assessment.paper.pmid, entry.id)
    found = []
    for each in (each for each in entities if each.kind == "variant" and each.name in names):
        around = (at for at, said in enumerate(sentences) if said.start <= each.start < said.end)
        at = next(around, None) if each.field == "abstract" else None
        is_result = at is not None and "outcome" in sentences[at].roles
        place = CLOSENESS.index(names[each.name].closeness), not is_result, at is None
        found.append((place, each.name, at))
    if own and found and not (paper.dropped or paper.retracted):
        _, name, at = min(found, key=lambda each: each[0])
        describe(paper, entry)
        text = "" if at is None else sentences[at].text
        yield _Naming(Mention(paper, name, names[name].closeness, text), entry, own[0], at)


def _hint(naming: _Naming, variant: str, gathering: Gathering) -> Gathered | None:
    """A paper's findings are on its main variants, so a rare one's exon may have a result and no finding."""
    mention, entry, disease, at = naming
    assessment = entry.assessment
    is_judged = any(each.state != "suggested" for each in entry.findings)
    if mention.closeness == "variant" or is_judged or mention.paper.is_review or not assessment.levels:
        return None
    if at is None or "outcome" not in assessment.sentences[at].roles:
        return None
    names = DrugNames(assessment)
    drugs = names.within(mention.text) or Arms(assessment, names).tested
    if len(drugs) != 1:
        return None
    evidence = CaseEvidence(
        origin="suggested",
        paper=mention.paper,
        profile=mention.profile,
        match=Match(mention.closeness, (variant,), (mention.profile,)),
        disease=disease,
        relation=relation(gathering.disease, disease),
        type="predictive",
        claim="unclear",
        effect="unclear",
        level=min(assessment.levels),
        sentences=[at],
    )
    return Gathered(evidence, list(drugs), None)
