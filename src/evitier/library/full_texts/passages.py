"""Reading the stored passages."""

from collections.abc import Collection, Iterable
from sqlite3 import Connection
from typing import Any

import orjson

from evitier.domain.appraisal import Mark
from evitier.domain.full_text import Quotation, VariantPassage
from evitier.errors import UsageError
from evitier.library.storage.records import to_json

_SELECT = """SELECT passages.id, paper, full_text, variant, words, passage_variants.rank, therapies,
    text, section, page, columns, caption"""
_JOINS = "CROSS JOIN passages ON passages.id = passage CROSS JOIN full_texts ON full_texts.id = full_text"


def variants_in(db: Connection, genes: Iterable[str]) -> list[tuple[str, str]]:
    """Those of these genes that a passage may name, each after its gene."""
    select = "SELECT gene, variant FROM json_each(?) CROSS JOIN passage_genes ON gene = value"
    return db.execute(select, [to_json(list(genes))]).fetchall()


def best_naming(db: Connection, variant: str, limit: int, left_out: Collection[int]) -> list[VariantPassage]:
    """From papers that are not retracted. Among equals, those of the strongest papers come first."""
    rows = db.execute(
        f"""{_SELECT} FROM passage_variants {_JOINS} CROSS JOIN listing USING (paper)
        WHERE variant = ? AND NOT marks & {Mark.RETRACTED:d} AND paper NOT IN (SELECT value FROM json_each(?))
        ORDER BY passage_variants.rank, listing.rank, passage LIMIT ?""",
        (variant, to_json(sorted(left_out)), limit),
    )
    return list(map(_passage, rows))


def of_papers(db: Connection, papers: Iterable[int]) -> list[VariantPassage]:
    """One for each variant that a passage names, the best first."""
    rows = db.execute(
        f"""{_SELECT} FROM json_each(?) CROSS JOIN full_texts ON paper = value
        CROSS JOIN passages ON full_text = full_texts.id CROSS JOIN passage_variants ON passage = passages.id
        ORDER BY passage_variants.rank, passage""",
        [to_json(list(papers))],
    )
    return list(map(_passage, rows))


def best_of_papers(
    db: Connection, papers: Iterable[int], variants: Iterable[str]
) -> dict[int, VariantPassage]:
    """For each paper that names any of these variants, the best passage that does."""
    rows = db.execute(
        f"""{_SELECT} FROM json_each(?) CROSS JOIN passage_variants ON variant = value {_JOINS}
        WHERE paper IN (SELECT value FROM json_each(?)) ORDER BY passage_variants.rank DESC, passage DESC""",
        (to_json(list(variants)), to_json(list(papers))),
    )
    return {each.library_id: each for each in map(_passage, rows)}


def any_among(db: Connection, papers: Iterable[int]) -> bool:
    select = "SELECT 1 FROM json_each(?) CROSS JOIN full_texts ON paper = value"
    return bool(db.execute(select, [to_json(list(papers))]).fetchone())


def numbered(db: Connection, paper: int, id: int) -> VariantPassage:
    select = f"{_SELECT} FROM passage_variants {_JOINS} WHERE passage = CAST(? AS INTEGER) AND paper = ?"
    if row := db.execute(select, (str(id), paper)).fetchone():
        return _passage(row)
    raise UsageError(f"This paper has no passage {id}. Look at its passages again.")


def _passage(row: Any) -> VariantPassage:
    id, paper, text, variant, words, rank, therapies, *quotation = row
    return VariantPassage(
        id, paper, text, variant, words, Quotation(*quotation), orjson.loads(therapies), rank
    )
