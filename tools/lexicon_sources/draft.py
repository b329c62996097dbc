"""The lexicon while it is being built: who gets a name that several claim, and how far it is trusted."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from evitier.lexicon import store
from evitier.lexicon.concepts import KINDS, Concept
from evitier.lexicon.index import NameIndex, NameTrust
from evitier.lexicon.keys import bare
from evitier.text.normalise import plain
from lexicon_sources.packages import listed, listed_words

_LONGEST_NAME = 90


class Draft:
    """Within a kind, a name belongs to the first concept that is given it, so better sources come first."""

    def __init__(self, english: dict[str, int]) -> None:
        self.concepts: list[Concept] = []
        self.pairs: dict[str, list[tuple[Concept, Concept]]] = {
            name: [] for name in ("parents", "twins", "overlaps", "parts", "targets")
        }
        self.groups: dict[str, list[Concept]] = {"classes": [], "well_known": [], "lineages": []}
        self.codes: dict[str, Concept] = {}
        """OncoTree's."""
        self._english = english
        self._names: dict[tuple[str, str], tuple[str, NameTrust, Concept]] = {}
        self._unlisted: set[tuple[str, str]] = set()
        self._refused = {(kind, bare(name)) for kind, *names in listed("refused") for name in names}
        self._trusts = {
            (kind, bare(name)): NameTrust[trust.upper()]
            for kind, trust, names in listed("trust")
            for name in names.split()
        }
        self._chosen = {bare(name) for row in (*listed("genes"), *listed("gene_families")) for name in row}
        self._abbreviations = set(map(bare, listed_words("learnt_abbreviations"))) - self._chosen

    def concept(self, concept: Concept) -> Concept:
        """Add a concept under its preferred name."""
        self.concepts.append(concept)
        self.name(concept, [concept.name], preferred=True)
        return concept

    def name(
        self,
        concept: Concept,
        names: Iterable[str],
        *,
        preferred: bool = False,
        shown: bool = True,
        at_best: NameTrust = NameTrust.NAME,
    ) -> None:
        """Give a concept more names. Those not `shown` are found, but not listed as synonyms."""
        for name in map(plain, names):
            key = concept.kind, bare(name)
            fits = 1 < len(key[1]) <= _LONGEST_NAME and not key[1].isdigit() and key not in self._refused
            if key not in self._names and (fits or preferred):
                trust = max(self._trust(name, concept, preferred), at_best) if fits else NameTrust.DEFINED
                self._names[key] = name.strip(), self._trusts.get(key, trust), concept
                if not shown:
                    self._unlisted.add(key)

    def find(self, kind: str, name: str) -> Concept | None:
        found = self._names.get((kind, bare(name)))
        return found[2] if found else None

    def get(self, kind: str, name: str) -> Concept:
        """The concept that a list refers to."""
        if not (concept := self.find(kind, name)):
            raise SystemExit(f"A list names the {kind} {name}, which the lexicon lacks.")
        return concept

    def refuses(self, kind: str, name: str) -> bool:
        return (kind, bare(name)) in self._refused

    def is_word(self, name: str) -> bool:
        return name.lower() in self._english

    def _trust(self, name: str, concept: Concept, preferred: bool) -> NameTrust:
        letters, is_word = bare(name), self.is_word(bare(name))
        if " " in name or (len(letters) > 5 and name[1:].islower() and not re.search(r"\d$", name)):
            is_protein = concept.kind == "gene" and name.endswith(("in", "ase", "gon"))
            is_meant = preferred or is_protein or concept.kind == "disease"
            return NameTrust.DEFINED if is_word and not is_meant else NameTrust.NAME
        is_official = preferred and concept.id is not None
        is_overused = concept.kind == "gene" and letters in self._abbreviations
        if len(letters) <= 2 or re.fullmatch(r"[a-z]\d+[a-z]?", letters) or is_overused:
            return (
                NameTrust.DOUBTFUL if is_official or (preferred and len(letters) > 3) else NameTrust.DEFINED
            )
        if is_word or (len(letters) == 3 and not is_official):
            return NameTrust.DOUBTFUL
        return NameTrust.SYMBOL

    def _drop_namesakes(self) -> None:
        """MeSH lists `asparaginase` and `von Hippel-Lindau syndrome` among the names of genes."""
        for (kind, letters), (name, _, concept) in list(self._names.items()):
            is_phrase = len(name) > 8 and name[1:] != name[1:].upper() and name != concept.name
            is_shared = any((other, letters) in self._names for other in KINDS[1:])
            if kind == "gene" and is_phrase and is_shared and letters not in self._chosen:
                del self._names[kind, letters]

    def save(self, path: Path) -> None:
        self._drop_namesakes()
        for kind, name, *others in listed("misspellings"):
            self.name(self.get(kind, name), others, shown=False)
        numbers = {concept: number for number, concept in enumerate(self.concepts)}
        synonyms = defaultdict(list)
        for key, (name, _, concept) in self._names.items():
            if key not in self._unlisted:
                synonyms[concept].append(name)
        index = NameIndex().extended((name, trust, numbers[of]) for name, trust, of in self._names.values())
        texts: dict[str, Iterable[str]] = {
            "concepts": (f"{each.kind}\t{each.id or ''}\t{each.name}" for each in self.concepts),
            "synonyms": ("".join(f"\t{name}" for name in synonyms[each]) for each in self.concepts),
            "codes": (f"{code}\t{numbers[disease]}" for code, disease in self.codes.items()),
        }
        pairs = {name: [(numbers[a], numbers[b]) for a, b in each] for name, each in self.pairs.items()}
        groups = {name: sorted({numbers[one] for one in each}) for name, each in self.groups.items()}
        store.save(path, index, texts, pairs | groups)
