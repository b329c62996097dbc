"""Which of a paper's therapies are given together, and which are named as alternatives."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, pairwise

from evitier.evidence.regimen import classes_of
from evitier.extraction.findings.pairs import PaperSubjects, PaperTherapy
from evitier.extraction.findings.patterns import pattern, tags
from evitier.extraction.findings.reading import BatchReading

Therapies = tuple[PaperTherapy, ...]

_DOSE = "[word class_of_drug slash]{0,5}"
_LINKS = (
    "comma? joiner{0,4}",
    f"{_DOSE} [in is]? plus [with to]? {_DOSE}",  # X 80 mg in combination with Y
    "is? works with class_of_drug?",  # X was synergistic with Y
    "more [response works difference] of class_of_drug?",  # X enhanced the efficacy of Y
    "works [word variant]{0,2} to",  # X sensitised cells to Y
    "(?<=drug) with class_of_drug?",
)
_LIST = pattern(
    "(?=[plus therapy]) (opened: plus [of with word class_of_drug silenced]{0,3})? therapy"
    f" (({' | '.join(_LINKS)}) therapy){{0,9}} (added: [to with] word? therapies)?"
    " (closed: [in word]? plus (?![with to]))?"
)
_THERAPY, _TOGETHER = pattern("therapy"), pattern("[plus with more works]")
_OR, _SLASH, _PLUS = map(tags, "or slash plus".split())
_SOLO_SHARE = 0.25
_STEM_LETTERS = 5


class PaperRegimens:
    """The combinations that a paper names, and the pairs of drugs that it lists side by side."""

    def __init__(self, reading: BatchReading, paper: PaperSubjects) -> None:
        self._reading, self._by_row = reading, {each.row: each for each in paper.therapies}
        self._pieces: dict[frozenset[PaperTherapy], list[int]] = defaultdict(list)
        self._order: dict[frozenset[PaperTherapy], Therapies] = {}
        self.alternatives: set[frozenset[PaperTherapy]] = set()
        self._has_triplet = "triplet" in paper.assessment.paper.abstract
        self._title = int(reading.batch.prose.title_pieces[paper.number])
        seen = listing = 0
        for therapy in paper.therapies:
            seen, listing = seen | therapy.pieces, listing | seen & therapy.pieces
        numbers = (number for number in range(listing.bit_length()) if listing >> number & 1)
        lists = [each for number in numbers for each in self._lists(self._title + number)]
        joined = [set(own) for is_joined, own, _ in lists if is_joined]
        # A title such as "Combined MEK and CDK4 inhibition" leaves it to the abstract to name the drugs.
        is_announced = _PLUS in reading.text[slice(*reading.span_of(self._title))] and not any(
            is_joined and piece == self._title and not own[0].subject.is_class
            for is_joined, own, piece in lists
        )
        for _, own, piece in lists:
            # Once a paper has said that drugs are combined, a plain "and" between them means the same.
            if any(set(own) <= each for each in joined) or (is_announced and len(own) == 2 and _differ(own)):
                self._pieces[frozenset(own)].append(piece)
                self._order.setdefault(frozenset(own), own)
            else:
                self.alternatives.update(map(frozenset, combinations(own, 2)))

    def combinations_with(self, therapy: PaperTherapy) -> list[Therapies]:
        """The combination in which a therapy was studied, if any, and a part of it that was another arm."""
        weights = self._reading.piece_weights
        own = {drugs: pieces for drugs, pieces in self._pieces.items() if therapy in drugs}
        named = sum(weights[piece] for pieces in own.values() for piece in pieces)
        is_titled = any(self._title in pieces for pieces in own.values())
        if not own or not (is_titled or named >= _SOLO_SHARE * therapy.pieces.bit_count()):
            return []

        def merit(drugs: frozenset[PaperTherapy]) -> tuple[bool, bool, float]:
            is_specific = not any(each.subject.is_class for each in drugs)
            return self._title in own[drugs], is_specific, sum(weights[piece] for piece in own[drugs])

        best = max(own, key=merit)
        arms = [drugs for drugs in own if drugs < best and self._has_triplet]
        return [self._order[drugs] for drugs in (best, *arms[:1])]

    def _lists(self, piece: int) -> Iterator[tuple[bool, Therapies, int]]:
        """Therapies that are named together, whether the words combine them, and their piece."""
        text, reading = self._reading.text, self._reading
        for found in _LIST.finditer(text, *reading.span_of(piece)):
            end = found.start("added") if found["added"] and not found["opened"] else found.end()
            places = [each.start() for each in _THERAPY.finditer(text, found.start(), end)]
            if len(places) < 2:
                continue
            is_framed = bool(found["opened"] or found["closed"])
            for group in _groups(text, places, is_framed):
                rows = (
                    reading.therapies.of_mention[each]
                    for at in group
                    for each in reading.mentions_at.get(at, ())
                )
                own = tuple(dict.fromkeys(self._by_row[row] for row in rows if row >= 0))
                # "The BRAF inhibitor dabrafenib" and "platinum chemotherapy" are one therapy.
                own = tuple(each for each in own if not any(_is_class_of(each, other) for other in own))
                between = text[group[0] : group[-1]]
                is_joined = (
                    is_framed or bool(_TOGETHER.search(between)) or (_SLASH in between and _differ(own))
                )
                if len(own) > 1:
                    yield is_joined, own, piece


@lru_cache(maxsize=1)
def regimens_of(reading: BatchReading, paper: PaperSubjects) -> PaperRegimens:
    """Read once for a paper's suggestions, which are made one after another."""
    return PaperRegimens(reading, paper)


def _groups(text: str, places: list[int], is_framed: bool) -> Iterator[list[int]]:
    """Part a list of combinations at "or", and at the "and" of "A plus B and C plus D"."""
    gaps = [text[start + 1 : end] for start, end in pairwise(places)]
    joins = [at for at, gap in enumerate(gaps) if _TOGETHER.search(gap)]
    start = 0
    for at, gap in enumerate(gaps if joins or is_framed else ()):
        if _OR in gap or (at - 1 in joins and at + 1 in joins and at not in joins and gap != _SLASH):
            yield places[start : at + 1]
            start, is_framed = at + 1, False
    yield places[start:]


def _is_class_of(therapy: PaperTherapy, other: PaperTherapy) -> bool:
    return therapy.subject.is_class and therapy.subject.name in classes_of(other.subject.name)


def _differ(therapies: Therapies) -> bool:
    """Drugs of one kind, as in "gefitinib/erlotinib", are alternatives."""
    names = [each.subject.name for each in therapies]
    if all(classes := [classes_of(name)[:1] for name in names]):
        return len(set(classes)) > 1
    return len({"mab" if name.endswith("mab") else name[-_STEM_LETTERS:] for name in names}) > 1
