"""Everything that is read from a batch without learnt weights: its candidates and what is said of them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.domain.study import QuotedFact
from evitier.extraction.arrays import Flags, is_any
from evitier.extraction.context import context_of
from evitier.extraction.findings.candidates import candidates_of
from evitier.extraction.findings.mentions import offset_of
from evitier.extraction.findings.patterns import code, tags
from evitier.extraction.findings.retagging import retagged
from evitier.extraction.findings.statements import ClauseStatement, statements_in
from evitier.extraction.findings.subjects import DISEASE, PROFILE, THERAPY
from evitier.extraction.findings.tagging import tagged_text
from evitier.text.prose import Indices
from evitier.text.tokens import mix

TRIALS = ("trial", "randomised trial")
_OPENING_SHARE = 0.25
_OPENING_WEIGHT, _CLOSING_WEIGHT = 0.4, 1.5
_NOUN_REACH, _LIST_REACH = 3, 10


class BatchReading:
    def __init__(self, batch: Batch, assessments: Sequence[Assessment]) -> None:
        self.batch, self.assessments, prose = batch, assessments, batch.prose
        self.tagged = tagged = tagged_text(batch, assessments)
        self.mentions, self.topics = tagged.mentions, tagged.topics
        self.text = retagged(tagged.text)
        self.codes = np.frombuffer((self.text + tags("stop stop")).encode("latin-1"), np.uint8)
        self.pieces = batch.token_pieces.take(tagged.tokens)
        """The piece of the prose that each tag stands in."""
        self.mention_tags = self.codes.take(tagged.places)
        """The tag of each mention."""
        self.piece_numbers = np.arange(len(prose.is_title)) - prose.title_pieces.take(prose.piece_papers)
        """0 for a title, and then 1 for the first sentence."""
        self.is_opening, self.is_method, self.is_closing = self._parts()
        self.piece_weights = np.select(
            [prose.is_title | self.is_closing, self.is_opening], [_CLOSING_WEIGHT, _OPENING_WEIGHT], 1
        )
        """How far each piece speaks for the paper's own result."""
        self.profiles, self.therapies, self.diseases = (
            candidates_of(kind, self.mentions, self.piece_numbers) for kind in (PROFILE, THERAPY, DISEASE)
        )

    def has(self, names: str) -> Flags:
        """Which pieces hold any of these tags."""
        found = np.zeros(len(self.piece_numbers), bool)
        found[self.pieces[is_any(self.codes[:-2], tags(names))]] = True
        return found

    def span_of(self, piece: int) -> tuple[int, int]:
        """Where a piece of the prose stands in the tagged text."""
        return self._piece_starts[piece], self._piece_starts[piece + 1]

    @cached_property
    def _piece_starts(self) -> list[int]:
        return list(self.pieces.searchsorted(np.arange(len(self.piece_numbers) + 1)).tolist())

    def paper_has(self, paper: int, topic: str) -> bool:
        return self._paper_topics[topic][paper]

    def title_has(self, paper: int, topic: str) -> bool:
        return self._title_topics[topic][paper]

    @cached_property
    def _paper_topics(self) -> dict[str, list[bool]]:
        titles = self.batch.prose.title_pieces[:-1]
        return {
            topic: (np.add.reduceat(counts, titles) > 0).tolist() for topic, counts in self.topics.items()
        }

    @cached_property
    def _title_topics(self) -> dict[str, list[bool]]:
        titles = self.batch.prose.title_pieces[:-1]
        return {topic: (counts.take(titles) > 0).tolist() for topic, counts in self.topics.items()}

    def plays(self, roles: str) -> Flags:
        """Which mentions have any of these tags."""
        return is_any(self.mention_tags, tags(roles))

    def follows(self, names: str, reach: int) -> Flags:
        """Which mentions have any of these tags shortly before them in their sentence."""
        found = np.zeros(len(self.mention_tags), bool)
        for step in range(reach, 0, -1):
            before = self.codes.take(self.tagged.places - step, mode="clip")
            found = (found | is_any(before, tags(names))) & (before != code("stop"))
        return found

    def is_quoted(self, fact: QuotedFact) -> Flags:
        """Which mentions stand in the words that the study's facts quote for `fact`."""
        quoted = [
            (paper, source.field == "abstract", source.start, source.end)
            for paper, assessment in enumerate(self.assessments)
            if assessment.study
            for source in assessment.study.sources
            if source.fact == fact
        ]
        papers, in_abstract, starts, ends = np.array(quoted, np.intp).reshape(-1, 4).T
        edges = np.column_stack([offset_of(papers, in_abstract > 0, edge) for edge in (starts, ends)]).ravel()
        is_quoted: Flags = np.searchsorted(edges, self.mentions.offsets, side="right") % 2 == 1
        return is_quoted

    @cached_property
    def is_setting(self) -> Flags:
        """Which mentions only say which patients are meant: "in ALK-rearranged cancer", "patients with V"."""
        mentions = self.mentions
        is_setting = self.batch.shared(context_of).marked_tokens("group", "kind").take(mentions.lasts)
        diseases = np.append(mentions.firsts[mentions.traits["kind"] == DISEASE], -1)
        following = diseases.take(np.searchsorted(np.sort(diseases[:-1]), mentions.lasts, "right"))
        # No tag stands between a variant and the disease that it describes, but that of a plain word.
        between = self.codes.take(self.tagged.places + 1)
        is_close = (following > mentions.lasts) & (following - mentions.lasts <= _NOUN_REACH)
        is_close &= (between == code("word")) | (
            self.tagged.tokens.take(self.tagged.places + 1, mode="clip") >= following
        )
        found: Flags = is_setting | is_close | self.follows("in", 2)
        return found

    @cached_property
    def is_not_found(self) -> Flags:
        """Which mentions are genes left over from a denied variant, as in "neither KIT V654A nor…"."""
        is_denied = self.batch.shared(context_of).marked_tokens("not found", "absence")
        found: Flags = is_denied.take(self.mentions.lasts) & self.mentions.traits["is_implied"]
        return found

    @cached_property
    def is_eligible(self) -> Flags:
        """Which profiles are listed as kinds of a mutation in the title: "EGFR mutation (del19 or L858R)"."""
        mentions, found = self.mentions, np.zeros(len(self.mention_tags), bool)
        own = np.flatnonzero(mentions.traits["kind"] == PROFILE)
        keys = mix(mentions.traits["gene"].take(own), mentions.papers.take(own).astype(np.uint64))
        is_kind = (mentions.traits["is_precise"] | mentions.traits["is_region"]).take(own)
        pieces = mentions.pieces.take(own)
        is_titled = self.piece_numbers.take(pieces) == 0
        is_kind &= np.isin(keys, keys[is_titled & ~is_kind]) & ~np.isin(keys, keys[is_titled & is_kind])
        # Outside a trial, such a list more often gives the mutations that were found.
        is_trial = np.array([bool(each.study and each.study.design in TRIALS) for each in self.assessments])
        is_criterion = is_trial.take(mentions.papers.take(own)) & ~self.has("any_resistance").take(pieces)
        is_kind &= is_criterion | self.is_quoted("population").take(own)
        own, keys, pieces = own[is_kind], keys[is_kind], pieces[is_kind]
        is_next = (
            (np.diff(keys) == 0) & (np.diff(pieces) == 0) & (np.diff(mentions.lasts.take(own)) <= _LIST_REACH)
        )
        is_next &= np.diff(mentions.traits["key"].take(own)) != 0
        found[own[1:][is_next]] = found[own[:-1][is_next]] = True
        return self.profiles.total(found) > 0

    @cached_property
    def concludes_weakly(self) -> Flags:
        """Which papers conclude with a word such as "modest" or "trend"."""
        return np.logical_or.reduceat(self.has("weak") & self.is_closing, self.batch.prose.title_pieces[:-1])

    @cached_property
    def is_not_predictive(self) -> Flags:
        """Which of the profiles the paper says made no difference to a treatment's effect."""
        is_marked = self.batch.shared(context_of).marked_tokens("not predictive").take(self.mentions.lasts)
        return self.profiles.total(is_marked & ~self.is_opening.take(self.mentions.pieces)) > 0

    @cached_property
    def statements(self) -> list[ClauseStatement]:
        """Those of the papers that have a profile. A sentence without names counts only for its responses."""
        is_read = self.has("name") | (self.has("works response") & ~self.is_opening)
        is_read &= np.isin(self.batch.prose.piece_papers, self.profiles.papers, kind="table")
        codes = np.where(is_read.take(self.pieces), self.codes[:-2], np.uint8(code("word")))
        codes[self.codes[:-2] == code("stop")] = code("stop")
        return list(statements_in(codes.tobytes().decode("latin-1")))

    @cached_property
    def plainness(self) -> Indices:
        """For each place: 2 if a plain statement is about its name, 1 for an implicit one, or else 0."""
        found = np.zeros(len(self.codes), np.intp)
        for is_plain in (False, True):
            own = (each for each in self.statements if each.is_plain == is_plain)
            found[[place for each in own for place in each.profiles + each.therapies]] = 1 + is_plain
        return found

    @cached_property
    def mentions_at(self) -> dict[int, list[int]]:
        """For the place of each name in the tagged text, its mentions: `V600E/K` has two."""
        found: dict[int, list[int]] = {}
        own = np.flatnonzero(self.tagged.is_tagged)
        for mention, place in zip(own.tolist(), self.tagged.places.take(own).tolist(), strict=True):
            found.setdefault(place, []).append(mention)
        return found

    def is_marked(self, places: Indices, *categories: str) -> Flags:
        """Which places of the tagged text the context pass marked with any of these categories."""
        return self.batch.shared(context_of).marked_tokens(*categories).take(self.tagged.tokens.take(places))

    def _parts(self) -> tuple[Flags, Flags, Flags]:
        """Which pieces give the background, the methods and the conclusion, by their headings or place."""
        prose = self.batch.prose
        sections = np.array([each[3] for own in self.batch.segments for each in own], object)
        opening, method, closing = np.zeros((3, len(prose.is_title)), bool)
        opening[~prose.is_title] = (sections == "background") | (sections == "aim")
        method[~prose.is_title] = (sections == "methods") | (sections == "design")
        closing[~prose.is_title] = sections == "conclusion"
        has_words = np.diff(prose.piece_starts) > 0
        firsts = prose.title_pieces[:-1]
        headed = np.logical_or.reduceat(closing, firsts).take(prose.piece_papers)
        last = np.maximum.reduceat(self.piece_numbers * has_words, firsts).take(prose.piece_papers)
        numbers = self.piece_numbers
        early = (numbers <= last * _OPENING_SHARE + 0.25) & ~prose.is_title
        late = (numbers >= last - (last > 5)) & ~prose.is_title
        return np.where(headed, opening, early), method, np.where(headed, closing, late)
