"""For each alteration, the passages of full texts that name it or its codon."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from evitier.cases.citing import describe
from evitier.cases.gathering import Gathering
from evitier.domain.full_text import VariantPassage
from evitier.evidence.alteration import Alteration
from evitier.evidence.case_evidence import CaseEvidence, CitedPaper
from evitier.evidence.claim import Citation
from evitier.evidence.matching import match_variant
from evitier.lexicon.variants import parse
from evitier.lexicon.variants.variant import Variant
from evitier.library.literature import Literature
from evitier.reports.case.passages import AlterationPassages, CitedPassage

_FEW_CLAIMS = 3
"""Curated evidence on an alteration is scarce with fewer than these in the patient's disease."""
_MOST, _MOST_IF_SCARCE = 3, 5
_MOST_FROM_PAPER = 2
"""Unless other papers have too few."""
_CANDIDATES = 15


def passages(
    literature: Literature, gathering: Gathering, evidence: Sequence[CaseEvidence]
) -> list[AlterationPassages]:
    """Those on which curated evidence is scarce come first, and of those the drivers."""
    wanted = [each for each in gathering.alterations if _is_worth_quoting(each)]
    names = defaultdict(list)
    for gene, name in literature.variants_in_full_texts({each.variant.gene or "" for each in wanted}):
        if variant := parse(name):
            names[gene].append((name, variant))
    if not names:
        return []
    curated = (each for each in evidence if each.same_disease and not (each.is_suggested or each.match.loose))
    claims = Counter(alteration.name for each in curated for alteration in each.alterations)
    left_out = {each.id for each in literature.listed(gathering.left_out).values()}
    chosen = []
    for alteration in wanted:
        is_scarce = claims[alteration.name] < _FEW_CLAIMS
        candidates = _candidates(literature, alteration, names[alteration.variant.gene or ""], left_out)
        if best := _varied(candidates, _MOST_IF_SCARCE if is_scarce else _MOST):
            chosen.append((alteration, is_scarce, best))
    papers = _cited(literature, gathering, {each.library_id for *_, best in chosen for each, _ in best})
    chosen.sort(key=lambda each: (not each[1], not each[0].is_driver))
    return [
        AlterationPassages(
            alteration.name,
            is_scarce,
            [CitedPassage(each, papers[each.library_id], is_codon) for each, is_codon in best],
        )
        for alteration, is_scarce, best in chosen
    ]


def _is_worth_quoting(alteration: Alteration) -> bool:
    is_benign = alteration.oncogenicity in ("benign", "likely benign")
    return alteration.status == "present" and alteration.variant.alteration != "wild type" and not is_benign


def _candidates(
    literature: Literature, alteration: Alteration, names: list[tuple[str, Variant]], left_out: set[int]
) -> list[tuple[VariantPassage, bool]]:
    """Each with whether it names only the codon. That says nothing of a change of uncertain significance."""
    found, own = [], alteration.variant.codons
    for name, cited in names:
        # Matching is slow, and a gene may have thousands of changes at other codons.
        if own and cited.codons and (cited.codons[0] > own[1] or cited.codons[1] < own[0]):
            continue
        fit = match_variant(alteration.variant, cited)
        if fit and not fit.narrower:
            is_codon = fit.closeness == "codon" and alteration.is_driver
            if fit.closeness == "variant" or is_codon:
                found += [(each, is_codon) for each in literature.passages(name, _CANDIDATES, left_out)]
    return sorted(found, key=lambda pair: (not pair[0].says_more, pair[1], pair[0].rank))


def _varied(candidates: list[tuple[VariantPassage, bool]], most: int) -> list[tuple[VariantPassage, bool]]:
    """Passages on the codon never crowd out the best one on the change itself."""
    distinct = list(_without_repeats(candidates))
    own = next((passage for passage, is_codon in distinct if not is_codon), None)
    seen: Counter[int] = Counter()
    turns = []
    for at, (passage, _) in enumerate(distinct):
        seen[passage.library_id] += 1
        turns.append(
            (passage is not own, not passage.says_more, seen[passage.library_id] > _MOST_FROM_PAPER, at)
        )
    return [distinct[at] for at in sorted(at for *_, at in sorted(turns)[:most])]


def _without_repeats(candidates: list[tuple[VariantPassage, bool]]) -> Iterator[tuple[VariantPassage, bool]]:
    """A paper's PDF and its JATS have the same sentences, and one may name both a change and its codon."""
    seen = set()
    for pair in candidates:
        if (key := (pair[0].library_id, re.sub(r"\W", "", pair[0].quotation.text))) not in seen:
            seen.add(key)
            yield pair


def _cited(literature: Literature, gathering: Gathering, ids: set[int]) -> dict[int, CitedPaper]:
    papers = {}
    for id, assessment in literature.assessments(ids).items():
        paper = papers[id] = gathering.paper(Citation(assessment.paper.pmid or f"id:{id}"))
        paper.library_id = id
        describe(paper, assessment)
    return papers
