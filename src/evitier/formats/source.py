"""A file or stream as text: gzip, encodings, line endings and the limit on one record."""

import codecs
import io
import logging
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any, BinaryIO, cast

import chardet

from evitier.domain.paper import Paper
from evitier.errors import InputError, UsageError

logger = logging.getLogger(__name__)

try:
    from isal import igzip as gzip
    from isal import isal_zlib as zlib
except ImportError:  # it is faster, but has no wheel for Windows on Arm
    import gzip  # type: ignore[no-redef]
    import zlib  # type: ignore[no-redef]

Readable = str | PathLike[str] | BinaryIO

MAX_RECORD = 16_000_000
"""Characters in one record. Papers with thousands of authors reach a few million."""
MAX_BLANK = 1_000_000
_MAX_GZIP_LAYERS = 3
_CHUNK = 1 << 17
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


class Source:
    """An open input, with the user's choice of columns. Its content can be read once."""

    def __init__(
        self, stream: BinaryIO, name: str, abstract_column: str | None, title_column: str | None
    ) -> None:
        self.name, self.abstract_column, self.title_column = name, abstract_column, title_column
        self.on_warning: Callable[[str], object] | None = None
        self.sheet: str | None = None
        self.pmid_column: str | None = None
        self.header: Sequence[str] = ()
        """The names of the columns of a table that has none."""
        self.ends_with_line_break = True
        """Known once `lines` has been read to its end."""
        self._stream = stream
        self.start = self._read()
        for _ in range(_MAX_GZIP_LAYERS):
            if not self.start.startswith(b"\x1f\x8b"):
                break
            self._stream = cast(BinaryIO, gzip.GzipFile(fileobj=_Rejoined(self.start, self._stream)))
            self.start = self._read()

    @cached_property
    def head(self) -> str:
        """The beginning of the text, by which formats are told apart."""
        return _tidy(io.StringIO(self.start.decode(encoding_of(self.start), "replace"), newline=None).read())

    @property
    def is_empty(self) -> bool:
        return len(self.start) < _CHUNK and not self.head.strip()

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    def byte_chunks(self) -> Iterator[bytes]:
        chunk = self.start
        while chunk:
            yield chunk
            chunk = self._read()

    def whole(self, limit: int, remedy: str) -> bytes:
        """All the bytes, for a format that cannot be read in pieces."""
        data = bytearray()
        for chunk in self.byte_chunks():
            data += chunk
            if len(data) > limit:
                raise self.error(f"this is larger than the limit of {limit // 1_000_000} MB", remedy)
        return bytes(data)

    def chunks(self) -> Iterator[str]:
        """The text in pieces, with every line ending as a line feed."""
        newlines, encoding, blank = io.IncrementalNewlineDecoder(None, translate=True), "ascii", 0
        decoder = codecs.getincrementaldecoder(encoding)()
        for chunk in self.byte_chunks():
            # ASCII leaves the encoding open, and so does half a character at the end of a chunk.
            if encoding == "ascii" and (chunk is self.start or not chunk.isascii()):
                chunk += b"" if chunk[-1:].isascii() else self._read()
                encoding = encoding_of(chunk)
                decoder = codecs.getincrementaldecoder(encoding)("replace")
            text = _tidy(newlines.decode(decoder.decode(chunk)))
            blank = blank + len(chunk) if not text or text.isspace() else 0
            if blank > MAX_BLANK:
                raise self.error(f"this has over {MAX_BLANK:,} blank characters in a row", "Export it again")
            yield text
        yield _tidy(newlines.decode(decoder.decode(b"", final=True), final=True))

    def lines(self) -> Iterator[str]:
        """Each line, without its ending."""
        rest, count = "", 0
        for chunk in self.chunks():
            lines = chunk.split("\n")
            lines[0] = rest + lines[0]
            self.check_length(len(lines[0]), count + 1)
            rest = lines.pop()
            count += len(lines)
            yield from lines
        if rest:
            self.ends_with_line_break = False
            yield rest

    def blocks(self, boundary: re.Pattern[str]) -> Iterator[tuple[int, str]]:
        """The text cut before each match of `boundary`, a line feed and the start of a line.

        A block begins with a line feed and comes with the number of the line that follows it.
        """
        text, line, searched = "\n", 1, 1
        for chunk in self.chunks():
            text += chunk
            start, whole_lines = 0, text.rfind("\n") + 1
            for match in boundary.finditer(text, searched, whole_lines):
                block = text[start : match.start()]
                self.check_length(len(block), line)
                yield line, block
                line += block.count("\n")
                start = match.start()
            text, searched = text[start:], max(whole_lines - 1 - start, 1)
            self.check_length(len(text), line)
        if last := boundary.search(text + "\n", searched):
            yield line, text[: last.start()]
            line += text.count("\n", 0, last.start())
            text = text[last.start() :]
        yield line, text

    def check_length(self, length: int, line: int) -> None:
        if length > MAX_RECORD:
            problem = f"this record is longer than the limit of {MAX_RECORD:,} characters"
            raise self.error(problem, "Remove it, or export the file again", line)

    def origin(self, line: int) -> str:
        return f"{self.name}, line {line}"

    def broken(self, line: int, problem: str) -> Paper:
        return Paper(origin=self.origin(line), problem=problem)

    def warn(self, problem: str, advice: str = "") -> None:
        """Report what does not stop the reading. Only the log gets `advice`, which names an option."""
        if self.on_warning:
            self.on_warning(f"{self.name}: {problem}.")
        else:
            logger.warning("%s: %s.%s", self.name, problem, advice and f" {advice}.")

    def error(self, problem: str, remedy: str, line: int | None = None) -> InputError:
        return InputError(self.name, problem, remedy, f"line {line}" if line else "")

    def _read(self) -> bytes:
        try:
            chunk = self._stream.read(_CHUNK)
            # Pipes and sockets may give less than was asked for.
            while 0 < len(chunk) < _CHUNK and (more := self._stream.read(_CHUNK - len(chunk))):
                chunk += more
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:  # type: ignore[misc]
            raise self.error("the gzip data is cut short or damaged", "Download or copy it again") from error
        except OSError as error:
            raise _unreadable(self.name, error) from error
        return chunk


@contextmanager
def open_source(
    source: Readable,
    name: str | None = None,
    abstract_column: str | None = None,
    title_column: str | None = None,
) -> Iterator[Source]:
    """Open a path, "-" or a binary stream. A stream is left open."""
    with ExitStack() as stack:
        if not isinstance(source, str | PathLike):
            if not hasattr(source, "read"):
                raise UsageError("read() takes one path or stream. For several, use formats.read_all().")
            own_name = getattr(source, "name", None)
            stream, called = source, own_name if isinstance(own_name, str) else "input"
        elif fspath(source) == "-":
            stream, called = sys.stdin.buffer, "standard input"
        else:
            check_exists(source)
            called = fspath(source)
            try:
                stream = stack.enter_context(Path(source).open("rb"))
            except OSError as error:
                raise _unreadable(called, error) from error
        # A file name need not be valid Unicode, and it ends up in the results.
        called = (name or called).encode(errors="replace").decode()
        yield Source(stream, called, abstract_column, title_column)


def check_exists(source: Readable) -> None:
    if not isinstance(source, str | PathLike) or fspath(source) == "-":
        return
    try:
        Path(source).stat()
    except FileNotFoundError:
        raise InputError(source, "there is no such file", "Check the name and the folder") from None
    except OSError as error:
        raise _unreadable(fspath(source), error) from error
    if Path(source).is_dir():
        raise InputError(source, "this is a folder", "Name the files in it")


def _unreadable(name: str, error: OSError) -> InputError:
    remedy = "Check the name and its permissions, and close any program that has it open"
    return InputError(name, f"cannot read this ({error.strerror or error})", remedy)


class _Rejoined(io.RawIOBase):
    """A stream with the bytes that were already taken from it put back."""

    def __init__(self, taken: bytes, rest: BinaryIO) -> None:
        self._taken, self._rest = io.BytesIO(taken), rest

    def readinto(self, buffer: Any) -> int:
        data = self._taken.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def encoding_of(data: bytes) -> str:
    """The codec for `data`, which may end within a character. Binary data comes out as ASCII."""
    return chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"] or "ascii"


def _tidy(text: str) -> str:
    """Drop byte-order marks, which joined files have in the middle too, and DOS's end-of-file mark."""
    # Looking is several times faster than replacing nothing.
    return text.replace("\ufeff", "").replace("\x1a", "") if "\ufeff" in text or "\x1a" in text else text
