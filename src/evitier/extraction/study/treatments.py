"""The treatments that a paper names: where a name begins and ends, and which drugs it stands for."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from evitier.domain.entities import Entity
from evitier.evidence.regimen import is_class
from evitier.extraction.drug_names import DrugNames, Drugs
from evitier.extraction.study.excerpt import Excerpt
from evitier.extraction.study.rules import Rules
from evitier.extraction.study.text import Quote, StudyText
from evitier.lexicon.definitions import long_form

PLACEBO = "placebo"
MOST_WORDS = 15
_OMITTED, _LEAD_IN, _NO_TREATMENT = Rules("aside", "dosing"), Rules("lead-in"), Rules("no treatment")
_END, _START, _CLAIM = Rules("end of name"), Rules("start of name"), Rules("claim")
_PROCEDURE, _LINK, _NOT_UNDER_STUDY = Rules("procedure"), Rules("link"), Rules("not under study")
_TREATMENT_NOUN, _JOINING = Rules("treatment noun"), Rules("joining")
_SEVERAL_ARMS = Rules("several arms")
_DANGLING = re.compile(r"(?:[ ,.]|(?<!control) (?:groups?|arms?)| (?:with|and|plus|the|a|either|followed))+$")
_COMMON = frozenset(
    "an in of to on or by as at the and with plus for group arm therapy treatment alone patients cancer breast"
    " trial study randomized randomised versus vs women intervention mg".split()
)
_LONGEST_SENTENCE = 1200
_MOST_SENTENCES = 25
_MOST_METHODS = 5


class Treatment(NamedTuple):
    """A phrase that names what one arm was given."""

    quote: Quote
    words: str
    """In small letters, without doses and asides."""
    parts: Drugs
    """Its drugs, kinds of treatment and placebo, under the lexicon's names."""
    has_unknown_part: bool = False
    """Whether a word such as "plus" joins something that is none of its parts."""

    @property
    def drugs(self) -> Drugs:
        return frozenset(filter(_is_drug, self.parts))

    @property
    def has_drug(self) -> bool:
        return any(map(_is_drug, self.parts))

    @property
    def is_treatment(self) -> bool:
        """Whether its words alone tell that it is one."""
        return bool(self.parts or _TREATMENT_NOUN.find(self.words))

    @property
    def links(self) -> int:
        """How often it has a word such as "plus"."""
        return len([*_JOINING.find_all(self.words)])

    def by(self, rule: str) -> "Treatment":
        return self._replace(quote=self.quote._replace(rule=rule))

    @property
    def terms(self) -> Drugs:
        """What tells it from another treatment."""
        return self.parts or content_words(self.words)


@lru_cache(maxsize=1 << 12)
def _is_drug(part: str) -> bool:
    return not is_class(part) and not _PROCEDURE.find(part)


def content_words(text: str) -> frozenset[str]:
    return frozenset(re.findall("[a-z][a-z0-9]+", text)) - _COMMON


def may_name_treatment(text: StudyText, entities: Sequence[Entity]) -> bool:
    """Most papers do not, and are not worth reading for one."""
    therapies = [each.field for each in entities if each.kind == "therapy"]
    return "title" in therapies or bool((therapies and text.has("treated")) or _TREATMENT_NOUN.find(text.piece(0)))


class Treatments:
    """Reads one paper's sentences, each at most once."""

    def __init__(self, text: StudyText, names: DrugNames) -> None:
        self.text, self._names = text, names
        self._excerpts: dict[int, Excerpt] = {}
        self._parts: dict[int, list[tuple[int, int, Drugs]]] = {}
        self._known_runs: dict[int, list[tuple[int, int, Drugs]]] = {}

    def is_readable(self, index: int) -> bool:
        return index < min(len(self.text), _MOST_SENTENCES) and len(self.text.piece(index)) <= _LONGEST_SENTENCE

    def methods(self, *cues: str) -> list[int]:
        """The abstract's first sentences with one of these cues."""
        return [index for index in self.text.having(*cues) if index and self.is_readable(index)][:_MOST_METHODS]

    def is_titled(self, terms: frozenset[str]) -> bool:
        in_title = content_words(self.text.piece(0))
        if self.is_readable(0):
            in_title = in_title.union(*(each.parts for each in self.regimens(0, "")))
        return bool(terms) and terms <= in_title

    def sentence(self, index: int) -> Excerpt:
        if index not in self._excerpts:
            self._excerpts[index] = Excerpt(self.text, index, _OMITTED)
        return self._excerpts[index]

    def name_from(self, sentence: Excerpt, start: int, limit: int, rule: str) -> Treatment | None:
        """The name that opens at `start`; None if its words are no treatment's."""
        lower = sentence.lower
        lead_in = _LEAD_IN.find(lower, start, limit)
        start = lead_in.match.end() if lead_in else start
        ending = _END.find(lower, start, limit)
        end = ending.match.start() if ending else limit
        # A regimen is not cut short, even at a comma.
        end = max([end, *(min(last, limit) for first, last, _ in self._runs(sentence) if first < end < last)])
        words = _DANGLING.sub("", lower[start:end])
        if not words.islower() or words.count(" ") >= MOST_WORDS or _NO_TREATMENT.find(words):
            return None
        return self.treatment(sentence, start, start + len(words), rule)

    def name_up_to(self, sentence: Excerpt, end: int, rule: str) -> Treatment | None:
        """The last name before `end` or, in `X improves survival versus Y`, the subject of that clause."""
        if claim := _CLAIM.find(sentence.lower, 0, end):
            end = claim.match.start()
        starts = [0, *(match.end() for _, match in _START.find_all(sentence.lower, 0, end))]
        names = (self.name_from(sentence, start, end, rule) for start in starts[:-4:-1])
        return next(filter(None, names), None) or next(
            (self.treatment(sentence, first, last, rule) for first, last, _ in self._runs(sentence) if last == end), None
        )

    def treatment(self, sentence: Excerpt, start: int, end: int, rule: str) -> Treatment:
        found = {first: own for first, _, own in self._parts_of(sentence) if start <= first < end}
        joints = [start, *(match.start() for _, match in _JOINING.find_all(sentence.lower, start, end)), end]
        is_unknown = [not any(left <= at < right for at in found) for left, right in pairwise(joints)]
        quote, parts = Quote(*sentence.locate(start, end), rule), frozenset[str]().union(*found.values())
        return Treatment(quote, sentence.lower[start:end], parts, len(joints) > 2 and any(is_unknown))

    def regimens(self, index: int, rule: str, start: int = 0) -> Iterator[Treatment]:
        """Each run of treatments that are given together, as in "A plus B and C", unless they came before."""
        sentence = self.sentence(index)
        for first, last, _ in self._runs(sentence):
            regimen = self.treatment(sentence, first, last, rule)
            is_prior = any(
                mark.start <= regimen.quote.start < mark.end for mark in self.text.marks(index, "prior therapy")
            )
            if first >= start and not is_prior and not _NOT_UNDER_STUDY.find(sentence.lower, last, mention=first):
                yield regimen

    @cached_property
    def has_several_arms(self) -> bool:
        return bool(_SEVERAL_ARMS.find(self.text.lower, self.text.starts[0], self.text.starts[-1]))

    @cached_property
    def all_regimens(self) -> list[Treatment]:
        """Those of the title, and of the sentences on the paper's own study."""
        pieces = (index for index in range(len(self.text)) if self.is_readable(index))
        own = (index for index in pieces if self.text.sections[index] != "notice")
        return [regimen for index in own for regimen in self.regimens(index, "")]

    def spelt_out(self, name: Treatment) -> Treatment:
        """The paper's long form of a name that is one abbreviation."""
        prose, (start, end, rule), first = self.text.batch.prose.text, name.quote, self.text.starts[0]
        short = prose[start:end].removesuffix(" intervention").removesuffix(" program")
        defined = prose.find(f" ({short})", first, self.text.starts[-1]) if " " not in short else -1
        if defined < 0 or short[1:].islower():
            return name
        floor = max(each for each in self.text.starts if each <= defined)
        at = long_form(prose, floor, defined, short)
        return name if at is None else Treatment(Quote(at, defined, rule), self.text.lower[at:defined], name.parts)

    def _runs(self, sentence: Excerpt) -> list[tuple[int, int, Drugs]]:
        """From the right, since a comma joins two drugs only if "and" or "plus" joins the last of its list."""
        if sentence.index not in self._known_runs:
            runs: list[tuple[int, int, Drugs]] = []
            for start, end, parts in reversed(self._parts_of(sentence)):
                first, last, others = runs[0] if runs else (0, 0, parts)
                is_listed = sentence.lower[end:first] != ", " or _JOINING.find(sentence.lower, first, last)
                if runs and is_listed and _LINK.find(sentence.lower, end, first):
                    runs[0] = start, last, parts | others
                else:
                    runs.insert(0, (start, end, parts))
            self._known_runs[sentence.index] = runs
        return self._known_runs[sentence.index]

    def _parts_of(self, sentence: Excerpt) -> list[tuple[int, int, Drugs]]:
        if sentence.index not in self._parts:
            found = [(start, end, frozenset(drugs)) for start, end, drugs in self._names.spans(sentence.cased)]
            others = [match for _, match in _PROCEDURE.find_all(sentence.lower) if match[0] != "monotherapy"]
            others += self._placebo.finditer(sentence.cased) if self._placebo else ()
            for other in others:
                if not any(start < other.end() and other.start() < end for start, end, _ in found):
                    is_placebo = PLACEBO in other[0] or not other[0].islower()
                    found.append((*other.span(), frozenset([PLACEBO if is_placebo else other[0]])))
            self._parts[sentence.index] = sorted(found, key=lambda each: each[0])
        return self._parts[sentence.index]

    @cached_property
    def _placebo(self) -> re.Pattern[str] | None:
        """The paper's abbreviation of placebo."""
        paper = self.text.batch.prose.text[self.text.starts[0] : self.text.starts[-1]]
        defined = re.search(r"lacebo \((P[A-Z]{1,3})\)", paper)
        return re.compile(rf"\b{defined[1]}\b") if defined else None
