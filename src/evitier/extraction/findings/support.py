"""What a paper's own words say for and against a claim, so that no prior makes it firm against its paper."""

from evitier.extraction.findings.evidence import Evidence, Relation
from evitier.extraction.findings.pairs import Pair, PaperProfile, PaperSubjects
from evitier.extraction.findings.results import BAD, GOOD, NO_DIFFERENCE
from evitier.extraction.findings.subjects import EXPRESSED, WILD, Subject

TITLE = 1
"""The title's bit among a subject's pieces."""
OWN = (Relation.SAME, Relation.OPPOSITE)
"""The relations of a statement that names the profile itself, or the lack of it."""
_PRIOR_SHARE, _SETTING_SHARE = 0.25, 0.3
_CLOSENESS = (1, 0.6, 0.6, 0.3, 0, 0, 0)


def is_population(profile: PaperProfile, paper: PaperSubjects) -> bool:
    """Whether what is said of the patients at large holds for this profile."""
    if profile.rank == 0 or profile.in_population or profile.is_eligible or profile.pieces & TITLE:
        return True
    # Variants that are only ever listed with the main one share what is said of "these mutations".
    main = next(each for each in paper.profiles if each.rank == 0)
    return profile.subject.is_precise and profile.pieces == main.pieces


def is_only_profile(pair: Pair) -> bool:
    return sum(not each.subject.is_implied for each in pair.paper.profiles) == 1


def is_sole_profile(pair: Pair) -> bool:
    """Whether the paper chose its patients by this profile, and names no other."""
    is_chosen_by = pair.profile.in_population or pair.profile.pieces & TITLE
    return is_only_profile(pair) and bool(is_chosen_by or not pair.paper.assessment.paper.title)


def is_sole_drug(pair: Pair) -> bool:
    return [each for each in pair.paper.therapies if not each.subject.is_class] == [pair.therapy]


def other_alterations(pair: Pair, pieces: int = -1) -> list[Subject]:
    """The paper's other profiles of the same gene, among those named in some pieces."""
    own = pair.profile
    others = (each.subject for each in pair.paper.profiles if each is not own and each.pieces & pieces)
    return [each for each in others if each.gene == own.subject.gene]


def is_other_drug(pair: Pair) -> bool:
    """Whether the therapy was given before the study, or was its control."""
    if not (therapy := pair.therapy):
        return False
    is_earlier = therapy.prior_share > (_PRIOR_SHARE if therapy.rank == 0 else 0)
    return is_earlier or (therapy.is_comparator and not therapy.is_intervention)


def is_own_drug(pair: Pair) -> bool:
    """Whether good news that names no drug is about this one."""
    if not (therapy := pair.therapy) or is_other_drug(pair):
        return False
    is_titled = bool(therapy.pieces & TITLE) and therapy.rank < 2
    return is_titled or therapy.is_intervention or is_sole_drug(pair)


def trial_sign(pair: Pair) -> int:
    """The news of a trial's primary endpoint, if the pair's therapy is what it tested."""
    study, therapy = pair.paper.assessment.study, pair.therapy
    if not (study and study.result and therapy and therapy.is_intervention) or therapy.is_comparator:
        return 0
    if study.result == "positive":
        return GOOD * is_population(pair.profile, pair.paper)
    # Not beating another drug is no proof that a drug fails.
    has_rival = any(each.is_comparator and not each.is_intervention for each in pair.paper.therapies)
    return 0 if has_rival or pair.profile.rank else BAD


def stated_sign(pair: Pair) -> int:
    """Good or bad news that the paper plainly states of a treated pair, and never contradicts; or else 0."""
    # An association with expression at large may run either way.
    if not pair.evidence or pair.profile.subject.is_implied or pair.profile.subject.state == EXPRESSED:
        return 0
    signs = {
        each.sign
        for each in pair.evidence
        if each.is_plain
        and (each.relation in OWN or (each.relation == Relation.UNNAMED and is_sole_profile(pair)))
        and each.statement.is_own
        and (each.is_direct or is_sole_drug(pair))
        and not _may_be_of_others(each, pair)
    }
    if GOOD not in signs and trial_sign(pair) == BAD:
        return BAD
    return 0 if NO_DIFFERENCE in signs else sum(signs)


def weight_of(evidence: Evidence) -> float:
    return evidence.weight * _CLOSENESS[evidence.relation] / (2 - evidence.is_direct)


def is_outright(evidence: Evidence) -> bool:
    """Whether the paper says it plainly, as its own result. That others did worse is not yet a benefit."""
    statement = evidence.statement
    is_inferred = evidence.sign == GOOD != statement.sign
    return evidence.is_plain and statement.is_own and not (statement.is_hedged or is_inferred)


def supporting(pair: Pair, sign: int) -> list[Evidence]:
    """The statements that give this news of the pair, the best first."""
    found = [each for each in pair.evidence if each.sign == sign and _vouches(each, pair)]
    return sorted(found, key=weight_of, reverse=True)


def opposing(pair: Pair, sign: int, support: list[Evidence]) -> list[Evidence]:
    """What is said of a variant itself outweighs what is said of its gene or of all patients."""
    is_named = any(each.is_plain and each.relation == Relation.SAME for each in support)
    return [
        each
        for each in pair.evidence
        if each.sign != sign
        and each.is_plain
        and _bears(each, pair)
        # That subgroups did alike says nothing against a drug.
        and (each.sign != NO_DIFFERENCE or each.is_direct or not pair.therapy)
        and (each.relation in OWN or not is_named)
        # A resistance mutation arises in tumours that had responded.
        and not (each.relation == Relation.RELATED and each.sign == GOOD and pair.profile.subject.is_precise)
    ]


def _bears(evidence: Evidence, pair: Pair) -> bool:
    """One that names neither the variant nor the drug counts only where the paper has one of each."""
    if evidence.relation != Relation.UNNAMED or evidence.is_direct:
        return evidence.relation <= Relation.UNNAMED
    return evidence.is_plain and evidence.statement.is_own and is_sole_profile(pair) and is_sole_drug(pair)


def _vouches(evidence: Evidence, pair: Pair) -> bool:
    if not _bears(evidence, pair) or _may_be_of_others(evidence, pair):
        return False
    profile, is_good = pair.profile, evidence.sign == GOOD
    if evidence.relation == Relation.UNNAMED and not is_population(profile, pair.paper):
        return False
    if evidence.relation == Relation.UNNAMED and pair.therapy and evidence.sign == BAD:
        # "Resistance" that no variant is blamed for is not that of the variant which all patients had.
        return not (evidence.statement.is_of_resistance and profile.setting_share >= _SETTING_SHARE)
    if not pair.therapy:
        # Longer survival with a drug says nothing of the variant's own prognosis.
        return evidence.sign == BAD or not evidence.statement.therapies
    # A change that few patients had must at least be named beside the therapy.
    is_apart = profile.subject.is_precise and not profile.pieces & pair.therapy.pieces
    if (
        is_good
        and is_apart
        and evidence.relation == Relation.RELATED
        and not is_population(profile, pair.paper)
    ):
        return False
    return evidence.is_direct or not is_good or is_own_drug(pair)


def _may_be_of_others(evidence: Evidence, pair: Pair) -> bool:
    """Whether good news is background, holds "only" for some, or may be that of wild-type tumours."""
    statement = evidence.statement
    if evidence.sign != GOOD or evidence.relation == Relation.OPPOSITE:
        return False
    is_unnamed = evidence.relation == Relation.UNNAMED
    if (is_unnamed and not statement.is_own) or (
        statement.is_restricted and evidence.relation != Relation.SAME
    ):
        return True
    if pair.profile.subject.state == WILD:
        return False
    if is_unnamed:
        gene = pair.profile.subject.gene
        return any(each.subject.state == WILD and each.subject.gene == gene for each in pair.paper.profiles)
    return any(each.subject.state == WILD and each.is_studied for each in statement.profiles)
