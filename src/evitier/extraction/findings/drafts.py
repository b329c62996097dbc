"""A pair with its likeliest claim, and the findings that a paper's drafts become."""

from dataclasses import dataclass, field

from evitier.domain.findings import Finding, Term
from evitier.domain.paper import Paper
from evitier.domain.tasks import LEVELS
from evitier.extraction.findings.claims import IF_DENIED, NO_BENEFIT, SIGNS, VALUES, Values
from evitier.extraction.findings.evidence import Evidence
from evitier.extraction.findings.pairs import Pair
from evitier.extraction.findings.patterns import tags
from evitier.extraction.findings.profiles import joint_profile
from evitier.extraction.findings.reading import BatchReading
from evitier.extraction.findings.regimens import PaperRegimens, Therapies, regimens_of
from evitier.extraction.findings.results import BAD, GOOD
from evitier.extraction.findings.subjects import EXPRESSED, LOWERED, RAISED, Subject
from evitier.extraction.findings.support import OWN, is_population, supporting, trial_sign, weight_of

MOST_FINDINGS = 8
_MOST_SENTENCES = 3
_FUNCTIONS = {
    "gain of function": ("gain of function", "constitutive"),
    "loss of function": ("loss of function", "abolish", "inactivat"),
}
_RESISTANCE = tags("any_resistance")


@dataclass(slots=True, eq=False)
class Draft:
    reading: BatchReading
    pair: Pair
    claim: str
    support: list[Evidence]
    """The statements that say what it claims, the best first."""
    profile: list[Subject]
    """The pair's variant, with any that it needs beside it."""
    regimens: PaperRegimens | None = None
    combinations: list[Therapies] = field(default_factory=list)
    """Those in which the pair's therapy was studied."""
    doubt: str | None = None
    """The name of the check that it failed."""
    is_firm: bool = True
    confidence: float = 0

    @property
    def sign(self) -> int | None:
        return SIGNS.get(self.claim)

    @property
    def naming_support(self) -> list[Evidence]:
        """The statements that plainly say the claim of the profile itself."""
        return [each for each in self.support if each.is_plain and each.relation in OWN]

    @property
    def is_trial_result(self) -> bool:
        """Whether a trial's primary endpoint says what it claims."""
        return trial_sign(self.pair) == self.sign != 0

    def title_has(self, topic: str) -> bool:
        return bool(self.reading.topics[topic][self.reading.batch.prose.title_pieces[self.pair.paper.number]])


def draft_of(reading: BatchReading, pair: Pair, claim: str) -> Draft:
    support = supporting(pair, SIGNS[claim]) if claim in SIGNS else []
    draft = Draft(reading, pair, claim, support, joint_profile(pair, support, reading))
    if pair.therapy and len(pair.paper.therapies) > 1:
        draft.regimens = regimens_of(reading, pair.paper)
        draft.combinations = draft.regimens.combinations_with(pair.therapy)
    return draft


def findings_of(drafts: list[Draft], disease: Subject | None) -> list[Finding]:
    """One paper's findings from its drafts in order, without repeats, and with alternatives as one."""
    merged: list[tuple[Draft, Therapies, str | None]] = []
    for draft in drafts:
        earlier = [each for each in merged if _says_the_same(each[0], draft)]
        if not (therapy := draft.pair.therapy):
            if not any(other.claim == draft.claim for other, *_ in earlier):
                merged.append((draft, (), None))
        elif any(therapy in therapies for _, therapies, _ in earlier):
            continue
        elif draft.combinations:
            merged += [(draft, therapies, "combination") for therapies in draft.combinations]
        else:
            for place, (other, therapies, interaction) in enumerate(merged):
                if interaction != "combination" and _are_alternatives(other, draft):
                    merged[place] = other, (*therapies, therapy), "substitutes"
                    break
            else:
                merged.append((draft, (therapy,), None))
    return [_finding(*each, disease) for each in merged[:MOST_FINDINGS]]


def _are_alternatives(first: Draft, second: Draft) -> bool:
    is_alike = (first.profile, first.claim, first.is_firm) == (
        second.profile,
        second.claim,
        second.is_firm,
    )
    listed = first.regimens.alternatives if first.regimens else ()
    return is_alike and frozenset((first.pair.therapy, second.pair.therapy)) in listed


def _says_the_same(earlier: Draft, later: Draft) -> bool:
    """Whether a later profile adds nothing: it is the same, or the same alteration named more loosely."""
    first, second = earlier.pair.profile.subject, later.pair.profile.subject
    if second in earlier.profile and (first is second or earlier.claim == later.claim):
        return True
    if first.gene != second.gene or not (variant := second.variant):
        return False
    states = {first.state, second.state}
    is_loose = not (variant.change or variant.codons or variant.exons or variant.partner)
    return (len(states) == 1 and is_loose) or (EXPRESSED in states and states <= {EXPRESSED, RAISED, LOWERED})


def quoted(draft: Draft) -> list[Evidence]:
    """The supporting statements in the order to quote them: the paper's own first, with both names."""
    profile, therapy = draft.pair.profile, draft.pair.therapy

    def merit(evidence: Evidence) -> tuple[bool, bool, float]:
        statement = evidence.statement
        names = (profile.pieces >> statement.number & 1) + 2 * (
            therapy.pieces >> statement.number & 1 if therapy else 0
        )
        return (
            statement.is_own,
            evidence.is_plain,
            (1 + names) * weight_of(evidence) / (1 + statement.is_hedged),
        )

    return sorted((each for each in draft.support if each.statement.number), key=merit, reverse=True)


def _sentences(draft: Draft, evidence: list[Evidence]) -> list[int]:
    profile, therapy = draft.pair.profile, draft.pair.therapy
    is_title_plain = any(each.is_plain and not each.statement.number for each in draft.support)
    if is_title_plain and not any(each.statement.is_own and each.is_plain for each in evidence):
        return []
    numbers = [each.statement.number for each in evidence]
    # A variant that only some patients had is shown with a sentence that names it.
    is_named = is_population(profile, draft.pair.paper) or any(profile.pieces >> each & 1 for each in numbers)
    if not (numbers and is_named):
        drugs = therapy.pieces if therapy else 0
        choices = (drugs, profile.pieces) if trial_sign(draft.pair) else (profile.pieces, drugs)
        # The last sentence that names them is the likeliest to conclude.
        if pieces := next((each for each in (profile.pieces & drugs, *choices) if each > 1), 0):
            numbers.insert(0, pieces.bit_length() - 1)
    return [number - 1 for number in dict.fromkeys(numbers)][:_MOST_SENTENCES]


def _values(draft: Draft) -> Values:
    assessment = draft.pair.paper.assessment
    if draft.claim == "functional":
        return *VALUES[draft.claim][:2], _function_in(assessment.paper)
    has_failed = draft.claim == NO_BENEFIT and assessment.study and assessment.study.result == "negative"
    results = [each.statement.result for each in draft.support if each.is_plain]
    denials = [each.is_denied and (each.outcome in _RESISTANCE) == (draft.sign == GOOD) for each in results]
    is_denial = has_failed or (denials and (denials[0] if draft.sign == BAD else all(denials)))
    return IF_DENIED[draft.claim] if is_denial and draft.pair.therapy else VALUES[draft.claim]


def _function_in(paper: Paper) -> str:
    """CIViC's significance, if the paper speaks of just one change of function."""
    text = f"{paper.title} {paper.abstract}".lower().replace("-", " ")
    said = [name for name, phrases in _FUNCTIONS.items() if any(phrase in text for phrase in phrases)]
    return said[0] if len(said) == 1 else "unknown"


def _finding(draft: Draft, therapies: Therapies, interaction: str | None, disease: Subject | None) -> Finding:
    assessment, evidence = draft.pair.paper.assessment, quoted(draft)
    chances = assessment.probabilities or {}
    rules = (each.statement.result.rule.name for each in (*evidence, *draft.support))
    return Finding(
        " AND ".join(each.name for each in draft.profile),
        Term(disease.id, disease.name) if disease else None,
        [Term(each.subject.id, each.subject.name) for each in therapies],
        *_values(draft),
        firm=draft.is_firm,
        level=max(LEVELS.labels, key=lambda level: chances.get(level) or level in assessment.levels),
        confidence=draft.confidence,
        sentences=_sentences(draft, evidence),
        interaction=interaction,
        rule=next(rules, "primary endpoint" if draft.is_trial_result else None),
        doubt=draft.doubt,
    )
