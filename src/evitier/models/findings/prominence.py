"""The features that tell which of a paper's profiles, diseases and therapies it is about."""

import numpy as np

from evitier.extraction.arrays import below_best, group_max, is_any, join, ranks
from evitier.models.decision import Flags, Matrix
from evitier.models.findings import cues, roles
from evitier.models.findings.knowledge import Priors, gene_state
from evitier.models.findings.outline import offset_of
from evitier.models.findings.reading import BatchReading, Candidates
from evitier.models.findings.regression import Features
from evitier.models.findings.subjects import (
    CHANGED,
    DISEASE,
    EXPRESSED,
    FUSED,
    GENE,
    LOWERED,
    PROFILE,
    RAISED,
    THERAPY,
    WILD,
)
from evitier.text.tokens import Keys, mix

_LINK = list(cues.TOPICS).index("link")
_STATES = {"fused": FUSED, "raised": RAISED, "expressed": EXPRESSED, "lowered": LOWERED, "wild": WILD}


def profile_features(reading: BatchReading, priors: Priors) -> Features:
    own, mentions = reading.candidates(PROFILE), reading.mentions
    traits, features = own.traits, _shared(reading, own)
    features |= {name: traits[name] for name in ("is_precise", "is_region", "is_implied")}
    features |= {name: traits["state"] == state for name, state in _STATES.items()}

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

    features["contrasted"] = own.total(is_any(reading.roles, roles.CONTRASTED + roles.ABSENT)) / own.total(
        reading.roles > 0
    )
    features["beside therapy"] = np.log1p(
        own.total(reading.has(cues.DRUG + cues.DRUG_CLASS).take(mentions.pieces))
    )
    features["beside resistance"] = np.log1p(
        own.total(reading.has(cues.RESISTS + cues.RESISTANT).take(mentions.pieces))
    )
    is_setting = reading.follows(reading.outline.places, cues.IN + cues.WITH, 2)
    features["setting"] = own.total(is_setting) / own.total(reading.roles > 0)
    features["population"] = own.total(_in_quoted(reading, "population")) > 0
    features["asserted"] = _asserted(reading, own, reading.assertions.profiles)
    for name, keys in {"profile": traits["key"], "gene": traits["gene"], "state": gene_state(traits)}.items():
        features[f"{name} curated"] = np.log1p(priors.counts(keys).sum(axis=1))
    return features


def therapy_features(reading: BatchReading, priors: Priors) -> Features:
    own = reading.candidates(THERAPY)
    features, count = _shared(reading, own), own.total(reading.roles > 0)
    for name in ("COMPARATOR", "EARLIER", "EXCEPTED", "EXPLAINING"):
        features[name.lower()] = own.total(reading.roles == ord(getattr(roles, name))) / count
    after = reading.symbols.take(reading.outline.places + 1)
    features["resisted"] = own.total(is_any(after, cues.RESISTS + cues.RESISTANT)) / count
    features["added to"] = (
        own.total(reading.symbols.take(reading.outline.places - 1) == ord(cues.PLUS)) / count
    )
    features["asserted"] = _asserted(reading, own, reading.assertions.therapies)
    drugs = np.bincount(own.papers, ~own.traits["is_broad"], len(reading.batch)).take(own.papers)
    features["class among drugs"] = own.traits["is_broad"] & (drugs > 0)
    features["behind drugs"] = below_best(own.papers, features["weight"] * ~own.traits["is_broad"])
    features["has no id"] = np.array([subject.id is None for subject in own.subjects], bool)
    features["curated"] = np.log1p(priors.counts(own.traits["key"]).sum(axis=1))
    features["class curated"] = features["curated"] * own.traits["is_broad"]
    for fact in ("intervention", "comparator"):
        features[f"{fact} arm"] = own.total(_in_quoted(reading, fact)) > 0
    profiles = reading.candidates(PROFILE)
    rows, others = join(own.papers, profiles.papers)
    counts = priors.counts(profiles.traits["gene"].take(others), own.traits["key"].take(rows)).sum(axis=1)
    features["curated with a gene"] = np.log1p(group_max(rows, counts, len(own)))
    return features


def disease_features(reading: BatchReading, priors: Priors, genes: Keys) -> Features:
    """`genes` has the key of each paper's likeliest gene."""
    own = reading.candidates(DISEASE)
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
    features["population"] = own.total(_in_quoted(reading, "population")) > 0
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
        "linked": np.log1p(own.total(reading.outline.topics[:, _LINK].take(pieces) > 0)),
        "is_broad": own.traits["is_broad"],
    }


def _groups(keys: Keys, among: np.ndarray, own: Candidates) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct keys of the mentions `among`; gives those mentions' numbers and the candidates'."""
    _, groups = np.unique(keys.take(among), return_inverse=True)
    found = np.zeros(len(own), np.intp)
    found[own.rows] = groups.take(np.searchsorted(among, own.mentions))
    return groups, found


def _asserted(reading: BatchReading, own: Candidates, places: np.ndarray) -> Matrix:
    said = reading.assertions
    weights = said.strengths * reading.piece_weights.take(reading.outline.pieces.take(said.places))
    by_place = group_max(places + 1, weights, len(reading.symbols) + 1)
    return np.log1p(own.total(by_place.take(reading.outline.places + 1) * reading.outline.is_shown))


def _in_quoted(reading: BatchReading, fact: str) -> Flags:
    """Which mentions stand in the words that the study's facts quote for `fact`."""
    quoted = [
        (paper, source.field == "abstract", source.start, source.end)
        for paper, assessment in enumerate(reading.assessments)
        if assessment.study
        for source in assessment.study.sources
        if source.fact == fact
    ]
    papers, in_abstract, starts, ends = np.array(quoted, np.intp).reshape(-1, 4).T
    edges = np.column_stack([offset_of(papers, in_abstract > 0, edge) for edge in (starts, ends)]).ravel()
    is_quoted: Flags = np.searchsorted(edges, reading.mentions.offsets, side="right") % 2 == 1
    return is_quoted
