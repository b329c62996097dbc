"""PMIDs and DOIs among a query's words: `PMID: 25939061`, a pasted list, or an article's address."""

import re
from collections.abc import Iterator

import orjson

from evitier.library.search.paper_sets import Papers, PaperSets

_LABELLED = (
    r"(?:\b(?:PMID|PubMed ?ID)s?\b[\s:#=]*|\bPMID"
    r"|(?:https?://)?[a-z.]*ncbi\.nlm\.nih\.gov/(?:pubmed/)?)\d{1,9}\b/?"
)
_TAGGED = r"\b\d{1,9}\[(?:pmid|uid)\]"
_BARE = r"(?<![^\s(,;])\d{6,9}(?![^\s),;.])(?!\.\d)"
_DOI = (
    r"""(?:\bdoi:?\s*|https?://(?:dx\.)?doi\.org/|(?<![^\s(,;]))(10\.\d{4,9}/(?:[^\s"(),]|\([^\s"()]*\))+)"""
)
_ONE = re.compile(rf"{_DOI}|{_LABELLED}|{_TAGGED}|{_BARE}", re.IGNORECASE)
_RUN = re.compile(rf'"[^"]*"|(?:{_ONE.pattern})(?:[\s,;]+(?:and )?(?:{_ONE.pattern}))*', re.IGNORECASE)


class Identifiers(str):
    """Neighbouring identifiers, as the library's aliases with spaces between. A paper needs any one."""

    def papers(self, sets: PaperSets) -> Papers:
        aliases = orjson.dumps(self.split()).decode()
        return sets.select("paper FROM aliases WHERE alias IN (SELECT value FROM json_each(?))", aliases)


def around_identifiers(words: str) -> Iterator[str]:
    """The stretches of a query, of which some are `Identifiers`. One number alone may be anything."""
    at = 0
    for run in _RUN.finditer(words):
        if not (run[0].startswith('"') or run[0].isdigit()):
            yield words[at : run.start()]
            yield Identifiers(" ".join(map(_alias, _ONE.finditer(run[0]))))
            at = run.end()
    yield words[at:]


def _alias(found: re.Match[str]) -> str:
    return (
        f"doi:{found[1].rstrip('.;').lower()}" if found[1] else f"pmid:{int(re.sub('[^0-9]', '', found[0]))}"
    )
