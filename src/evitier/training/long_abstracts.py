"""Pick the long abstracts out of a corpus of any size. Their tokens go to disk, not to memory."""

import logging
import tempfile
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from evitier.domain.batch import Batch
from evitier.domain.identity import identity
from evitier.domain.paper import Paper
from evitier.errors import InputError
from evitier.files import contents
from evitier.models.neural.reader import Ids, Reader
from evitier.progress import progress

logger = logging.getLogger(__name__)

_BATCH_PAPERS = 256
_FEWEST_ABSTRACTS = 4
_FEWEST_CHARACTERS_A_TOKEN = 2
"""Shorter text is passed over without being tokenised."""


def corpus_files(sources: Sequence[Path]) -> list[Path]:
    """Files as given; of a folder, all but hidden files and PubMed's checksums."""
    files: list[Path] = []
    for source in sources:
        if source.is_dir():
            inside = (path for path in contents(source) if path.is_file())
            files += [path for path in inside if not path.name.startswith(".") and path.suffix != ".md5"]
        else:
            files.append(source)
    return files


def long_abstracts(papers: Iterator[Paper], reader: Reader, min_tokens: int, source: Path) -> list[Ids]:
    """The tokens of each distinct abstract of `min_tokens` or more, cut to the reader's window."""
    ends, read = [0], 0
    seen: set[str] = set()
    with tempfile.TemporaryFile() as file, progress("Selecting long abstracts") as advance:
        while some := list(islice(papers, _BATCH_PAPERS)):
            read += len(some)
            batch = Batch(
                [each for each in some if len(each.abstract) >= _FEWEST_CHARACTERS_A_TOKEN * min_tokens]
            )
            texts = [batch.prose.document(at, title=False)[1] for at in range(len(batch))]
            for paper, tokens in zip(batch.papers, reader.tokenise(texts), strict=True):
                if len(tokens) >= min_tokens and identity(paper) not in seen:
                    seen.add(identity(paper))
                    kept = tokens[: reader.room].astype(np.int32)
                    file.write(kept.tobytes())
                    ends.append(ends[-1] + len(kept))
            advance(len(some))
        if len(seen) < _FEWEST_ABSTRACTS:
            problem = f"only {len(seen)} of {read:,} abstracts have {min_tokens} tokens or more"
            raise InputError(source, problem, "Lower --min-tokens, or give a larger corpus")
        file.flush()
        stored = np.asarray(np.memmap(file, np.int32, "r"))
    logger.info("%s of %s abstracts have %d tokens or more.", f"{len(seen):,}", f"{read:,}", min_tokens)
    return [stored[start:end] for start, end in pairwise(ends)]
