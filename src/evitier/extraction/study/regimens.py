"""A paper's phrases for its regimens, and the one that names an arm whole and in the plainest words."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from evitier.extraction.drug_names import DrugNames, Drugs
from evitier.extraction.study.rules import find, find_all
from evitier.extraction.study.text import Quote, StudyText
from evitier.extraction.study.treatments import (
    PLACEBO,
    Treatment,
    TreatmentSentence,
    content_words,
)
from evitier.lexicon.definitions import long_form

Pair = tuple[Treatment | None, Treatment | None]
"""The intervention and the comparator."""

_LONGEST_SENTENCE = 1200
_MOST_SENTENCES = 25
_MOST_METHODS = 5
_LONGEST_ABBREVIATION = 5


class RegimenPhrases:
    """Reads each of a paper's sentences at most once, and only when it is asked for."""

    def __init__(self, text: StudyText, names: DrugNames) -> None:
        self.text, self._names = text, names
        self._sentences: dict[int, TreatmentSentence] = {}
        pieces = range(min(len(text), _MOST_SENTENCES))
        self.readable = [at for at in pieces if text.starts[at + 1] - text.starts[at] <= _LONGEST_SENTENCE]

    def sentence(self, index: int) -> TreatmentSentence:
        if index not in self._sentences:
            self._sentences[index] = TreatmentSentence(self.text, index, self._names)
        return self._sentences[index]

    def methods(self, *cues: str) -> list[int]:
        """The abstract's first sentences with one of these cues."""
        return [at for at in self.text.having(*cues) if at and at in self.readable][:_MOST_METHODS]

    @cached_property
    def titled(self) -> list[Treatment]:
        return self.sentence(0).regimens if 0 in self.readable else []

    @cached_property
    def title_terms(self) -> frozenset[str]:
        return content_words(self.text.piece(0)).union(*(each.parts for each in self.titled))

    @cached_property
    def has_several_arms(self) -> bool:
        return bool(find("several arms", self.text.lower, *self.text.whole))

    @cached_property
    def has_two_arms(self) -> bool:
        return not self.has_several_arms and bool(find("two arms", self.text.lower, *self.text.whole))

    def is_in_title(self, name: Treatment) -> bool:
        """Whether it is quoted from there."""
        return name.quote.start < self.text.starts[1]

    def is_titled(self, terms: frozenset[str]) -> bool:
        """Whether the title has all of these, under any name."""
        return frozenset() < terms <= self.title_terms

    def is_shorthand(self, name: Treatment) -> bool:
        """Whether an arm is named by one abbreviation, or by a dose."""
        opening = self.text.batch.prose.text[name.quote.start : name.quote.start + 2]
        return opening[0].isdigit() or (" " not in name.words and opening.isupper())

    def label_of(self, name: Treatment, limit: int | None = None) -> int:
        """1 if a bracket after an arm calls it the control, and -1 if it calls it experimental."""
        start = name.quote.end
        end = limit or self.text.starts[bisect_right(self.text.starts, start - 1)]
        hit = find("label in brackets", self.text.lower, start, end)
        return 0 if not hit else 1 if hit.match["control"] else -1

    def is_reference(self, terms: Drugs) -> bool:
        """Whether the abstract sets something against these, as in "longer than with docetaxel"."""
        prose = self.text.batch.prose.text
        marks = (mark for at in self.readable if at for mark in self.text.marks(at, "comparator"))
        sides = (prose[mark.start : mark.end] for mark in marks)
        return any(terms & self._names.within(side, classes=True) for side in sides)

    def puts_first(self, one: Drugs, other: Drugs, after: int) -> bool:
        """Whether the title, or else the last sentence that names either, has `one` before `other`."""
        for index in (0, *(at for at in reversed(self.readable) if self.text.starts[at] > after)):
            for _, _, drugs in self._names.spans(self.text.cased(index)):
                if (one | other).intersection(drugs):
                    return other.isdisjoint(drugs)
        return False

    def containing(self, parts: Drugs) -> Iterator[Treatment]:
        """The regimens with these parts; for none, those with any of the lexicon's."""
        wanted = parts & self._names.known
        for index in self.readable:
            may_have = PLACEBO not in parts or PLACEBO in self.text.piece(index)
            if may_have and wanted <= self._names.within(self.text.cased(index), classes=True):
                yield from (each for each in self.sentence(index).regimens if parts <= each.parts)

    def with_backbone(self, first: Treatment | None, second: Treatment | None) -> Pair:
        """Adds what both arms had: "A or placebo" becomes "A plus C" and "placebo plus C"."""
        if not (first and second and first.parts and second.parts) or first.parts & second.parts:
            return first, second
        is_placebo = PLACEBO in second.parts
        if not is_placebo and " plus " not in self.text.lower[slice(*self.text.whole)]:
            return first, second
        larger = [each for each in self.containing(second.parts) if is_placebo or "plus" in each.words]
        for backbone in (
            each.parts - ({PLACEBO} if is_placebo else second.parts) for each in (*larger, second)
        ):
            if backbone and first.parts - backbone:
                one, other = (self._naming(each, each.parts | backbone) for each in (first, second))
                if one and other:
                    return one, other
        return self._beside_placebo(first, second) if is_placebo else (first, second)

    def plainest(self, name: Treatment) -> Treatment:
        """Other words of the paper for the same drugs, if these hold doses, abbreviations or a choice."""
        quoted = self.text.batch.prose.text[name.quote.start : name.quote.end]
        capitals = [word for word in quoted.split() if word.isupper() and word.lower() in name.words.split()]
        is_known = not name.has_unknown_part and all(
            self._names.within(word, classes=True) for word in capitals
        )
        if name.drugs and is_known and self._clutter(name):
            name = self._naming(name, name.parts) or name
        return self._spelt_out(name)

    def with_shared_noun(self, first: Treatment, second: Treatment) -> Treatment:
        """Of "open versus laparoscopic surgery", the paper's "open surgery"."""
        nouns = (
            []
            if first.is_treatment or f" {first.words} " in f" {second.words} "
            else second.words.split()[1:]
        )
        for noun in (" ".join(nouns[at:]) for at in range(len(nouns))):
            words = f"{first.words} {noun}"
            start = self.text.lower.find(words, *self.text.whole)
            if start >= 0 and content_words(noun) and "control" not in noun:
                return Treatment(Quote(start, start + len(words), first.quote.rule), words, second.parts)
        return first

    def _beside_placebo(self, first: Treatment, second: Treatment) -> Pair:
        """Half of a comparison is left out, or it would read as if only one arm had had the backbone."""
        prose, rule = self.text.batch.prose.text, second.quote.rule
        # The placebo's partner may be named only in a bracket.
        for match in (
            find_all("placebo plus", self.text.lower, *self.text.whole) if len(first.drugs) > 1 else ()
        ):
            if frozenset() < (partners := self._names.within(prose[slice(*match.span())])) < first.drugs:
                return first, Treatment(Quote(*match.span(), rule), match[0], partners | {PLACEBO})
        has_backbone = len(second.parts) > 1
        for each in self.containing(first.parts) if has_backbone else self.titled:
            added = {part for part in each.parts - first.parts if not part.endswith("inhibitor")}
            if first.parts < each.parts and added and PLACEBO not in added:
                return each.by(first.quote.rule), second if has_backbone else None
        # In "A and B with C or placebo", the placebo stands for C alone.
        is_half = (
            not second.links and len(first.parts) > 1 and not re.search("two|double|placebos", second.words)
        )
        return None if has_backbone else first, None if is_half else second

    def _naming(self, name: Treatment, parts: Drugs) -> Treatment | None:
        """The plainest phrase for just these parts, which may be `name` itself."""
        best = name if name.parts == parts else None
        for each in self.containing(parts):
            is_plainer = not best or self._clutter(each) < self._clutter(best)
            if each.parts == parts and not each.has_unknown_part and is_plainer:
                best = each.by(name.quote.rule)
            if best and not self._clutter(best):
                break
        return best

    def _clutter(self, name: Treatment) -> int:
        """The characters of doses and asides in a phrase, and more for an abbreviation or a choice."""
        quoted = self.text.batch.prose.text[name.quote.start : name.quote.end]
        abbreviations = sum(word.isupper() and len(word) <= _LONGEST_ABBREVIATION for word in quoted.split())
        is_unwieldy = "without" in name.words or "either" in name.words
        return abs(len(quoted) - len(name.words)) + 10 * abbreviations + 100 * is_unwieldy

    def _spelt_out(self, name: Treatment) -> Treatment:
        """The paper's long form of a name that is one abbreviation."""
        prose, (start, end, rule) = self.text.batch.prose.text, name.quote
        short = prose[start:end].removesuffix(" intervention").removesuffix(" program")
        if (
            " " in short
            or short[1:].islower()
            or (defined := prose.find(f" ({short})", *self.text.whole)) < 0
        ):
            return name
        if (at := long_form(prose, self.text.start_of(defined), defined, short)) is None:
            return name
        return Treatment(Quote(at, defined, rule), self.text.lower[at:defined], name.parts)
