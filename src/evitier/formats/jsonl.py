"""JSON Lines: one object a line, for papers and for results."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice
from typing import Any, BinaryIO

import orjson

from evitier.domain import schema
from evitier.domain.assessment import Assessment
from evitier.domain.paper import Paper
from evitier.formats.column_names import recognise
from evitier.formats.columns import check_columns, paper_from
from evitier.formats.fields import finish, join_sentences
from evitier.formats.nested import flattened
from evitier.formats.source import Source

MAX_NESTING = 64
_SAMPLE = 50
_REMARKS = ("#", "//", "```")
_OBJECT_LINE = re.compile(r'^[ \t]*\{[ \t]*(?:".*\}|\}),?[ \t]*$', re.MULTILINE)
_OPENING = re.compile(r'\s*\{[ \t]*"')
_DESCRIPTION = frozenset(schema.PAPER)
_RESERVED = frozenset({*_DESCRIPTION, "sentences", "spans", "tags", "columns"})
_OPTIONS = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY


def recognises(source: Source) -> bool:
    lines = source.head.split("\n")
    head = "\n".join(dropwhile(lambda line: not line.strip() or line.startswith(_REMARKS), lines))
    if _OPENING.match(head):
        # An object that goes on over indented lines is one JSON document.
        first, _, rest = head.partition("\n")
        return first.rstrip().endswith("}") or not re.match(r'\s+["{\[]', rest)
    # The first line may be the broken one.
    second = head.partition("\n")[2].lstrip("\n")
    return not head.startswith("[") and second.startswith("{") and _OBJECT_LINE.match(second) is not None


def read(source: Source) -> Iterator[Paper]:
    lines = enumerate((line.strip().removesuffix(",") for line in source.lines()), 1)
    wanted = ((number, line) for number, line in lines if line and not line.startswith(_REMARKS))
    return papers(source, ((source.origin(number), parse(line)) for number, line in wanted))


def papers(source: Source, entries: Iterator[tuple[str, dict[str, Any] | str]]) -> Iterator[Paper]:
    """The paper in each entry, which is an origin and what `parse` gave."""
    first = list(islice(entries, _SAMPLE))
    sample = [flattened(entry) for _, entry in first if isinstance(entry, dict)]
    keys = list(dict.fromkeys(chain.from_iterable(sample)))
    left_out: frozenset[str] = frozenset()
    if keys and ("sentences" not in keys or source.abstract_column):
        left_out = check_columns(source, keys, sample, is_table=False)
    for origin, entry in chain(first, entries):
        if isinstance(entry, str):
            yield Paper(origin=origin, problem=entry)
        else:
            yield _paper(entry, source, origin, left_out)


def parse(line: str) -> dict[str, Any] | str:
    """The line's object, or what is wrong with it."""
    too_deep = f"the JSON is nested more than {MAX_NESTING} deep"
    try:
        entry = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        try:
            # Python's own writer lets through NaN and half a surrogate pair, which orjson refuses.
            lenient = json.loads(line, parse_constant=lambda _: None, strict=False)
            entry = orjson.loads(json.dumps(lenient, ensure_ascii=False).encode(errors="replace"))
        except RecursionError:
            return too_deep
        except ValueError:
            return f"the line is not valid JSON ({error.msg}, column {error.colno})"
    if not isinstance(entry, dict):
        return "the line is not a JSON object"
    if line.count("[") + line.count("{") > MAX_NESTING and _is_too_deep(entry):
        return too_deep
    return entry


def _is_too_deep(entry: dict[str, Any]) -> bool:
    level: list[Any] = [entry]
    for _ in range(MAX_NESTING):
        values = chain.from_iterable(each.values() if isinstance(each, dict) else each for each in level)
        level = [value for value in values if isinstance(value, dict | list)]
    return bool(level)


def _paper(entry: dict[str, Any], source: Source, origin: str, left_out: frozenset[str]) -> Paper:
    flat = flattened(entry)
    keys = tuple(key for key in flat if key not in left_out) if left_out else tuple(flat)
    found = recognise(keys, source.abstract_column, source.title_column)
    paper = paper_from(flat, found, origin, source.abstract_column)
    columns = {key: value for key, value in entry.items() if key not in _DESCRIPTION}
    abstract = flat[found["abstract"][0]] if "abstract" in found else None
    sentences = columns.pop("sentences", None)
    if (
        sentences is not None
        and _is_list(sentences, str)
        and (sentences or not paper.abstract)
        and not source.abstract_column
    ):
        paper.abstract, paper.spans = join_sentences(sentences)
    elif not (abstract is None or isinstance(abstract, str) or _is_list(abstract, str)):
        paper.abstract, paper.problem = "", "the abstract is not text"
    elif sentences and abstract is None:
        paper.problem = '"sentences" is not a list of strings'
    elif "spans" in columns and isinstance(abstract, str) and _are_spans(columns["spans"], len(abstract)):
        paper.abstract, paper.spans = abstract, [(start, end) for start, end in columns.pop("spans")]
    if "tags" in columns and _are_tags(columns["tags"]):
        paper.tags = [(tag, value) for tag, value in columns.pop("tags")]
    if isinstance(columns.get("columns"), dict):
        columns |= columns.pop("columns")
    if entry.get("status") == "failed" and not paper.abstract and isinstance(entry.get("reason"), str):
        paper.problem = columns.pop("reason")
        del columns["status"]
    paper.columns = columns or None
    return finish(paper)


def _is_list(value: Any, kind: type, length: int | None = None) -> bool:
    is_list = isinstance(value, list) and length in (None, len(value))
    return is_list and all(type(item) is kind for item in value)


def _are_spans(value: Any, length: int) -> bool:
    if not (value and isinstance(value, list) and all(_is_list(span, int, 2) for span in value)):
        return False
    offsets = [0, *chain.from_iterable(value), length]
    return offsets == sorted(offsets)


def _are_tags(value: Any) -> bool:
    return isinstance(value, list) and all(_is_list(pair, str, 2) for pair in value) and "TY" in dict(value)


def record(assessment: Assessment) -> dict[str, Any]:
    """A result as plain dictionaries and lists, just as its line holds it."""
    result: dict[str, Any] = orjson.loads(encode(assessment))
    return result


def encode(assessment: Assessment) -> bytes:
    """A result as one line."""
    return encode_values(schema.describe(assessment.paper) | schema.values(assessment))


def encode_paper(paper: Paper) -> bytes:
    """An unlabelled paper as one line, which `read` reads back whole."""
    result = schema.describe(paper)
    if paper.spans:
        result["spans"] = paper.spans
    if paper.tags:
        result["tags"] = paper.tags
    if paper.problem:
        result |= {"status": "failed", "reason": paper.problem}
    if paper.columns:
        clashes = recognise(tuple(paper.columns)) or (_RESERVED | result.keys()) & paper.columns.keys()
        result |= {"columns": paper.columns} if clashes else paper.columns
    return encode_values(result)


def write(assessments: Iterable[Assessment], file: BinaryIO) -> None:
    file.writelines(map(encode, assessments))


def encode_values(result: dict[str, Any]) -> bytes:
    try:
        return orjson.dumps(result, option=_OPTIONS)
    except orjson.JSONEncodeError:
        # Text that did not come from a reader, such as a language model's, may hold half a surrogate pair.
        text = json.dumps(result, ensure_ascii=False, default=_plain)
        return text.encode(errors="replace") + b"\n"


def _plain(value: Any) -> Any:
    return orjson.loads(orjson.dumps(value, option=_OPTIONS))
