"""The role rules: hand-set corrections for what the training corpus lacks, headings and molecular oncology.

Left alone, a model takes the findings of a laboratory paper for background, since they come early and
in the present tense, and takes an assay for an intervention.
"""

from functools import cache

import numpy as np

from evitier.domain.batch import Batch
from evitier.domain.tasks import ROLES
from evitier.models.decision import Flags, Matrix
from evitier.models.light.scorer import CERTAIN
from evitier.text.prose import Indices
from evitier.text.tokens import Tokens
from evitier.text.vocabulary import Vocabulary, shorten

VERSION = 1
"""In the fingerprint of every model of sentences. A test fails if they change and it does not."""

# Log-odds added to population, intervention, background, outcome, study design and other.
_SHIFTS = {
    "background": (0, 0, 1.5, -2.5, 0, -1),
    "aim": (0, 0, 1, -2.5, 0, 0),
    "methods": (0.5, 0.5, -2, -2, 0.5, 0.5),
    "measures": (-1, -1, -2, 0, -1, 0.5),
    "population": (2, 0, -2, -2, 0, -0.5),
    "intervention": (0, 2, -2, -2, 0, -0.5),
    "design": (0, 0, -2, -2, 1.5, 0),
    "setting": (0, -1, -2, -2, -1, 1.5),
    "results": (-0.5, -0.5, -2.5, 2, -0.5, -1.5),
    "conclusion": (-1, -1, -2, 2, -1, -1),
    "notice": (-3, -3, -3, -3, -3, 5),
}
# Words are matched by their first five letters.
_WORDS = {
    "authors": "we",
    "finding": "found find show showed demonstrate observed discovered identified reveal establish confirm",
    "assay": "sequencing mutation expression genotyped polymorphism immunohistochemistry hybridization"
    " methylation exome exon exons pcr dna cdna rna",
    "treatment": "treated therapy chemotherapy radiotherapy received dose doses mg randomized administered"
    " inhibitor drug drugs surgery underwent",
}
_AUTHORS, _FINDING, _ASSAY, _TREATMENT = range(1, len(_WORDS) + 1)
_BACKGROUND, _OUTCOME, _INTERVENTION = map(ROLES.labels.index, ("background", "outcome", "intervention"))


def apply_role_rules(logits: Matrix, batch: Batch, *, sections: bool, molecular: bool) -> Matrix:
    """Correct `logits`, which has a row for each sentence of `batch`, in place.

    `sections` leans sentences towards their heading's roles, and `molecular` corrects laboratory papers.
    No model reads a lone heading or a notice, so those are always `other`.
    """
    if molecular:
        logits += _molecular_shifts(batch)
    if sections:
        table = np.array([(0,) * len(ROLES.labels), *_SHIFTS.values()], float)
        row_of = {section: row for row, section in enumerate(_SHIFTS, 1)}
        logits += table[[row_of.get(segment[3], 0) for segments in batch.segments for segment in segments]]
    logits[batch.is_heading()] = np.where(np.array(ROLES.labels) == "other", CERTAIN, -CERTAIN)
    return logits


def _molecular_shifts(batch: Batch) -> Matrix:
    """Log-odds to add: a row for each sentence, a column for each role."""
    prose, tokens = batch.prose, batch.tokens
    vocabulary, groups = _lexicon()
    words, rows = vocabulary.find(shorten(tokens.stems(np.arange(len(tokens)))))
    kinds, pieces = groups[rows], batch.token_pieces[words]

    def has(which: Flags) -> Flags:
        return np.bincount(pieces[which], minlength=len(prose.is_title))[~prose.is_title] > 0

    # "We found" or "we also show", but not "we have previously shown".
    claims = np.zeros(len(words), bool)
    claims[1:] = (kinds[:-1] == _AUTHORS) & (kinds[1:] == _FINDING) & (np.diff(words) <= 2)
    claims[1:] &= np.diff(pieces) == 0
    reports, assays, papers = has(claims), has(kinds == _ASSAY), batch.unit_papers(ROLES)
    is_molecular = (np.bincount(papers, assays, len(batch)) >= 2)[papers]
    own_work: Indices = np.cumsum(has(kinds == _AUTHORS)) - has(kinds == _AUTHORS)
    after_own_work = (own_work > own_work[np.searchsorted(papers, papers)]) & is_molecular

    shifts = np.zeros((len(papers), len(ROLES.labels)))
    shifts[:, _OUTCOME] = 3.0 * (reports & is_molecular) + 0.75 * after_own_work
    shifts[:, _BACKGROUND] = -shifts[:, _OUTCOME]
    shifts[:, _INTERVENTION] = -2.0 * (assays & ~has(kinds == _TREATMENT))
    return shifts


@cache
def _lexicon() -> tuple[Vocabulary, Indices]:
    tokens = Tokens(" ".join(_WORDS.values()))
    groups = np.repeat(np.arange(1, len(_WORDS) + 1), [len(words.split()) for words in _WORDS.values()])
    stems, firsts = np.unique(shorten(tokens.stems(np.arange(len(tokens)))), return_index=True)
    return Vocabulary(stems), groups[firsts]
