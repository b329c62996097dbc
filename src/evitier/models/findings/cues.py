"""The words that say what a variant does to a therapy, each group with its one-letter symbol.

An outline (see `outline`) spells a sentence in these symbols, so that short patterns can read it.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from evitier.domain.batch import Batch
from evitier.extraction.phrases import PhraseFinder
from evitier.models.decision import Matrix

# Entities and punctuation.
VARIANT, GENE, DRUG, DRUG_CLASS = "V", "G", "T", "K"
WORD, COMMA, SLASH, STOP = "_", "0", "1", "2"
FEW, MANY = "3", "4"
"""A low and a high percentage."""

# What a result is about.
WORKS, RESPONSE, INHIBITS, RESISTS, RESISTANT, PROGRESSES, SURVIVAL, RISK, DIFFERS, HARM = "grJbDpszdx"
ACTIVITY = "Y"
"""A drug's response, or else an enzyme's work."""
# What is said of it.
NOT, MORE, LESS, BETTER, WORSE, SAME, OVERCOMES, ASKS, ONLY = "nmlhueoqy"
RESTORES = "M"
DOUBT = "Q"
"""Takes the force out of any good news in its clause."""
# What joins things.
TURN, THAN, AFTER, PLUS, AND, OR, WITH, WITHOUT, TO, ON, IN, OF, IS, WHO = "jcaPAOwWtNifIH"
SILENCED, RATHER, CONTROL, BEFORE, SHOWS, AT_FIRST = "kRLBvF"
LATER = "5"
SKIPPED = "\0"

_WORDS = {
    SKIPPED: "the, a, an, this, these, those, its, their, both, either, all, also, patients, patient, cells"
    ", cell, lines, line, tumor, tumors, tumour, tumours, treatment, treatments, therapy, therapies, based"
    ", containing, significantly, significant, statistically, markedly, highly, strongly, substantially"
    ", median, overall, rate, rates, clinical, objective, did, do, does, be, treated, group, arm, drug"
    ", regimen, oral, mg, daily, mutation, mutations, mutant, positive, any, as, disease, cancer"
    ", monotherapy, likely to, not only, models, acquired, primary, secondary, intrinsic, receiving"
    ", received, receive",
    WORD: "growth factor, damage|stress|immune|inflammatory response|responses, response evaluation"
    ", constitutively active, active site|form|conformation, high|low|standard|intermediate|poor risk"
    ", dose limiting, resistance mutation|mutations, sensitizing|sensitising mutation|mutations"
    ", more|less than, at least, multidrug|castration|castrate resistance|resistant, relapsed refractory"
    ", dual kinase|inhibitor|tyrosine|specific, taken together, relapsed or|and refractory"
    ", cycle progression, sensitive method|assay|detection|technique",
    RESPONSE: "response, responses, sensitivity, sensitivities, efficacy, benefit, benefits, responsiveness"
    ", effectiveness, susceptibility to, potency, orr, pcr rate|rates, apoptosis, cytotoxicity"
    ", chemosensitivity, radiosensitivity, responders, disease control",
    ACTIVITY: "activity",
    WORKS: "responded, respond, responds, responding, responsive, sensitive, hypersensitive"
    ", hypersensitivity, effective, efficacious, effectively, active, benefited, benefitted, benefiting"
    ", beneficial, regression, regressions, regressed, remission, remissions, shrinkage, shrank, potently"
    ", synergistic, synergistically, synergy, synergized, synergizes, sensitize, sensitizes, sensitized"
    ", synergised, synergises, synergize, synergise, resensitised, resensitises, sensitise"
    ", sensitised, sensitises, susceptible, vulnerable, killed, eradicated"
    ", synthetic|synthetically lethal|lethality"
    ", partial|complete|durable|dramatic|marked|sustained|rapid|exceptional|major|good response|responses"
    ", antitumor|antitumour|clinical|promising|potent|substantial|encouraging activity|efficacy"
    ", anti tumor|tumour activity|effect|effects|efficacy, antitumor|antitumour effect|effects"
    ", treatment|therapeutic option, standard of care, new standard, successfully treated|targeted"
    ", treated successfully, successful treatment|therapy|use",
    RESISTS: "resistance, refractoriness, insensitivity, unresponsiveness, ineffective, nonresponders"
    ", futility, nonresponse, chemoresistance, radioresistance, non responders|response, detrimental"
    ", desensitized, desensitised, escape, escaped, escapes, resist, resists, resisted"
    ", protected, protects",
    RESISTANT: "resistant, refractory, insensitive, unresponsive, nonresponsive, non responsive, inactive"
    ", chemoresistant, radioresistant",
    INHIBITS: "inhibited, inhibit, inhibits, inhibiting, suppressed, suppress, suppresses, blocked, blocks"
    ", slowed, arrested",
    PROGRESSES: "progressed, progressing, progression, progressive, relapse, relapsed, relapses, relapsing"
    ", recurrence, recurred, came back, regrew, regrowth"
    ", failure, failing, death, mortality, hazard, metastasis",
    SURVIVAL: "survival, os, pfs, dfs, efs, rfs, ttp, ttf, dss, prognosis, outcome, outcomes, prognostic"
    ", survived, lived, progression|relapse|recurrence|disease|event|failure free, time to, survivals"
    ", prognoses",
    RISK: "risk, growth, proliferation, viability, ic50, volume, burden",
    DIFFERS: "difference, differences, differ, differed, different, impact, effect, influence, affect"
    ", affected, advantage, predictive, association, correlation",
    HARM: "adverse event|events|effects|reactions, side effects, toxicity, toxicities, toxic, safety",
    NOT: "no, not, none, neither, never, lack, lacked, lacks, failed, fails, fail, unable, cannot"
    ", failure to, little, minimal, negligible, insufficient, rarely, unlikely, few, only 1|one|two of"
    ", no evidence that, seldom, hardly, scarcely, barely, ceased, stopped, no longer, nobody, zero",
    MORE: "more, higher, greater, longer, increased, increase, increases, increasing, enhanced, enhance"
    ", enhances, prolonged, prolong, prolongs, extended, extends, potentiated, potentiates, high, elevated"
    ", promotes, promoted, longest, highest",
    LESS: "less, lower, fewer, shorter, shortened, reduced, reduce, reduces, reduction, decreased, decrease"
    ", decreases, diminished, diminishes, impaired, impairs, attenuated, attenuates, abrogated, abrogates"
    ", abrogate, precludes, compromises, compromised, abolish, abolishes, low, limited, limits, short"
    ", abolished, inversely correlated|associated with, lowest, shortest, loss of, lost, lose"
    ", loses, losing, blunted, blunts, negated, negates, weakened, weakens, hindered, hinders, weaker"
    ", impair, diminish, attenuate, compromise, preclude, blunt, lowered",
    RESTORES: "restored, restores, restore, restoring",
    BETTER: "better, improved, improve, improves, improving, improvement, improvements, superior, favorable"
    ", favourable, favorably, favourably, good, excellent, outperformed, superiority",
    WORSE: "worse, worst, poor, poorer, poorly, inferior, unfavorable, unfavourable, adverse, adversely"
    ", dismal, worsened, negatively, negative prognostic|predictor|predictive|impact",
    SAME: "similar, comparable, equivalent, same, equally, similarly",
    OVERCOMES: "overcome, overcomes, overcame, overcoming, reverse, reverses, reversed, reversing, reversal"
    ", circumvent, circumvents, circumvented, prevent, prevents, prevented, delay, delays, delayed"
    ", resensitized, resensitizes, surmount, combat, counteract",
    ASKS: "whether, aim, aimed, aims, sought, evaluate, evaluated, evaluating, assess, assessed, assessing"
    ", investigate, investigated, examine, examined, explore, explored, determine, unknown, unclear"
    ", hypothesized, hypothesised, hypothesis, endpoint, endpoints, end point|points, will, if"
    ", we analyzed|analysed|tested|compared, to test|compare, controversial, uncertain, objectives, purpose"
    ", measured, not known, hoped, expected, would, needed, analogous, homologous"
    ", without affecting|altering|impairing|compromising|reducing",
    DOUBT: "trend, trends, trended, numerically, nonsignificant, nonsignificantly, insignificant, modest"
    ", non significant|significantly, modestly, marginal, marginally, weak, weakly, slight, slightly"
    ", disappointing, unsatisfactory, inadequate, suboptimal, anecdotal, fell|falls short, missed, refute"
    ", refutes, refuted, disprove, disproves, contradict, contradicts, doubt, doubtful, questionable"
    ", unproven, unconfirmed, inconclusive, argue|argues against, disappeared, vanished, unaffected",
    SHOWS: "had, has, have, observed, seen, noted, occurred, confer, confers, conferred, conferring, showed"
    ", shows, show, shown, achieved, achieve, exhibited, exhibit, displayed, demonstrated, demonstrates"
    ", experienced, retained, retain, retains, derived, derive, induced, induces, induce, resulted, led"
    ", produced, obtained, associated|correlated|correlates with, linked to, predicts, predicted, render"
    ", renders, rendered, became, caused, causes",
    AT_FIRST: "initial, initially, usually, otherwise, known",
    ONLY: "only, exclusively, solely, confined, restricted, required, requires, limited to",
    TURN: "but, whereas, while, however, although, though, yet, conversely, in|by contrast",
    THAN: "than, versus, vs, v, compared, comparison, relative to, over"
    ", replace, replaces, supersede, supersedes",
    RATHER: "rather than, unless, until, unlike, except, instead of, in contrast to|with, excluding"
    ", apart|aside from, other than, exception of, as opposed to",
    AFTER: "after, following",
    LATER: "then, before, later, subsequently, eventually, ultimately, thereafter",
    BEFORE: "prior, previous, previously, pretreated, despite, naive, intolerant, intolerance"
    ", already, exhausted, discontinued, switched|switching from",
    PLUS: "plus, combination, combinations, combined, combining, addition of, adding, added, together"
    ", concurrent, concomitant, dual, doublet, triplet, cotreatment, co treatment|administration"
    ", alongside, coadministration, coadministered, co administered, in conjunction, concurrently"
    ", on top of, regimen of, given|administered with",
    AND: "and, as well as",
    OR: "or, nor",
    WITH: "with, harboring, harbouring, carrying, bearing, expressing, harbored, harboured",
    WITHOUT: "without, lacking, negative for, absence, absent, non, noncarriers, free|devoid of",
    TO: "to, towards, toward, against, from",
    ON: "on, during, while on|receiving|taking",
    IN: "in, among",
    OF: "of, for",
    IS: "is, was, were, are, been, remained, remains",
    WHO: "who, whom, whose, which, that",
    SILENCED: "knockdown, negative, silencing, depletion, sirna, shrna, knockout, inhibition, blockade"
    ", ablation, knock|knocking down, suppression, downregulation, down regulation, inactivation, removing",
    CONTROL: "placebo, control, controls, alone, observation, supportive care",
}
"""A later group wins where two have the same word, and a longer phrase wins over a shorter one."""

TOPICS = {
    "models": "vitro, vivo, xenograft, xenografts, mice, mouse, murine, cell line|lines, cells, preclinical"
    ", ba f3, transfected",
    "one patient": "a|one|this|the patient, year old, woman, man, case report, two|three patients, her, his",
    "cohort": "patients, cohort, median, hazard, ci, multivariate, trial",
    "mutation": "mutation, mutations, mutant, mutated, mutants, germline, missense, sequencing",
    "expression": "expression, expressed, expressing, overexpression, immunohistochemistry, levels, mrna"
    ", staining, knockdown",
    "link": "associated, correlated, predicts, predict, predicted, predictor, predictive, confers, confer"
    ", conferred, mediates, biomarker, marker, independent, mechanism, causes, drives",
    "summary": "suggest, suggests, indicate, indicates, conclude, conclusion, demonstrate, here, findings",
}
"""Words that are only counted, by sentence."""

_SYMBOLS = np.frombuffer("".join(_WORDS).encode(), np.uint8)
_FIRST_TOPIC = len(_WORDS)


def read_cues(batch: Batch) -> tuple[NDArray[np.uint8], Matrix]:
    """Each token's symbol, and for each piece of the prose how often it has each of the `TOPICS`."""
    symbols = np.full(len(batch.tokens), ord(WORD), np.uint8)
    topics = np.zeros((len(batch.prose.is_title), len(TOPICS)))
    for length, (lasts, bits) in enumerate(_finder().by_length(batch), start=1):
        groups = bits & np.uint64((1 << _FIRST_TOPIC) - 1)
        cued = np.flatnonzero(groups)
        for back in range(1, length):
            symbols[lasts.take(cued) - back] = ord(SKIPPED)
        _, highest_bits = np.frexp(groups.take(cued))
        symbols[lasts.take(cued)] = _SYMBOLS.take(highest_bits - 1)
        counted = np.flatnonzero(bits != groups)
        pieces, bits = batch.token_pieces.take(lasts.take(counted)), bits.take(counted)
        for topic in range(len(TOPICS)):
            topics[:, topic] += np.bincount(pieces, bits >> _FIRST_TOPIC + topic & 1, len(topics))
    return symbols, topics


@cache
def _finder() -> PhraseFinder:
    return PhraseFinder({1 << bit: words for bit, words in enumerate([*_WORDS.values(), *TOPICS.values()])})
