"""What a trial names as its primary endpoint, as a way to find it again in the results."""

import re
from dataclasses import dataclass

from evitier.extraction.study import cues
from evitier.extraction.study.text import StudyText
from evitier.text.patterns import lazy_regex

_FREE = r"[ -]{1,2}free"
# The common endpoints, each in all the ways that one abstract may refer to it.
_COMMON = [
    lazy_regex(pattern)
    for pattern in (
        rf"progression{_FREE}|\b[rm]?pfs\b|progression or death",
        rf"disease{_FREE}|\bi?dfs\b",
        rf"event{_FREE}|\befs\b",
        rf"(?:relapse|recurrence){_FREE}|\brfs\b",
        rf"failure{_FREE}|\bffs\b",
        r"time to (?:disease |tumou?r )?progression|\bttp\b",
        r"overall survival|\bm?os\b|(?<!free )(?<!specific )\bsurvival\b|(?:ratio for|risk of) death",
        r"complete (?:pathologic\w* )?(?:response|remission)|\bp?cr\b",
        r"(?:objective|overall) response|response rate|\borr\b",
    )
]
_LABEL = (
    r"(?:(?:co-?)?primary|main) (?:[a-z-]+ ){0,2}?(?:end[ -]?points?"
    r"|outcomes?(?: measures?)?|objectives?|aims?)"
)
_NAMED_AFTER = lazy_regex(
    rf"{_LABEL}(?P<name>(?:(?!secondary|;|\bother\b|\bkey\b|, and [a-z ]* (?:was|were)).){{0,160}})"
)
_IS_THE = lazy_regex(r"(?:was|were|is|as) (?:the |our |a )?$|[(,] ?(?:the )?$")
_DEFINITION = lazy_regex(
    r" defined|(?<!-)assessed|analy[sz]ed|measured|calculated|according|in the|from (?:the )?(?:date|random)"
)
_WORD = lazy_regex(r"[a-z]{5,}|(?<=\()[a-z]{2,5}(?=\))")
_EMPTY_WORDS = frozenset(
    "patients proportion percentage number change changes difference between groups compare after their which"
    " treatment study trial months weeks years baseline incidence score"
    " scores evaluate assess determine whether"
    " included efficacy primary rates during within using first total cancer overall".split()
)
_STEM = 6
_SHORTEST_WORD = 5


@dataclass(frozen=True)
class PrimaryEndpoint:
    piece: int
    """Where it is named."""
    names: tuple[re.Pattern[str], ...]
    """A pattern for each common endpoint among the primary ones."""
    stems: frozenset[str]
    """For any other endpoint, the beginnings of the words that name it."""

    def find(self, sentence: str) -> int | None:
        """Where a sentence in small letters first mentions it."""
        if self.names:
            return min(
                (found.start() for name in self.names if (found := name.search(sentence))), default=None
            )
        places = [place for stem in self.stems if (place := sentence.find(stem)) >= 0]
        is_abbreviated = any(len(stem) < _SHORTEST_WORD and f" {stem} " in sentence for stem in self.stems)
        return min(places) if places and (is_abbreviated or len(places) >= min(2, len(self.stems))) else None


def primary_endpoint(text: StudyText) -> PrimaryEndpoint | None:
    for index in text.having(cues.PRIMARY):
        piece = text.piece(index)
        if match := _NAMED_AFTER.search(piece):
            before = piece[max(match.start() - 80, 0) : match.start()]
            name = (
                before
                if _IS_THE.search(before[-12:]) and not match["name"].startswith((" was", " of"))
                else match["name"]
            )
            name = _DEFINITION.split(name)[0]
            names = tuple(pattern for pattern in _COMMON if pattern.search(name))
            stems = [word[:_STEM] for word in _WORD.findall(name) if word not in _EMPTY_WORDS]
            return PrimaryEndpoint(index, names, frozenset(stems[:5]))
    return None


def names_common_endpoint(words: str) -> bool:
    return any(pattern.search(words) for pattern in _COMMON)
