"""What a trial names as its primary endpoint, as a way to find it again in the results."""

import re
from dataclasses import dataclass

from evitier.extraction.study.effects.endpoints import endpoints_in, is_response, is_timed
from evitier.extraction.study.rules import find, word_list
from evitier.extraction.study.text import StudyText

_STEM = 6


@dataclass(frozen=True)
class PrimaryEndpoint:
    names: frozenset[str]
    """The usual endpoints among the primary ones, such as `overall survival`."""
    stems: frozenset[str]
    """For any other endpoint, the beginnings of the words that name it."""

    def find(self, text: StudyText, start: int, end: int) -> int | None:
        """Where a stretch of the batch's prose first mentions it."""
        if self.names:
            return next((at for at, name in usual_endpoints(text, start, end) if name in self.names), None)
        places = [place for stem in self.stems if (place := text.lower.find(stem, start, end)) >= 0]
        is_abbreviated = any(
            len(stem) < _STEM - 1 and f" {stem} " in text.lower[start:end] for stem in self.stems
        )
        return min(places) if places and (is_abbreviated or len(places) >= min(2, len(self.stems))) else None


def primary_endpoint(text: StudyText) -> PrimaryEndpoint | None:
    for index in text.having("primary"):
        if hit := find(
            "primary endpoint",
            text.lower,
            text.starts[index],
            min(text.starts[index + 1], text.starts[index] + 600),
        ):
            names = frozenset(name for _, name in usual_endpoints(text, *hit.match.span("name")))
            words = re.findall(r"[a-z]{5,}|(?<=\()[a-z]{2,5}(?=\))", hit.match["name"])
            words = [word for word in words if word not in word_list("no endpoint")]
            return PrimaryEndpoint(names, frozenset(word[:_STEM] for word in words[:5]))
    return None


def usual_endpoints(text: StudyText, start: int, end: int) -> list[tuple[int, str]]:
    """The times to an event and the responses that a stretch names, each after its place."""
    found = endpoints_in(text, start, end)
    return [(each.start, each.name) for each in found if is_timed(each.name) or is_response(each.name)]
