"""From papers to windows of token ids. Exported models use this too, so it needs no PyTorch."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from evitier.domain.batch import Batch
from evitier.domain.tasks import Task
from evitier.models.decision import Matrix
from evitier.models.role_rules import apply_role_rules
from evitier.text.prose import Indices
from evitier.text.sentences import Span

Ids = NDArray[np.int64]

_OVERLAP = 1 / 8
_LONG, _LENGTH_STEP = 128, 16


@dataclass(frozen=True)
class ReadingSettings:
    max_tokens: int
    """The window, with its start and end tokens."""
    cut: bool = False
    """Leave text past the first window unread."""
    title: bool = False
    sections: bool = False
    """Lean each sentence towards the roles that its section's heading suggests."""


class Reader:
    def __init__(self, tokenizer: Tokenizer, padding: int, reading: ReadingSettings) -> None:
        self.tokenizer, self.padding, self.reading = tokenizer, padding, reading
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # "[SEP]" in an abstract is text.
        tokenizer.encode_special_tokens = True
        probe = tokenizer.encode("a")
        words = np.flatnonzero(np.logical_not(probe.special_tokens_mask))
        self.opening: Ids = np.array(probe.ids[: words[0]], np.int64)
        self.closing: Ids = np.array(probe.ids[words[-1] + 1 :], np.int64)
        self.room = reading.max_tokens - len(self.opening) - len(self.closing)

    @classmethod
    def of(cls, pretrained: Any, reading: ReadingSettings) -> "Reader":
        """From a tokenizer of transformers, which is left as it is."""
        tokenizer = Tokenizer.from_str(pretrained.backend_tokenizer.to_str())
        return cls(tokenizer, pretrained.pad_token_id or 0, reading)

    def save(self, folder: Path) -> None:
        self.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        options = {"padding": self.padding, **asdict(self.reading)}
        (folder / "reader.json").write_text(json.dumps(options), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Reader":
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        options = json.loads((folder / "reader.json").read_bytes())
        return cls(tokenizer, options.pop("padding"), ReadingSettings(**options))

    def tokenise(self, texts: list[str]) -> list[Ids]:
        encodings = self.tokenizer.encode_batch(texts, add_special_tokens=False)
        return [np.array(encoding.ids, np.int64) for encoding in encodings]

    def units(self, batch: Batch, task: Task, *, title: bool = True) -> list[Ids]:
        """The tokens of each paper, or of each sentence that is more than a heading."""
        prose, papers = batch.prose, range(len(batch))
        if task.unit == "paper":
            return self.tokenise(
                [prose.document(paper, title=title and self.reading.title)[1] for paper in papers]
            )
        sentences = [sentence for paper in papers for sentence in prose.sentences(paper)]
        return self.tokenise([sentences[row] for row in np.flatnonzero(rows_read(batch, task))])

    def spans(self, token_count: int) -> list[Span]:
        """The fewest overlapping windows that cover a text; they are of one length, so they count alike."""
        room = self.room
        if self.reading.cut or token_count <= room:
            return [(0, min(token_count, room))]
        overlap = int(room * _OVERLAP)
        count = ceil((token_count - overlap) / (room - overlap))
        length = ceil((token_count + (count - 1) * overlap) / count)
        starts = (index * (token_count - length) // (count - 1) for index in range(count))
        return [(start, start + length) for start in starts]

    def framed(self, tokens: Ids) -> Ids:
        return np.concatenate([self.opening, tokens, self.closing])

    def windows(self, units: Sequence[Ids]) -> tuple[list[Ids], Indices]:
        """What an encoder reads of some units (papers or sentences), and the unit of each window."""
        found = [
            (self.framed(tokens[start:end]), unit)
            for unit, tokens in enumerate(units)
            for start, end in self.spans(len(tokens))
        ]
        return [ids for ids, _ in found], np.array([unit for _, unit in found], np.intp)

    def stacked(self, windows: Sequence[Ids]) -> tuple[Ids, Ids]:
        """Ids padded to the longest window, and a mask of the real ones."""
        length = max(map(len, windows))
        if length > _LONG:
            # PyTorch compiles a 16-bit kernel for each new shape, which costs more than some padding.
            length = min(length + -length % _LENGTH_STEP, self.reading.max_tokens)
        ids = np.full((len(windows), length), self.padding, np.int64)
        mask = np.zeros_like(ids)
        for row, window in enumerate(windows):
            ids[row, : len(window)], mask[row, : len(window)] = window, 1
        return ids, mask

    def logits(self, batch: Batch, task: Task, score: Callable[[list[Ids], list[int]], Any]) -> Matrix:
        """The log-odds of all rows, headings too. `score` gets the units, and how many each paper has."""
        rows = rows_read(batch, task)
        logits = np.zeros((len(rows), len(task.labels)))
        if rows.any():
            logits[rows] = score(self.units(batch, task), units_per_paper(batch, task))
        if task.unit == "paper":
            return logits
        return apply_role_rules(logits, batch, sections=self.reading.sections, molecular=False)


def rows_read(batch: Batch, task: Task) -> NDArray[np.bool_]:
    """Which of a task's rows an encoder reads: all but the sentences that are only a heading."""
    return np.ones(len(batch), bool) if task.unit == "paper" else ~batch.is_heading()


def units_per_paper(batch: Batch, task: Task) -> list[int]:
    """How many rows are read of each paper that has any."""
    counts = np.bincount(batch.unit_papers(task)[rows_read(batch, task)])
    return [count for count in counts.tolist() if count]


def by_length(lengths: Sequence[int], budget: int, padding: float = 1 / 16) -> Iterator[list[int]]:
    """Indices in groups, longest first, that fit the budget once padded; `padding` is a share of it."""
    group: list[int] = []
    wasted = 0
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if group:
            wasted += lengths[group[0]] - lengths[index]
            if (len(group) + 1) * lengths[group[0]] > budget or wasted > budget * padding:
                yield group
                group, wasted = [], 0
        group.append(index)
    if group:
        yield group
