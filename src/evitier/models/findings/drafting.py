"""From scored pairs to each paper's short list of findings."""

from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

import numpy as np

from evitier.domain.findings import Finding, Term
from evitier.domain.paper import Paper
from evitier.domain.tasks import LEVELS
from evitier.extraction.arrays import ranks
from evitier.models.findings import cues
from evitier.models.findings.evidence import NO_THERAPY, OTHER
from evitier.models.findings.knowledge import CLAIMS, SIGNED_CLAIMS, SIGNS
from evitier.models.findings.regimens import Regimens, regimens_of
from evitier.models.findings.regression import rows_of
from evitier.models.findings.scoring import Scoring
from evitier.models.findings.subjects import DISEASE, EXPRESSED, LOWERED, RAISED, Subject, state_of
from evitier.text.prose import Indices

MOST_FINDINGS = 8
_LEAST_FIRST, _LEAST_TREATED, _LEAST_UNTREATED, _LEAST_TYPED = 0.02, 0.24, 0.15, 0.25
_LEAST_STATED, _LEAST_CLASS, _LEAST_SILENT = 0.15, 0.5, 0.5
"""The least chance of being curated at which each kind of pair is shown."""
_TILT = 0.15
_MOST_SENTENCES = 3
_DIGITS = 4

# By claim: CIViC's values, and then those for a paper that only denies the contrary.
_VALUES = {
    "benefit": (
        ("predictive", "supports", "sensitivity/response"),
        ("predictive", "does not support", "resistance"),
    ),
    "no benefit": (
        ("predictive", "supports", "resistance"),
        ("predictive", "does not support", "sensitivity/response"),
    ),
    "better outcome": (("prognostic", "supports", "better outcome"),),
    "poor outcome": (("prognostic", "supports", "poor outcome"),),
    "no effect on outcome": (("prognostic", "does not support", "n/a"),),
    "diagnostic": (("diagnostic", "supports", "positive"),),
    "predisposing": (("predisposing", "supports", "predisposition"),),
    "oncogenic": (("oncogenic", "supports", "oncogenicity"),),
    "functional": (("functional", "supports", "unknown"),),
}
_FUNCTIONS = {
    "gain of function": ("gain of function", "constitutive"),
    "loss of function": ("loss of function", "abolish", "inactivat"),
}


@dataclass(slots=True)
class _Draft:
    paper: int
    profile: int
    therapy: int
    claim: int
    confidence: float
    firm: bool
    level: int
    only_denies: bool
    sentences: list[int]


def findings_of(scoring: Scoring, firm_above: dict[str, float]) -> list[list[Finding]]:
    """Each paper's findings, likeliest first. `firm_above` has the least chance of a firm claim, by claim."""
    findings: list[list[Finding]] = [[] for _ in scoring.reading.assessments]
    regimens = regimens_of(scoring.reading)
    diseases, chosen = scoring.reading.candidates(DISEASE).subjects, scoring.diseases[0].tolist()
    for paper, drafts in groupby(_drafts(scoring, firm_above), attrgetter("paper")):
        disease = diseases[chosen[paper]] if chosen[paper] >= 0 else None
        findings[paper] = [
            _finding(scoring, draft, disease, rows, interaction)
            for draft, rows, interaction in _merged(scoring, list(drafts), regimens)
        ]
    return findings


def kept_pairs(scoring: Scoring) -> Indices:
    """The pairs worth showing, by paper and then likeliest first."""
    pairs, confidences = scoring.table.pairs, scoring.confidences
    places = ranks(pairs.papers, confidences)
    least = np.where(pairs.therapies == NO_THERAPY, _LEAST_UNTREATED, _LEAST_TREATED)
    least[scoring.claims[0] >= len(SIGNED_CLAIMS)] = _LEAST_TYPED
    least[scoring.is_stated] = _LEAST_STATED
    least[np.append(scoring.table.therapies.traits["is_broad"], False).take(pairs.therapies)] = _LEAST_CLASS
    is_kept = scoring.links >= np.where(places, least, _LEAST_FIRST)
    # A gene that is only named, with nothing said of it or of a therapy, is no finding.
    is_silent = (scoring.table.tally.sum(axis=(0, 1, 2, 3)) == 0) & (scoring.links < _LEAST_SILENT)
    kept = np.flatnonzero(
        is_kept & ~(is_silent & scoring.table.profiles.traits["is_implied"].take(pairs.profiles))
    )
    return kept.take(np.lexsort((places.take(kept), pairs.papers.take(kept))))


def _drafts(scoring: Scoring, firm_above: dict[str, float]) -> list[_Draft]:
    kept, pairs, claims = kept_pairs(scoring), scoring.table.pairs, scoring.claims[0]
    firm = scoring.certainties >= np.array([firm_above[claim] for claim in CLAIMS]).take(claims)
    sentences, only_denies = _support(scoring, kept)
    columns = (
        pairs.papers,
        pairs.profiles,
        pairs.therapies,
        claims,
        scoring.confidences.round(_DIGITS),
        firm,
    )
    values = [column.take(kept).tolist() for column in columns]
    return list(map(_Draft, *values, _levels(scoring, kept), only_denies, sentences))


def _levels(scoring: Scoring, kept: Indices) -> list[int]:
    """The paper's levels, tilted by where the finding's own sentences are set."""
    papers = np.array(
        [
            [
                (each.probabilities or {}).get(level, 0) or float(level in each.levels)
                for level in LEVELS.labels
            ]
            for each in scoring.reading.assessments
        ]
    ).take(scoring.table.pairs.papers.take(kept), axis=0)
    unknown = dict.fromkeys(LEVELS.labels, np.full(len(kept), 1 / len(LEVELS.labels)))
    tilts = scoring.stages["level"].logits(rows_of(scoring.level_features, kept) | unknown)
    levels: list[int] = (np.log(papers + 1e-6) + _TILT * tilts).argmax(axis=1).tolist()
    return levels


def _support(scoring: Scoring, kept: Indices) -> tuple[list[list[int]], list[bool]]:
    """Each kept pair's sentences, the most telling first, and whether the first only denies the contrary."""
    table, reading = scoring.table, scoring.reading
    evidence, said = table.evidence, reading.assertions
    row_of = np.full(len(table.pairs), -1)
    row_of[kept] = np.arange(len(kept))
    rows, numbers = row_of.take(evidence.pairs), reading.piece_numbers.take(evidence.pieces)
    agrees = evidence.signs == SIGNS.take(scoring.claims[0]).take(evidence.pairs)
    weights = evidence.weights * np.array([8, 3, 2, 1, 0]).take(evidence.relations) * (1 + evidence.is_direct)
    telling = np.flatnonzero((rows >= 0) & agrees & (evidence.relations != OTHER))
    telling = telling.take(np.argsort(-weights.take(telling), kind="stable"))
    assertions = evidence.assertions.take(telling)
    resists = said.heads.take(assertions) == ord(cues.RESISTS)
    denies = np.where(evidence.signs.take(telling) > 0, resists, ~resists) & (
        said.denied.take(assertions) > 0
    )

    sentences: list[list[int]] = [[] for _ in kept]
    only_denies: dict[int, bool] = {}
    for row, number, is_denial in zip(
        rows[telling].tolist(), numbers[telling].tolist(), denies.tolist(), strict=True
    ):
        only_denies.setdefault(row, is_denial)
        if number and number - 1 not in sentences[row] and len(sentences[row]) < _MOST_SENTENCES:
            sentences[row].append(number - 1)
    profiles = table.profiles.sentences.take(table.pairs.profiles.take(kept)).tolist()
    therapies = (
        np.append(table.therapies.sentences, np.uint64(0)).take(table.pairs.therapies.take(kept)).tolist()
    )
    are_everyones = scoring.grounds.is_population.take(kept).tolist()
    for own, profile, therapy, is_everyones in zip(
        sentences, profiles, therapies, are_everyones, strict=True
    ):
        # A variant that only some patients had is shown with a sentence that names it.
        is_named = is_everyones or profile <= 1 or any(profile >> number + 1 & 1 for number in own)
        # The last sentence that names them is the likeliest to conclude.
        if not (own and is_named) and (bits := (profile & therapy) >> 1 or profile >> 1 or therapy >> 1):
            own[:] = list(dict.fromkeys([bits.bit_length() - 1, *own]))[:_MOST_SENTENCES]
    return sentences, [only_denies.get(row, False) for row in range(len(kept))]


def _merged(
    scoring: Scoring, drafts: list[_Draft], regimens: Regimens
) -> list[tuple[_Draft, list[int], str | None]]:
    """One finding for a combination or for alternatives, and none that an earlier one already says."""
    profiles = scoring.table.profiles.subjects
    merged: list[tuple[_Draft, list[int], str | None]] = []
    for draft in drafts:
        earlier = [each for each in merged if _covers(profiles[each[0].profile], profiles[draft.profile])]
        if draft.therapy == NO_THERAPY:
            if not any(other.claim == draft.claim for other, *_ in earlier):
                merged.append((draft, [], None))
        elif any(draft.therapy in rows for _, rows, _ in earlier):
            continue
        elif combinations := regimens.combinations.get(draft.therapy):
            merged += [(draft, list(rows), "combination") for rows in combinations]
        else:
            for place, (other, rows, interaction) in enumerate(merged):
                is_alike = (other.profile, other.claim, other.firm) == (
                    draft.profile,
                    draft.claim,
                    draft.firm,
                )
                if (
                    is_alike
                    and interaction != "combination"
                    and (other.therapy, draft.therapy) in regimens.listed
                ):
                    merged[place] = other, [*rows, draft.therapy], "substitutes"
                    break
            else:
                merged.append((draft, [draft.therapy], None))
    return merged[:MOST_FINDINGS]


def _covers(earlier: Subject, later: Subject) -> bool:
    """Whether a later profile adds nothing: it is the same, or the same alteration named more loosely."""
    first, second = earlier.variant, later.variant
    if earlier is later or not (first and second):
        return earlier is later
    if first.gene != second.gene:
        return False
    states = {state_of(first), state_of(second)}
    is_loose = not (second.change or second.codons or second.exons or second.partner)
    return (len(states) == 1 and is_loose) or (EXPRESSED in states and states <= {EXPRESSED, RAISED, LOWERED})


def _function_in(paper: Paper) -> str:
    """CIViC's significance, if the paper speaks of just one change of function."""
    text = f"{paper.title} {paper.abstract}".lower().replace("-", " ")
    said = [name for name, phrases in _FUNCTIONS.items() if any(phrase in text for phrase in phrases)]
    return said[0] if len(said) == 1 else "unknown"


def _finding(
    scoring: Scoring, draft: _Draft, disease: Subject | None, rows: list[int], interaction: str | None
) -> Finding:
    table, claim = scoring.table, CLAIMS[draft.claim]
    study = scoring.reading.assessments[draft.paper].study
    failed = claim == "no benefit" and study is not None and study.result == "negative"
    values = _VALUES[claim][-1 if draft.only_denies or failed else 0]
    if claim == "functional":
        values = (*values[:2], _function_in(scoring.reading.assessments[draft.paper].paper))
    return Finding(
        table.profiles.subjects[draft.profile].name,
        Term(disease.id, disease.name) if disease else None,
        [Term(each.id, each.name) for each in map(table.therapies.subjects.__getitem__, rows)],
        *values,
        draft.firm,
        LEVELS.labels[draft.level],
        draft.confidence,
        draft.sentences.copy(),
        interaction,
    )
