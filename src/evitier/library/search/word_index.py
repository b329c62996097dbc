"""The full-text indexes: writing papers' words into them, and finding the papers that have a phrase.

`stems` lets `mutation` find `mutations`. `spellings` has the same words unstemmed, for prefixes and acronyms:
the stem of `resistance` does not begin with `resistan`, and the stem of `are` is `ar`.
"""

import re
from sqlite3 import Connection

from evitier.domain.paper import Paper
from evitier.lexicon.meanings import EVERYDAY_WORDS
from evitier.library.search.paper_sets import Papers, PaperSets
from evitier.library.search.words import canonical, searchable
from evitier.text.normalise import tokens

_COLUMNS = "title, abstract, citation, capitals"
_ACRONYM = re.compile(r"\b[A-Z]{2,5}\b")
_OPEN_SITE = re.compile(r"[A-Za-z]\d+\*")
"""V600* is any change there. `"R213*"`, `p.R213*` and `Arg213*` are the stop codon alone."""


class WordWriter:
    """Gathers papers until `flush`: FTS5 writes out what it has whenever another statement comes between."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._waiting: dict[int, Paper | None] = {}

    def index(self, id: int, paper: Paper | None) -> None:
        """Replace the words under this id; None removes them."""
        self._waiting[id] = paper

    def flush(self) -> None:
        db, ids = self._db, sorted(self._waiting)
        chosen = f"FROM stems WHERE rowid IN (SELECT value FROM json_each('{ids}'))"
        # `spellings` keeps no text of its own, so it must be told which words to forget.
        old = db.execute(f"SELECT 'delete', rowid, {_COLUMNS} {chosen}").fetchall()
        db.executemany(f"INSERT INTO spellings (spellings, rowid, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)", old)
        db.executemany("DELETE FROM stems WHERE rowid = ?", (row[1:2] for row in old))
        new = [(id, *_texts(paper)) for id in ids if (paper := self._waiting[id])]
        for table in ("stems", "spellings"):
            db.executemany(f"INSERT INTO {table} (rowid, {_COLUMNS}) VALUES (?, ?, ?, ?, ?)", new)
        self._waiting.clear()


def _texts(paper: Paper) -> list[str]:
    citation = " ".join(filter(None, [paper.pmid, paper.doi, *paper.authors]))
    texts = [canonical(text) for text in (paper.title, paper.abstract, citation)]
    capitals = dict.fromkeys(_ACRONYM.findall(f"{texts[0]} {texts[1]}"))
    return [*map(searchable, texts), " ".join(capitals)]


def with_phrase(sets: PaperSets, text: str, *, in_title: bool = False) -> Papers | None:
    """The papers that have these words in this order; None if `text` has no letter or digit.

    Only letters and digits reach FTS5, always in quotes, so no text is a syntax error.
    """
    bare = text.strip('"').rstrip(")")
    is_prefix = canonical(bare).endswith("*") or bool(_OPEN_SITE.fullmatch(text))
    spelt = canonical(bare.rstrip("*") if is_prefix else text)
    if not (phrase := " ".join(tokens(searchable(spelt)))):
        return None

    def matching(table: str, expression: str) -> Papers:
        return sets.select(f"rowid FROM {table} WHERE {table} MATCH ?", expression)

    column = "title: " * in_title
    if is_prefix:
        return matching("spellings", f'{column}"{phrase}"*')
    found = matching("stems", f'{column}"{phrase}"')
    for acronym in {*_ACRONYM.findall(spelt), *[phrase] * (len(phrase) == 2)}:
        if acronym.isupper() and acronym.lower() in EVERYDAY_WORDS and not _is_all_capitals(spelt):
            found &= matching("spellings", f'capitals: "{acronym}"')
        else:
            found &= matching("spellings", f'"{acronym}" OR "{acronym}s"')
    return found


def _is_all_capitals(text: str) -> bool:
    """Whether a phrase is all in capitals, which then tell nothing of its words."""
    return text.isupper() and len(text.split()) > 2
