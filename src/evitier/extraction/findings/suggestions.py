"""A pair with its likeliest claim, and the findings that a paper's suggestions become."""

from dataclasses import dataclass, field

from evitier.domain.findings import Finding, Term
from evitier.domain.paper import Paper
from evitier.domain.tasks import LEVELS
from evitier.extraction.findings.claims import IF_DENIED, NO_BENEFIT, SIGNS, VALUES, Values
from evitier.extraction.findings.evidence import Evidence, Relation
from evitier.extraction.findings.pairs import Pair
from evitier.extraction.findings.patterns import tags
from evitier.extraction.findings.profiles import joint_profile
from evitier.extraction.findings.reading import BatchReading
from evitier.extraction.findings.regimens import PaperRegimens, Therapies, regimens_of
from evitier.extraction.findings.results import BAD, GOOD
from evitier.extraction.findings.subjects import EXPRESSED, LOWERED, RAISED, Subject
from evitier.extraction.findings.support import (
    OWN,
    TITLE,
    is_outright,
    is_own_drug,
    is_population,
    is_sole_profile,
    supporting,
    trial_sign,
    weight_of,
)

MOST_FINDINGS = 8
_MOST_SENTENCES = 3
_FUNCTIONS = {
    "gain of function": ("gain of function", "constitutive"),
    "loss of function": ("loss of function", "abolish", "inactivat"),
}
_RESISTANCE = tags("any_resistance")


@dataclass(slots=True, eq=False)
class SuggestedClaim:
    reading: BatchReading
    pair: Pair
    claim: str
    sign: int | None
    support: list[Evidence]
    """The statements that say what it claims, the best first."""
    naming_support: list[Evidence]
    """Those that say it plainly of the profile itself."""
    outright_support: list[Evidence]
    """Those that say it plainly, without a hedge, as the paper's own result."""
    is_trial_result: bool
    """Whether a trial's primary endpoint says it."""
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
    def is_stated_whole(self) -> bool:
        """Whether a trial's primary endpoint says it, or one clause on this therapy in these patients."""
        is_everyones = is_sole_profile(self.pair)
        is_whole = (
            each.is_direct and (each.relation in OWN or is_everyones) for each in self.outright_support
        )
        return self.is_trial_result or any(is_whole)

    @property
    def is_said_of_it(self) -> bool:
        """Whether it is said outright of this very variant, and of this therapy or the paper's own."""
        return any(
            each.relation in OWN and (each.is_direct or is_own_drug(self.pair))
            for each in self.outright_support
        )

    @property
    def is_in_title(self) -> bool:
        """Whether the title says it outright, of both variant and therapy."""
        return any(
            each.is_direct and not (each.statement.number or each.statement.is_hedged)
            for each in self.naming_support
        )

    def title_has(self, topic: str) -> bool:
        return self.reading.title_has(self.pair.paper.number, topic)


def suggestion_of(reading: BatchReading, pair: Pair, claim: str) -> SuggestedClaim:
    sign = SIGNS.get(claim)
    support = [] if sign is None else supporting(pair, sign)
    suggestion = SuggestedClaim(
        reading,
        pair,
        claim,
        sign,
        support,
        [each for each in support if each.is_plain and each.relation in OWN],
        list(filter(is_outright, support)),
        trial_sign(pair) == sign != 0,
        joint_profile(pair, support, reading),
    )
    if pair.therapy and len(pair.paper.therapies) > 1:
        suggestion.regimens = regimens_of(reading, pair.paper)
        suggestion.combinations = suggestion.regimens.combinations_with(pair.therapy)
    return suggestion


def findings_of(suggestions: list[SuggestedClaim], disease: Subject | None) -> list[Finding]:
    """One paper's findings from its suggestions in order, without repeats, and with alternatives as one."""
    merged: list[tuple[SuggestedClaim, Therapies, str | None]] = []
    for suggestion in suggestions:
        earlier = [each for each in merged if _says_the_same(each[0], suggestion)]
        if not (therapy := suggestion.pair.therapy):
            if not any(other.claim == suggestion.claim for other, *_ in earlier):
                merged.append((suggestion, (), None))
        elif any(therapy in therapies for _, therapies, _ in earlier):
            continue
        elif suggestion.combinations:
            merged += [(suggestion, therapies, "combination") for therapies in suggestion.combinations]
        else:
            for place, (other, therapies, interaction) in enumerate(merged):
                if interaction != "combination" and _are_alternatives(other, suggestion):
                    merged[place] = other, (*therapies, therapy), "substitutes"
                    break
            else:
                merged.append((suggestion, (therapy,), None))
    return [_finding(*each, disease) for each in merged[:MOST_FINDINGS]]


def _are_alternatives(first: SuggestedClaim, second: SuggestedClaim) -> bool:
    """A drug that is in doubt does not join one that is not."""
    is_alike = (first.profile, first.claim) == (second.profile, second.claim)
    is_alike &= (first.is_firm, not first.doubt) == (second.is_firm, not second.doubt)
    listed = first.regimens.alternatives if first.regimens else ()
    return is_alike and frozenset((first.pair.therapy, second.pair.therapy)) in listed


def _says_the_same(earlier: SuggestedClaim, later: SuggestedClaim) -> bool:
    """Whether a later profile adds nothing: it is the same, or the same alteration named more loosely."""
    first, second = earlier.pair.profile.subject, later.pair.profile.subject
    if second in earlier.profile and (first is second or earlier.claim == later.claim):
        return True
    if first.gene != second.gene or not (variant := second.variant):
        return False
    # A trial's whole population says more than one of its subgroups, unless those were all that it took.
    own = earlier.pair.profile
    if later.pair.profile.pieces & ~own.pieces & TITLE and not (later.doubt or own.is_eligible):
        return False
    states = {first.state, second.state}
    is_loose = not (variant.change or variant.codons or variant.exons or variant.partner)
    return (len(states) == 1 and is_loose) or (EXPRESSED in states and states <= {EXPRESSED, RAISED, LOWERED})


def quoted(suggestion: SuggestedClaim) -> list[Evidence]:
    """The supporting statements in the order to quote them: the paper's own first, with both names."""
    profile, therapy = suggestion.pair.profile, suggestion.pair.therapy

    is_everyones = profile.pieces & TITLE or profile.in_population or profile.is_eligible

    def merit(evidence: Evidence) -> tuple[float, ...]:
        statement = evidence.statement
        has_profile = profile.pieces >> statement.number & 1 or evidence.relation in OWN
        has_therapy = therapy.pieces >> statement.number & 1 if therapy else evidence.is_direct
        is_about_it = statement.is_own and bool(has_profile or is_everyones)
        clarity = evidence.is_plain, has_therapy, not statement.is_hedged
        return is_about_it, *clarity, statement.weight, has_profile, weight_of(evidence)

    return sorted((each for each in suggestion.support if each.statement.number), key=merit, reverse=True)


def _sentences(suggestion: SuggestedClaim, evidence: list[Evidence]) -> list[int]:
    profile, therapy = suggestion.pair.profile, suggestion.pair.therapy
    is_title_plain = any(each.is_plain and not each.statement.number for each in suggestion.support)
    if is_title_plain and not any(each.statement.is_own and each.is_plain for each in evidence):
        return []
    numbers = [each.statement.number for each in evidence]
    # A variant that only some patients had is shown with a sentence that names it.
    is_named = is_population(profile, suggestion.pair.paper) or any(
        profile.pieces >> each & 1 for each in numbers
    )
    if not (numbers and is_named):
        drugs = therapy.pieces if therapy else 0
        choices = (drugs, profile.pieces) if trial_sign(suggestion.pair) else (profile.pieces, drugs)
        # The last sentence that names them is the likeliest to conclude.
        if pieces := next((each for each in (profile.pieces & drugs, *choices) if each > 1), 0):
            is_said_of_its_gene = bool(evidence) and evidence[0].relation < Relation.UNNAMED
            numbers.insert(is_said_of_its_gene, pieces.bit_length() - 1)
    return [number - 1 for number in dict.fromkeys(numbers)][:_MOST_SENTENCES]


def _values(suggestion: SuggestedClaim) -> Values:
    assessment = suggestion.pair.paper.assessment
    if suggestion.claim == "functional":
        return *VALUES[suggestion.claim][:2], _function_in(assessment.paper)
    has_failed = suggestion.claim == NO_BENEFIT and assessment.study and assessment.study.result == "negative"
    results = [each.statement.result for each in suggestion.support if each.is_plain]
    denials = [
        each.is_denied and (each.outcome in _RESISTANCE) == (suggestion.sign == GOOD) for each in results
    ]
    is_denial = has_failed or (denials and (denials[0] if suggestion.sign == BAD else all(denials)))
    return IF_DENIED[suggestion.claim] if is_denial and suggestion.pair.therapy else VALUES[suggestion.claim]


def _function_in(paper: Paper) -> str:
    """CIViC's significance, if the paper speaks of just one change of function."""
    text = f"{paper.title} {paper.abstract}".lower().replace("-", " ")
    said = [name for name, phrases in _FUNCTIONS.items() if any(phrase in text for phrase in phrases)]
    return said[0] if len(said) == 1 else "unknown"


def _finding(
    suggestion: SuggestedClaim, therapies: Therapies, interaction: str | None, disease: Subject | None
) -> Finding:
    assessment, evidence = suggestion.pair.paper.assessment, quoted(suggestion)
    chances = assessment.probabilities or dict.fromkeys(assessment.levels or LEVELS.labels, 1)
    rules = (each.statement.result.rule.name for each in (*evidence, *suggestion.support))
    return Finding(
        " AND ".join(each.name for each in suggestion.profile),
        Term(disease.id, disease.name) if disease else None,
        [Term(each.subject.id, each.subject.name) for each in therapies],
        *_values(suggestion),
        firm=suggestion.is_firm,
        level=max(chances, key=chances.__getitem__),
        confidence=suggestion.confidence,
        sentences=_sentences(suggestion, evidence),
        interaction=interaction,
        rule=next(rules, "primary endpoint" if suggestion.is_trial_result else None),
        doubt=suggestion.doubt,
    )
