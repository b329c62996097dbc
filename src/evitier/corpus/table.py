"""Assessments as rows of Parquet, and back. The columns are named as in JSON Lines results."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from itertools import islice
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from evitier.domain import schema
from evitier.domain.assessment import Assessment
from evitier.domain.key_sentences import Sentence
from evitier.domain.paper import Paper
from evitier.domain.tasks import Task
from evitier.errors import InputError

DELETED = "deleted"
"""The status of a part's row that records a deletion."""
ROW_GROUP = 4096


_SCALARS = {str: pa.string(), int: pa.int32(), float: pa.float64(), bool: pa.bool_()}
_PAPER = [name for name in schema.PAPER if name != "id"]


def table_schema() -> pa.Schema:
    hints, left_out = schema.PAPER | schema.RESULT, {"id", *schema.NOT_STORED}
    columns = {name: _arrow_type(hint) for name, hint in hints.items() if name not in left_out}
    return pa.schema(columns | {"version": pa.int32(), "file": pa.string()})


def _arrow_type(hint: Any) -> pa.DataType:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated and isinstance(arguments[1], Task):
        return pa.struct([(label, pa.float64()) for label in arguments[1].labels])
    if origin in (Annotated, Union, UnionType):
        return _arrow_type(arguments[0])
    if origin in (list, tuple):
        return pa.list_(_arrow_type(arguments[0]))
    if origin is dict:
        return pa.map_(*map(_arrow_type, arguments))
    if is_dataclass(hint):
        # A sentence's text would double the file's size, and its offsets give it.
        own = (each for each in fields(hint) if (hint, each.name) != (Sentence, "text"))
        return pa.struct([(each.name, _arrow_type(each.type)) for each in own])
    return pa.string() if origin is Literal else _SCALARS[hint]


def to_rows(
    assessments: Sequence[Assessment], statuses: Sequence[str], versions: Sequence[int], file: str
) -> pa.RecordBatch:
    rows = [
        schema.describe(each.paper)
        | schema.values(each)
        | {"status": status, "version": version, "file": file}
        for each, status, version in zip(assessments, statuses, versions, strict=True)
    ]
    return pa.RecordBatch.from_pylist(msgspec.to_builtins(rows), table_schema())


def from_rows(rows: pa.RecordBatch) -> Iterator[Assessment]:
    for row in rows.drop_columns("version").to_pylist(maps_as_pydicts="strict"):
        paper = Paper(id=row["pmid"], origin=row.pop("file"), **{name: row.pop(name) for name in _PAPER})
        for sentence in row["sentences"]:
            sentence["text"] = paper.abstract[sentence["start"] : sentence["end"]]
        yield schema.restore(paper, row)


def write_rows(batches: Iterable[pa.RecordBatch], path: Path) -> None:
    """Write a Parquet file, a row group at a time. Rows of an earlier release keep their columns."""
    batches = iter(batches)
    group = list(islice(batches, 1))
    with path.open("wb") as file:
        with pq.ParquetWriter(
            file, group[0].schema if group else table_schema(), compression="zstd"
        ) as writer:
            for batch in batches:
                if sum(map(len, group)) >= ROW_GROUP:
                    writer.write_table(pa.Table.from_batches(group))
                    group = []
                group.append(batch)
            if sum(map(len, group)):
                writer.write_table(pa.Table.from_batches(group))
        file.flush()
        os.fsync(file.fileno())


def read_rows(path: Path, size: int = ROW_GROUP) -> Iterator[pa.RecordBatch]:
    with path.open("rb") as file:
        yield from pq.ParquetFile(file).iter_batches(size, use_threads=False)


def damaged_part(path: Path) -> InputError:
    return InputError(path, "this part is damaged", "Delete it and run again")
