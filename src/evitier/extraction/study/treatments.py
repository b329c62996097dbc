"""The treatments that a paper names: where a name begins and ends, and which drugs it stands for."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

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
_DANGLING = re.compile(r"(?:[ ,.]|(?<!control) (?:groups?|arms?)| (?:with|and|plus|the|a|either|followed))+$")
_COMMON = frozenset(
    "an in of to on or by as at the and with plus for group arm therapy treatment alone patients cancer breast"
    " trial study randomized randomised versus vs women intervention mg".split()
)
_LONGEST_SENTENCE = 1200
_MOST_SENTENCES = 25


class Treatment(NamedTuple):
    """A phrase that names what one arm was given."""

    quote: Quote
    words: str
    """In small letters, without doses and asides."""
    parts: Drugs
    """Its drugs, kinds of treatment and placebo, under the lexicon's names."""

    @property
    def has_drug(self) -> bool:
        """Whether a part is one drug, and no kind of treatment."""
        return any(not is_class(part) and not _PROCEDURE.find(part) for part in self.parts)

    @property
    def terms(self) -> Drugs:
        """What tells it from another treatment."""
        return self.parts or content_words(self.words)


def content_words(text: str) -> frozenset[str]:
    return frozenset(re.findall("[a-z][a-z0-9]+", text)) - _COMMON


class Treatments:
    """Reads one paper's sentences, each at most once."""

    def __init__(self, text: StudyText, names: DrugNames) -> None:
        self.text, self._names = text, names
        self._excerpts: dict[int, Excerpt] = {}
        self._parts: dict[int, list[tuple[int, int, Drugs]]] = {}

    def is_readable(self, index: int) -> bool:
        return index < min(len(self.text), _MOST_SENTENCES) and len(self.text.piece(index)) <= _LONGEST_SENTENCE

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
        parts = (part for first, _, own in self._parts_of(sentence) if start <= first < end for part in own)
        return Treatment(Quote(*sentence.locate(start, end), rule), sentence.lower[start:end], frozenset(parts))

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
    def all_regimens(self) -> list[Treatment]:
        """Those of the title, and of the sentences on the paper's own study."""
        pieces = (index for index in range(len(self.text)) if self.is_readable(index))
        own = (index for index in pieces if self.text.sections[index] != "notice")
        return [regimen for index in own for regimen in self.regimens(index, "")]

    def spelt_out(self, name: Treatment) -> Treatment:
        """The paper's long form of a name that is one abbreviation."""
        prose, (start, end, rule), first = self.text.batch.prose.text, name.quote, self.text.starts[0]
        defined = prose.find(f" ({prose[start:end]})", first, self.text.starts[-1]) if " " not in name.words else -1
        if defined < 0 or prose[start + 1 : end].islower():
            return name
        floor = max(each for each in self.text.starts if each <= defined)
        at = long_form(prose, floor, defined, prose[start:end])
        return name if at is None else Treatment(Quote(at, defined, rule), self.text.lower[at:defined], name.parts)

    def _runs(self, sentence: Excerpt) -> list[tuple[int, int, Drugs]]:
        runs: list[tuple[int, int, Drugs]] = []
        for start, end, parts in self._parts_of(sentence):
            if runs and _LINK.find(sentence.lower, runs[-1][1], start):
                runs[-1] = runs[-1][0], end, runs[-1][2] | parts
            else:
                runs.append((start, end, parts))
        return runs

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
