"""Design, phase, size and result, as the listing holds them and as searches ask for them."""

from evitier.domain.study import StudyFacts
from evitier.domain.study_names import DESIGNS, PHASES, RESULTS, terms_of
from evitier.library.search.query import Query
from evitier.library.storage.records import bits

# Libraries store these as bits, so new ones go at the end.
_TERMS = (*RESULTS, *PHASES, *DESIGNS)
UNKNOWN_FACTS = {
    "year": (("year_from", "year_to"), "year IS NULL"),
    "size": (("min_participants",), "participants IS NULL"),
    "result": (
        ("result",),
        f"study & {bits(_TERMS, ['randomised trial'])} AND NOT study & {bits(_TERMS, RESULTS)}",
    ),
}
"""For each fact, the filters that need it, and the papers that may have it although none was read."""


def listed(facts: StudyFacts | None) -> tuple[int, int | None]:
    """The listing's `study` and `participants`."""
    return bits(_TERMS, set(terms_of(facts)) & set(_TERMS)), facts.participants if facts else None


def conditions(query: Query) -> list[str]:
    choices = query.design, query.phase, [query.result] if query.result else []
    found = [f"study & {bits(_TERMS, any_of)}" for any_of in choices if any_of]
    if query.min_participants:
        found.append(f"participants >= {query.min_participants:d}")
    return found
