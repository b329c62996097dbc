"""Builds `current/`: each part's live rows, in a file that is written again only when those rows change."""

import hashlib
import os
import re
import shutil
from pathlib import Path

import numpy as np

from evitier.corpus.jobs import FailedFileError, KeepRows
from evitier.corpus.manifest import (
    CURRENT,
    CURRENT_MANIFEST,
    Current,
    LabelledPart,
    part_path,
    read_current_manifest,
    save_manifest,
)
from evitier.corpus.revisions import live_rows
from evitier.corpus.runners import Runner
from evitier.errors import InputError
from evitier.progress import progress

_PREVIOUS = "previous"
_OWN_FILE = re.compile(r".+-[0-9a-f]{12}\.parquet")


def update_current(
    folder: Path, parts: dict[str, LabelledPart], failed: list[str], drafts: Path, runner: Runner
) -> Current:
    """Apply `parts`, which are in order and of the same models. The new folder replaces the old one whole."""
    checksums = {name: part.output.sha256 for name, part in parts.items()}
    old = read_current_manifest(folder)
    sizes = {path.name: path.stat().st_size for path in (folder / CURRENT).glob("*.parquet")}
    if old and (old.parts, old.files, old.failed) == (checksums, sizes, failed):
        return old
    for path in (folder / CURRENT).glob("[!.]*"):
        if path.name != CURRENT_MANIFEST and not _OWN_FILE.fullmatch(path.name):
            raise InputError(path, "this would be lost when its folder is replaced", "Move it, and run again")
    intact = dict(old.files.items() & sizes.items()) if old else {}

    draft = drafts / CURRENT
    draft.mkdir()
    files: dict[str, Path] = {}
    rewrites, records = [], 0
    for path, is_live in live_rows([part_path(folder, name) for name in parts]):
        name, live = path.stem, np.packbits(is_live).tobytes()
        # Named by content, so a reader that listed the old folder gets its rows or an error, never a mixture.
        digest = hashlib.sha256(checksums[name].encode() + live).hexdigest()[:12]
        files[name] = file = draft / f"{name}-{digest}.parquet"
        records += int(is_live.sum())
        if file.name in intact:
            _link(folder / CURRENT / file.name, file)
        elif is_live.all():
            _link(path, file)
        else:
            rewrites.append(KeepRows(name, path, live, drafts))
    with progress("Applying revisions to files", len(rewrites)) as advance:
        for job, written in runner(rewrites):
            if isinstance(written, FailedFileError):
                raise written
            written.replace(files[job.name])
            advance(1)

    sizes = {files[name].name: files[name].stat().st_size for name in parts}
    current = Current(next(iter(parts.values())).models, checksums, sizes, records, failed)
    save_manifest(current, draft / CURRENT_MANIFEST)
    if (folder / CURRENT).exists():
        (folder / CURRENT).rename(drafts / _PREVIOUS)
    draft.rename(folder / CURRENT)
    return current


def restore_current(folder: Path, drafts: Path) -> None:
    """Put the old folder back if a run was stopped between taking it away and putting the new one there."""
    if (drafts / _PREVIOUS).exists() and (drafts / CURRENT).exists() and not (folder / CURRENT).exists():
        (drafts / _PREVIOUS).rename(folder / CURRENT)


def _link(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # a file system without hard links
        shutil.copyfile(source, target)
