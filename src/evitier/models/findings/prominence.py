"""The features that tell which of a paper's profiles, diseases and therapies it is about."""

import numpy as np

from evitier.extraction.arrays import below_best, group_max, is_any, join, ranks
from evitier.extraction.findings.candidates import Candidates
from evitier.extraction.findings.patterns import tags
from evitier.extraction.findings.reading import BatchReading
from evitier.extraction.findings.subjects import (
    CHANGED,
    EXPRESSED,
    FUSED,
    GENE,
    LOWERED,
    RAISED,
    WILD,
)
from evitier.models.decision import Matrix
from evitier.models.findings.pretrained import Priors, gene_state
from evitier.models.findings.regression import Features
from evitier.text.tokens import Keys, mix

_ROLES = {
    "comparator": "comparator",
    "earlier": "prior_therapy",
    "excepted": "excepted_therapy",
    "explaining": "class_of_drug",
}
STATES = {"fused": FUSED, "raised": RAISED, "expressed": EXPRESSED, "lowered": LOWERED, "wild": WILD}


def profile_features(reading: BatchReading, priors: Priors) -> Features:
    own, mentions = reading.profiles, reading.mentions
    traits, features = own.traits, _shared(reading, own)
    features |= {name: traits[name] for name in ("is_precise", "is_region", "is_implied")}
    features |= {name: traits["state"] == state for name, state in STATES.items()}

    of_genes = np.flatnonzero(mentions.traits["kind"] <= GENE)
    groups, found = _groups(mix(mentions.traits["gene"], mentions.papers.astype(np.uint64)), of_genes, own)
    numbers = reading.piece_numbers.take(mentions.pieces.take(of_genes))
    is_free = ~mentions.in_therapy.take(of_genes)
    for name, counted in {
        "gene": is_free,
        "gene in title": is_free & (numbers == 0),
        "gene in closing": is_free & reading.is_closing.take(mentions.pieces.take(of_genes)),
        "gene targeted": ~is_free,
    }.items():
        features[name] = np.log1p(np.bincount(groups, counted, len(of_genes)).take(found))
    states, state_of = _groups(
        mix(gene_state(mentions.traits), mentions.papers.astype(np.uint64)), own.mentions, own
    )
    features["state weight"] = np.log1p(np.bincount(states, minlength=1).take(state_of))
    features["gene behind"] = below_best(own.papers, features["gene"])
    features["behind its gene's best"] = below_best(found, features["weight"])
    is_change = traits["state"] == CHANGED
    precise = np.bincount(found, traits["is_precise"] & is_change, len(of_genes)).take(found)
    features["precise siblings"] = np.log1p(precise) * traits["is_precise"]
    features["has precise kinds"] = (precise > 0) & is_change & ~traits["is_precise"]
    named = np.bincount(own.papers, ~traits["is_implied"], len(reading.batch)).take(own.papers)
    features["implied for want of any"] = traits["is_implied"] & (named == 0)
    features["implied in title"] = traits["is_implied"] * features["title"]
    graded = (traits["state"] == RAISED) | (traits["state"] == LOWERED)
    features["has graded kinds"] = (np.bincount(found, graded, len(of_genes)).take(found) > 0) & features[
        "expressed"
    ]
    features["implied weight"] = traits["is_implied"] * features["weight"]

    features["contrasted"] = own.share(reading.plays("compared_variant excepted_variant absent_variant"))
    for name, words in {"beside therapy": "therapy", "beside resistance": "any_resistance"}.items():
        features[name] = np.log1p(own.total(reading.has(words).take(mentions.pieces)))
    features["setting"] = own.share(reading.is_setting)
    features["population"] = own.total(reading.is_quoted("population")) > 0
    features["asserted"], features["eligible"] = _asserted(reading, own), reading.is_eligible
    for name, keys in {"profile": traits["key"], "gene": traits["gene"], "state": gene_state(traits)}.items():
        features[f"{name} curated"] = np.log1p(priors.counts(keys).sum(axis=1))
    return features


def therapy_features(reading: BatchReading, priors: Priors) -> Features:
    own = reading.therapies
    features, places = _shared(reading, own), reading.tagged.places
    features |= {name: own.share(reading.plays(role)) for name, role in _ROLES.items()}
    features["resisted"] = own.share(is_any(reading.codes.take(places + 1), tags("any_resistance")))
    features["added to"] = own.share(reading.follows("plus", 1))
    features["asserted"] = _asserted(reading, own)
    drugs = np.bincount(own.papers, ~own.traits["is_broad"], len(reading.batch)).take(own.papers)
    features["class among drugs"] = own.traits["is_broad"] & (drugs > 0)
    features["behind drugs"] = below_best(own.papers, features["weight"] * ~own.traits["is_broad"])
    features["has no id"] = np.array([subject.id is None for subject in own.subjects], bool)
    features["curated"] = np.log1p(priors.counts(own.traits["key"]).sum(axis=1))
    features["class curated"] = features["curated"] * own.traits["is_broad"]
    for fact in ("intervention", "comparator"):
        features[f"{fact} arm"] = own.total(reading.is_quoted(fact)) > 0
    profiles = reading.profiles
    rows, others = join(own.papers, profiles.papers)
    counts = priors.counts(profiles.traits["gene"].take(others), own.traits["key"].take(rows)).sum(axis=1)
    features["curated with a gene"] = np.log1p(group_max(rows, counts, len(own)))
    return features


def disease_features(reading: BatchReading, priors: Priors, genes: Keys) -> Features:
    """`genes` has the key of each paper's likeliest gene."""
    own = reading.diseases
    features = _shared(reading, own)
    rows, others = join(own.papers, own.papers)
    subjects = own.subjects
    is_kind_of = np.array(
        [
            subjects[other].id in subjects[row].above
            for row, other in zip(rows.tolist(), others.tolist(), strict=True)
        ],
        bool,
    )
    is_kind_of &= ~own.traits["is_broad"].take(others)
    weights = np.expm1(features["weight"])
    features["kinds named"] = np.log1p(np.bincount(others, is_kind_of * weights.take(rows), len(own)))
    features["wider named"] = np.log1p(np.bincount(rows, is_kind_of * weights.take(others), len(own)))
    features["depth"] = np.log1p([len(subject.above) for subject in subjects])
    features["is cancer"] = np.array(["DOID:162" in subject.above for subject in subjects], bool)
    features["curated"] = np.log1p(priors.counts(own.traits["key"]).sum(axis=1))
    features["curated with the gene"] = np.log1p(
        priors.counts(genes.take(own.papers), own.traits["key"]).sum(axis=1)
    )
    features["behind diseases"] = below_best(own.papers, features["weight"] * ~own.traits["is_broad"])
    features["population"] = own.total(reading.is_quoted("population")) > 0
    return features


def _shared(reading: BatchReading, own: Candidates) -> Features:
    pieces = reading.mentions.pieces
    numbers = reading.piece_numbers.take(pieces)
    count, title = own.total(numbers >= 0), own.total(numbers == 0) > 0
    weight = np.log1p(count + 2 * title)
    paper_count = len(reading.batch)
    opening = own.total(reading.is_opening.take(pieces))
    return {
        "weight": weight,
        "behind": below_best(own.papers, weight),
        "share": (count + 2 * title)
        / np.bincount(own.papers, count + 2 * title, paper_count).take(own.papers),
        "rank": np.log1p(ranks(own.papers, weight)),
        "order": np.log1p(np.arange(len(own)) - np.searchsorted(own.papers, own.papers)),
        "rivals": np.log(np.bincount(own.papers, minlength=paper_count).take(own.papers)),
        "title": title,
        "title names another": ~title & (np.bincount(own.papers, title, paper_count).take(own.papers) > 0),
        "closing": own.total(reading.is_closing.take(pieces)) > 0,
        "opening": opening / count,
        "only opening": opening == count,
        "linked": np.log1p(own.total(reading.topics["link"].take(pieces) > 0)),
        "is_broad": own.traits["is_broad"],
    }


def _groups(keys: Keys, among: np.ndarray, own: Candidates) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct keys of the mentions `among`; gives those mentions' numbers and the candidates'."""
    _, groups = np.unique(keys.take(among), return_inverse=True)
    found = np.zeros(len(own), np.intp)
    found[own.rows] = groups.take(np.searchsorted(among, own.mentions))
    return groups, found


def _asserted(reading: BatchReading, own: Candidates) -> Matrix:
    weights = reading.plainness.take(reading.tagged.places) * reading.piece_weights.take(
        reading.mentions.pieces
    )
    return np.log1p(own.total(weights * reading.tagged.is_tagged))
