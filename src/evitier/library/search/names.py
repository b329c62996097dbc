"""What a filter's value stands for, and which values to suggest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from evitier.errors import UsageError
from evitier.lexicon import Lexicon, meanings
from evitier.lexicon.concepts import LONGEST_NAME
from evitier.lexicon.keys import bare
from evitier.lexicon.meanings import Meaning
from evitier.library.search import name_index
from evitier.library.search.paper_sets import Papers, PaperSets
from evitier.library.search.query import NAME_KINDS, TAG_KINDS, Query
from evitier.library.search.understanding import Understood, explained
from evitier.library.search.word_index import with_phrase
from evitier.text.display import printable

_LEAST_LIKENESS = 0.6
_BETWEEN_NAMES = re.compile(r",|\+(?= ?[a-z]{4})", re.IGNORECASE)
_MOST_NAMES = 20
_CANDIDATES = 20


@dataclass(frozen=True)
class Suggestion:
    name: str
    synonym: str | None
    """The other name that begins as typed, where `name` does not."""
    papers: int


class NameFilters:
    """The filters by collection, publication type, gene, variant, disease and therapy."""

    def __init__(self, sets: PaperSets, known: Lexicon) -> None:
        self._sets, self._db, self._known = sets, sets.db, known

    def papers(self, query: Query) -> list[Papers]:
        """The papers that pass each of the query's filters. By finding, its names are left to findings."""
        return [
            self._with_name(kind, text) if kind in NAME_KINDS else self._with_tag(kind, text)
            for kind, text in self._asked(query)
            if kind not in NAME_KINDS or query.by != "finding"
        ]

    def named(self, query: Query) -> list[Meaning]:
        """What its genes, variants, diseases and therapies stand for. An unknown one stands for itself."""
        asked = ((kind, text) for kind, text in self._asked(query) if kind in NAME_KINDS)
        return [self._meaning(kind, text) or Meaning(kind, text) for kind, text in asked]

    def understood(self, query: Query) -> list[Understood]:
        return [
            explained(text, meaning, name_index.covered(self._db, meaning))
            for kind, text in self._asked(query)
            if kind in NAME_KINDS and (meaning := self._meaning(kind, text))
        ]

    def unknown(self, query: Query) -> list[str]:
        return [
            self._unknown(kind, text)
            for kind, text in self._asked(query)
            if not (self._meaning if kind in NAME_KINDS else self._tags_named)(kind, text)
        ]

    def in_use(self, kind: str) -> list[str]:
        """The names that some paper has."""
        table, use = ("names", "mentions WHERE name") if kind in NAME_KINDS else ("tags", "tagged WHERE tag")
        used = f"SELECT name FROM {table} WHERE kind = ? AND EXISTS (SELECT 1 FROM {use} = id) ORDER BY name"
        return [name for (name,) in self._db.execute(used, [kind])]

    def suggest(self, kind: str, typed: str, limit: int) -> list[Suggestion]:
        """Names that find papers here: what `typed` already means, and then those with the most papers."""
        if kind not in NAME_KINDS:
            raise UsageError(f"{kind!r} is no kind of name. Choose from: {', '.join(NAME_KINDS)}.")
        typed = " ".join(printable(typed).split())
        exact = self._meaning(kind, typed) if typed else None
        others = map(Meaning.of, self._known.suggest(typed, kind, 2 * _CANDIDATES))
        candidates = filter(None, (*self._spelt_like(kind, typed), *others, exact))
        found = []
        for meaning in {each.name.casefold(): each for each in candidates}.values():
            if count := int(self._with_meaning(meaning).sum()):
                suggestion = Suggestion(meaning.name, _synonym_like(meaning, typed), count)
                found.append(((meaning != exact, bool(suggestion.synonym), -count, meaning.name), suggestion))
        return [suggestion for _, suggestion in sorted(found)[:limit]]

    def _asked(self, query: Query) -> Iterator[tuple[str, str]]:
        """Each filter's kind and value. A value that is no name may list some, as `BRAF, KRAS` does."""
        for kind in TAG_KINDS:
            for text in query.names(kind):
                parts = [part.strip() for part in _BETWEEN_NAMES.split(text, _MOST_NAMES) if part.strip()]
                is_list = kind in NAME_KINDS and parts and not self._meaning(kind, text)
                yield from ((self._kind_of(kind, part), part) for part in (parts if is_list else [text]))

    def _kind_of(self, kind: str, text: str) -> str:
        """People give a fusion or a change, such as `BCR-ABL`, where a gene is asked for."""
        if kind != "gene" or text.isalnum() or self._meaning(kind, text):
            return kind
        variant = meanings.of_kind(text, "variant")
        return "variant" if variant and meanings.implied(variant) else kind

    def _with_tag(self, kind: str, name: str) -> Papers:
        tags = ", ".join(map(str, self._tags_named(kind, name)))
        return self._sets.select(f"paper FROM tagged WHERE tag IN ({tags})")

    def _with_name(self, kind: str, text: str) -> Papers:
        """The papers that mention it, or that CIViC cites for it."""
        known, stored = meanings.of_kind(text, kind, self._known), self._stored(kind, text)
        found = self._sets.none()
        for meaning in filter(None, {known, stored}):
            found |= self._with_meaning(meaning)
        # No annotator knows some of CIViC's names, and a class such as chemotherapy is part of longer names.
        if (loose := known or stored) and (not known or meanings.is_class(known)):
            phrases = loose.name.split(" ", 1) if kind == "variant" else [loose.name]
            spelt = [with_phrase(self._sets, f'"{phrase}"') for phrase in phrases]
            found |= np.all([self._sets.none() if each is None else each for each in spelt], axis=0)
        return found

    def _with_meaning(self, meaning: Meaning) -> Papers:
        return name_index.with_names(self._sets, name_index.covered(self._db, meaning))

    def _meaning(self, kind: str, text: str) -> Meaning | None:
        return meanings.of_kind(text, kind, self._known) or self._stored(kind, text)

    def _stored(self, kind: str, name: str) -> Meaning | None:
        """The library has names that the lexicon lacks: drugs known by their stem, and some of CIViC's."""
        select = "SELECT kind, name, concept FROM names WHERE kind = ? AND name = ?"
        return Meaning(*row) if (row := self._db.execute(select, (kind, name)).fetchone()) else None

    def _spelt_like(self, kind: str, typed: str) -> list[Meaning]:
        """The most mentioned names with a word that begins as typed. `HER2 L7` is read as `ERBB2 L7`."""
        first, space, rest = typed.partition(" ")
        if kind == "variant" and (gene := meanings.of_kind(first, "gene", self._known)):
            typed = f"{gene.name}{space}{rest}"
        rows = self._db.execute(
            r"""SELECT kind, name, concept FROM names
            WHERE kind = ? AND ' ' || replace(name, '::', ' ') || ' ' || name LIKE ? ESCAPE '\'
            ORDER BY (SELECT count(*) FROM mentions WHERE mentions.name = id) DESC LIMIT ?""",
            (kind, "% " + re.sub(r"[\\%_]", r"\\\g<0>", typed[:LONGEST_NAME]) + "%", _CANDIDATES),
        )
        return [Meaning(*row) for row in rows]

    def _tags_named(self, kind: str, name: str) -> list[int]:
        tags = dict(self._db.execute("SELECT id, name FROM tags WHERE kind = ?", [kind]))
        found = [id for id, each in tags.items() if " ".join(each.casefold().split()) == name.casefold()]
        if kind == "collection" and not found:
            raise UsageError(f"{self._unknown(kind, name)} It has: {', '.join(tags.values()) or 'none yet'}.")
        return found

    def _unknown(self, kind: str, name: str) -> str:
        table = "names" if kind in NAME_KINDS else "tags"
        rows = self._db.execute(f"SELECT name FROM {table} WHERE kind = ?", [kind])
        wanted, names = name.casefold(), {each.casefold(): each for (each,) in rows}
        nearest = sorted((each for each in names if wanted in each), key=len)
        nearest = nearest or get_close_matches(wanted, names, 1, _LEAST_LIKENESS)
        hint = f" Did you mean {names[nearest[0]]!r}?" if nearest else ""
        return f"The library knows no {kind.replace('_', ' ')} {name!r}.{hint}"


def _synonym_like(meaning: Meaning, typed: str) -> str | None:
    if typed.casefold() in meaning.name.casefold():
        return None
    synonyms = sorted(meanings.synonyms(meaning), key=lambda each: typed.casefold() not in each.casefold())
    return next((each for each in synonyms if bare(each).startswith(bare(typed))), typed)
