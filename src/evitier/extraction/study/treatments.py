"""The treatments that one sentence names: where a name begins and ends, and which drugs it stands for."""

import re
from bisect import bisect_right
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from evitier.evidence.regimen import is_class
from evitier.extraction.drug_names import DrugNames, Drugs
from evitier.extraction.study.rules import find, find_all, pattern, word_list
from evitier.extraction.study.text import Quote, StudyText

PLACEBO = "placebo"
MOST_WORDS = 15
_DIGITS = frozenset("0123456789")


class Treatment(NamedTuple):
    """A phrase that names what one arm was given."""

    quote: Quote
    words: str
    """In small letters, without doses and asides."""
    parts: Drugs
    """Its drugs, kinds of treatment and placebo, under the lexicon's names."""
    has_unknown_part: bool = False
    """Whether a word such as "plus" joins something that is none of its parts."""

    alternative: Drugs = frozenset()
    """The drugs that follow it after "or", which are another arm's or a choice within this one."""

    @property
    def drugs(self) -> Drugs:
        return frozenset(filter(is_drug, self.parts))

    @property
    def terms(self) -> Drugs:
        """What tells it from another treatment."""
        return self.parts or content_words(self.words)

    @property
    def is_treatment(self) -> bool:
        """Whether its words alone tell that it is one."""
        return bool(self.parts or find("treatment noun", self.words))

    @property
    def is_vague(self) -> bool:
        """Whether it has only words such as "weekly", "standard regimen" or "experimental arm"."""
        if self.parts:
            return False
        return content_words(self.words) <= word_list("not what was given") or bool(
            find("adjective", self.words)
        )

    @property
    def links(self) -> int:
        """How often it has a word such as "plus"."""
        return len([*find_all("joining", self.words)])

    def by(self, rule: str) -> "Treatment":
        return self._replace(quote=self.quote._replace(rule=rule))


class DrugRun(NamedTuple):
    """One treatment, or several that are given together, in the words of a `TreatmentSentence`."""

    start: int
    end: int
    parts: Drugs


def content_words(text: str) -> frozenset[str]:
    return frozenset(re.findall("[a-z][a-z0-9]+", text)) - word_list("common to all arms")


class TreatmentSentence:
    """A piece of a paper without its asides, doses and schedules. Offsets index `lower`."""

    def __init__(self, text: StudyText, index: int, names: DrugNames) -> None:
        self._text, self._index, self._names = text, index, names
        masked, cased = text.piece(index), text.cased(index)
        has_aside, has_number = "(" in masked or "[" in masked, not _DIGITS.isdisjoint(masked)
        for category in ("aside",) * has_aside + ("dose",) * has_number + ("schedule",):
            masked = pattern(category).sub(lambda match: "\0" * len(match[0]), masked)
        kept = [match.span() for match in re.finditer("[^\0]+", masked)] or [(0, 0)]
        self.lower = masked.replace("\0", "")
        self._cased = "".join(cased[start:end] for start, end in kept)
        self._origins = [text.starts[index] + start for start, _ in kept]
        self._starts = [0, *accumulate(end - start for start, end in kept[:-1])]

    def origin(self, place: int) -> int:
        """Where a character stands in the batch's prose."""
        part = bisect_right(self._starts, place) - 1
        return self._origins[part] + place - self._starts[part]

    def name_from(self, rule: str, start: int, limit: int | None = None) -> Treatment | None:
        """The name that opens at `start`; None if its words are no treatment's."""
        limit = len(self.lower) if limit is None else limit
        if lead_in := find("lead-in", self.lower, start, limit):
            start = lead_in.match.end()
        ending = find("end of name", self.lower, start, limit)
        end = ending.match.start() if ending else limit
        # "Continuation of" and "the physician's choice of" say little without what follows.
        last = self.lower[start:end].rpartition(" ")[2]
        if self.lower.startswith(" of ", end, limit) and last in word_list("needs an object"):
            ending = find("end of name", self.lower, end + len(" of"), limit)
            end = ending.match.start() if ending else limit
        # A regimen is not cut short, even at a comma.
        end = next((min(run.end, limit) for run in self._runs if run.start < end < run.end), end)
        words = pattern("dangling").sub("", self.lower[start:end])
        if not words.islower() or words.count(" ") >= MOST_WORDS or find("no treatment", words):
            return None
        return self.treatment(rule, start, start + len(words))

    def name_up_to(self, rule: str, end: int) -> Treatment | None:
        """The last name before `end` or, in `X improves survival versus Y`, the subject of that clause."""
        if claim := find("claim", self.lower, 0, end):
            end = claim.match.start()
        starts = [0, *(match.end() for match in find_all("start of name", self.lower, 0, end))]
        starts = starts[:-4:-1] + [run.start for run in self._runs if run.end == end]
        return next(filter(None, (self.name_from(rule, start, end) for start in starts)), None)

    def treatment(self, rule: str, start: int, end: int) -> Treatment:
        found = [each for each in self._parts if start <= each.start < end]
        joints = [start, *(match.start() for match in find_all("joining", self.lower, start, end)), end]
        are_known = (any(left <= each.start < right for each in found) for left, right in pairwise(joints))
        quote = Quote(self.origin(start), self.origin(end - 1) + 1, rule)
        parts = frozenset(part for each in found for part in each.parts)
        has_unknown_part = len(joints) > 2 and not all(are_known)
        gap = find("alternative", self.lower, end)
        following = (each.parts for each in self._parts if gap and each.start == gap.match.end())
        alternative = next(following, parts) - parts
        return Treatment(quote, self.lower[start:end], parts, has_unknown_part, alternative)

    @cached_property
    def regimens(self) -> list[Treatment]:
        """Each run such as "A plus B and C", unless the patients had it before the study."""
        runs = [
            run for run in self._runs if not find("not under study", self.lower, run.end, mention=run.start)
        ]
        prior = self._text.marks(self._index, "prior therapy") if runs else []
        # In a title, "dose-dense" or "intrathecal" may be all that the trial is about.
        manners = {} if self._index else {each.end(): each.start() for each in find_all("manner", self.lower)}
        found = (self.treatment("regimen", manners.get(run.start, run.start), run.end) for run in runs)
        return [
            each for each in found if not any(mark.start <= each.quote.start < mark.end for mark in prior)
        ]

    @cached_property
    def _runs(self) -> list[DrugRun]:
        """From the right, since a comma joins two drugs only in a list that ends with "and" or "plus"."""
        runs = self._parts[-1:]
        for part in reversed(self._parts[:-1]):
            start, end, parts = runs[0]
            is_listed = self.lower[part.end : start] != ", " or find("joining", self.lower, start, end)
            if is_listed and find("link", self.lower, part.end, start):
                runs[0] = DrugRun(part.start, end, part.parts | parts)
            else:
                runs.insert(0, part)
        return runs

    @cached_property
    def _parts(self) -> list[DrugRun]:
        found = [
            DrugRun(start, end, frozenset(drugs)) for start, end, drugs in self._names.spans(self._cased)
        ]
        for match in find_all("procedure", self.lower):
            if not any(each.start < match.end() and match.start() < each.end for each in found):
                found.append(
                    DrugRun(*match.span(), frozenset([PLACEBO if PLACEBO in match[0] else match[0]]))
                )
        return sorted(found, key=lambda each: each.start)


@lru_cache(maxsize=1 << 12)
def is_drug(part: str) -> bool:
    return not is_class(part) and not find("procedure", part)
