"""One run of `evitier corpus`: label what is new, then bring `current/` up to date."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from evitier.corpus.current import restore_current, update_current
from evitier.corpus.inputs import find_inputs, in_order, irregularities
from evitier.corpus.jobs import FailedFileError, LabelFile, Models
from evitier.corpus.manifest import (
    CURRENT,
    PARTS,
    Manifest,
    is_corpus,
    part_path,
    read_manifest,
    save_manifest,
)
from evitier.corpus.plan import make_plan
from evitier.corpus.runners import Runner, open_runner
from evitier.drafts import naming_full_disk
from evitier.errors import EvitierError, InputError
from evitier.files import contents
from evitier.manifest import MANIFEST
from evitier.progress import progress
from evitier.workers import available_cores

logger = logging.getLogger(__name__)

_LOCK = ".lock"
_DRAFTS = ".drafts-"
_MANIFEST_DRAFTS = f".{MANIFEST}.*"
_FAILURES_NAMED = 5


def preview(source: Path, folder: Path, models: Models) -> str:
    """What a run would label."""
    _check_output(folder)
    manifest = read_manifest(folder) if is_corpus(folder) else Manifest()
    return make_plan(find_inputs(source), folder, manifest, models.fingerprints).summary()


def label_corpus(
    source: Path, folder: Path, models: Models, *, workers: int | None = None, scheduler: str | None = None
) -> None:
    """If some files cannot be read, finish the rest and then raise an EvitierError."""
    inputs, loaded = find_inputs(source), models.labeler().models.values()
    _check_output(folder)
    count = (workers or available_cores()) if all(model.parallel for model in loaded) else 1
    with (
        open_runner(count, scheduler) as runner,
        naming_full_disk(folder),
        _sole_use(folder.resolve()) as drafts,
    ):
        manifest, names = _start(inputs, folder, models)
        jobs = [LabelFile(name, inputs[name].absolute(), models, drafts) for name in names]
        try:
            _label(jobs, folder, manifest, runner)
        finally:
            for usage in filter(None, (model.usage() for model in loaded if not scheduler)):
                logger.info("%s", usage)
        failed = in_order(manifest.failed)
        parts = {name: manifest.parts[name] for name in in_order(manifest.parts)}
        if parts := {name: part for name, part in parts.items() if part.models == models.fingerprints}:
            current = update_current(folder.resolve(), parts, failed, drafts, runner)
            logger.info("%s holds %s records.", folder / CURRENT, f"{current.records:,}")
    if failed:
        listed = ", ".join(failed[:_FAILURES_NAMED]) + ", ..." * (len(failed) > _FAILURES_NAMED)
        raise EvitierError(
            f"{len(failed):,} of {len(inputs):,} files could not be labelled: {listed}. What they add, revise"
            f" or delete reaches {folder / CURRENT} once you mend them and run again."
        )


def _start(inputs: dict[str, Path], folder: Path, models: Models) -> tuple[Manifest, list[str]]:
    """The manifest without its lost parts, and the files to label."""
    manifest = read_manifest(folder) if is_corpus(folder) else Manifest()
    plan = make_plan(inputs, folder, manifest, models.fingerprints)
    logger.info("%s", plan.summary())
    for name in plan.lost:
        del manifest.parts[name]
        if name not in inputs:
            logger.warning("%s has neither an input nor a whole part, and leaves the corpus.", name)
    for irregularity in irregularities({*inputs, *manifest.parts}):
        logger.warning("%s", irregularity)
    manifest.failed = {}
    save_manifest(manifest, folder / MANIFEST)
    (folder / PARTS).mkdir(exist_ok=True)
    return manifest, list(plan.to_label)


def _label(jobs: list[LabelFile], folder: Path, manifest: Manifest, runner: Runner) -> None:
    with progress("Labelling files", len(jobs)) as advance:
        for job, result in runner(jobs):
            if isinstance(result, FailedFileError):
                manifest.failed[job.name] = str(result)
                earlier = manifest.parts.get(job.name)
                is_usable = earlier is not None and earlier.models == job.models.fingerprints
                logger.warning("%s%s", result, " Its earlier part stays in use." * is_usable)
            else:
                draft, manifest.parts[job.name] = result
                draft.replace(path := part_path(folder, job.name))
                if unlabelled := manifest.parts[job.name].counts.get("failed"):
                    logger.warning(
                        "%s: the model failed on %d records. To try again, delete it.", path, unlabelled
                    )
            save_manifest(manifest, folder / MANIFEST)
            advance(1)


def _check_output(folder: Path) -> None:
    if not folder.exists() or is_corpus(folder):
        return
    if not folder.is_dir() or any(not path.name.startswith(".") for path in contents(folder)):
        raise InputError(folder, "this exists and is not a corpus", "Choose a new or empty folder")


@contextmanager
def _sole_use(folder: Path) -> Iterator[Path]:
    """Lock the folder, clear what stopped runs have left, and yield a folder for this run's drafts."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        # The system releases the lock when its process ends, however that happens.
        lock = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(folder, "another run is writing here", "Wait for it to end, or stop it") from None
    with lock:
        _clear_drafts(folder)
        drafts = folder / f"{_DRAFTS}{os.urandom(4).hex()}"
        drafts.mkdir()
        try:
            yield drafts
        finally:
            _clear_drafts(folder)


def _clear_drafts(folder: Path) -> None:
    for drafts in folder.glob(f"{_DRAFTS}*"):
        restore_current(folder, drafts)
        shutil.rmtree(drafts, ignore_errors=True)
    for draft in folder.glob(_MANIFEST_DRAFTS):
        draft.unlink()
