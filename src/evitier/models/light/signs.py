"""Signs of what a paper studies and how, whatever its topic: an altered gene, a drug, a failed trial.

They are cheap forms of the entities and the study facts. Saved models depend on these signs and their
order, so they do not follow those annotators' rules: add a sign at the end, and change none.
"""

from enum import IntFlag, auto
from functools import cache

import numpy as np
from numpy.typing import NDArray

from evitier.domain.batch import Batch
from evitier.extraction.phrases import PhraseFinder
from evitier.models.decision import Flags
from evitier.models.light.features import are_symbols, long_endings
from evitier.text.prose import Indices
from evitier.text.tokens import Keys, Tokens
from evitier.text.vocabulary import Vocabulary, shorten


class Sign(IntFlag):
    ALTERATION = auto()
    ALTERED_GENE = auto()
    """An alteration beside a gene-like symbol, as in "ALK-positive"."""
    PROTEIN_CHANGE = auto()
    DRUG = auto()
    RANDOMISED = auto()
    PHASE = auto()
    ENDPOINT = auto()
    REGISTRATIONAL = auto()
    FAILURE = auto()
    SUCCESS = auto()
    PRACTICE = auto()
    REVIEW = auto()
    ONE_PATIENT = auto()
    FEW_PATIENTS = auto()
    COHORT = auto()
    LABORATORY = auto()
    RESISTANCE = auto()
    RESPONSE = auto()


_GAIN = "improve|prolong|increase|reduce|extend|benefit"
_BENEFIT = "benefit|improvement|advantage|difference|differences"
_PHRASES: dict[int, str] = {
    Sign.ALTERATION: "mutation|mutations|mutant|mutants|mutated|fusion|fusions|rearranged|rearrangement"
    "|rearrangements|amplified|amplification|altered|alteration|alterations|positive|deletion|deletions"
    "|insertion|insertions|exon|translocation|deficient|methylation|overexpressing",
    Sign.DRUG: "inhibitor|inhibitors|tki|tkis",
    Sign.RANDOMISED: "randomized|randomised|randomly|randomization|randomisation|placebo",
    Sign.PHASE: "phase 1|i|ii|iii|ib|1b|2b|iia|iib, dose escalation|limiting, single arm|group",
    Sign.ENDPOINT: "primary end|endpoint|endpoints|outcome, intention to treat, open label, double blind",
    Sign.REGISTRATIONAL: "independent review|central|radiology|radiologic|radiological|committee"
    ", central review, duration of response, pivotal|registrational",
    Sign.FAILURE: f"not {_GAIN}|meet|met|superior|support|recommended|effective|translate|add|offer|provide"
    f", not significantly {_GAIN}|different|differ|improved|longer, not result in, not show|demonstrate"
    f", not|non statistically significant, failed to {_GAIN}|demonstrate|show|meet, no {_BENEFIT}"
    f", no significant|survival|additional|clinical {_BENEFIT}, futility, survival was similar",
    Sign.SUCCESS: "significantly longer|improved|improves|prolonged|prolongs, was|is superior, durable"
    ", clinically meaningful, treatment|therapeutic option, new standard",
    Sign.PRACTICE: "approved|approval|fda|guideline|guidelines|consensus|recommendations, standard of care"
    ", world health organization, who classification",
    Sign.REVIEW: "this|we|a|systematic review, overview|summarize|summarizes|summarises|discuss|discusses",
    Sign.ONE_PATIENT: "a|one|this|index|another|single patient, patient was|had|achieved|received"
    ", a|one|this|first case, case report, year|month old, her|she|he|his|proband",
    Sign.FEW_PATIENTS: "two|three|both|1 patients|cases|siblings|families",
    Sign.COHORT: "cohort|cohorts|retrospective|retrospectively|consecutive|multivariate|multivariable"
    ", hazard|odds ratio, kaplan meier, log rank, median follow",
    Sign.LABORATORY: "in vitro|vivo, cell line|lines, mice|mouse|murine|xenograft|xenografts|knockdown"
    "|transfected|sirna|shrna|preclinical|isogenic, ba f3",
    Sign.RESISTANCE: "resistance|resistant|sensitivity|sensitive",
    Sign.RESPONSE: "partial|complete|objective|clinical|durable|dramatic response|responses|remission"
    ", responded",
}
# As in imatinib, cetuximab, olaparib, sotorasib, palbociclib and bortezomib.
_DRUG_ENDINGS = "nib mab rib sib lib mib"
_GENE_REACH = (-1, -2, 1, 2, 3)


def token_signs(batch: Batch) -> tuple[Keys, NDArray[np.uint8]]:
    """For each token: the signs that end there, and how many tokens earlier the longest of them starts."""
    tokens, (finder, drug_endings) = batch.tokens, _finders()
    signs, reaches = np.zeros(len(tokens), np.uint64), np.zeros(len(tokens), np.uint8)
    for reach, (lasts, bits) in enumerate(finder.by_length(batch)):
        whole = np.flatnonzero(bits > 0)
        signs[lasts.take(whole)] |= bits.take(whole)
        reaches[lasts.take(whole)] = reach
    long, endings = batch.shared(long_endings)
    signs[long.take(drug_endings.find(shorten(endings))[0])] |= np.uint64(Sign.DRUG)
    is_symbol = batch.shared(are_symbols)
    symbols = np.flatnonzero(is_symbol)
    signs[symbols[tokens.are_protein_changes(symbols)]] |= np.uint64(Sign.PROTEIN_CHANGE)
    altered = np.flatnonzero(signs & np.uint64(Sign.ALTERATION) > 0)
    signs[altered[_is_near(batch, altered, is_symbol)]] |= np.uint64(Sign.ALTERED_GENE)
    return signs, reaches


def _is_near(batch: Batch, words: Indices, is_symbol: Flags) -> Flags:
    """Whether a gene-like symbol stands beside each word, in its own sentence."""
    around, pieces = words[:, None] + _GENE_REACH, batch.token_pieces
    same_piece = pieces.take(around, mode="clip") == pieces.take(words)[:, None]
    is_near: Flags = np.any(is_symbol.take(around, mode="clip") & same_piece, axis=1)
    return is_near


@cache
def _finders() -> tuple[PhraseFinder, Vocabulary]:
    endings = Tokens(_DRUG_ENDINGS)
    return PhraseFinder(_PHRASES), Vocabulary(shorten(endings.endings(np.arange(len(endings)))))
