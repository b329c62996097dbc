"""Genes, diseases and therapies: their names, identifiers and relations."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nsmallest
from string import punctuation
from typing import Literal, cast

from evitier.lexicon.index import NameIndex, NameTrust
from evitier.lexicon.keys import bare
from evitier.lexicon.relations import Relations, walk
from evitier.lexicon.store import LexiconFile, Lines
from evitier.lexicon.typed import spellings, without_afterword

ConceptKind = Literal["gene", "disease", "therapy"]
KINDS: tuple[ConceptKind, ...] = ("gene", "disease", "therapy")

LONGEST_NAME = 300
_SOURCES = ("HGNC", "DOID", "MESH")
_IDENTIFIER = re.compile(rf"({'|'.join(_SOURCES)})[:_ ]?([CD]?\d+)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Concept:
    """No two concepts of a kind have the same name."""

    id: str | None
    """In HGNC, the Disease Ontology or MeSH. A gene family has none, nor has a drug that MeSH lacks.
    A disease that the ontology lacks has the id of the nearest that it has."""
    kind: ConceptKind
    name: str


class Lexicon:
    """The bundled names, and perhaps a user's; see `evitier.lexicon.load`.

    A method that asks about a concept takes the `Concept` or its id. One that the lexicon lacks has no
    synonyms and no relatives.
    """

    def __init__(self, store: LexiconFile, own_names: Sequence[tuple[str, Concept]] = ()) -> None:
        self._store, self._links = store, Relations(store)
        self._lines = store.lines("concepts")
        self._concepts: dict[int, Concept] = {}
        self._numbers: dict[str, dict[str, int]] = {}
        self._own_names: dict[int, list[str]] = defaultdict(list)
        self.index: NameIndex = store.index()
        self.own_names = list(own_names)
        self.fingerprint = store.digest(repr(sorted(map(repr, own_names))))
        """Changes with any name."""
        added: dict[Concept, int] = {}
        for name, concept in own_names:
            number = self._number(concept)
            if number is None:
                number = added.setdefault(concept, len(self._lines) + len(added))
            self._concepts[number] = concept
            self._own_names[number].append(name)
        if own_names:
            self.index = self.index.extended(
                (name, NameTrust.OWN, number) for number, names in self._own_names.items() for name in names
            )

    def with_names(self, own_names: Sequence[tuple[str, Concept]]) -> "Lexicon":
        """The bundled lexicon with these names of a user's, each with what it stands for."""
        return Lexicon(self._store, own_names)

    def __getitem__(self, number: int) -> Concept:
        """The concept that `index` knows by this number."""
        if number not in self._concepts:
            kind, identifier, name = self._lines[number].split("\t")
            self._concepts[number] = Concept(identifier or None, cast(ConceptKind, kind), name)
        return self._concepts[number]

    def find(self, typed: str, kind: str | None = None) -> Concept | None:
        """The concept that a person means, or None.

        Args:
            typed: A whole name or synonym in any case and punctuation, or an id such as `DOID:3908`.
            kind: `gene`, `disease` or `therapy`; without it, the likeliest of any kind.
        """
        return next((each for each in self.meanings(typed) if kind in (None, each.kind)), None)

    def meanings(self, typed: str) -> list[Concept]:
        """All that `typed` may stand for, the likeliest first: `NF1` is a gene and a disease."""
        typed = typed.strip()
        if len(typed) > LONGEST_NAME:
            return []
        if identifier := _IDENTIFIER.fullmatch(typed):
            number = self._number(f"{identifier[1]}:{identifier[2]}".upper())
            return [] if number is None else [self[number]]
        for spelling in spellings(typed):
            if found := [self[number] for _, number in self.index.meanings(bare(spelling))]:
                return list(dict.fromkeys(found))
        drugs = self._combined(without_afterword(typed))
        return [Concept(None, "therapy", "/".join(drug.name for drug in drugs))] if drugs else []

    def suggest(self, prefix: str, kind: str | None = None, limit: int = 10) -> list[Concept]:
        """Concepts with a name that begins as typed: an exact match, then the well known and the short.

        Args:
            prefix: What has been typed so far.
            kind: `gene`, `disease` or `therapy`; all by default.
            limit: How many to give at most.
        """
        if not (start := bare(prefix)):
            return []
        names = self._bare_synonyms
        places = [found.start() for found in re.finditer(b"\t" + start.encode(), names.text)]
        numbers = set(names.numbers_at(places))
        numbers |= {n for n, own in self._own_names.items() if any(bare(x).startswith(start) for x in own)}
        exact = {number for _, number in self.index.meanings(start)}

        def rank(number: int) -> tuple[bool, bool, bool, int, str]:
            name, is_known = self[number].name, number in self._well_known or number in self._own_names
            return number not in exact, not is_known, not bare(name).startswith(start), len(name), name

        wanted = (number for number in numbers if kind in (None, self[number].kind))
        return [self[number] for number in nsmallest(limit, wanted, key=rank)]

    def synonyms(self, concept: Concept | str) -> list[str]:
        """A concept's names, the preferred one first."""
        if (number := self._number(concept)) is None:
            return []
        bundled = self._synonyms[number].split("\t")[1:] if number < len(self._lines) else []
        return list(dict.fromkeys([self[number].name, *self._own_names.get(number, ()), *bundled]))

    def parents(self, concept: Concept | str) -> list[str]:
        """The ids of the diseases one step above this one."""
        numbers = self._links.parents.get(number, ()) if (number := self._number(concept)) is not None else ()
        return self._ids(numbers)

    def ancestors(self, concept: Concept | str) -> list[str]:
        """The ids of the diseases that this one is a kind of, the nearest first."""
        return self._ids(walk(self._number(concept), self._links.parents))

    def twins(self, concept: Concept | str) -> list[str]:
        """The ids of the diseases that authors and curators use for this one: X cancer and X carcinoma."""
        return self._ids(walk(self._number(concept), self._links.twins))

    def same_disease(self, first: str, second: str) -> bool:
        """Whether two ids are one disease, or twins."""
        return first == second or second in self.twins(first)

    def within(self, disease: str) -> set[str]:
        """The ids of a disease, its twins, and the subtypes of each."""
        return {disease, *self._ids(walk(self._number(disease), self._links.children, self._links.twins))}

    def wider(self, disease: Concept) -> list[Concept]:
        """A disease's twins, and every group that it is in, the nearest first."""
        return [] if (number := self._number(disease)) is None else self._all(self._links.wider(number))

    def alike(self, disease: Concept) -> list[Concept]:
        """A disease's twins."""
        return self._all(walk(self._number(disease), self._links.twins))

    def overlapping(self, disease: Concept) -> list[Concept]:
        """The diseases that share patients with it, as low-grade glioma does with astrocytoma."""
        number = self._number(disease)
        return [] if number is None else self._all(self._links.overlaps.get(number, ()))

    def concepts(self, kind: ConceptKind) -> list[Concept]:
        """All the bundled ones of a kind."""
        places = [found.start() for found in re.finditer(rf"(?m)^{kind}\t".encode(), self._lines.text)]
        return [self[number] for number in self._lines.numbers_at(places)]

    def coded(self, code: str) -> Concept | None:
        """The disease that has this code in OncoTree, such as `LUAD`."""
        return self[self._codes[code]] if code in self._codes else None

    def parts(self, concept: Concept | str) -> list[Concept]:
        """The drugs of a regimen, or the genes of a family."""
        if (number := self._number(concept)) is not None:
            return [self[part] for part in self._links.parts.get(number, ())]
        return self._combined(concept.name) if isinstance(concept, Concept) else []

    def is_class(self, concept: Concept | str) -> bool:
        """Whether a therapy is a kind of treatment, such as chemotherapy or MEK inhibitor."""
        return self._number(concept) in self._classes

    def classes(self, concept: Concept | str) -> list[Concept]:
        """The kinds of treatment that a therapy belongs to, the narrowest first."""
        numbers = walk(self._number(concept), self._links.parents)
        return self._all(sorted(numbers, key=lambda each: len(walk(each, self._links.children))))

    def members(self, concept: Concept | str) -> list[Concept]:
        """The drugs and the narrower classes in a kind of treatment."""
        return self._all(walk(self._number(concept), self._links.children))

    def targets(self, concept: Concept | str) -> list[Concept]:
        """The genes that a targeted drug, or every drug of a class, acts on."""
        if (number := self._number(concept)) is None:
            return []
        therapies = [number, *walk(number, self._links.parents)]
        return self._all(sorted({gene for each in therapies for gene in self._links.targets.get(each, ())}))

    def is_well_known(self, concept: Concept | str) -> bool:
        """Whether oncology speaks of it often."""
        return self._number(concept) in self._well_known

    def _combined(self, name: str) -> list[Concept]:
        """The drugs of a name like `Dabrafenib/Trametinib`."""
        drugs = [self.find(part, "therapy") for part in name.split("/")] if "/" in name else []
        return list(filter(None, drugs)) if all(drugs) else []

    def _number(self, concept: Concept | str) -> int | None:
        if isinstance(concept, str):
            own = (number for number in self._own_names if self[number].id == concept)
            numbers = self._numbers_in(concept.partition(":")[0])
            return numbers[concept] if concept in numbers else next(own, None)
        named = (number for _, number in self.index.meanings(bare(concept.name)) if self[number] == concept)
        number = next(named, None)
        return self._number(concept.id) if number is None and concept.id else number

    def _all(self, numbers: Iterable[int]) -> list[Concept]:
        return [self[number] for number in numbers]

    def _ids(self, numbers: Iterable[int]) -> list[str]:
        """Without the ids that diseases outside the ontology share with their parents."""
        return [id for each in numbers if (id := self[each].id) and self._number(id) == each]

    def _numbers_in(self, source: str) -> dict[str, int]:
        """The number of each id of one source, such as DOID. Labelling needs only that one."""
        if source in _SOURCES and source not in self._numbers:
            found = list(re.finditer(rf"\t({source}:[^\t]+)\t".encode(), self._lines.text))
            numbers = self._lines.numbers_at([each.start() for each in found])
            pairs = zip((each[1].decode() for each in found), numbers, strict=True)
            self._numbers[source] = dict(reversed(list(pairs)))  # the first that has an id owns it
        return self._numbers.get(source, {})

    @cached_property
    def _synonyms(self) -> Lines:
        return self._store.lines("synonyms")

    @cached_property
    def _bare_synonyms(self) -> Lines:
        return Lines(self._synonyms.text.lower().translate(None, f"{punctuation} ".encode()))

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {
            code: int(number)
            for code, number in map(str.split, self._store.lines("codes").text.decode().splitlines())
        }

    @cached_property
    def _classes(self) -> set[int]:
        return set(self._store.array("classes").tolist())

    @cached_property
    def _well_known(self) -> set[int]:
        return set(self._store.array("well_known").tolist())
