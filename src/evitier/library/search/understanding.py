"""The names among a query's words, and the papers that words and names find."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from evitier.lexicon import Lexicon, meanings
from evitier.lexicon.meanings import Meaning
from evitier.library.search import name_index, syntax
from evitier.library.search.identifiers import Identifiers
from evitier.library.search.name_index import Place
from evitier.library.search.paper_sets import Papers, PaperSets
from evitier.library.search.word_index import with_phrase

_LONGEST_NAME = 8
"""In words."""
_MOST_SHOWN = 3


@dataclass(frozen=True)
class Understood:
    """A name in a query or a filter, and what it was taken for."""

    text: str
    kind: str
    name: str
    id: str | None
    synonyms: list[str] = field(default_factory=list)
    """The first few."""
    narrower: list[str] = field(default_factory=list)
    """The library's other names that it finds: subtypes, a family's genes, or a class's drugs or variants."""

    @property
    def details(self) -> str:
        """Such as `gene; also HER2, NEU`."""
        more = len(self.narrower) - _MOST_SHOWN
        narrower = ", ".join(self.narrower[:_MOST_SHOWN]) + f" and {more:,} more" * (more > 0)
        others = f"with {narrower}" if narrower else f"also {', '.join(self.synonyms)}" * bool(self.synonyms)
        return "; ".join(filter(None, [self.kind, others]))

    def __str__(self) -> str:
        taken = "" if self.text.casefold() == self.name.casefold() else f"“{self.text}” as "
        return f"{taken}{self.name} ({self.details})"


def explained(text: str, meaning: Meaning, covered: dict[int, str]) -> Understood:
    synonyms = [each for each in meanings.synonyms(meaning) if each.casefold() != text.casefold()]
    narrower = [name for name in covered.values() if name.casefold() != meaning.name.casefold()]
    return Understood(text, *meaning, synonyms[:_MOST_SHOWN], sorted(narrower, key=len))


@dataclass(frozen=True)
class _Name:
    """Neighbouring words of a query that stand for one thing."""

    words: tuple[str, ...]
    meaning: Meaning

    @property
    def text(self) -> str:
        return " ".join(word.lower() if word in syntax.SIGNS else word for word in self.words)


class WordSearch:
    """A name finds the papers that mention what it stands for, and also those that have its words."""

    def __init__(self, sets: PaperSets, words: str, known: Lexicon) -> None:
        self._sets, self._known = sets, known
        self._meanings: dict[tuple[str, ...], Meaning | None] = {}
        self._covered: dict[Meaning, dict[int, str]] = {}
        self._found: dict[tuple[str | _Name, bool], Papers | None] = {}
        self._parts = self._with_names(syntax.split(words))

    def papers(self, *, in_title: bool = False) -> Papers | None:
        """None if the query has no words."""
        return syntax.evaluate(self._parts, lambda part: self._find(part, in_title))

    def understood(self) -> list[Understood]:
        names = dict.fromkeys(part for part in self._parts if isinstance(part, _Name))
        return [explained(name.text, name.meaning, self._names_under(name.meaning)) for name in names]

    def _find(self, part: "str | _Name", in_title: bool) -> Papers | None:
        if isinstance(part, Identifiers):
            return part.papers(self._sets)
        if (part, in_title) not in self._found:
            self._found[part, in_title] = (
                with_phrase(self._sets, part, in_title=in_title)
                if isinstance(part, str)
                else self._find_name(part, in_title)
            )
        return self._found[part, in_title]

    def _find_name(self, name: _Name, in_title: bool) -> Papers:
        least = Place.TITLE if in_title else Place.BODY
        found = name_index.with_names(self._sets, self._names_under(name.meaning), least)
        words: list[str | _Name] = [word for word in name.words if word not in syntax.SIGNS]
        if len(words) > 1 and name.meaning.kind == "variant":  # so that its gene may have any name
            words = [self._name(name.words, at, at + 1) or word for at, word in enumerate(name.words)]
        by_words = syntax.evaluate(words, lambda part: self._find(part, in_title))
        if by_words is None:
            return found
        if name.meaning.kind == "disease":
            misleading = self._misleading(name.text, by_words & ~found)
            by_words = by_words & ~name_index.with_names(self._sets, misleading, least)
        return found | by_words

    def _misleading(self, disease: str, papers: Papers) -> list[int]:
        """Names that hold a disease's words: non-small cell lung cancer, or anaplastic lymphoma kinase."""
        opposite = meanings.of_kind(f"non-{disease}", "disease")
        found = list(self._names_under(opposite)) if opposite else []
        if disease.isalpha() and len(disease) > len("cancer"):
            genes = name_index.genes_in(self._sets.db, papers)
            found += (id for id, gene in genes.items() if disease.lower() in _words_of_synonyms(gene))
        return found

    def _names_under(self, meaning: Meaning) -> dict[int, str]:
        if meaning not in self._covered:
            self._covered[meaning] = name_index.covered(self._sets.db, meaning)
        return self._covered[meaning]

    def _with_names(self, parts: Sequence[str]) -> list["str | _Name"]:
        """The parts, with the longest name at each place as one part."""
        grouped: list[str | _Name] = []
        at = 0
        while at < len(parts):
            ends = range(min(at + _LONGEST_NAME, len(parts)), at, -1)
            names = (self._name(parts, at, end) for end in ends)
            name = next((each for each in names if each and not self._is_shared(each, parts, at)), None)
            grouped.append(name or parts[at])
            at += len(name.words) if name else 1
        return grouped

    def _is_shared(self, name: _Name, parts: Sequence[str], at: int) -> bool:
        """Whether OR shares a variant's word, as in `EGFR amplification OR mutation`, `ALK OR RET fusion`."""
        end = at + len(name.words)
        if len(name.words) == 1 or name.meaning.kind != "variant":
            return False
        if at > 1 and parts[at - 1] == "OR" and name.words[-1].isalpha():
            before = self._name(parts, at - 2, at - 1)
            if before and before.meaning.kind == "gene":
                return True
        if list(parts[end : end + 1]) != ["OR"] or "(" in parts[end + 1 : end + 2]:
            return False
        after = (self._name(parts, end + 1, stop) for stop in range(end + 2, end + 2 + _LONGEST_NAME))
        return not any(each and (each.meaning.kind != "variant" or each.words[1:]) for each in after)

    def _name(self, parts: Sequence[str], start: int, end: int) -> _Name | None:
        words = tuple(parts[start:end])
        if words not in self._meanings:
            self._meanings[words] = _meaning_of(words, self._known)
        return _Name(words, meaning) if (meaning := self._meanings[words]) else None


def _meaning_of(words: tuple[str, ...], known: Lexicon) -> Meaning | None:
    if not words or words[0] in syntax.SIGNS or words[-1] in syntax.SIGNS:
        return None
    if any(word in ("(", ")", "OR") or word.startswith('"') or word.endswith("*") for word in words):
        return None
    if any(isinstance(word, Identifiers) for word in words):
        return None
    text = " ".join(words)
    meaning = meanings.among_words(text, known)
    if meaning and meaning.kind != "disease" and ("AND" in words or "NOT" in words):
        return None
    # The lexicon heeds no spaces, so short words could spell a symbol between them.
    if meaning and meaning.kind == "gene" and len(words) > 1 and words[-1] in meanings.EVERYDAY_WORDS:
        return None
    return meaning


def _words_of_synonyms(meaning: Meaning) -> list[str]:
    return " ".join(meanings.synonyms(meaning)).lower().split()
