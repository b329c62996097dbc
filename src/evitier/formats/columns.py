"""A paper from a row of a table or a JSON object, and the checks that its columns are clear."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from evitier.domain.paper import Paper
from evitier.formats import fields, nested
from evitier.formats.column_names import Found, is_as_likely, is_guess, is_vague, recognise, simplified
from evitier.formats.errors import CivicTableError, ColumnError
from evitier.formats.source import Source

Record = Mapping[str, Any]

_YES = frozenset({"true", "yes", "y", "1", "retracted"})
_MISSING = frozenset({"", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None"})
_GUARDED_FORMULA = re.compile(r"'\s*[=+\-@]")
_WORDS_IN_PROSE = 5
_WORDS_IN_ABSTRACT = 25
# Crossref, CSL, Europe PMC, Semantic Scholar and Lens leave out the key of a missing abstract.
_SERVICE_KEYS = frozenset({"issued", "container-title", "authorString", "externalIds", "lens_id"})
# An empty cell is not made up for from another column, which would hold something else.
_FROM_ONE_COLUMN = frozenset({"abstract", "id", "publication_types"})


def is_civic_header(names: Sequence[str]) -> bool:
    return {"citationid", "sourcetype", "evidencelevel"} <= {simplified(name[:40]) for name in names}


def check_columns(
    source: Source, names: Sequence[str], sample: Sequence[Record], *, is_table: bool = True
) -> frozenset[str]:
    """Stop unless the column of abstracts is clear, or there are only PMIDs to go by. Warn of any choice.

    Returns:
        The columns to leave out: those with "abstract" in their name that turn out to hold no prose.
    """

    def longest(name: str) -> int:
        return max((len(as_text(row.get(name)).split()) for row in sample), default=0)

    likely = () if source.abstract_column else recognise(tuple(names)).get("abstract", ())
    left_out = frozenset(name for name in likely if is_guess(name) and 0 < longest(name) < _WORDS_IN_PROSE)
    kept = tuple(name for name in names if name not in left_out)
    found = recognise(kept, source.abstract_column, source.title_column)
    for field, wanted in (("abstract", source.abstract_column), ("title", source.title_column)):
        if wanted is not None and field not in found:
            raise ColumnError(source.name, f'there is no column "{wanted[:60]}"', names, field)
    known = {name for columns in found.values() for name in columns}
    unknown = [name for name in names if name not in known and simplified(name) != "citation"]
    if "abstract" not in found:
        if is_civic_header(names):
            raise CivicTableError(source.name)
        if not is_table and "title" in found and not _SERVICE_KEYS.isdisjoint(names):
            return left_out
        if "pmid" not in found or any(longest(name) >= _WORDS_IN_PROSE for name in unknown):
            raise ColumnError(source.name, "no column is named as the abstract", names)
        return left_out
    chosen, *others = found["abstract"]
    if source.abstract_column is None and f"{chosen} (2)" in names:
        raise ColumnError(source.name, "several columns could hold the abstracts", names)
    rivals = [name for name in others if longest(name) > 1]
    is_doubtful = source.abstract_column is None and is_vague(chosen)
    if is_doubtful:
        least = max(_WORDS_IN_PROSE, min(_WORDS_IN_ABSTRACT, longest(chosen) // 2))
        rivals += [name for name in unknown if longest(name) >= least]
    # JSON that gives each record's abstract under one key or another leaves nothing to choose.
    rivals = [name for name in rivals if any(name in row and chosen in row for row in sample)]
    if rivals and (is_doubtful or is_as_likely(chosen, rivals[0])):
        cause = f"either {chosen[:40]!r} or {rivals[0][:40]!r} could hold the abstracts"
        raise ColumnError(source.name, cause, names)
    if is_doubtful and is_table and "pmid" in found:
        source.warn(f"the column {chosen[:40]!r} is taken for the abstracts, but replaces no stored one")
    if rivals:
        passed_over = " or ".join(repr(name[:40]) for name in rivals[:5])
        problem = f"the abstracts are read from the column {chosen[:40]!r}, not from {passed_over}"
        source.warn(problem, "Name another with --abstract-column")
    if "title" not in found and (is_table or any(longest(name) >= _WORDS_IN_PROSE for name in unknown)):
        source.warn(
            "no column is named as the title, so the papers have none", "Name one with --title-column"
        )
    return left_out


def paper_from(row: Record, found: Found, origin: str, abstract_column: str | None = None) -> Paper:
    """The paper in `row`, whose columns `recognise` has `found`."""
    text: dict[str, str] = {}
    values: dict[str, Any] = {}
    for field, names in found.items():
        for name in names:
            value = row[name]
            if value is not None and (words := as_text(value)) not in _MISSING:
                text[field], values[field] = words, value
                break
            if field in _FROM_ONE_COLUMN:
                break
    get = text.get
    paper = Paper(
        abstract=_unguarded(get("abstract", "")),
        title=fields.unwrap(_unguarded(get("title", ""))),
        pmid=fields.as_pmid(text["pmid"]) if "pmid" in text else None,
        doi=fields.doi_in(text["doi"]) if "doi" in text else None,
        year=fields.year_in(text["year"]) if "year" in text else None,
        journal=get("journal"),
        retracted=get("retracted", "").lower() in _YES,
        origin=origin,
    )
    paper.abstract_is_guess = "abstract" in text and not abstract_column and is_vague(found["abstract"][0])
    if "id" in text:
        paper.id = re.sub(r"^(\d+)\.0$", r"\1", _unguarded(text["id"]))
    if isinstance(authors := values.get("authors"), list):
        paper.authors = [name for each in authors if (name := nested.person(each))]
    elif authors:
        paper.authors = fields.split_authors(nested.person(authors))
    if isinstance(types := values.get("publication_types"), list):
        paper.publication_types = [name for each in types if (name := as_text(each))]
    elif types:
        paper.publication_types = fields.split_list(text["publication_types"])
    if paper.abstract.startswith("{") and "inverted" in found["abstract"][0].lower():
        paper.abstract, paper.problem = nested.uninverted(values["abstract"])
    if "source" in text:
        paper.journal, year = fields.journal_and_year(text["source"])
        paper.year = paper.year or year
    if paper.pmid is None:
        paper.pmid = (
            fields.accession_pmid(get("accession", ""), get("database", ""))
            or fields.noted_pmid(get("notes", ""))
            or fields.linked_pmid(get("link", ""))
        )
    if paper.doi is None and "doi.org/" in get("link", ""):
        paper.doi = fields.doi_in(text["link"])
    return paper


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, list):
        return " ".join(filter(None, map(as_text, value)))
    if isinstance(value, dict):
        return as_text(value.get("name") or value.get("title") or list(value.values()))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _unguarded(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running the cell."""
    return text[1:] if text[:1] == "'" and _GUARDED_FORMULA.match(text) else text
