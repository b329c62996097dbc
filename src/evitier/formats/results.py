"""Results as the rows of a table: the input's own columns, then evitier's."""

import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import asdict, is_dataclass
from typing import Any

from evitier.domain import schema
from evitier.domain.assessment import Assessment
from evitier.domain.paper import Paper
from evitier.formats.cells import cells
from evitier.formats.column_names import OWN_PREFIX, recognise, simplified
from evitier.text.display import printable

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)?")
# Columns that are named in neither of these stand between them.
_FIRST = """id pmid title year levels caution strength design phase participants result main_effect conclusion
    findings study population_phrase intervention_phrase comparator_phrase genes variants diseases therapies
    journal note in_civic population intervention outcome registrations status""".split()
_LAST = ("retracted", "doi", "authors", "publication_types", "abstract")
_IN_MEMORY = 1 << 23


def rows(assessments: Iterable[Assessment]) -> Iterator[list[Any]]:
    """The header, then a row a paper. Rows wait in a temporary file until every column is known."""
    own_names: dict[str, None] = {}
    needed = dict.fromkeys([*schema.PAPER, *cells(Assessment(Paper()))])
    with tempfile.SpooledTemporaryFile(_IN_MEMORY, "w+", encoding="ascii") as waiting:
        in_every_row: dict[str, str] | None = None
        for assessment in assessments:
            own = assessment.paper.columns or {}
            description, verdict = schema.describe(assessment.paper), cells(assessment)
            own_names.update(dict.fromkeys(own))
            found = {field: names[0] for field, names in recognise(tuple(own)).items()}
            # A field needs no second column where one of the input's holds it throughout.
            in_every_row = {
                field: name
                for field, name in (found if in_every_row is None else in_every_row).items()
                if found.get(field) == name and _holds(own[name], field, description.get(field))
            }
            needed.update(dict.fromkeys(verdict))
            waiting.write(json.dumps([own, description | verdict], default=_plain) + "\n")
        between = (name for name in needed if name not in (*_FIRST, *_LAST))
        ordered = (name for name in (*_FIRST, *between, *_LAST) if name in needed)
        names = [name for name in ordered if name not in (in_every_row or {})]
        taken = {simplified(name) for name in own_names}
        yield [_cell(name) for name in (*own_names, *(_unused(name, taken) for name in names))]
        waiting.seek(0)
        for line in waiting:
            own, ours = json.loads(line)
            yield [_cell(own.get(name)) for name in own_names] + [_cell(ours.get(name)) for name in names]


def inert(value: Any) -> Any:
    """A CSV cell that no spreadsheet runs as a formula."""
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return "'" + value
    return value


def _holds(cell: Any, field: str, value: Any) -> bool:
    """Whether an input's cell has the field, which may have been fetched or found elsewhere since."""
    if field == "abstract":
        return not value or value in str(cell)
    return field != "retracted" and (not value or cell not in ("", None))


def _plain(value: Any) -> Any:
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else str(value)


def _unused(name: str, taken: set[str]) -> str:
    candidate, attempt = name, 0
    while simplified(candidate) in taken:
        attempt += 1
        candidate = OWN_PREFIX + name + (f"_{attempt}" if attempt > 1 else "")
    return candidate


def _cell(value: Any) -> str | int | float | bool:
    if isinstance(value, int | float):
        return value
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "; ".join(value)
    elif isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    return printable(value or "")
