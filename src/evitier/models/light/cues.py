"""Groups of words that tell a study's kind, so that a rare member borrows the weight of its group.

Saved models depend on these groups and their order: add a new group at the end, and change none.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from evitier.text import tokens
from evitier.text.tokens import Tokens
from evitier.text.vocabulary import Vocabulary, shorten

_NUMBER_WORDS = {
    tokens.ONE_TO_THREE: "one two three single",
    tokens.UNITS: "four five six seven eight nine",
    tokens.TENS: "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
    " twenty thirty forty fifty sixty seventy eighty ninety",
    tokens.HUNDREDS: "hundred",
    tokens.THOUSANDS: "thousand",
}
_GROUPS = {
    "people": "patients pts cases subjects individuals children adults women men participants families"
    " kindreds probands carriers controls infants adolescents volunteers males females"
    " survivors persons people",
    "samples": "tumors tumours samples specimens biopsies carcinomas cancers adenocarcinomas melanomas"
    " gliomas sarcomas lymphomas leukemias",
    "person": "patient woman man boy girl child proband infant male female her his she he family kindred",
    "case": "case report describe presented old",
    "cells": "cell cells line lines vitro cultured culture transfected transfection transduced"
    " isogenic ba f3 nih3t3 3t3 hek293 293t cos fibroblasts ic50 nm nmol",
    "animals": "mice mouse murine xenograft xenografts vivo nude transgenic pdx rat rats zebrafish"
    " preclinical models",
    "mechanism": "phosphorylation signaling signalling apoptosis proliferation knockdown sirna shrna"
    " rnai crispr downstream constitutive constitutively autophosphorylation binding"
    " transforming transformation viability ectopic silencing biochemical structural"
    " conformation",
    "random": "randomized randomised randomly randomization randomisation placebo blind masked assigned"
    " allocated arm arms intention",
    "trial": "trial trials phase multicenter multicentre enrolled eligible endpoint endpoints label accrual",
    "cohort": "cohort cohorts retrospective retrospectively prospective prospectively consecutive"
    " series observational longitudinal sectional",
    "survival": "survival os pfs dfs efs rfs prognosis prognostic outcome outcomes mortality relapse"
    " recurrence",
    "statistics": "ci hr hazard odds multivariate multivariable univariate cox regression rank kaplan p"
    " median significantly significant correlated correlation independent",
    "response": "response responses responded remission partial complete durable stable regressed progressed",
    "safety": "adverse toxicity toxicities toxic grade tolerated tolerability safety diarrhea diarrhoea"
    " rash fatigue nausea neutropenia",
    "dose": "mg daily twice orally oral dose doses intravenous intravenously kg cycles",
    "practice": "approved approval fda guideline guidelines recommended recommendations consensus"
    " standard routine nccn classification",
    "review": "review reviews reviewed meta systematic pooled literature medline embase cochrane pubmed",
    "time": "day days week weeks month months year years hours h min minutes",
}
FIRST_GROUP = tokens.PERCENT + 1
PEOPLE, PERSON = FIRST_GROUP, FIRST_GROUP + 2
TIME = FIRST_GROUP + list(_GROUPS).index("time")


def cue_groups(words: Tokens) -> NDArray[np.uint8]:
    """Each token's kind of number or group of words, or zero."""
    vocabulary, groups = _lexicon()
    found = words.number_kinds.copy()
    known, rows = vocabulary.find(shorten(words.keys))
    found[known] = groups[rows]
    return found


@cache
def _lexicon() -> tuple[Vocabulary, NDArray[np.uint8]]:
    lists = _NUMBER_WORDS | dict(enumerate(_GROUPS.values(), FIRST_GROUP))
    groups = np.repeat(list(lists), [len(words.split()) for words in lists.values()]).astype(np.uint8)
    return Vocabulary(shorten(Tokens(" ".join(lists.values())).keys)), groups
