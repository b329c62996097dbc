"""The variants, genes, diseases and therapies of a batch, each with its tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.extraction.arrays import Flags, Matrix, covered
from evitier.extraction.findings.subjects import GENE, PROFILE, THERAPY, Subject, subject_of, traits_of
from evitier.text.prose import Indices
from evitier.text.tokens import mix

_FIELD_BITS = 21
_GENE_REACH = 7


@dataclass
class Mentions:
    """In reading order."""

    subjects: list[Subject]
    traits: NDArray[np.void]
    papers: Indices
    pieces: Indices
    firsts: Indices
    lasts: Indices
    """The first and the last token."""
    offsets: Indices
    """Paper, field and start in one number; see `offset_of`."""
    in_therapy: Flags
    """Whether it is part of a therapy's name, as EGFR is of "EGFR inhibitor"."""


def offset_of(paper: Indices | int, in_abstract: Flags | bool, start: Indices | int) -> Indices:
    """One number that sorts places in a batch's papers."""
    return np.asarray((paper * 2 + in_abstract << _FIELD_BITS) + start)


def mentions_in(batch: Batch, assessments: Sequence[Assessment], leanings: Matrix) -> Mentions:
    """`leanings` tell how much more each piece speaks of mutations than of expression."""
    entities = list(chain.from_iterable(assessment.entities or () for assessment in assessments))
    papers = np.repeat(
        np.arange(len(assessments)), [len(assessment.entities or ()) for assessment in assessments]
    )
    in_abstract = np.array([entity.field == "abstract" for entity in entities], bool)
    starts = offset_of(papers, in_abstract, np.array([entity.start for entity in entities], np.intp))
    ends = offset_of(papers, in_abstract, np.array([entity.end for entity in entities], np.intp))

    in_title, token_starts, _ = batch.prose.locate(batch.tokens.starts, batch.tokens.ends)
    tokens = offset_of(batch.prose.piece_papers.take(batch.token_pieces), ~in_title, token_starts)
    firsts, lasts = np.searchsorted(tokens, starts, side="right") - 1, np.searchsorted(tokens, ends) - 1
    # A name in a heading or a notice has no tokens.
    kept = np.flatnonzero(
        (firsts >= 0) & (np.append(tokens, -1).take(lasts) >> _FIELD_BITS == starts >> _FIELD_BITS)
    )
    kept = kept.take(np.argsort(lasts.take(kept), kind="stable"))
    papers, firsts, lasts, starts = (column.take(kept) for column in (papers, firsts, lasts, starts))

    subjects = [
        subject_of(each.kind, each.name, each.id) for each in map(entities.__getitem__, kept.tolist())
    ]
    pieces = batch.token_pieces.take(lasts)
    traits = _imply_profiles(subjects, papers, leanings.take(pieces))
    is_therapy = traits["kind"] == THERAPY
    in_therapy = covered(firsts[is_therapy], lasts[is_therapy] + 1, len(tokens)).take(lasts) & ~is_therapy
    return Mentions(subjects, traits, papers, pieces, firsts, lasts, starts, in_therapy)


def _imply_profiles(subjects: list[Subject], papers: Indices, leanings: Matrix) -> NDArray[np.void]:
    """Replace each gene whose paper names no variant of it by a profile; gives the subjects' traits.

    That is its mutation or its expression, as the words of the sentences that name it lean.
    """
    traits = traits_of(subjects).copy()
    genes, partners = (mix(traits[field], papers.astype(np.uint64)) for field in ("gene", "partner"))
    is_variant, bare = traits["kind"] == PROFILE, np.flatnonzero(traits["kind"] == GENE)
    bare = bare[~np.isin(genes.take(bare), np.append(genes[is_variant], partners[is_variant]))]
    _, firsts, groups = np.unique(genes.take(bare), return_index=True, return_inverse=True)
    leans = np.bincount(groups, leanings.take(bare)).tolist()
    implied = [
        subject_of("implied", f"{subjects[first].name} {'Mutation' if lean > 0 else 'Expression'}")
        for first, lean in zip(bare.take(firsts).tolist(), leans, strict=True)
    ]
    for place, group in zip(bare.tolist(), groups.tolist(), strict=True):
        subjects[place] = implied[group]
    traits[bare] = traits_of(implied).take(groups)
    return traits


def belongs_to_variant(mentions: Mentions) -> Flags:
    """Which mentions are genes in a fusion or close to their own variant, which then speaks for them."""
    order = np.argsort(mentions.traits["gene"], kind="stable")
    genes, kinds = mentions.traits["gene"].take(order), mentions.traits["kind"].take(order)
    is_close = (genes[1:] == genes[:-1]) & (np.diff(mentions.pieces.take(order)) == 0)
    is_close &= np.diff(mentions.lasts.take(order)) <= _GENE_REACH
    belongs = np.zeros(len(order), bool)
    belongs[order[:-1][is_close & (kinds[:-1] == GENE) & (kinds[1:] == PROFILE)]] = True
    belongs[order[1:][is_close & (kinds[1:] == GENE) & (kinds[:-1] == PROFILE)]] = True
    is_variant = mentions.traits["kind"] == PROFILE
    spans = covered(
        mentions.firsts[is_variant], mentions.lasts[is_variant] + 1, mentions.lasts.max(initial=0) + 1
    )
    belongs |= spans.take(mentions.lasts) & (mentions.traits["kind"] == GENE)
    return belongs
