"""What the index of names tells of a patient's variants, beyond the papers' findings."""

from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from evitier.domain.appraisal import Mark
from evitier.domain.case_evidence import Match
from evitier.evidence.matching import VariantMatch, is_left_out, match_variant
from evitier.lexicon.variants import Variant, parse
from evitier.library.search.name_index import Place
from evitier.library.storage.records import to_json

_MENTIONS = "json_each(?) CROSS JOIN mentions ON name = value"


class Doubts(NamedTuple):
    """Papers whose suggestions are likely not on the patient's variant. The examples are for V600E."""

    excluding: set[int]
    """Titled "non-V600"."""
    on_others: set[int]
    """Titled "K601E" or "amplification", or with "non-V600" in the abstract."""
    naming: set[int]
    """Those that name the variant or a class of it at all; a model may guess "mutation" from a bare gene."""

    def rule_out(self, paper: int, match: Match) -> bool:
        is_generic = any(name.endswith(" Mutation") and name.count(" ") == 1 for name in match.cited)
        if is_generic and paper not in self.naming:
            return True
        return paper in (
            self.excluding if match.closeness == "variant" and not is_generic else self.on_others
        )


class VariantNames:
    """The library's names of variants in a patient's genes."""

    def __init__(self, db: Connection, genes: Iterable[str], variants: Sequence[Variant]) -> None:
        self._db, self._variants = db, variants
        # A space sorts just before `!`, so these are the names that begin with the gene's.
        rows = db.execute(
            """SELECT names.id, name FROM json_each(?) CROSS JOIN names
            ON kind = 'variant' AND name > value || ' ' AND name < value || '!'""",
            [to_json(list(genes))],
        )
        named = ((id, parse(name)) for id, name in rows)
        self._named = {id: each for id, each in named if each}

    def doubts(self) -> Doubts:
        own, excluding, others = [], [], []
        for id, cited in self._named.items():
            if any(match_variant(variant, cited) for variant in self._variants):
                own.append(id)
            elif any(is_left_out(variant, cited) for variant in self._variants):
                excluding.append(id)
            elif cited.alteration != "wild type":
                others.append(id)
        titled = self._papers(others, Place.TITLE) - self._papers(own, Place.TITLE)
        return Doubts(
            self._papers(excluding, Place.TITLE),
            titled | self._papers(excluding, Place.ABSTRACT),
            self._papers(own, Place.ABSTRACT),
        )

    def close_to(self, variant: Variant) -> dict[str, VariantMatch]:
        """The names of a variant, its codon and its exon."""
        matches = ((cited.name, match_variant(variant, cited)) for cited in self._named.values())
        return {name: match for name, match in matches if match and not match.loose and not match.narrower}

    def strongest(self, names: Iterable[str], limit: int) -> list[int]:
        """The strongest papers that mention any of these names, and are not retracted."""
        wanted = set(names)
        rows = self._db.execute(
            f"""SELECT DISTINCT paper FROM {_MENTIONS} JOIN listing USING (paper)
            WHERE place >= {Place.ABSTRACT:d} AND NOT marks & {Mark.RETRACTED:d} ORDER BY rank LIMIT ?""",
            (to_json([id for id, cited in self._named.items() if cited.name in wanted]), limit),
        )
        return [paper for (paper,) in rows]

    def _papers(self, names: list[int], least: Place) -> set[int]:
        rows = self._db.execute(f"SELECT paper FROM {_MENTIONS} WHERE place >= ?", (to_json(names), least))
        return {paper for (paper,) in rows}
